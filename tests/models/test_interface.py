"""What a notebook user expects of the topic, classification and network functions."""

import numpy as np
import pytest

import textviz as tv
from textviz.models.settings import page_notes


@pytest.fixture(scope="module")
def terms():
    return tv.preprocess(tv.sample("hotline"))


@pytest.mark.parametrize(
    ("name", "cure"), [("lda", "tv.preprocess"), ("classify", "tv.preprocess"), ("trends", "tv.lda")]
)
def test_a_corpus_in_the_wrong_place_says_what_was_expected(terms, name, cure):
    with pytest.raises(tv.TextvizError, match=f"not of type Corpus. Make one with {cure}"):
        getattr(tv, name)(terms.corpus)


@pytest.mark.parametrize(
    ("work", "option"),
    [
        (lambda terms: tv.nmf(terms, 3, alpha=0.1), "alpha"),
        (lambda terms: tv.labeled_lda(terms, n_topics=10), "n_topics"),
        (lambda terms: tv.fit(terms, tv.TopicSettings(tempering=0.9)), "tempering"),
        (lambda terms: tv.pl_lda(terms, model=tv.lda(terms), min_label_size=5), "min_label_size"),
        (lambda terms: tv.classify(terms, n_topics=5), "n_topics"),
        (lambda terms: tv.classify(terms, test=[0, 1], share=0.5), "share"),
        (lambda terms: tv.train_labeller(terms, "lda", n_dims=5), "n_dims"),
    ],
)
def test_an_option_that_does_not_apply_leaves_a_note_but_not_on_a_page(terms, work, option):
    notes = work(terms).notes
    assert [str(x).endswith(f"no effect: {option}.") for x in notes if x not in page_notes(notes)] == [True]


def test_options_that_apply_leave_no_note_and_an_unknown_one_is_refused(terms):
    assert not tv.lda(terms, 3, alpha=0.1, seed=2).notes
    with pytest.raises(TypeError, match="alhpa"):
        tv.lda(terms, alhpa=0.1)


def test_settings_and_edits_take_lists(terms):
    settings = tv.TopicSettings(n_topics=np.int64(3), seed_words=[["a", "b"], "c"])
    assert (type(settings.n_topics), settings.seed_words) == (int, (("a", "b"), ("c",)))
    edit = tv.TopicEdit.of(tv.lda(terms, 3), "merge", [0, 1])
    assert hash(tv.TopicEdit("merge", list(edit.anchors))) == hash(edit)
    with pytest.raises(tv.TextvizError, match="must be of type Anchor"):
        tv.TopicEdit("merge", [0, 1])
