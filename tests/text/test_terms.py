"""Trimming, places in the text, and the record itself."""

import html
import pickle
import unicodedata
from dataclasses import replace
from itertools import pairwise
from urllib.parse import unquote

import numpy as np
import opencc
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import textviz as tv
from textviz import progress, threads
from textviz.cache import cache
from textviz.text import preprocess, segment
from textviz.text import terms as terms_module
from textviz.text.settings import UNITS

PIECES = [
    "机器学习", "機器學習", "的", "猫", "𠮷", "ＡＩ", "Models", "café", "cafe\u0301", "ﬁre", "İ", "ß", "C++",
    "COVID-19", "5G网络", "don't", "U.S.", "😀", "*ST康美", "machine", "learning", "<b>", "</b>", "<", ">",
    "&", "&amp;", "&nbsp;", "&eacute;", "&#26446;", "%E6%9D%8E", "%", "http://a.b/c", "a@b.c", "From:",
    " ", " ", "\n", "\r\n", "，", "。", "-", ".", "'", "\x00", "\x1a", "\u200b", "\ud83d", "\ufdd0",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join)
simplify = opencc.OpenCC("t2s").convert


def letters(text):
    """An independent folding, blind to symbols and accents."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).lower())
    return [x for x in plain if x.isalnum()]


@settings(max_examples=300)
@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from(UNITS))
def test_every_token_points_at_its_own_place(docs, unit):
    options = {
        "unit": unit,
        "lemmas": False,
        "negation": False,
        "user_words": ["*ST康美", "machine learning"],
    }
    terms = tv.preprocess(tv.Corpus.from_texts([*docs, "anchor"]), **options)
    for row, text in enumerate(docs):
        spans = terms.spans(row)
        ids = terms.token_ids[terms.offsets[row] : terms.offsets[row + 1]]
        assert [x.word for x in spans] == [terms.lexicon[i] for i in ids]
        for before, after in pairwise(spans):
            assert before.start < after.start and (unit == "bigrams" or before.end <= after.start)
        for word, start, end in spans:
            written = unquote(html.unescape(text[start:end])).removesuffix("'s")
            assert simplify("".join(letters(written))) == simplify("".join(letters(word)))
    assert (terms.count(terms.corpus.texts) != terms.all_counts).nnz == 0


def test_counts_match_scikit_learn(monkeypatch):
    monkeypatch.setattr(terms_module, "_BLOCK_TOKENS", 1000)
    terms = tv.preprocess(tv.sample("sotu").take(range(400)))
    docs = [terms.tokens(row) for row in range(len(terms))]
    expected = CountVectorizer(analyzer=list).fit(docs)
    assert terms.vocabulary == list(expected.get_feature_names_out())
    assert (terms.counts != expected.transform(docs)).nnz == 0
    assert terms.counts.has_canonical_format


def test_the_same_terms_in_any_batches_on_any_cores(monkeypatch):
    corpus, found = tv.sample("hotline"), []
    for cores, size in ((1, 10**6), (4, 500)):
        cache.clear()
        monkeypatch.setattr(threads, "CORES", cores)
        monkeypatch.setattr(segment, "BATCH_CHARACTERS", size)
        heard = []
        with progress.listening(lambda fraction, _, heard=heard: heard.append(fraction)):
            terms = tv.preprocess(corpus)
        assert heard == sorted(heard)
        found.append((terms.lexicon, terms.token_ids.tolist(), terms.offsets.tolist()))
    assert found[0] == found[1]


def test_places_are_stored_and_not_found_again(prepare, monkeypatch):
    terms = prepare(*[f"From: Desk\nThe landing on runway{i} was hard and rough" for i in range(30)])
    monkeypatch.setattr(segment.Tokeniser, "segment", None)
    spans = terms.spans(3)
    assert [x.word for x in spans] == ["landing", "runway3", "hard", "rough"]
    assert replace(terms).spans(3) == pickle.loads(pickle.dumps(terms)).spans(3) == spans


def test_given_tokens_are_taken_as_they_are():
    terms = tv.Terms.from_tokens([["The", "new york", "的"], [], ["The"]])
    assert terms.vocabulary == ["The", "new york", "的"]
    assert terms.spans(0) == [("The", 0, 3), ("new york", 4, 12), ("的", 13, 14)]
    assert terms.count(["的 的 other"]).toarray().tolist() == [[0, 0, 2]]
    assert terms.count([]).shape == (0, 3)
    with pytest.raises(tv.TextvizError, match="list of words"):
        tv.Terms.from_tokens(["running text"])


def test_an_empty_vocabulary_is_explained(prepare):
    with pytest.raises(tv.TextvizError, match="minimum word length, 2"):
        prepare("猫 狗", "茶 水")
    assert prepare("猫 狗", "茶 水", min_length=1).tokens(1) == ["茶", "水"]
    for docs, options, cause in (
        (["", "the ..."], {}, "No words were found"),
        (["1 22"], {}, "numbers"),
        (["apple", "pear"], {"min_docs": 2}, "none occurs in 2"),
        (["apple", "apple"], {"max_share": 0.5}, "more than 50%"),
    ):
        with pytest.raises(tv.TextvizError, match=cause):
            prepare(*docs, **options)


def test_a_row_of_stop_words_keeps_its_place(prepare):
    terms = prepare("red apple", "the of 的", "green pear", "", "red pear", labels=list("abcde"))
    assert [terms.tokens(row) for row in (1, 2, 4)] == [[], ["green", "pear"], ["red", "pear"]]
    assert terms.corpus.labels[2] == ["c"]
    assert "2 (#2, #4)" in str(terms.notes[0])


@pytest.mark.parametrize("n", [1, 2, 5, 50])
def test_few_or_identical_documents_keep_their_words(prepare, n):
    assert prepare(*["red apple"] * n).vocabulary == ["apple", "red"]
    assert prepare(*[f"apple{i}" for i in range(n)]).n_words == n


@pytest.mark.parametrize("docs", [["red apple"], ["red apple", "the"], ["red apple"] * 5])
def test_tiny_corpora_reach_topics_and_search(prepare, docs):
    terms = prepare(*docs)
    model = tv.lda(terms, n_topics=10)
    assert model.notes and np.isfinite(model.topic_term).all()
    assert model.doc_topic.sum(1) == pytest.approx([float(text != "the") for text in docs])
    assert len(tv.index(terms).search("zebra")) == 0


def test_min_docs_is_capped_with_a_note(prepare):
    terms = prepare("red apple", "red pear", min_docs=5)
    assert terms.vocabulary == ["red"]
    assert "only 2" in str(terms.notes[0])


def test_trimmed_words_can_still_be_found(prepare):
    docs = [f"report {' '.join(f'kind{(i + j) % 12}' for j in range(5))}" for i in range(30)]
    terms = prepare(*docs, "kind1 zebra 猫 737")
    assert set(terms.lexicon[terms.n_words :]) == {"report", "zebra", "猫", "737"}
    assert np.flatnonzero(terms.all_counts[:, terms.word_ids["猫"]].toarray()).tolist() == [30]
    assert terms.count(["unheard"]).nnz == 0


def test_too_much_text_is_refused(prepare, monkeypatch):
    monkeypatch.setattr(preprocess, "BYTES_PER_CHARACTER", 10**15)
    with pytest.raises(tv.TextvizError, match="GB of memory"):
        prepare("a text that no other test has")


def test_some_documents_keep_their_words_and_the_vocabulary():
    texts = [
        f"From: desk\nEngine {word} failed on the long climb out" for word in ["oil", "gear", "flap"] * 9
    ]
    terms, rows = (
        tv.preprocess(tv.Corpus.from_texts(f"{x} {'x' * n}z" for n, x in enumerate(texts))),
        np.array([1, 5]),
    )
    some = terms.take(rows)
    assert len(terms.removed.token_ids)
    assert (some.all_counts != terms.all_counts[rows]).nnz == (some.counts != terms.counts[rows]).nnz == 0
    assert some.spans(1) == terms.spans(5)
