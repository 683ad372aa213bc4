"""Puts documents or passages where the user has placed them, and lets the others learn from that.

Corrections in a row make one lesson, so a model is the same whether they came one by one or together.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textviz.models.edits import Examples, Placement, Step, Untaught
from textviz.models.learning import Lesson, reweighted_words, widened
from textviz.models.passages import USER, Mentions
from textviz.models.regroup import document_texts
from textviz.models.topic_model import TopicModel

_STILL_TRUE = 0.75  # a topic is named again once a word of its name is left in less of its former share


def end_of_batch(model: TopicModel, batch: int) -> int:
    """The row at which `batch` ends; at least that at which the fitted documents do."""
    return max(int(np.searchsorted(model.terms.corpus.batches, batch, "right")), len(model.fit.terms))


def _before_lesson(model: TopicModel, batch: int) -> tuple[Untaught, tuple[Step, ...]]:
    """The numbers and the steps that a lesson for `batch` starts from."""
    edits = model.edits
    if edits.untaught and getattr(edits.steps[-1], "batch", None) == batch:
        return edits.untaught, edits.steps[:-1]
    mentions = model.mentions if model.is_of_mentions else None
    return Untaught(model.topic_term, model.doc_topic, mentions, len(edits.placed)), edits.steps


def _placed_mentions(model: TopicModel, placed: Sequence[Placement]) -> tuple[Mentions, Mentions]:
    """The passages that the user has accepted, and those rejected. Their last word on each holds."""
    verdicts: dict[tuple[int, int, int, int | None], bool] = {}
    for x in placed:
        for topic_id, verdict in (*((source, False) for source in x.taken_from), (x.topic, True)):
            verdicts[x.row, x.start, x.end, model.number_of(topic_id)] = verdict
    known = np.array([(*key, x) for key, x in verdicts.items() if key[3] is not None], int).reshape(-1, 5)
    rows, starts, ends, topics, belongs = known.T
    accepted, rejected = (
        Mentions.of(rows[x], starts[x], ends[x], topics[x], USER) for x in (belongs > 0, belongs == 0)
    )
    return accepted, rejected


def _taught_mentions(model: TopicModel, before: Untaught, batch: int) -> tuple[Examples, TopicModel]:
    assert before.mentions is not None
    terms, placed, k = model.terms, model.edits.placed, len(model.topics)
    accepted, rejected = _placed_mentions(model, placed[before.n_placed :])
    right, wrong = (
        tuple(tuple(x.take(x.topics == i).texts(terms)) for i in range(k)) for x in (accepted, rejected)
    )
    step = Examples(model.codes, right, wrong, batch)
    learned = step.applied_to_mentions(before.mentions, model.fit, terms)
    learned = Mentions.joined(before.mentions.take(before.mentions.found_by == USER), learned)
    refused = learned.among(_placed_mentions(model, placed)[1]) | learned.among(accepted)
    mentions = Mentions.joined(accepted, learned.take(~refused))
    end = end_of_batch(model, max(batch, terms.corpus.batches[[x.row for x in placed]].max()))
    topic_term = mentions.take(mentions.rows < end).topic_words(terms, k)
    return step, replace(model.with_mentions(mentions), topic_term=topic_term)


def _taught_weights(model: TopicModel, before: Untaught, batch: int) -> tuple[Lesson, TopicModel]:
    texts, k = document_texts(model), len(model.topics)
    earlier, own = model.edits.placed[: before.n_placed], model.edits.placed[before.n_placed :]
    numbers = {part: topic for topic, x in enumerate(model.topics) for part in x.parts}
    placed, weights = {x.row: numbers[x.topic] for x in own}, widened(before.doc_topic, k)
    step = Lesson.of(texts, weights, placed, batch)
    doc_topic, kept = step.applied(before.doc_topic, texts), [x.row for x in earlier]
    doc_topic[kept] = weights[kept]
    doc_topic[list(placed)] = np.eye(k)[list(placed.values())]
    # A new topic has no weights yet, so its words are taken from the documents that it now has.
    topic_term = np.vstack([before.topic_term, *[model.word_shares] * (k - len(before.topic_term))])
    end = end_of_batch(model, max(batch, texts.batches[list(placed)].max()))
    topic_term = reweighted_words(model.terms, topic_term, weights[:end], doc_topic[:end])
    if batch:  # the earlier batches' topics stay as they were reported
        topic_term[: len(before.topic_term)] = before.topic_term
    taught = replace(model, topic_term=topic_term, doc_topic=doc_topic, mentions=None)
    untaught = replace(taught, topic_term=before.topic_term, doc_topic=before.doc_topic)
    misnamed = [
        topic
        for topic in range(len(before.topic_term))
        if (_name_shares(taught, topic) < _STILL_TRUE * _name_shares(untaught, topic)).any()
    ]
    return step, taught.with_topics(misnamed, found_name="")


def _name_shares(model: TopicModel, topic: int) -> np.ndarray:
    """For each word of a topic's automatic name, the share of its fitted documents that have it."""
    terms, name = model.fit.terms, model.topics[topic].found_name
    columns = [terms.word_ids[x.word] for x in terms.analyse(name) if x.word in terms.word_ids]
    rows = np.flatnonzero(model.members[: len(terms), topic])
    return terms.all_counts[rows][:, columns].getnnz(0) / max(len(rows), 1)


def taught(model: TopicModel, placed: Sequence[Placement], batch: int) -> TopicModel:
    """`model` after more placements, which the documents learn from that are of `batch` or later.

    Its `topics` may end with new ones, which have no weights yet.
    """
    before, steps = _before_lesson(model, batch)
    model = replace(model, edits=replace(model.edits, placed=(*model.edits.placed, *placed)))
    step, model = (_taught_mentions if model.is_of_mentions else _taught_weights)(model, before, batch)
    return replace(model, edits=replace(model.edits, steps=(*steps, step), untaught=before))
