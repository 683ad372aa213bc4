"""Gives a document its topic weights, from its own wording and from the topics of its neighbours.

The fit applies this rule to the documents in turn until they settle. New text is given the same rule.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import mixtures, row_sums, sample
from textviz.cache import cached
from textviz.models.semantic.features import Features
from textviz.models.semantic.neighbours import Candidates, averaging, links
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

CANDIDATE_LIMITS, _COMPARISONS = (4000, 15_000), 1.5e9
PRIOR = 0.03  # what a topic is taken to have of every feature and of every document's neighbours
VOTE_WEIGHT = 1.5  # of the neighbours, beside the wording
REACH = 7.5  # a topic that scores so much less than a document's best has only a trace
NEW_REACH = 4.5  # the same for new text, whose scores lie closer as they lack the centres of the clusters
_TRACE = 0.05


class Wording:
    """Naive Bayes: how well the wording of a document suits each topic."""

    def __init__(self, wording: sp.csr_matrix, topics: np.ndarray, n_topics: int) -> None:
        """`wording` is (documents, features), and `topics` has each one's topic."""
        self._wording, self._topics = wording, topics
        self._sums = wording.T @ one_hot(topics, n_topics)
        totals = np.maximum(self._sums.sum(0), 1e-6)
        # The prior is in proportion to a topic's size, so that an unknown word favours none.
        self._prior = PRIOR * totals / totals.mean()
        self._logs = np.log1p(self._sums / self._prior)

    def scores(self, wording: sp.csr_matrix) -> np.ndarray:
        """(documents, topics), for new documents."""
        return wording @ self._logs

    def own_scores(self) -> np.ndarray:
        """Those of its own documents, each as if it had not been learned from."""
        wording, scores = self._wording, self.scores(self._wording)
        topics = np.repeat(self._topics, np.diff(wording.indptr))
        others = np.maximum(self._sums[wording.indices, topics] - wording.data, 0)
        cells = wording.data * np.log1p(others / self._prior[topics])
        scores[np.arange(len(scores)), self._topics] = row_sums(wording, cells)
        return scores


def one_hot(topics: np.ndarray, n_topics: int) -> np.ndarray:
    return np.eye(n_topics, dtype=np.float32)[topics]


def vote_scores(links: sp.csr_matrix, topics: np.ndarray, n_topics: int) -> np.ndarray:
    """(documents, topics): what the neighbours say. The rows of `links` sum to 1."""
    return VOTE_WEIGHT * np.log(links @ one_hot(topics, n_topics) + PRIOR)


def weights_of(scores: np.ndarray, reach: float) -> np.ndarray:
    """Weights whose first and second are close where a document is often misplaced.

    Every topic keeps a trace, so that even the surest documents can be ranked.
    """
    behind = (scores.max(1, keepdims=True) - scores) / reach
    return mixtures(np.maximum(1 - behind, 0) + np.exp(-behind) * (_TRACE / scores.shape[1]))


def candidates(n_docs: int) -> np.ndarray:
    """The documents among which all find their neighbours."""
    return sample(np.arange(n_docs), int(np.clip(_COMPARISONS / n_docs, *CANDIDATE_LIMITS)))


class Known:
    """The documents with which new text is compared. Models of the same documents share them."""

    def __init__(self, terms: Terms, rows: np.ndarray) -> None:
        self.features = cached(Features, terms)
        self.rows = rows[distinct(terms, rows)[0]]
        self.wording = self.features.wording(self.features.counts[self.rows])
        self.chosen = self.rows[candidates(len(self.rows))]
        self.candidates = Candidates(self.features.describe(self.features.counts[self.chosen]))


class Scorer:
    """Scores new text under the topics that some documents have. It needs no sentence model."""

    def __init__(self, terms: Terms, doc_topic: np.ndarray) -> None:
        self._terms, self._n_topics, topics = terms, doc_topic.shape[1], doc_topic.argmax(1)
        with one_blas_thread(), progress.listening(None):
            self._known = known = cached(Known, terms, np.flatnonzero(doc_topic.any(1)))
        self._wording = Wording(known.wording, topics[known.rows], self._n_topics)
        self._votes = topics[known.chosen]

    def weights(self, counts: sp.csr_matrix) -> np.ndarray:
        """(texts, topics) of `counts` by vocabulary or lexicon; zero without a vocabulary word."""
        weights = np.zeros((counts.shape[0], self._n_topics), np.float32)
        rows = np.flatnonzero(np.asarray(counts[:, : self._terms.n_words].sum(1)).ravel())
        if len(rows):
            counts = counts[rows]
            counts.resize(len(rows), len(self._terms.lexicon))
            with one_blas_thread():
                docs = self._known.features.describe(counts)
                nearest = self._known.candidates.nearest(docs)
            graph = averaging(links(nearest, len(self._votes), self._n_topics))
            scores = vote_scores(graph, self._votes, self._n_topics) + self._wording.scores(docs.wording)
            weights[rows] = weights_of(scores, NEW_REACH)
        return weights


def distinct(terms: Terms, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where in `rows` each text first stands, and for each of `rows` which of those texts it is."""
    return np.unique(terms.corpus.first_copies[rows], return_index=True, return_inverse=True)[1:]
