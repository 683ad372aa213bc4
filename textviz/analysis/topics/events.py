"""Tells a real change of topics from the luck of a fit.

Two fits of like documents seldom cut them alike, so a topic that has no partner, or two, proves nothing. Each
such event is put to the documents of both periods, and stands only if they differ as it says. That is
a permutation test of the dates, by its normal approximation, with copies and a source's documents as one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textviz.arrays import ones_at
from textviz.models.independence import independent, shuffled
from textviz.models.topic_model import TopicModel

_RARER = 4.0  # a topic is new where it was so many times rarer before
_LESS_MIXED = 2.0  # a topic has split where documents keep to one of its parts so many times as much
_LEAST_CHANGE = 0.12  # in that measure, which is from 0 to 1
# To be like a topic's documents, another must score as these quantiles of them do. The lowest finds a small
# topic, and the highest one that has also taken in documents of other kinds.
_TYPICAL = (0.05, 0.25, 0.5)


@dataclass(frozen=True, eq=False)
class Period:
    """A period's fit, with each topic's words counted again in two halves of its documents.

    A fit favours the documents that shaped it. So a document is judged by the half that it is not in.
    """

    model: TopicModel

    @cached_property
    def sources(self) -> np.ndarray:
        return independent(self.model.terms.corpus)

    @cached_property
    def half(self) -> np.ndarray:
        """(documents,): 0 or 1. Copies of a text are in one half, and so are the documents of a source."""
        rows = np.arange(len(self.sources))
        return 2 * shuffled(self.model.terms.corpus, rows, np.random.default_rng(0)).argsort() // len(rows)

    @cached_property
    def profiles(self) -> np.ndarray:
        """(2, topics, vocabulary): the word counts of the documents that each topic leads, in each half."""
        k, rows = self.model.n_topics, np.flatnonzero(self.model.leading >= 0)
        led = ones_at(self.half[rows] * k + self.model.leading[rows], rows, (2 * k, len(self.half)))
        return (led @ self.model.terms.counts).toarray().reshape(2, k, -1)

    @cached_property
    def belonging(self) -> np.ndarray:
        """(2, topics, vocabulary): p(topic | word) in each half, less for words that are rare there."""
        return self.profiles / (self.profiles.sum(1, keepdims=True) + 1)

    def alike(self) -> np.ndarray:
        """(topics, topics): the correlation of two topics over the documents; near 1 for halves of one topic.

        It pairs only different words of a document, so the noise of short documents does not lower it.
        """
        model, terms = self.model, self.model.terms
        scores = model.topic_term * model.shares[:, None] / model.word_shares - model.shares[:, None]
        weights = 1 / np.maximum(terms.lengths, 1) ** 2
        sums = terms.counts @ scores.T
        products = (sums.T * weights) @ sums - (scores * (terms.counts.T @ weights)) @ scores.T
        spreads = np.sqrt(np.maximum(np.diag(products), 1e-12))
        return products / np.outer(spreads, spreads)

    def scored(self, scores: np.ndarray, period: "Period") -> np.ndarray:
        """(documents of `period`,): the mean over their tokens of `scores`, which is (2, vocabulary)."""
        terms = period.model.terms
        sums = terms.counts @ scores.T
        return sums[np.arange(len(terms)), 1 - period.half] / np.maximum(terms.lengths, 1)

    def paired(self, scores: np.ndarray, period: "Period") -> np.ndarray:
        """As `scored`, for the product of the scores of two of a document's tokens."""
        lengths = np.maximum(period.model.terms.lengths, 1)
        return self.scored(scores, period) ** 2 - self.scored(scores**2, period) / lengths


def excess(values: list[np.ndarray], sources: list[np.ndarray]) -> float:
    """By how many standard errors the first group of `values` exceeds what shuffled `sources` give."""
    mean = np.concatenate(values).mean()
    sums = [
        np.bincount(np.unique(x, return_inverse=True)[1], y - mean)
        for x, y in zip(sources, values, strict=True)
    ]
    first, second = map(len, sums)
    n = first + second
    variance = first * second / (n * (n - 1)) * np.square(np.concatenate(sums)).sum()
    return sums[0].sum() / np.sqrt(variance) if variance > 0 else 0.0


def is_absent(topic: int, own: Period, other: Period, least: float) -> bool:
    """Whether documents like those of `own`'s topic are far rarer in `other`, by `least` standard errors."""
    usual = np.maximum((own.model.word_shares + other.model.word_shares) / 2, 1e-12)
    counts = own.profiles[:, topic]
    gains = np.log(0.5 + 0.5 * counts / np.maximum(counts.sum(1, keepdims=True), 1) / usual)
    here, there = own.scored(gains, own), own.scored(gains, other)
    for bar in np.quantile(here[own.model.leading == topic], _TYPICAL):
        like = [(x >= bar).astype(float) for x in (here, there)]
        if like[0].mean() > _RARER * like[1].mean() and excess(like, [own.sources, other.sources]) > least:
            return True
    return False


def are_joined(pair: tuple[int, int], own: Period, other: Period, least: float) -> bool:
    """Whether two of `own`'s topics share their documents far more in `other`, by `least` standard errors."""
    first, second = (own.belonging[:, topic] for topic in pair)
    bar = np.quantile(own.scored(first + second, own)[np.isin(own.model.leading, pair)], _TYPICAL[1])
    apart, sources, shares = [], [], []
    for period in (own, other):
        both = own.paired(first + second, period)
        rows = (own.scored(first + second, period) >= bar) & (both > 1e-9)
        if not rows.any():
            return False
        # 1 where all of a document's words are of one of the two; 0 where they are drawn from both alike
        apart.append(own.paired(first - second, period)[rows] / both[rows])
        sources.append(period.sources[rows])
        shares.append(rows.mean())
    here, there = (x.mean() for x in apart)
    is_large = here > _LESS_MIXED * there and here - there > _LEAST_CHANGE
    return is_large and shares[0] < _RARER * shares[1] and excess(apart, sources) > least
