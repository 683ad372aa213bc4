"""Moved documents, new topics and splits."""

import numpy as np
import pytest

import textviz as tv
from textviz.models.added import extended
from textviz.models.steering import edit_arguments


@pytest.fixture(scope="module", params=["lda", "semantic"])
def fused(request, plant):
    """Four planted topics, of which the model has two in one; with each document's planted topic."""
    terms = plant(4, length=15, alpha=0.02)
    model = getattr(tv, request.param)(terms, 4)
    planted = np.array([int(labels[0][-1]) for labels in terms.corpus.labels])
    model = tv.steer(model, tv.TopicEdit.of(model, "merge", [0, 1]))
    pair = np.argsort(-np.bincount(planted[model.leading == 0]))[:2]
    return model, planted, pair


def test_the_rows_get_their_topics_and_numbers_and_names_stay(model):
    rows = np.arange(3)
    corrected = tv.correct(model, rows, (model.leading[rows] + 1) % 6)
    assert (corrected.leading[rows] == (model.leading[rows] + 1) % 6).all()
    assert corrected.clear[rows].all()
    assert corrected.names == model.names
    assert (corrected.leading == model.leading)[3:].mean() > 0.9
    assert corrected.doc_topic.sum(1) == pytest.approx(1, abs=1e-5)
    assert corrected.topic_term.sum(1) == pytest.approx(1)
    assert tv.correct(corrected, [0], 5).corrected[:2] == ((0, 5), (1, corrected.leading[1]))


def test_a_new_topic_gathers_documents_like_its_examples_and_new_texts_too(fused):
    model, planted, (_, second) = fused
    own = np.flatnonzero(planted == second)
    corrected = tv.correct(model, own[:15], "Mine")
    assert corrected.names[1:] == [*model.names[1:], "Mine"]
    assert ((corrected.leading == 3) == (planted == second)).mean() > 0.9
    assert corrected.top_words(3, 1, relevance=0.3)[0].startswith(f"{second}:")
    again = corrected.transform(model.terms.corpus.texts).argmax(1)
    assert (again == corrected.leading).mean() > 0.93
    halved = tv.steer(corrected, tv.TopicEdit.of(corrected, "split", 3))
    assert halved.sizes[3:].min() > 10


@pytest.mark.parametrize("target", [2, "Mine"])
def test_a_few_corrections_do_not_empty_a_topic_of_mixed_documents(plant, target):
    model = tv.lda(plant(6, length=40, alpha=0.5), 6)
    corrected = tv.correct(model, np.flatnonzero(model.members[:, 1])[:3], target)
    assert corrected.sizes[1] > 0.7 * model.sizes[1]


def test_an_automatic_name_follows_its_documents():
    texts = (
        ["virtual card please"] * 12
        + ["plastic lost please", "plastic stolen"] * 2
        + ["exchange rate today"] * 20
    )
    model = tv.lda(tv.Terms.from_tokens(x.split() for x in texts), 2)
    cards = model.leading[0]
    assert "virtual" in model.names[cards]
    assert "virtual" not in tv.correct(model, range(12), 1 - cards).names[cards]


def test_a_new_topic_has_weight_only_where_it_leads(model):
    corrected = tv.correct(model, [0], "Mine")
    assert not corrected.doc_topic[corrected.leading != model.n_topics, -1].any()


def test_new_texts_are_counted_under_one_half_of_a_split(model):
    halved = tv.steer(model, tv.TopicEdit.of(model, "split", 0))
    weights = halved.transform(model.terms.corpus.texts)[:, [0, -1]]
    assert not weights.min(1).any()
    assert weights.sum() == pytest.approx(model.transform(model.terms.corpus.texts)[:, 0].sum(), rel=0.1)


def test_confirming_one_topics_documents_does_not_enlarge_it(model):
    confirmed = tv.correct(model, tv.check_sample(model, 1), 1)
    assert confirmed.sizes.tolist() == model.sizes.tolist()


def test_a_split_finds_the_two_subjects_and_changes_no_other_topic(fused):
    model, planted, pair = fused
    split = tv.steer(model, tv.TopicEdit.of(model, "split", 0))
    assert split.sizes[0] + split.sizes[3] == model.sizes[0]
    assert (split.members[:, 1:3] == model.members[:, 1:3]).all()
    assert split.names[1:3] == model.names[1:3]
    shares = [np.mean(planted[split.members[:, k]] == pair[0]) for k in (0, 3)]
    assert min(shares) < 0.1
    assert max(shares) > 0.9


def edits_of(model):
    """Edits of every kind, each made on what the user saw then, and what they saw last."""
    steps = [
        ("move", 2, "", [0, 1]),
        ("new", (), "Mine", np.flatnonzero(model.leading == 0)[5:15]),
        ("move", 6, "", [2]),
        ("split", 1, "", ()),
        ("merge", [3, 4], "", ()),
        ("rename", 2, "Second", ()),
    ]
    edits = []
    for action, topics, name, rows in steps:
        edits.append(tv.TopicEdit.of(model, action, topics, name, rows=rows))
        assert tv.TopicEdit.of(model, action, **edit_arguments(model, edits[-1])) == edits[-1]
        model = tv.steer(model, edits[-1])
    return edits, model


def test_replaying_corrections_gives_what_the_user_saw_and_each_can_be_taken_back(model):
    edits, seen = edits_of(model)
    again = tv.steer(model, edits)
    assert (again.names, again.corrected, again.notes) == (seen.names, seen.corrected, ())
    assert (again.doc_topic == seen.doc_topic).all()
    assert tv.take_back(model, edits, 0) == edits[1:]
    assert tv.take_back(model, edits[:4], 1) == [edits[0], edits[3]]
    assert tv.steer(model, tv.take_back(model, edits[:1], 0)) is model


def test_corrections_survive_a_refit_and_a_filter(model, truth):
    edits = tv.corrections(model, [10, 11, 200], [2, "Mine", 3])
    other = tv.steer(tv.plsa(model.terms.take(np.arange(5, 150)), 6, seed=3), edits)
    assert [row for row, _ in other.corrected] == [5, 6]
    assert truth(other)[other.leading[5]] == truth(model)[2]
    assert other.names[other.leading[6]] == "Mine"


def test_added_documents_move_nothing(model):
    first = tv.lda(model.terms.take(np.arange(300)), 6)
    _, before = edits_of(tv.count_by_sentences(first))
    after = extended(before, model.terms)
    after = tv.steer(after, tv.TopicEdit.of(after, "hide", 0))
    assert (after.doc_topic[:300] == before.doc_topic).all()
    assert (after.members[:300] == before.members).all()
    assert after.names == before.names


def test_corrections_are_saved_with_the_project(tmp_path):
    project = tv.Project(tv.sample("hotline"))
    project = project.change(edits=tv.corrections(project.model, [0, 1, 2], [3, "Mine", "Mine"]))
    model = project.model
    tv.save_project(project, tmp_path / "a.textviz")
    opened = tv.open_project(tmp_path / "a.textviz")
    assert (opened.edits, opened.model.corrected) == (project.edits, model.corrected)
    assert opened.model.transform("暖气不热") == pytest.approx(model.transform("暖气不热"))


def test_a_document_without_words_can_be_placed():
    terms = tv.Terms.from_tokens([["a", "b"], ["c", "d"], [], []])
    corrected = tv.correct(tv.lda(terms, 2), [2], 2)
    assert corrected.leading[2:].tolist() == [2, -1]
    assert len(set(corrected.names)) == 3


@pytest.mark.parametrize(
    ("rows", "topics", "message"),
    [
        ([400], 0, "400"),
        ([0], 7, "no such topic"),
        ([0], -1, "no such topic"),
        ([0, 1], [1], "2 rows"),
        ([0], 1.5, "float"),
    ],
)
def test_an_impossible_correction_is_refused(model, rows, topics, message):
    with pytest.raises(tv.TextvizError, match=message):
        tv.correct(model, rows, topics)


def test_equal_documents_cannot_be_split():
    model = tv.lda(tv.Terms.from_tokens([["a", "b"]] * 9), 1)
    with pytest.raises(tv.TextvizError, match="all alike"):
        tv.TopicEdit.of(model, "split", 0)
