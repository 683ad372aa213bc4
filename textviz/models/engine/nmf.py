"""Least-squares NMF (Lee and Seung 1999) of TF-IDF weights, by coordinate descent (Cichocki and Phan 2009).

It takes the steps of scikit-learn's solver and is tested against it, but on all cores and with the topic
kernel's products.
"""

import numpy as np

from textviz import progress
from textviz.jit import Array, compiled
from textviz.models.engine.em import folded_in
from textviz.models.engine.kernel import SparseCounts, State, padded
from textviz.models.weighting import weigh
from textviz.threads import each, slices

PASSES, CHECK_EVERY = 200, 10
TOLERANCE = 0.01  # a smaller relative change of the topics between two checks ends the fit
_ROWS = 2048


@compiled
def _descend(own: Array, slopes: Array, gram: Array, k: int) -> None:
    """Gives each weight in turn its best value that is not negative. `slopes` is the gradient."""
    for row in range(len(own)):
        slope = slopes[row]
        for topic in range(k):
            weight, curve = own[row, topic], gram[topic]
            if (weight > 0 or slope[topic] < 0) and curve[topic] > 0:
                step = max(-slope[topic] / curve[topic], -weight)
                own[row, topic] += step
                for other in range(len(slope)):
                    slope[other] += step * curve[other]


def _update(weights: SparseCounts, own: np.ndarray, other: np.ndarray, k: int) -> None:
    gram = np.sum(each(lambda rows: other[rows].T @ other[rows], slices(len(other), _ROWS)), 0)
    wanted = weights.times(other)
    each(lambda rows: _descend(own[rows], own[rows] @ gram - wanted[rows], gram, k), slices(len(own), _ROWS))


def factorise(weights: SparseCounts, doc_topic: np.ndarray, word_topic: np.ndarray) -> np.ndarray:
    """(words, topics), from a start for both factors."""
    k, doc, word = doc_topic.shape[1], padded(doc_topic), padded(word_topic)
    before = word.copy()
    for done in range(1, PASSES + 1):
        progress.report(done / PASSES)
        _update(weights, doc, word, k)
        _update(weights.flipped, word, doc, k)
        if done % CHECK_EVERY == 0:
            if np.abs(word - before).sum() < TOLERANCE * before.sum():
                break
            before[:] = word
    return word[:, :k]


def nmf(docs: SparseCounts, start: np.ndarray) -> State:
    """`start` is (documents, topics). The documents are then folded in like new text."""
    weights = SparseCounts(weigh(docs.matrix))
    means = weights.flipped.times(padded(start))[:, : start.shape[1]] / start.sum(0)
    word_topic = factorise(weights, start, means)
    with progress.part(0.99, 1):
        return folded_in(docs, word_topic.T, 0)
