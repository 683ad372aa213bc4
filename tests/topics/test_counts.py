"""Counts of documents."""

import numpy as np
import pytest

import textviz as tv
from textviz.models.fitted import is_clear


def test_a_clear_document_has_much_of_one_topic_and_less_of_the_next():
    rows = [[0.7, 0.3], [0.55, 0.45], [0.2, *[0.1] * 8], [0.3, *[0.1] * 7], [0]]
    weights = np.array([np.pad(row, (0, 9 - len(row))) for row in rows])
    assert is_clear(weights).tolist() == [True, False, False, True, False]


def test_the_table_the_figure_and_the_lists_give_one_count(model):
    table = tv.topic_table(model)
    unclear = tv.unclear_documents(model, None)["doc"]
    lists = [tv.typical_documents(model, topic, None)["doc"] for topic in table.index]
    assert table["documents"].tolist() == list(map(len, lists))
    assert list(tv.plot.topics(model).data[0].x) == table["document_share"].tolist()
    assert sorted(np.concatenate([*lists, unclear])) == list(range(400))
    assert table["document_share"].tolist() == (table["documents"] / 400).tolist()
    assert table["number"].tolist() == [1, 2, 3, 4, 5, 6]
    assert table["documents"].is_monotonic_decreasing


def test_typical_documents_do_not_flatter(model):
    everyone = model.doc_topic[model.members[:, 0], 0].mean()
    assert tv.typical_documents(model, 0)["weight"].mean() == pytest.approx(everyone, abs=0.03)


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        (
            "The room was clean and quiet.",
            "Parcel delivery was slow.",
            "Clean quiet room, but slow delivery.",
        ),
        ("房间干净，环境安静。", "快递太慢，包装破损。", "房间干净环境安静，快递包装破损。"),
    ],
)
def test_a_text_of_two_matters_counts_under_both_on_request(first, second, both):
    texts = [f"{text} {n}" for text in (first, second) for n in range(20)] + [both]
    model = tv.lda(tv.preprocess(tv.Corpus.from_texts(texts), drop_boilerplate=False), 2)
    twice = tv.count_by_sentences(model)
    assert model.members.sum(1).max() == 1
    assert twice.members.sum(1).tolist() == [1] * 40 + [2]
    assert twice.names == model.names
    steered = tv.correct(tv.steer(model, tv.TopicEdit.of(model, "sentences")), [0], model.leading[0])
    assert (steered.members == twice.members).all()
    assert tv.correct(twice, [40], 1).members[40].tolist() == [False, True]


def test_topics_become_labels():
    project = tv.Project(tv.sample("hotline"), topics={"n_topics": 4})
    model = project.model
    labelled = project.change(refinement={"added_labels": tv.topic_labels(model)})
    for topic, name in enumerate(model.names):
        assert set(np.flatnonzero(model.members[:, topic])) <= set(labelled.corpus.label_rows[name])
    assert labelled.model.names == model.names
