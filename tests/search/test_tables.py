"""The concordance, similarities, near duplicates and evaluation."""

from itertools import combinations
from math import log2

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, ndcg_score

import textviz as tv
from textviz.analysis.passages import around
from textviz.analysis.search.concordance import concordance
from textviz.analysis.search.duplicates import near_duplicates
from textviz.analysis.search.engine import similarities
from textviz.analysis.search.evaluation import (
    evaluate,
    judgements,
    label_judgements,
    measures,
    read_judgements,
)
from textviz.plots.search import similarity_figure, use_figure


def test_the_concordance_shows_the_text_as_written(mixed):
    lines = concordance(mixed, "model", forms=True).lines().iloc[:, :4]
    assert lines.to_numpy().tolist() == [
        ["1", "The", "models", "of machine learning need clean data."],
        ["2", "A", "model", "of the engine was tested; learning was slow."],
    ]
    assert list(concordance(mixed, "申请离婚").lines().keyword) == ["申請離婚"]
    nothing = concordance(mixed, "model zzzz", "left")
    assert nothing.lines().empty and nothing.collocates().empty and not nothing.notes


def test_sorting_and_collocates_stay_within_documents():
    index = tv.index(tv.Terms.from_tokens(x.split() for x in ["b x c", "x d", "a x d", "a x", "e"]))
    assert list(concordance(index, "x", "left").rows) == [2, 3, 0, 1]
    uses = concordance(index, "x", "right")
    assert list(uses.rows) == [1, 2, 0, 3]
    _, _, _, right = uses.contexts()[0]
    assert [right.text[a:b] for a, b, _ in right.marks] == ["d"]
    table = uses.collocates().set_index("word")
    assert set(table.index) == set("abcd")
    assert list(table.loc["a"]) == pytest.approx([2, 0, 14 + log2(2 * 2 / (4 + 2))])
    assert list(uses.beside("a").rows) == [2, 3]
    assert len(concordance(index, "c x")) == 0


def test_use_over_time(mixed):
    table = concordance(mixed, "jury").over_time("year")
    assert list(table["count"]) == [0, 2, 0, 0]
    assert table.rate[1] == pytest.approx(1e4 * 2 / np.diff(mixed.terms.offsets)[2:4].sum())


def test_similarities():
    index = tv.index(tv.Terms.from_tokens([["a", "b"], ["b", "c"], ["c", "a"], []]))
    for by in ("words", "meaning"):
        expected = np.array([[1, 0.5, 0], [0.5, 1, 0], [0, 0, 0]])
        assert similarities(index, [0, 1, 3], by).to_numpy() == pytest.approx(expected, abs=1e-5)


def test_near_duplicates_match_a_comparison_of_all_pairs():
    random = np.random.default_rng(0)
    docs = [[f"w{k}" for k in random.choice(3000, 40, replace=False)] for _ in range(100)]
    docs += [[*docs[i][i % 8 :], f"new{i}"] for i in range(60)] + [[], []]
    overlaps = {
        (b, a): len({*docs[a]} & {*docs[b]}) / len({*docs[a], *docs[b]})
        for a, b in combinations(range(160), 2)
    }
    found = near_duplicates(tv.Terms.from_tokens(docs), 0.85)
    assert {(x.doc, x.original): x.overlap for x in found.itertuples()} == {
        pair: x for pair, x in overlaps.items() if x >= 0.85
    }
    assert 20 < len(found) < 60


def test_many_copies_make_few_rows():
    found = near_duplicates(tv.Terms.from_tokens([["a", "b"]] * 3000))
    assert len(found) == 2999 and set(found.original) == {0}
    assert near_duplicates(tv.Terms.from_tokens([["a"]])).empty


def test_measures_match_scikit_learn():
    random = np.random.default_rng(0)
    grades, scores = random.integers(0, 3, 50), random.random(50)
    found = measures(np.argsort(-scores), {row: x for row, x in enumerate(grades) if x})
    precision = (grades[np.argsort(-scores)[:10]] > 0).mean()
    expected = average_precision_score(grades > 0, scores), ndcg_score([grades], [scores], k=10), precision
    assert found == pytest.approx(expected)
    assert measures(np.zeros(0, int), {1: 1}) == (0, 0, 0)


def test_evaluation_from_one_table_or_two(mixed):
    one = "query,doc_id,relevance\nquokka,9,1\n离婚,7,2\n离婚,1,1\n离婚,2,0\n离婚,77,1\n".encode()
    queries = b'{"id": "q1", "text": "quokka"}\n{"id": "q2", "text": "\\u79bb\\u5a5a"}\n'
    verdicts = b"query_id\tdoc_id\trelevance\nq1\t9\t1\nq2\t7\t2\nq2\t1\t1\nq2\t77\t1\n"
    for files in ([("a.csv", one)], [("q.jsonl", queries), ("j.tsv", verdicts)]):
        judged = read_judgements(mixed.terms.corpus, files)
        assert "not found: 1." in str(judged.notes[0])
        row = evaluate(mixed, judged, ["bm25"]).iloc[0]
        assert list(row[1:]) == pytest.approx([0.75, (1 + 2 / (2 + 1 / log2(3))) / 2, 0.1])


@pytest.mark.parametrize(
    "table",
    [{"a": ["x"]}, {"query": ["x"], "doc_id": ["77"]}, {"query": ["x"], "doc": ["1"], "relevance": ["?"]}],
)
def test_unusable_judgements_are_refused(mixed, table):
    with pytest.raises(tv.TextvizError):
        judgements(mixed.terms.corpus, pd.DataFrame(table))


@pytest.mark.parametrize("negation", [True, False])
@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("not good", ["Not  good"]),
        ("state of the union", ["State of the Union"]),
        ("state union", ["state union"]),
        ('"hotels"', ["hotels"]),
        ("不太新鲜", ["不太新鲜"]),
        ("不干净", []),
    ],
)
def test_a_phrase_is_found_as_typed(typed, found, negation):
    texts = [
        "Not  good food, good hotels. The State of the Union.",
        "A good hotel; a state union; a state in a union.",
        "苹果不太新鲜，香蕉新鲜，也干净",
        "梨很新鲜",
    ]
    index = tv.index(tv.preprocess(tv.Corpus.from_texts(texts), negation=negation))
    uses = concordance(index, typed, "right")
    assert [keyword for _, _, keyword, _ in uses.contexts()] == found
    assert list(index.search('"{}"'.format(typed.strip('"'))).doc) == list(uses.rows)


def test_figures_suit_a_dark_page_and_any_language():
    scale = similarity_figure(pd.DataFrame([[1.0]], ["a"])).data[0].colorscale
    assert all(shade.startswith("rgba") for _, shade in scale)
    uses = concordance(tv.index(tv.preprocess(tv.sample("hotline"))), "电梯").over_time()
    assert all(x.replace("-", "").isdigit() for x in use_figure(uses).layout.xaxis.ticktext)


def test_a_passage_begins_at_its_sentences_first_word():
    text = "Nothing much here. " * 30 + "The lounge was full. " + "More of nothing. " * 30
    start = text.index("lounge")
    assert around(text, [(start, start + 6, -1)], start, start + 6).text.startswith("…The lounge")


def test_labels_stand_in_for_judgements_where_their_names_can_be_asked():
    texts = ["heating broke", "cold radiator", "parking full", "no parking", "noise at night", "noise again"]
    labels = ["heating", "heating", "parking", "parking", "noise", "zzz"]

    def judged(n):
        corpus = tv.Corpus.from_texts(texts[:n], labels=labels[:n])
        return label_judgements(tv.index(tv.preprocess(corpus, min_docs=1, negation=False)))

    found = judged(6)
    answers = dict(zip(found.queries, map(list, found.grades), strict=True))
    assert answers == {"heating": [0, 1], "parking": [2, 3], "noise": [4]}
    assert judged(4) is None
