"""Counts and conditions are those of the text itself, whatever preprocessing does to the words."""

import re
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textviz as tv
from textviz.analysis.search import METHODS
from textviz.analysis.search.filters import allowed
from textviz.plots.search import use_figure

PIECES = [
    *[
        "the",
        "The",
        "not",
        "GO",
        "go",
        "went",
        "around",
        "ａround",
        "art",
        "start",
        "café",
        "CAFÉ",
        "1.5",
        "A320",
        "don't",
        "(a)",
        "a*",
        "OR",
    ],
    *["合同", "劳动合同", "結合", "同", "不得", "不", "的", "处理者", "處理", "安全", "哈", "哈哈", "𠀀"],
    *(" ", " ", " ", " ", "  ", "\n", "\u3000", "\t", "\u200b", "-", "。", ", ", "，", "\\", "😀"),
]
SIMPLIFIED = str.maketrans("結處", "结处")


def plain(text):
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "").lower().translate(SIMPLIFIED)
    return re.sub(r" (?=[一-鿿𠀀])|(?<=[一-鿿𠀀]) ", "", " ".join(text.split()))


def plain_count(text, phrase):
    """The slow reference. A space beside a Chinese character is dropped, and no Latin word is cut."""
    text, phrase, n, at = plain(text), plain(phrase), 0, 0

    def cuts_a_word(place):
        pair = text[max(place - 1, 0) : place + 1]
        return len(pair) == 2 and all(x.isalnum() and ord(x) < 0x3000 for x in pair)

    while (at := text.find(phrase, at)) >= 0:
        whole = not cuts_a_word(at) and not cuts_a_word(at + len(phrase))
        n, at = n + whole, at + (len(phrase) if whole else 1)
    return n


def indexed(*texts, **settings):
    return tv.index(tv.preprocess(tv.Corpus.from_texts(texts), **settings))


@pytest.fixture(scope="module")
def jumble():
    random = np.random.default_rng(0)
    return indexed(*("".join(random.choice(PIECES, random.integers(0, 60))) for _ in range(150)))


@settings(max_examples=300)
@given(st.data())
def test_any_string_is_counted_as_in_the_normalised_text(jumble, data):
    texts = jumble.terms.corpus.texts
    text, start = data.draw(st.sampled_from(texts)), data.draw(st.integers(0, 60))
    made_up = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
    phrase = data.draw(made_up | st.integers(1, 12).map(lambda n: text[start : start + n]))
    if not plain(phrase):
        with pytest.raises(tv.TextvizError, match="Type a word"):
            tv.concordance(jumble, phrase)
        return
    expected = [plain_count(text, phrase) for text in texts]
    for typed in (phrase, f'"{phrase}"'):
        uses = tv.concordance(jumble, typed, "left")
        assert np.bincount(uses.rows, minlength=len(texts)).tolist() == expected
    assert {plain(keyword) for _, _, keyword, _ in uses.contexts()} <= {plain(phrase)}
    assert allowed(jumble.postings, where=f"“{phrase}”").tolist() == [n > 0 for n in expected]
    assert jumble.rank(f'"{phrase}"').hits.tolist() == np.flatnonzero(expected).tolist()


def test_uses_that_the_models_do_not_count_are_shown_as_such():
    uses = tv.concordance(indexed("订立劳动合同。", "合同不得解除", user_words=["劳动合同"]), "合同")
    assert list(uses.lines().within) == ["劳动合同", ""]
    assert "劳动合同 1" in str(uses.notes[0])
    letters = [
        f"Letter w{i}a w{i}b w{i}c w{i}d w{i}e.\nSent from my old green phone today" for i in range(40)
    ]
    index = indexed("The phone rang.", *letters)
    uses = tv.concordance(index, "phone")
    assert list(uses.lines().boilerplate) == [False] + [True] * 40
    assert list(uses.collocates().word) == []
    assert "stop words" in str(tv.concordance(index, "the").notes[0])


def test_other_forms_are_named_and_counted_on_request(mixed):
    uses = tv.concordance(mixed, "model")
    assert len(uses) == 1 and str(uses.notes[0]) == "Other forms, not counted here: models."
    assert list(tv.concordance(mixed, "model", forms=True).lines().keyword) == ["models", "model"]


@pytest.fixture(scope="module")
def reports():
    return indexed(
        "Smoke in the cabin, so we had to go around.",
        "Smoke in the cockpit.",
        "No smoke was seen. We go around, and go  around again.",
        "The cabins were cold; the crew's 5\" screen failed.",
        "合同应当采用书面形式，不得变更。",
        "合同的形式不限，书面通知即可。",
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ('"go around"', [0, 2]),
        ("'go around' cockpit", [0, 2]),
        ("“不得”", [4]),
        ("“书面形式”合同", [4]),
        ('smoke cabin cockpit crew screen cold failed seen 合同 形式 "in the cabin"', [0]),
        ("smoke AND NOT cabin", [1, 2]),
        ("cockpit OR (cabin NOT smoke)", [1, 3]),
        ('smoke NOT "go around"', [1]),
        ("合同NOT“书面形式”", [5]),
        ("NOT smoke", [3, 4, 5]),
        ('"smoke OR cabin"', []),
    ],
)
def test_marks_and_operators_are_obeyed(reports, query, rows, method):
    ranking = reports.rank(query, method)
    assert sorted(ranking.best()) == rows and bool(ranking.notes) == (not rows)
    table = ranking.described(None)
    assert [ranking.why(row).part.sum() for row in ranking.best()] == pytest.approx(
        list(table.score), abs=1e-4
    )


def test_a_phrase_of_stop_words_is_ranked_and_marked(reports):
    ranking = reports.rank('"go around"')
    passage = ranking.passage(2)
    assert list(ranking.best()) == [2, 0]
    assert {"go around", "go  around"} <= {passage.text[a:b] for a, b, _ in passage.marks}


@pytest.mark.parametrize(
    "query",
    [
        'smoke "go around',
        "smoke AND",
        "(smoke OR cabin",
        'smoke "in the" ' + " ".join(f"w{i}x" for i in range(70)),
    ],
)
def test_marks_and_operators_that_are_not_obeyed_are_said_to_be(reports, query):
    found = reports.search(query)
    assert {0, 1, 2} <= set(found.doc) and "not obeyed" in " ".join(found.attrs["notes"])


@pytest.mark.parametrize("method", ["blend", "bm25"])
def test_a_word_and_its_negation_find_each_other(method):
    index = indexed("helpful staff", "The staff weren't helpful.", "cold soup", "水果很新鲜", "水果不新鲜")
    for query, rows in {"helpful": [0, 1], "not helpful": [1, 0], "新鲜": [3, 4], "不新鲜": [4, 3]}.items():
        assert list(index.search(query, method, 2).doc) == rows
    assert index.search("not cold", method).doc[0] == 2
    assert indexed("cold soup", "There was no hot water.", "hot tea").search("water", method).doc[0] == 1


def test_thin_periods_and_stray_dates_are_not_drawn():
    days = [f"2020-{month:02}-01" for month in range(1, 7)] * 40 + ["2020-07-01", "2029-01-01"]
    corpus = tv.Corpus.from_texts(["smoke alarm panel"] * 240 + ["smoke"] * 2)
    index = tv.index(tv.preprocess(replace(corpus, dates=np.array(days, "datetime64[D]"))))
    table = tv.concordance(index, "smoke").over_time("month")
    chart = use_figure(table)
    assert table["count"].sum() == 242 and len(chart.data[0].x) == 6
    assert "2" in chart.layout.xaxis.title.text


def test_the_counts_in_the_laws(shared):
    index = tv.index(tv.preprocess(tv.read(shared / "corpora" / "zh_laws.jsonl.gz")))
    for word, n in {"合同": 289, "安全": 821, "处理者": 73}.items():
        assert [len(tv.concordance(index, x)) for x in (word, f"“{word}”")] == [n, n]
    assert len(set(tv.concordance(index, "“不得”").rows)) == len(index.rank("“不得”").hits) == 263
    assert len(index.rank("“书面形式”合同").hits) == 4


def test_the_counts_in_the_safety_reports(shared):
    index = tv.index(tv.preprocess(tv.read(shared / "files" / "asrs_export.csv")))
    uses = tv.concordance(index, '"go around"')
    assert (len(uses), len(set(uses.rows)), len(index.rank('"go around"').hits)) == (210, 128, 128)
    assert len(index.rank("smoke AND NOT cabin").hits) == 14
    assert len(index.rank("A320").by_words().described(None)) == 2
    assert use_figure(uses.over_time()).data[0].hovertext[-1].startswith("2020-12")
