from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.models.steering import Steering, edited_parts, steer, take_back
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import Topic


def edited_topics(model, edit):
    return Steering(model, [edit]).match(edit) or []


def unmatched(model, edits):
    return [edit for edit, parts in zip(edits, edited_parts(model, edits), strict=True) if not parts]


def refitted(model):
    """The same topics under other ids, so that edits must find them by their words."""
    return replace(model, topics=tuple(Topic((str(k),)) for k in range(model.n_topics)))


def given_names(model):
    return tuple(topic.name for topic in model.topics)


def fitted_numbers(model):
    return tuple(tuple(sorted(map(model.fit.topic_ids.index, topic.parts))) for topic in model.topics)


def edited(model, *moves):
    """Edits made one after another, each on what the user then saw."""
    edits = []
    for move in moves:
        edits.append(TopicEdit.of(steer(model, edits), *move))
    return edits


def named_after_truth(model, truth):
    return [TopicEdit.of(model, "rename", k, f"planted {x}") for k, x in enumerate(truth(model))]


def test_no_edits_give_the_same_object(model):
    assert steer(model, ()) is model


def test_a_rename_changes_one_name_and_an_empty_one_takes_it_back(model):
    edit = TopicEdit.of(model, "rename", 2, "  Two\nwords ")
    named = steer(model, [edit])
    assert named.names == [*model.names[:2], "Two words", *model.names[3:]]
    assert steer(model, [edit, TopicEdit.of(named, "rename", 2, "")]).names == model.names


def test_a_merge_adds_topics_up_and_names_stay(model, truth):
    edits = named_after_truth(model, truth)[1:]
    named = steer(model, edits)
    merged = steer(model, [*edits, TopicEdit.of(named, "merge", [4, 5])])
    assert given_names(merged) == (f"{named.names[4]} + {named.names[5]}", "", *named.names[1:4])
    assert merged.doc_topic[:, 0] == pytest.approx(model.doc_topic[:, 4:].sum(1))
    assert merged.shares @ merged.topic_term == pytest.approx(model.shares @ model.topic_term, rel=1e-4)
    assert merged.transform(["0:0 0:1"]).shape == (1, 5)


@given(
    st.lists(st.tuples(st.sampled_from(["rename", "merge", "hide", "show"]), st.integers(0, 99)), max_size=6)
)
def test_replaying_edits_gives_what_the_user_saw(model, moves):
    edits, seen = [], model
    for action, n in moves:
        topics = {n % seen.n_topics, n // 10 % seen.n_topics} if action == "merge" else {n % seen.n_topics}
        if len(topics) == 1 + (action == "merge") and (action != "hide" or len(seen.shown) > 1):
            edits.append(TopicEdit.of(seen, action, topics, f"name {len(edits)}"))
            seen = steer(seen, edits[-1:])
    again = steer(model, edits)
    assert not unmatched(model, edits)
    assert (again.names, again.hidden) == (seen.names, seen.hidden)
    assert again.topic_term.sum(1) == pytest.approx(1)
    assert (np.diff(again.sizes) <= 0).all()


def test_names_follow_their_topics_through_refits(model, truth, plant):
    edits = named_after_truth(model, truth)
    docs = [[x for x in model.terms.tokens(row) if not x.endswith(":0")] for row in range(len(model.terms))]
    for refit in (
        tv.lda(plant(6, seed=1), 6, seed=3),
        tv.plsa(model.terms, 6),
        tv.lda(tv.Terms.from_tokens(docs), 6),
        tv.lda(plant(8), 8),
    ):
        expected = tuple(f"planted {x}" if x < 6 else "" for x in truth(refit))
        assert given_names(steer(refit, edits)) == expected


def test_a_fused_or_split_topic_gets_no_name_and_the_edit_is_reported(model):
    merge = TopicEdit.of(model, "merge", [2, 3])
    fused = steer(model, [merge])
    half, whole = TopicEdit.of(model, "rename", 2, "Half"), TopicEdit.of(fused, "rename", 0, "Whole")
    for fit, edit in ((refitted(fused), half), (refitted(model), whole)):
        steered = steer(fit, [edit])
        assert steered.names == fit.names
        assert edit.name in str(steered.notes[-1])
        assert unmatched(fit, [edit]) == [edit]


def test_a_name_does_not_follow_a_topic_that_has_lost_a_leading_word_to_another(model):
    word = model.terms.word_ids[model.top_words(0, 1, relevance=0.6)[0]]
    topic_term = model.topic_term.copy()
    topic_term[[0, 1], word] = topic_term[[1, 0], word]
    moved = refitted(replace(model, topic_term=topic_term / topic_term.sum(1, keepdims=True)))
    edits = [TopicEdit.of(model, "rename", k, "Mine") for k in (0, 2)]
    assert [edited_topics(moved, edit) for edit in edits] == [[], [2]]


def test_no_name_lands_in_another_vocabulary(model, truth):
    other = tv.lda(tv.Terms.from_tokens([["a", "b", "0:0"], ["c", "d"]] * 5), 2)
    assert len(unmatched(other, named_after_truth(model, truth))) == 6


def test_identical_topics_are_edited_apart(model):
    twins = replace(model, topic_term=model.topic_term[[0, 0, 0, 3, 4, 5]])
    assert len(set(twins.names)) == 6
    assert steer(twins, [TopicEdit.of(twins, "rename", 1, "Mine")]).names.index("Mine") == 1


def test_one_topic_always_stays_shown(model):
    edits = [TopicEdit.of(model, "hide", k) for k in range(6)]
    assert steer(model, edits).shown == [5]


@pytest.mark.parametrize(
    ("action", "topics"), [("merge", [1, 1]), ("rename", 6), ("hide", -1), ("divide", 0)]
)
def test_an_impossible_edit_is_refused(model, action, topics):
    with pytest.raises(tv.TextvizError):
        TopicEdit.of(model, action, topics)


def test_edits_are_saved_with_the_project(tmp_path):
    project = tv.Project(tv.sample("hotline"))
    project = project.change(edits=(TopicEdit.of(project.model, "rename", 3, "噪音"),))
    tv.save_project(project, tmp_path / "p.textviz")
    opened = tv.open_project(tmp_path / "p.textviz")
    assert opened.edits == project.edits
    assert steer(opened.result("fitted"), opened.edits).names[3] == "噪音"


def test_merged_topics_know_their_parts_through_renumbering(model):
    edits = edited(model, ("merge", [4, 5]), ("merge", [0, 3]))
    assert fitted_numbers(steer(model, edits[:1])) == ((4, 5), (0,), (1,), (2,), (3,))
    assert fitted_numbers(steer(model, edits)) == ((2, 4, 5), (0,), (1,), (3,))


def test_the_name_of_a_merge_is_set_aside_with_it(plant):
    terms = plant(6, alpha=np.array([0.1] * 5 + [0.02]))
    model, refit = tv.lda(terms, 6), tv.lda(plant(5), 5)  # the refit lacks the merge's small part
    edits = edited(model, ("merge", [0, 5]), ("rename", 0, "Both"))
    assert edited_topics(refit, replace(edits[1], anchors=[replace(edits[1].anchors[0], n_parts=1)]))
    assert "Both" not in steer(refit, edits).names
    assert unmatched(refit, edits) == edits
    assert steer(tv.lda(terms, 6, seed=1), edits).names[0] == "Both"


def test_a_name_stays_when_a_word_that_outweighed_its_topic_is_stopped(model, truth):
    docs = [model.terms.tokens(row) for row in range(len(model.terms))]
    noisy = tv.lda(tv.Terms.from_tokens([doc + ["noise"] * 4 * doc.count("2:0") for doc in docs]), 6)
    topic = int(tv.word_topics(noisy, "noise")["topic"][0])
    edit = TopicEdit.of(noisy, "rename", topic, "Mine")
    assert steer(model, [edit]).names.index("Mine") == truth(model).index(2)


def test_a_name_stays_when_its_topic_drifts(model):
    topic_term = model.topic_term.copy()
    topic_term[0, [model.terms.word_ids[x] for x in model.top_words(0, 40, relevance=0.3)[5:]]] = 0
    drifted = refitted(replace(model, topic_term=topic_term / topic_term.sum(1, keepdims=True)))
    assert edited_topics(drifted, TopicEdit.of(model, "rename", 0, "Mine")) == [0]


def test_each_edit_can_be_taken_back_by_itself(model):
    moves = [
        ("rename", 4, "Half"),
        ("merge", [4, 5]),
        ("rename", 0, "Whole"),
        ("rename", 1, "Other"),
        ("hide", 2),
    ]
    edits = edited(model, *moves)
    parted = steer(model, take_back(model, edits, 1))  # the merge's name goes with it
    assert (given_names(parted), parted.hidden) == (("Other", "", "", "", "Half", ""), (1,))
    assert not parted.notes
    assert steer(model, take_back(model, edits, 2)).names[0] == "Half"
    assert take_back(model, edits, 0) == edits[1:]
    assert take_back(model, edits, 4) == edits[:4]


def test_a_saved_merge_keeps_its_parts(tmp_path):
    project = tv.Project(tv.sample("hotline"))
    project = project.change(edits=edited(project.model, ("merge", [8, 9]), ("hide", 0)))
    topics = project.model.named.topics
    tv.save_project(project, tmp_path / "p.textviz")
    opened = tv.open_project(tmp_path / "p.textviz")
    assert (opened.edits, opened.model.topics) == (project.edits, topics)
