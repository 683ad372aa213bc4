from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.cache import cache
from textviz.project.file import project_bytes
from textviz.project.growth import with_settings_of


@pytest.fixture(scope="module")
def months():
    corpus = tv.sample("hotline")
    frame = corpus.listing().drop(columns="id").assign(score=np.arange(len(corpus)) % 5 + 1)
    frame = frame.drop_duplicates("text").sample(frac=1, random_state=0, ignore_index=True)
    return frame[:200], frame[200:250], frame[250:300]


def begun(frame, **topics):
    return tv.Project(tv.read(frame), topics={"n_topics": 5, "method": "lda", **topics})


def edited(project, *edit, **rows):
    return project.change(edits=[*project.edits, tv.TopicEdit.of(project.model, *edit, **rows)])


def reopened(project):
    cache.clear()
    return tv.open_project(project_bytes(project))


def assert_begins_with(later, earlier):
    size = len(earlier.terms)
    assert later.titles == earlier.titles
    np.testing.assert_array_equal(later.doc_topic[:size], earlier.doc_topic)
    np.testing.assert_array_equal(later.members[:size], earlier.members)
    np.testing.assert_array_equal(later.topic_term, earlier.topic_term)
    assert later.terms.corpus.ids[:size] == earlier.terms.corpus.ids


@pytest.mark.parametrize("method", ["lda", "plsa", "nmf", "hdp", "labeled_lda", "semantic"])
def test_nothing_moves_as_batches_come_and_the_project_is_reopened(months, method):
    first = edited(edited(begun(months[0], method=method), "merge", [1, 2]), "rename", 0, "Heat")
    before = first.model
    second = reopened(first).add(months[1])
    assert_begins_with(second.model, before)
    assert np.mean(second.model.leading[200:] == before.transform(months[1]["text"]).argmax(1)) > 0.8
    second = edited(reopened(second), "merge", [1, 2])
    before = second.model
    third = reopened(reopened(second).add(months[2]))
    assert_begins_with(third.model, before)
    assert np.bincount(third.corpus.batches).tolist() == [200, 50, 50]
    if method == "hdp":  # its further fits are slow, and the other methods check the same steps
        return
    made_again = third.change(topics={"seed": 1}).change(topics={"seed": 0})
    assert_begins_with(made_again.model, third.model)
    from_the_text = third.change(text={"stop_words": ["小区"]}).change(text={"stop_words": []})
    assert_begins_with(from_the_text.model, third.model)
    assert from_the_text.terms.lexicon == third.terms.lexicon


@pytest.mark.parametrize("method", ["lda", "semantic"])
def test_corrections_and_counts_by_sentence_stay_as_batches_come(months, method):
    first = edited(edited(begun(months[0], method=method), "move", 1, rows=[3, 4]), "sentences")
    before, second = first.model, reopened(first).add(months[1])
    assert_begins_with(second.model, before)
    second = edited(edited(second, "move", 2, rows=[5, 210]), "new", rows=[220, 221])
    before, third = second.model, reopened(reopened(second).add(months[2]))
    assert third.model.leading[[3, 5, 210, 220]].tolist() == [1, 2, 2, 5]
    assert_begins_with(third.model, before)
    assert_begins_with(third.change(topics={"seed": 1}).change(topics={"seed": 0}).model, third.model)
    assert_begins_with(third.take_out(2).model, before)


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.rglob("*.textviz")), ids=lambda path: path.name)
def test_a_project_of_an_earlier_release_grows_with_its_own_topics(path):
    first = tv.open_project(path)
    before, later = first.model, first.add(tv.Corpus.from_texts(x + " 好" for x in first.loaded.texts[:20]))
    assert_begins_with(reopened(later).model, before)
    assert edited(later, "hide", before.shown[-1]).model.titles == before.titles
    assert len(later.take_out(later.loaded.batches[-1]).model.terms) == len(before.terms)


def test_the_script_adds_the_batches_again(months, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, frame in enumerate(months):
        frame.to_csv(f"{number}.csv", index=False)
    project = edited(edited(begun("0.csv"), "rename", 0, "Heat").add("1.csv"), "move", 1, rows=[210]).add(
        "2.csv"
    )
    made = {}
    exec(tv.script(project), made)
    assert_begins_with(made["model"], project.model)


def test_a_project_that_was_not_yet_fitted_grows_to_the_same_topics(months):
    later = begun(months[0]).add(months[1])
    assert_begins_with(later.model, begun(months[0]).model)


def test_refitting_uses_every_batch_and_can_be_undone(months):
    later = begun(months[0]).add(months[1])
    before, refitted = later.model, later.refit()
    np.testing.assert_array_equal(refitted.model.doc_topic, begun(pd.concat(months[:2])).model.doc_topic)
    assert_begins_with(reopened(refitted).undo().model, before)
    assert_begins_with(refitted.add(months[2]).model, refitted.model)


def test_taking_a_batch_out_leaves_what_there_would_be_without_it(months):
    first = begun(months[0])
    before = first.model
    both = reopened(first.add(months[1].assign(extra="x")).add(months[2]))
    left, direct = both.take_out(1), first.add(months[2])
    np.testing.assert_allclose(left.model.doc_topic, direct.model.doc_topic, atol=1e-6)
    assert left.loaded.columns == direct.loaded.columns
    pd.testing.assert_frame_equal(tv.removed_words(left.terms), tv.removed_words(direct.terms))
    assert_begins_with(reopened(left.take_out(2)).model, before)
    assert left.add(months[1]).loaded.origin.batches[-1].number == 3
    with pytest.raises(tv.TextvizError, match="numbers are: 2"):
        left.take_out(1)


def test_new_words_can_be_searched_but_do_not_enter_the_topics(months):
    first = begun(months[0])
    later = first.add(pd.DataFrame({"text": ["小区的 zorblax 坏了", "无"]}))
    assert later.terms.vocabulary == first.terms.vocabulary
    assert [span[1:] for span in later.terms.spans(200, ["zorblax"])] == [(4, 11)]
    assert tv.word_fate(later.terms, "zorblax").reason == "added"
    assert later.model.leading[201] == -1
    assert "zorblax" in later.change(text={"min_docs": 1}).refit().terms.vocabulary


def test_the_filter_and_the_splitting_hold_for_added_documents(months):
    refinement = tv.Refinement(split="sentence", filters=[tv.Filter("score", high=2)])
    first = begun(months[0]).change(refinement=refinement)
    before, later = first.model, first.add(months[1])
    assert_begins_with(later.model, before)
    assert later.corpus.texts == tv.refine(tv.read(pd.concat(months[:2])), refinement).texts
    pd.testing.assert_frame_equal(later.corpus.source_table(), pd.concat(months[:2]))


def test_a_filter_that_leaves_only_added_documents_fits_on_the_first_of_their_batches(months):
    later = begun(months[0].assign(month="May")).add(months[1].assign(month="June"))
    june = later.change(refinement={"filters": [tv.Filter("month", "June")]})
    np.testing.assert_array_equal(june.model.doc_topic, begun(months[1]).model.doc_topic)
    assert_begins_with(june.add(months[2].assign(month="June")).model, june.model)


@pytest.mark.parametrize("method", ["lda", "semantic"])
def test_a_correction_leaves_earlier_batches_alone_unless_asked(months, method):
    first = begun(months[0], method=method)
    taken = np.flatnonzero(first.model.members[:, 0])[:20]
    second = edited(first, "move", 1, rows=taken).add(months[1])
    before = second.model
    for same in (second, reopened(second), second.change(edits=()).change(edits=second.edits)):
        np.testing.assert_array_equal(edited(same, "rename", 2, "Mine").model.members, before.members)
    row = 200 + np.flatnonzero(before.clear[200:])[0]
    confirmed = edited(second, "move", before.leading[row], rows=[row]).model
    assert (confirmed.members != before.members).any(1).sum() <= 1
    rows = 200 + np.flatnonzero(before.members[200:, before.sizes.argmax()])
    target = before.sizes.argmin()
    np.testing.assert_array_equal(
        edited(second, "move", target, rows=rows).model.members[:200], before.members[:200]
    )
    assert (
        edited(second, "move", target, rows=rows, batch=0).model.members[:200, target].sum()
        > before.members[:200, target].sum()
    )


def test_a_topic_of_added_documents_goes_and_returns_with_them(months):
    made = edited(begun(months[0]).add(months[1]), "new", (), "Mine", rows=range(210, 220))
    before, without = made.model, made.take_out(1)
    assert "Mine" not in without.model.names
    again = without.add(months[2]).add(months[1]).model
    assert again.names == before.names
    assert again.members[260:270, -1].all() and not again.members[:200, -1].any()
    refitted = made.refit().model
    assert refitted.names[-1] == "Mine" and refitted.members[210:220, -1].all()


def test_a_new_project_takes_the_settings_but_not_dates_that_would_leave_nothing(months):
    first = begun(months[0]).change(
        text={"stop_words": ["小区"]}, refinement={"until": "2030", "filters": [tv.Filter("score", high=4)]}
    )
    fresh = with_settings_of(first.add(months[1]), tv.read(months[2].assign(date="2031-01-01")))
    assert (len(fresh.corpus), fresh.text, fresh.topics) == (
        (months[2].score < 5).sum(),
        first.text,
        first.topics,
    )
