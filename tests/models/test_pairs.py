from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from tests.models.planted import planted
from textviz.models import pairs


def slow_pairs(docs, window, among=None):
    near = (
        (a, b) for doc in docs for gap in range(1, window + 1) for a, b in zip(doc, doc[gap:], strict=False)
    )
    return Counter(tuple(sorted(x)) for x in near if x[0] != x[1] and (among is None or set(x) <= among))


def as_dict(table):
    return {(a, b): chance for a, b, chance in table.itertuples(index=False)}


@given(st.lists(st.lists(st.sampled_from("abcdef"), max_size=9), min_size=1, max_size=6), st.integers(1, 10))
def test_pairs_match_a_slow_count(docs, window):
    terms = tv.Terms.from_tokens(docs)
    for words, least in [(None, 1), (range(0, terms.n_words, 2), 1), (None, 3)]:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pairs, "_NEIGHBOURS", 60)
            groups = np.arange(len(docs)) % 2
            ids, cells, *_ = pairs.pairs_by_group(terms, window, groups, np.full(2, least), words)
        counts = cells.toarray().sum(1)
        found = {(terms.lexicon[a], terms.lexicon[b]): n for (a, b), n in zip(ids, counts, strict=True)}
        slow = slow_pairs(docs, window, None if words is None else {terms.lexicon[i] for i in words})
        assert found == {pair: n for pair, n in slow.items() if n >= least}
        assert list(found) == sorted(found)
        odd = slow_pairs(docs[1::2], window)
        assert cells.toarray()[:, 1].tolist() == [odd[pair] for pair in found]


def test_pairs_never_cross_documents():
    model = tv.pl_lda(tv.Terms.from_tokens([["a", "b"], ["c"], ["d", "e", "d"]], ["x"] * 3), window=5)
    assert as_dict(model.top_pairs(0)) == pytest.approx({("d", "e"): 2 / 3, ("a", "b"): 1 / 3})
    assert (model.n_pair_kinds, model.n_pair_tokens) == (2, 3)
    assert model.top_words(0, 1).values.tolist() == [["d", pytest.approx(1 / 3)]]


def test_a_trimmed_word_keeps_its_place_and_joins_no_pair():
    terms = replace(tv.Terms.from_tokens([["a", "z", "b", "c"]], ["x"]), n_words=3)
    assert set(as_dict(tv.pl_lda(terms, window=1).top_pairs(0))) == {("b", "c")}


def test_a_shared_document_gives_each_pair_to_its_own_label():
    docs = [
        ["gear", "landing"] * 3,
        ["smell", "smoke"] * 3,
        ["gear", "landing", "gear", "smoke", "smell", "smoke"],
    ]
    model = tv.pl_lda(tv.Terms.from_tokens(docs * 4, ["gear", "fire", ["gear", "fire"]] * 4), window=1)
    gear = model.names.index("gear")
    found = as_dict(model.top_pairs(gear))
    assert found["gear", "landing"] > 0.85 and found.get(("smell", "smoke"), 0) < 0.001
    assert model.documents(gear).tolist() == [0, 2, 3, 5, 6, 8, 9, 11]


def test_dropping_rare_pairs_changes_no_leading_pair_and_spares_small_labels(monkeypatch):
    terms = planted()[0]
    docs = [*map(terms.tokens, range(len(terms))), ["lone", "pair"]]
    terms = tv.Terms.from_tokens(docs, [*terms.corpus.labels, "small"])
    monkeypatch.setattr(pairs, "SMALL_LABEL", 10**9)
    whole = tv.pl_lda(terms)
    monkeypatch.setattr(pairs, "SMALL_LABEL", 100)
    pruned = tv.pl_lda(terms)
    assert len(pruned.pairs) < len(whole.pairs) == pruned.n_pair_kinds
    for label in range(6):
        assert as_dict(pruned.top_pairs(label, 20)) == pytest.approx(as_dict(whole.top_pairs(label, 20)))


def test_topics_act_as_labels_in_order_whatever_their_names():
    terms = planted()[0]
    model = tv.lda(terms, 5)
    found, renamed = (tv.pl_lda(terms, model=x) for x in (model, model.with_topics([0], name="a")))
    assert found.from_topics and found.names == renamed.names == list("12345")
    assert (found.label_pair != renamed.label_pair).nnz == 0
    for k in range(5):
        assert len(set(found.top_words(k, 5)["word"]) & set(model.top_words(k, 5))) >= 4
        assert list(found.documents(k)) == list(np.flatnonzero(model.members[:, k]))


def test_without_labels_the_default_topics_are_used():
    model = tv.pl_lda(tv.Terms.from_tokens([["a", "b"], ["c", "d"]]))
    assert {tuple(as_dict(model.top_pairs(k))) for k in range(2)} == {(("a", "b"),), (("c", "d"),)}
    assert "2 labels" in repr(model)


def test_small_labels_are_left_out_with_a_note():
    terms = tv.Terms.from_tokens([["a", "b"], ["a", "c"], ["d", "e"], ["f", "g"]], ["x", "x", "y", None])
    model = tv.pl_lda(terms, min_label_size=2)
    assert model.names == ["x"] and model.n_pair_tokens == 2
    assert str(model.notes[0]).endswith(": 2.")
    with pytest.raises(tv.TextvizError, match="the largest has 2"):
        tv.pl_lda(terms, min_label_size=3)


def test_documents_of_one_word_have_words_but_no_pairs():
    model = tv.pl_lda(tv.Terms.from_tokens([["a"], ["b", "b"], []], ["x", ["x", "y"], "z"]))
    assert all(model.top_pairs(k).empty for k in range(3))
    assert len(model.top_words(0)) and model.top_words(2).empty


@pytest.mark.parametrize("window", [0, 2.5, 51])
def test_an_impossible_window_is_refused(window):
    with pytest.raises(tv.TextvizError, match="window"):
        tv.pl_lda(tv.Terms.from_tokens([["a", "b"]], ["x"]), window)
