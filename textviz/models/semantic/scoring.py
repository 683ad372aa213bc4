"""Gives a document its topic weights, from its own wording and from the topics of its neighbours.

The fit applies this rule to the documents in turn until they settle. New text is given the same rule.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import mixtures, sample
from textviz.cache import cached
from textviz.jit import Array, compiled
from textviz.models.fitted import is_clear
from textviz.models.semantic.features import features_of
from textviz.models.semantic.neighbours import Candidates, averaging, links
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

CANDIDATE_LIMITS, _COMPARISONS = (4000, 15_000), 1.5e9
PRIOR = 0.03  # what a topic of average size is taken to have of every feature
WORDING_WEIGHT, VOTE_WEIGHT, VOTE_FLOOR = 0.8, 1.5, 0.03
FIRM_REACH, REACH = 4.0, 9.0  # a topic that scores so much less than a document's best has no weight
POWER, _TRACE = 1.5, 0.05
_TRIED = 3000  # documents on which the scoring of new text is calibrated
_ROUNDS, _STEP, _DOUBT = 10, 2.0, 10  # of that calibration; a count is trusted little below so many documents


class Wording:
    """Naive Bayes: how well the wording of a document suits each topic."""

    def __init__(self, wording: sp.csr_matrix, weights: np.ndarray) -> None:
        """`wording` is (documents, features), and `weights` is (documents, topics)."""
        self._sums = wording.T @ weights
        totals = np.maximum(np.asarray(wording.sum(1)).ravel() @ weights, 1e-6)
        # The prior is in proportion to a topic's size, so that an unknown word favours none.
        self._prior = PRIOR * totals / totals.mean()
        self._logs = np.log1p(self._sums / self._prior)

    def scores(self, wording: sp.csr_matrix, own: np.ndarray | None = None) -> np.ndarray:
        """(documents, topics). `own` holds their weights if they were learned from, which is then undone."""
        scores = wording @ self._logs
        if own is not None:
            cells = wording.indptr, wording.indices, wording.data
            _leave_out(scores, own, *cells, self._sums, self._prior)
        return WORDING_WEIGHT * scores


@compiled
def _leave_out(
    scores: Array, own: Array, starts: Array, features: Array, values: Array, sums: Array, prior: Array
) -> None:
    for doc in range(len(own)):
        for topic in range(own.shape[1]):
            if own[doc, topic] > 0:
                score = np.float32(0)
                for cell in range(starts[doc], starts[doc + 1]):
                    others = max(sums[features[cell], topic] - values[cell] * own[doc, topic], np.float32(0))
                    score += values[cell] * np.log(np.float32(1) + others / prior[topic])
                scores[doc, topic] = score


def vote_scores(links: sp.csr_matrix, weights: np.ndarray) -> np.ndarray:
    """(documents, topics): what the neighbours say. The rows of `links` sum to 1."""
    return VOTE_WEIGHT * np.log(links @ weights + VOTE_FLOOR)


def firm_weights(scores: np.ndarray) -> np.ndarray:
    """What topics learn from: weights that fall steeply from each row's best score."""
    return mixtures(np.maximum(scores - scores.max(1, keepdims=True) + FIRM_REACH, 0))


def final_weights(scores: np.ndarray) -> np.ndarray:
    """What the user sees: weights whose first and second are close where a document is often misplaced.

    Every topic keeps a trace, so that even the surest documents can be ranked.
    """
    behind = (scores.max(1, keepdims=True) - scores) / REACH
    return mixtures(np.maximum(1 - behind, 0) ** POWER + np.exp(-behind) * (_TRACE / scores.shape[1]))


def candidates(n_docs: int) -> np.ndarray:
    """The documents among which all find their neighbours."""
    return sample(np.arange(n_docs), int(np.clip(_COMPARISONS / n_docs, *CANDIDATE_LIMITS)))


class Known:
    """The documents with which new text is compared. Models of the same documents share them."""

    def __init__(self, terms: Terms, rows: np.ndarray) -> None:
        self.features = cached(features_of, terms)
        self.rows = rows[distinct(terms, rows)[0]]
        self.wording = self.features.wording(self.features.counts[self.rows])
        self.chosen = candidates(len(self.rows))
        docs = self.features.describe(self.features.counts[self.rows[self.chosen]])
        self.candidates = Candidates(docs)
        places = sample(np.arange(len(self.chosen)), _TRIED)
        self.tried, self.nearest_tried = (
            self.chosen[places],
            self.candidates.nearest(docs.take(places), places),
        )


def known_of(terms: Terms, rows: np.ndarray) -> Known:
    """For the cache."""
    return Known(terms, rows)


class Scorer:
    """Scores new text under the topics that some documents have. It needs no sentence model."""

    def __init__(self, terms: Terms, doc_topic: np.ndarray) -> None:
        self._terms, self._n_topics = terms, doc_topic.shape[1]
        with one_blas_thread(), progress.listening(None):
            self._known = known = cached(known_of, terms, np.flatnonzero(doc_topic.any(1)))
        self.features, weights = known.features, _firmed(doc_topic[known.rows])
        self._wording, self._weights = Wording(known.wording, weights), weights[known.chosen]
        # Some known documents are scored as though new, to learn how that differs from the fit.
        scores = self._wording.scores(known.wording[known.tried], weights[known.tried])
        scores += self._votes(known.nearest_tried)
        self._stretch, self._offsets = _calibrated(scores, doc_topic[known.rows[known.tried]])

    def weights(self, counts: sp.csr_matrix) -> np.ndarray:
        """(texts, topics) of `counts` by vocabulary or lexicon; zero without a vocabulary word."""
        weights = np.zeros((counts.shape[0], self._n_topics), np.float32)
        rows = np.flatnonzero(np.asarray(counts[:, : self._terms.n_words].sum(1)).ravel())
        if len(rows):
            counts = counts[rows]
            counts.resize(len(rows), len(self._terms.lexicon))
            with one_blas_thread():
                docs = self.features.describe(counts)
                votes = self._votes(self._known.candidates.nearest(docs))
            scores = votes + self._wording.scores(docs.wording)
            weights[rows] = final_weights(self._stretch * scores + self._offsets)
        return weights

    def _votes(self, nearest: np.ndarray) -> np.ndarray:
        return vote_scores(averaging(links(nearest, len(self._weights), self._n_topics)), self._weights)


def _firmed(weights: np.ndarray) -> np.ndarray:
    """`final_weights` turned back into `firm_weights`, or nearly."""
    return firm_weights(REACH * (weights / weights.max(1, keepdims=True)) ** (1 / POWER))


def _counts(weights: np.ndarray) -> np.ndarray:
    return np.bincount(weights.argmax(1)[is_clear(weights)], minlength=weights.shape[1])


def _calibrated(scores: np.ndarray, fitted: np.ndarray) -> tuple[float, np.ndarray]:
    """A factor and each topic's offset, under which `scores` count as many documents as the `fitted` weights.

    Without them a vague topic, which has few words of its own, would seem to shrink in every new batch.
    """
    wanted, stretch, offsets = _counts(fitted), 1.0, np.zeros(scores.shape[1], np.float32)
    for _ in range(_ROUNDS):
        found = _counts(final_weights(stretch * scores + offsets))
        lacking = np.log((wanted + _DOUBT) / (found + _DOUBT))
        offsets += _STEP * (lacking - lacking.mean())
        stretch = float(np.clip(stretch * ((wanted.sum() + 1) / (found.sum() + 1)) ** _STEP, 1 / 2, 4))
    return stretch, offsets


def distinct(terms: Terms, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where in `rows` each text first stands, and for each of `rows` which of those texts it is."""
    return np.unique(terms.corpus.first_copies[rows], return_index=True, return_inverse=True)[1:]
