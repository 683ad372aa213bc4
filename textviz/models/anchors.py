"""Remembers a topic by its words and a document by its id and text, to find them in another fit.

A word's weight is its part in the topic's Kullback-Leibler divergence from the corpus, which leaves out the
words that all topics share.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from textviz.arrays import largest
from textviz.checks import as_tuples
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel

_WORDS = 100  # by which an edit remembers a topic
_LEADING, _PROMINENT = 3, 20  # the words that a name is likely to rest on, and those that a reader sees
# The least cosine with the remembered words, and the least lead over the next topic.
_CLOSE, _CLOSE_LEAD = 0.8, 0.2
_DRIFTED, _DRIFTED_LEAD = 0.65, 0.3
_SAME = 1 - 1e-6


@dataclass(frozen=True)
class Anchor:
    """A topic as it was when it was edited."""

    words: tuple[str, ...]
    weights: tuple[float, ...]
    place: int  # tells identical topics apart, and nothing else
    n_parts: int = 1  # the fitted topics that were merged in it
    n_topics: int = 0  # of its model; 0 if that is not known
    id: str = ""  # finds it in the same fit, and finds a code or a topic that the user made in any

    def __post_init__(self) -> None:
        for name in ("words", "weights"):
            object.__setattr__(self, name, as_tuples(getattr(self, name)))


def anchors_of(model: TopicModel, topics: Iterable[int]) -> tuple[Anchor, ...]:
    """An Anchor for each of the `topics` of `model`."""
    columns, weights = profiles(model)
    return tuple(
        Anchor(
            words=tuple(model.terms.lexicon[i] for i in columns[topic]),
            weights=tuple(weights[topic].tolist()),
            place=topic,
            n_parts=len(model.topics[topic].parts),
            n_topics=model.n_topics,
            id=model.topics[topic].id,
        )
        for topic in topics
    )


def profiles(model: TopicModel) -> tuple[np.ndarray, np.ndarray]:
    """(topics, words) twice: each topic's weightiest columns, and their weights."""
    usual = model.word_shares
    size = min(_WORDS, len(usual))
    columns, weights = np.zeros((model.n_topics, size), int), np.zeros((model.n_topics, size))
    for topic, chance in enumerate(model.topic_term):
        # The small constant leaves a profile to a topic that is the whole corpus.
        weight = chance * (np.log(np.maximum(chance / usual, 1)) + 0.01)
        columns[topic] = largest(weight, size)
        weights[topic] = np.sqrt(weight[columns[topic]])
    return columns, weights


def find(anchor: Anchor, model: TopicModel, columns: np.ndarray, weights: np.ndarray) -> int:
    """The one topic of `model` whose words clearly are the `anchor`'s, or -1.

    `columns` and `weights` are the model's `profiles`.
    """
    terms = model.terms
    wanted = np.zeros(terms.n_words)
    for word, weight in zip(anchor.words, anchor.weights, strict=True):
        if (column := terms.word_ids.get(word, terms.n_words)) < terms.n_words:
            wanted[column] = weight
    # Words that have since been stopped do not count against a match, however much they weighed.
    known = [terms.word_ids.get(word, terms.n_words) < terms.n_words for word in anchor.words[:_PROMINENT]]
    if not known or np.mean(known) < 0.5:
        return -1
    length = np.linalg.norm(wanted[wanted > 0])
    cosines = (wanted[columns] * weights).sum(1) / np.linalg.norm(weights, axis=1) / length
    if anchor.place < model.n_topics and cosines[anchor.place] >= _SAME:
        return anchor.place
    best, second = np.sort(np.append(cosines, 0))[:-3:-1]
    topic = int(cosines.argmax())
    if best >= _SAME > second:
        return topic
    # "tax, budget, deficit" may split into a large "budget, deficit" and a small "tax"; a name may be either.
    # While the number of topics stays the same, they drift more often than they split or fuse.
    n_leading = 1 if anchor.n_topics == model.n_topics else _LEADING
    leading = largest(wanted, min(n_leading, int(np.count_nonzero(wanted))))
    lost = np.setdiff1d(leading, columns[topic, :_PROMINENT])
    if np.isin(lost, columns[:, :_LEADING]).any():
        return -1
    if best >= _CLOSE and best - second >= _CLOSE_LEAD:
        return topic
    # A cosine of 0.7 may also be half of the topic, or the topic fused with another. But a half has a close
    # second, and a fusion has leading words that are new.
    is_fused = not wanted[columns[topic, :n_leading]].all()
    return topic if best >= _DRIFTED and best - second >= _DRIFTED_LEAD and not is_fused else -1


def document_keys(corpus: Corpus, rows: Iterable[int]) -> tuple[str, ...]:
    """A key for each of the `rows` of `corpus`: a checksum of its text, and its id."""
    return tuple(
        f"{crc32(corpus.texts[row].encode('utf-8', 'surrogatepass')):08x}:{corpus.ids[row]}" for row in rows
    )


def document_rows(corpus: Corpus, keys: Iterable[str]) -> dict[str, int]:
    """The row of each of the `keys` that `corpus` has. A file that was added again has other ids."""
    keys = set(keys)
    ids = {key.partition(":")[2] for key in keys}
    rows = [row for row, name in enumerate(corpus.ids) if name in ids] if ids else []
    found = {key: row for key, row in zip(document_keys(corpus, rows), rows, strict=True) if key in keys}
    if len(found) < len(keys):
        added = np.flatnonzero(corpus.batches > 0).tolist()
        by_text = {key[:8]: row for key, row in zip(document_keys(corpus, added), added, strict=True)}
        found |= {key: by_text[key[:8]] for key in keys - found.keys() if key[:8] in by_text}
    return found
