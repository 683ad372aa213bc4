"""A typical sentence for each topic: one that says what its name says, in the words that mark it."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from textviz import han
from textviz.arrays import largest, sample
from textviz.ingest.sentences import sentence_ends
from textviz.models.names import SEPARATOR
from textviz.models.passages import Mentions
from textviz.models.topic_model import TopicModel

_MENTIONS, _DOCUMENTS, _OPENING = 500, 30, 1500  # that are looked at; and the characters of such a document
_N_WORDS = 40  # that mark a topic
_UNNAMED = 0.3  # the worth of a sentence that has no word of the name
_SHORTEST, _LONGEST = 24, 140  # the width of a sentence that reads well in a list


def _candidates(model: TopicModel, topic: int, marks: np.ndarray) -> Mentions:
    """Some of the topic's mentions; or the sentences of its documents that have the most of its `marks`."""
    if model.is_of_mentions:
        return model.passages.take(sample(np.flatnonzero(model.passages.topics == topic), _MENTIONS))
    rows = sample(np.flatnonzero(model.members[:, topic] & (model.leading == topic)), 2000)
    present = model.terms.counts[rows].sign()
    nearness = present @ marks / np.sqrt(present.getnnz(1) + 2) * model.doc_topic[rows, topic]
    places = []
    for row in rows[largest(nearness, _DOCUMENTS)].tolist():
        text = model.terms.corpus.texts[row][:_OPENING]
        for start, end in pairwise([0, *sentence_ends(text), len(text)]):
            if sentence := text[start:end].strip():
                start = text.index(sentence, start)
                places.append((row, start, start + len(sentence)))
    owners, starts, ends = np.reshape(places, (-1, 3)).T
    return Mentions.of(owners, starts, ends, topic)


def typical_sentences(model: TopicModel) -> list[tuple[int, int, int] | None]:
    """For each topic, the row, start and end of a sentence or mention; None if it has no documents."""
    terms, topics = model.terms, range(model.n_topics)
    marks = model.topic_term * np.log((len(terms) + 1) / np.maximum(terms.doc_frequency, 1))
    for own in marks:
        own[:] = np.sqrt(own) * (own >= own[largest(own, _N_WORDS)[-1]])
    found = Mentions.joined(*(_candidates(model, topic, marks[topic]) for topic in topics))
    counts, texts = found.counts(terms), found.texts(terms)
    widths = np.array([han.width(text) for text in texts])
    worth = np.minimum(1, np.minimum(widths / _SHORTEST, _LONGEST / widths)) / np.sqrt(counts.sum(1).A1 + 2)
    if model.is_of_mentions:  # a clause on several topics shows none of them clearly
        every = np.sort(model.passages.rows << 32 | model.passages.starts)
        own = found.rows << 32 | found.starts
        worth /= np.searchsorted(every, own, "right") - np.searchsorted(every, own)
    if removed := terms.removed:
        boilerplate = replace(
            terms, token_ids=removed.token_ids, offsets=removed.offsets, starts=removed.starts
        )
        worth /= 1 + found.counts(boilerplate).sum(1).A1
    typical: list[tuple[int, int, int] | None] = [None] * model.n_topics
    for topic in np.unique(found.topics).tolist():
        own = np.flatnonzero(found.topics == topic)
        name = model.automatic_names[topic].lower().split(SEPARATOR)
        named = [_UNNAMED + np.mean([part in texts[i].lower() for part in name]) for i in own]
        best = own[np.argmax(counts[own, : terms.n_words].sign() @ marks[topic] * worth[own] * named)]
        typical[topic] = int(found.rows[best]), int(found.starts[best]), int(found.ends[best])
    return typical
