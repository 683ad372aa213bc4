"""LDA by collapsed Gibbs sampling (Griffiths and Steyvers 2004).

One token after another, on one thread, from a random start: the sampler of the textbooks.
"""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from textviz import progress
from textviz.jit import Array, compiled
from textviz.models.engine.cells import Rule, SparseCounts, lanes, padded, table
from textviz.models.engine.priors import Priors
from textviz.models.engine.state import State
from textviz.models.engine.vectors import Width, load, store, total, width_of
from textviz.threads import slices

SWEEPS = 500
_LEARN_EVERY = 10


@compiled
def _sample(
    docs: Array, words: Array, topics: Array, draws: Array, doc: Array, word: Array, boost: Array,
    totals: Array, alpha: Array, beta: Array, scale: Array, weights: Array, width: Width,
) -> None:  # fmt: skip
    for i in range(len(words)):
        d, w, topic = docs[i], words[i], topics[i]
        doc[d, topic] -= 1
        word[w, topic] -= 1
        totals[topic] -= 1
        scale[topic] = 1 / totals[topic]
        of_word = load(word, w, width) + load(beta, 0, width)
        if len(boost):
            of_word = of_word + load(boost, w, width)
        weight = (load(doc, d, width) + load(alpha, 0, width)) * of_word * load(scale, 0, width)
        store(weights, 0, weight)
        draw, topic = draws[i] * total(weight), 0
        while topic < len(totals) - 1 and draw >= weights[topic]:
            draw -= weights[topic]
            topic += 1
        topics[i] = topic
        doc[d, topic] += 1
        word[w, topic] += 1
        totals[topic] += 1
        scale[topic] = 1 / totals[topic]


def gibbs_steps(
    docs: np.ndarray, words: np.ndarray, cells: SparseCounts, priors: Priors, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The counts by word and by document, and each token's topic: at the start, and after each sweep.

    `docs` and `words` are each token's row and column in `cells`. The arrays are reused.
    """
    k = priors.n_topics
    topics = rng.integers(k, size=len(words), dtype=np.int32)
    doc, word, boost = table(cells.shape[0], k), table(cells.shape[1], k), table(0, k)
    np.add.at(doc, (docs, topics), np.float32(1))
    np.add.at(word, (words, topics), np.float32(1))
    if priors.seeds.nnz:
        boost = padded(priors.seeds.toarray())
    for sweep in count(1):
        yield word[:, :k], doc[:, :k], topics
        if sweep % _LEARN_EVERY == 0 and sweep >= SWEEPS // 10:
            samples = priors.sample(doc[:, :k]), priors.sample(word[:, :k])
            priors.learn(*samples, np.bincount(topics, minlength=k), expected=False)
        totals = np.bincount(topics, minlength=k) + priors.word_totals
        alpha, beta, scale, weights = (lanes(x, k) for x in (priors.alpha, priors.beta, 1 / totals, 0))
        for part in slices(len(words), 2_000_000):
            draws = rng.random(part.stop - part.start, np.float32)
            _sample(
                docs[part], words[part], topics[part], draws, doc, word, boost, totals, alpha, beta, scale,
                weights, width_of(doc),
            )  # fmt: skip
            progress.report(min(sweep / SWEEPS, 1))


def estimate(cells: SparseCounts, word: np.ndarray, doc: np.ndarray, priors: Priors) -> State:
    """The topics and mixtures that one sample's counts give."""
    k = priors.n_topics
    word, doc = padded(word + priors.of_words()), padded(doc + priors.alpha.astype(np.float32))
    rule = Rule.plain(lanes(1 / word.sum(0, dtype=float)[:k], k))
    return State(word[:, :k], doc[:, :k], priors.alpha, [cells.likelihood(doc, word, rule)])


def gibbs(cells: SparseCounts, priors: Priors, rng: np.random.Generator) -> State:
    """The last of `SWEEPS` samples. The history has every tenth."""
    docs = np.repeat(np.arange(cells.shape[0], dtype=np.int32), cells.sums.astype(int))
    words = np.repeat(cells.columns, cells.values.astype(int))
    history = []
    for word, doc, _ in islice(gibbs_steps(docs, words, cells, priors, rng), 0, SWEEPS + 1, 10):
        state = estimate(cells, word, doc, priors)
        history += state.history
    return state._replace(history=history)
