"""Groups documents into topics.

Each document is linked to those most like it, and its point is replaced by the mean of theirs a few times.
That draws each group together, as UMAP would at many times the cost. The points are clustered, and the
documents then settle under the rule in `scoring`.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import unit_rows
from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.models.engine.clusters import Space
from textviz.models.engine.kernel import SparseCounts, padded
from textviz.models.engine.start import around_seeds
from textviz.models.semantic import scoring
from textviz.models.semantic.features import Features
from textviz.models.semantic.neighbours import Candidates, averaging, links
from textviz.text.terms import Terms, count_matrix

N_DIMS = 64  # in which the points are clustered
PASSES = 3  # of smoothing, and of settling
OWN_WEIGHT = 0.3  # of a document's own point, beside the smoothed one
CENTRE_WEIGHT = 4.0  # of a document's cosine with a cluster's centre, in its score
SEED_WEIGHT = 3.0  # what a document gains for a topic by being among those most like its seed words
SEED_LIKENESS = 0.35  # how like them those are at least, where the five most alike have 1
SEEDED_PART = 0.15  # of a cluster must be such documents, or the topic starts from those alone
_OVERRULING = 100


class Neighbourhood:
    """The work that all numbers of topics and all seeds share. Equal texts count as one document."""

    def __init__(self, terms: Terms, rows: np.ndarray, vectors: np.ndarray | None) -> None:
        self._first, self._which = scoring.distinct(terms, rows)
        self._rows, self._features, size = rows[self._first], cached(Features, terms), len(self._first)
        with progress.part(0.1, 0.3):
            docs, points = self._features.describe_own(self._rows, vectors)
        self._wording, self._candidates = docs.wording, scoring.candidates(size)
        places = np.full(size, -1)
        places[self._candidates] = range(len(self._candidates))
        with progress.part(0.3, 1):
            self._nearest = Candidates(docs.take(self._candidates)).nearest(docs, places)
        self._points = padded(unit_rows(points[:, :N_DIMS]))

    def clusters(self, k: int, seed: int) -> np.ndarray:
        """(rows,): the cluster in which each begins."""
        return self._clusters(self._smoothed(k)[1], k, seed, self._anchors(()))[self._which]

    def weights(
        self, k: int, seed: int, seed_words: tuple[tuple[str, ...], ...] = (), start: np.ndarray | None = None
    ) -> np.ndarray:
        """(rows, topics), the seeded topics first. Documents that are too alike give fewer than `k`.

        `start` gives the rows their clusters, which are otherwise found.
        """
        anchors = self._anchors(seed_words).astype(np.float32)
        graph, points = self._smoothed(k)
        with progress.part(0.1, 0.7):
            groups = self._clusters(points, k, seed, anchors) if start is None else start[self._first]
        kept = np.union1d(groups, range(len(seed_words) if start is None else k))
        topics, k = np.searchsorted(kept, groups), len(kept)
        members = scoring.one_hot(topics, k)
        fixed = CENTRE_WEIGHT * points @ unit_rows(members.T @ points).T
        fixed[:, : len(seed_words)] += SEED_WEIGHT * anchors
        # Each cluster keeps its most central document, so that no topic is left empty.
        fixed[(fixed + _OVERRULING * members).argmax(0), range(k)] += _OVERRULING
        for done in range(PASSES):
            progress.report(0.7 + 0.3 * done / PASSES)
            scores = scoring.Wording(self._wording, topics, k).own_scores()
            scores += scoring.vote_scores(graph, topics, k) + fixed
            topics = scores.argmax(1)
        return scoring.weights_of(scores, scoring.REACH)[self._which]

    def _smoothed(self, k: int) -> tuple[sp.csr_matrix, np.ndarray]:
        """(documents, documents): links in both directions, in rows that sum to 1; and the new points."""
        found, n_docs = links(self._nearest, len(self._candidates), k), len(self._rows)
        found = sp.csr_matrix((found.data, self._candidates[found.indices], found.indptr), (n_docs, n_docs))
        graph = averaging(found + found.T)
        points, cells = self._points, SparseCounts(graph)
        for _ in range(PASSES):
            points = cells.times(points)
        return graph, padded(unit_rows(unit_rows(points - points.mean(0)) + OWN_WEIGHT * self._points))

    def _clusters(self, points: np.ndarray, k: int, seed: int, anchors: np.ndarray) -> np.ndarray:
        """(documents,): each one's cluster, the seeded ones first."""
        rng, weights = np.random.default_rng(seed), np.ones(len(points))
        centres = Space(points[self._candidates], weights[self._candidates], rng).pooled(k, 2)
        space = Space(points, weights, rng)
        if anchors.size:
            return around_seeds(space, centres, anchors, SEEDED_PART)
        return space.refine(centres, 1)[1]

    def _anchors(self, seed_words: tuple[tuple[str, ...], ...]) -> np.ndarray:
        """(documents, seeded topics): whether each is much like a topic's words, which are in the lexicon."""
        if not seed_words:
            return np.zeros((len(self._rows), 0), bool)
        features, terms = self._features, self._features.terms
        ids = np.array([terms.word_ids[word] for words in seed_words for word in words])
        counts = count_matrix(ids, np.cumsum([0, *map(len, seed_words)]), len(terms.lexicon))
        docs, seeds = features.describe(features.counts[self._rows]), features.describe(counts)
        likeness = (docs.wording @ seeds.wording.T).toarray() + docs.meaning @ seeds.meaning.T
        for words, size in zip(seed_words, seeds.wording.sum(1).A1, strict=True):
            if not size:
                raise TextvizError("models.seed_trimmed", word=" ".join(words))
        likeness /= np.sort(likeness, 0)[-5:].mean(0).clip(1e-9)
        return (likeness >= SEED_LIKENESS) & (likeness == likeness.max(1, keepdims=True))
