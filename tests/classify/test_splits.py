from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.analysis.classify.splits import make_split, split_columns


def with_corpus(terms, **fields):
    return replace(terms, corpus=replace(terms.corpus, **fields))


@given(
    st.lists(
        st.tuples(st.integers(0, 40), st.integers(0, 40), st.sampled_from("abc")), min_size=2, max_size=30
    ),
    st.sampled_from(["random", "date"]),
    st.integers(0, 5),
)
def test_duplicates_and_pieces_never_straddle(docs, how, seed):
    texts, sources, labels = (np.array(column) for column in zip(*docs, strict=True))
    terms = tv.Terms.from_tokens([[f"w{text}"] for text in texts], labels.tolist())
    dates = np.datetime64("2020-01-01") + np.random.default_rng(seed).integers(0, 9, len(docs))
    try:
        test = make_split(with_corpus(terms, sources=sources, dates=dates), how, seed=seed).test
    except tv.TextvizError as error:
        assert error.note.key in ("classify.nothing_to_test", "classify.needs_dates")
        return
    assert test.any() and not test.all()
    for kin in (texts, sources):
        assert not set(kin[test]) & set(kin[~test])


def test_copies_that_differ_in_case_spacing_or_script_stay_together():
    pairs = [(f"Ship {x} sails home.", f"ship  {x}, sails HOME") for x in ("alpha", "bravo", "delta", "echo")]
    pairs += [("机器学习很有趣", "機器學習很有趣！"), ("the", "the")]
    terms = tv.preprocess(tv.Corpus.from_texts([x for pair in pairs for x in pair], ["a"] * 12))
    for seed in range(20):
        test = make_split(terms, share=0.5, seed=seed).test
        assert np.array_equal(test[::2], test[1::2])


def test_a_random_split_takes_its_share_of_each_label_and_follows_the_seed(terms):
    first, again, other = (make_split(terms, seed=seed).test for seed in (1, 1, 2))
    assert [first[rows].sum() for rows in terms.corpus.label_rows.values()] == [15, 15, 15]
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_split_by_date_tests_the_latest(terms):
    dates = np.datetime64("2020-01-01") + np.random.default_rng(0).permutation(len(terms))
    dates[:20] = "NaT"
    test = make_split(with_corpus(terms, dates=dates), "date").test
    assert test.sum() == 40
    assert dates[test].min() > np.nanmax(dates[~test])


def test_a_corpus_own_split_is_kept_and_its_leaks_are_counted():
    terms = tv.Terms.from_tokens([["x"], ["y"], ["x"], ["z"]], list("abab"))
    terms = with_corpus(terms, metadata=pd.DataFrame({"fold": ["train", "dev", "Test", "test"], "by": "me"}))
    assert split_columns(terms.corpus) == ["fold"]
    split = make_split(terms, "fold")
    assert split.test.tolist() == [False, False, True, True]
    assert "in training: 1." in str(split.notes[0])


def test_pieces_of_one_source_cannot_be_tested_but_can_be_learned(terms):
    pieces = with_corpus(terms, sources=np.zeros(len(terms), int))
    with pytest.raises(tv.TextvizError, match="pieces of one source"):
        tv.classify(pieces)
    assert tv.train_labeller(pieces).label("cow barn")["predicted"][0] == "farm"
