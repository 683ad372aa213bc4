"""What a notebook user expects of the topic, classification and network functions."""

import numpy as np
import pandas as pd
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


def test_rows_are_numbers_or_a_mask_and_nothing_else(terms):
    model, wanted = tv.lda(terms, 4), np.arange(len(terms)) % 3 == 2
    rows = np.flatnonzero(wanted)
    assert tv.document_table(model, pd.Series(wanted)).index.tolist() == rows.tolist()
    assert tv.leading_documents(model, 1, rows=wanted).equals(tv.leading_documents(model, 1, rows=rows))
    for wrong in ([len(terms)], [-1], ["H001"], [0.5], wanted[:5]):
        with pytest.raises(tv.TextvizError, match="no document's row"):
            tv.document_table(model, wrong)


@pytest.mark.parametrize("make", [tv.lda, tv.lsi])
def test_new_texts_may_be_missing_but_are_never_a_tables_headings(terms, make):
    model, table = make(terms, 4), pd.DataFrame({"物业": ["暖气不热", None, "电梯坏了"], "rating": [1, 2, 3]})
    assert model.transform(table["物业"]).any(axis=1).tolist() == [True, False, True]
    with pytest.raises(tv.TextvizError, match="DataFrame"):
        model.transform(table)


def test_a_missing_topic_or_a_word_for_a_focus_says_what_to_give(terms):
    with pytest.raises(tv.TextvizError, match="from 0 to 3"):
        tv.lda(terms, 4).top_words(4)
    with pytest.raises(tv.TextvizError, match=r"tv\.find"):
        tv.nearest_words(tv.lsi(terms, 4), "电梯")
