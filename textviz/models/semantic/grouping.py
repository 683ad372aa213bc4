"""Groups documents into topics.

Each document is linked to those most like it, and its point is replaced by the mean of theirs a few times.
That draws each group together, as UMAP would at many times the cost. The points are clustered, and the
documents then settle under the rule in `scoring`.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import largest, unit_rows
from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.models.engine.clusters import Space
from textviz.models.engine.kernel import SparseCounts, padded
from textviz.models.engine.start import around_seeds
from textviz.models.semantic import scoring
from textviz.models.semantic.features import features_of
from textviz.models.semantic.neighbours import Candidates, averaging, links
from textviz.text.terms import Terms

N_DIMS, SMOOTHINGS, PASSES = 64, 3, 4
MANY_TOPICS = 32  # beyond which one coarse run of clustering does as well as two fine ones
OWN_WEIGHT = 0.3  # of a document's own point, beside the smoothed one
CENTRE_WEIGHT = 4.0  # of a document's cosine with a cluster's centre, in its score
SEED_WEIGHT = 3.0  # what a document gains for a topic by being among those most like its seed words
SEED_LIKENESS = 0.35  # how like them those are at least, where the five most alike have 1
SEEDED_PART = 0.15  # of a cluster must be such documents, or the topic starts from those alone
_OVERRULING = 100


class Neighbourhood:
    """The work that all numbers of topics and all seeds share. Equal texts count as one document."""

    def __init__(self, terms: Terms, rows: np.ndarray, vectors: np.ndarray | None) -> None:
        first, self._which = scoring.distinct(terms, rows)
        self._first, self._rows = first, rows[first]
        self._features = cached(features_of, terms)
        with progress.part(0.1, 0.3):
            docs, points = self._features.describe_own(self._rows, vectors)
        self._points = padded(unit_rows(points[:, :N_DIMS]))
        self._wording = docs.wording
        self._candidates = scoring.candidates(len(first))
        places = np.full(len(first), -1)
        places[self._candidates] = range(len(self._candidates))
        with progress.part(0.3, 1):
            self._nearest = Candidates(docs.take(self._candidates)).nearest(docs, places)

    def clusters(self, k: int, seed: int) -> np.ndarray:
        """(rows,): the cluster in which each begins."""
        return self._clusters(self._smoothed(self._graph(k)), k, seed, self._anchors(()))[self._which]

    def weights(
        self, k: int, seed: int, seed_words: tuple[tuple[str, ...], ...] = (), start: np.ndarray | None = None
    ) -> np.ndarray:
        """(rows, topics), the seeded topics first. Documents that are too alike give fewer than `k`.

        `start` gives the rows their clusters, which are otherwise found.
        """
        anchors = self._anchors(seed_words).astype(np.float32)
        graph = self._graph(k)
        points = self._smoothed(graph)
        with progress.part(0.1, 0.7):
            groups = self._clusters(points, k, seed, anchors) if start is None else start[self._first]
        topics = np.union1d(groups, range(len(seed_words) if start is None else k))
        weights = (groups[:, None] == topics).astype(np.float32)
        fixed = CENTRE_WEIGHT * points @ unit_rows(weights.T @ points).T
        fixed[:, : len(seed_words)] += SEED_WEIGHT * anchors
        # Each cluster keeps its most central document, so that no topic is left empty.
        central = (fixed + _OVERRULING * weights).argmax(0)
        fixed[central, range(len(central))] += _OVERRULING
        for done in range(PASSES):
            progress.report(0.7 + 0.3 * done / PASSES)
            scores = scoring.Wording(self._wording, weights).scores(self._wording, weights)
            scores += scoring.vote_scores(graph, weights) + fixed
            weights = scoring.firm_weights(scores)
        return scoring.final_weights(scores)[self._which]

    def _graph(self, k: int) -> sp.csr_matrix:
        """(documents, documents): links in both directions, with rows that sum to 1."""
        found, n_docs = links(self._nearest, len(self._candidates), k), len(self._rows)
        found = sp.csr_matrix((found.data, self._candidates[found.indices], found.indptr), (n_docs, n_docs))
        return averaging(found + found.T)

    def _smoothed(self, graph: sp.csr_matrix) -> np.ndarray:
        points, cells = self._points, SparseCounts(graph)
        for _ in range(SMOOTHINGS):
            points = cells.times(points)
        return padded(unit_rows(unit_rows(points - points.mean(0)) + OWN_WEIGHT * self._points))

    def _clusters(self, points: np.ndarray, k: int, seed: int, anchors: np.ndarray) -> np.ndarray:
        """(documents,): each one's cluster, the seeded ones first."""
        copies, rng = np.sqrt(np.bincount(self._which)), np.random.default_rng(seed)
        some = Space(points[self._candidates], copies[self._candidates], rng)
        centres = some.pooled(k, 2) if k <= MANY_TOPICS else some.centres(k, fine=3)
        space = Space(points, copies, rng)
        if anchors.size:
            return around_seeds(space, centres, anchors, SEEDED_PART)
        return space.refine(centres, 1)[1]

    def _anchors(self, seed_words: tuple[tuple[str, ...], ...]) -> np.ndarray:
        """(documents, seeded topics): whether each is much like a topic's words, which are in the lexicon."""
        anchors = np.zeros((len(self._rows), len(seed_words)), np.float32)
        if not seed_words:
            return anchors
        features, terms = self._features, self._features.terms
        docs = features.describe(features.counts[self._rows])
        for topic, words in enumerate(map(list, seed_words)):
            known = [terms.word_ids[word] for word in words]
            counts = sp.csr_matrix((np.ones(len(known)), known, [0, len(known)]), (1, len(terms.lexicon)))
            likeness = (docs.wording @ features.wording(counts).T).toarray().ravel()
            if features.has_static:
                likeness += docs.meaning @ features.place_words(words)
            if likeness.max() <= 0:
                raise TextvizError("models.seed_trimmed", word=" ".join(words))
            anchors[:, topic] = likeness / likeness[largest(likeness, 5)].mean()
        return (anchors >= SEED_LIKENESS) & (anchors == anchors.max(1, keepdims=True))


def neighbourhood_of(terms: Terms, rows: np.ndarray, vectors: np.ndarray | None) -> Neighbourhood:
    """For the cache, so that another number of topics or another seed takes little time."""
    return Neighbourhood(terms, rows, vectors)
