"""A start for the topic models: clusters of documents in a reduced TF-IDF space.

From a random start, topics take hundreds of passes to form and differ from seed to seed. In the clusters
a document weighs as much as its tokens, as it does in the likelihood. The seed draws the projection and
the first centres.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import row_sums, unit_rows
from textviz.models.engine.clusters import FINE, Space, merge
from textviz.models.engine.kernel import SparseCounts, table
from textviz.models.svd import truncated_svd
from textviz.models.weighting import weigh

SMOOTHING = 0.1  # a document's weight outside its cluster, as EM cannot leave a zero
SEEDED_PART = 0.3  # of its documents must hold a seed word, for a cluster to start the seeded topic
_MOST_DOCUMENTS, _MOST_CELLS = 50_000, 4_000_000  # a larger corpus is sampled
# A dimension weighs as this power of its singular value. Above LSI's 1, seeds agree more, as the last
# dimensions are the ones that the projection leaves to chance.
EMPHASIS = 1.5
# Up to so many documents, fewer dimensions and first clusters give topics that are as good and as steady.
_FEW, _FINE_FOR_FEW = 3000, 4


class Start:
    """Gives (documents, topics) weights by which each document's words are first shared out."""

    def __init__(self, docs: SparseCounts, seed: int) -> None:
        self._n_docs, self._seed = docs.shape[0], seed
        size = min(_MOST_DOCUMENTS, max(5000, self._n_docs * _MOST_CELLS // len(docs.values)))
        self._rows, self._docs = np.arange(self._n_docs), docs
        if size < self._n_docs:
            self._rows = np.sort(np.random.default_rng(seed).choice(self._n_docs, size, replace=False))
            self._docs = SparseCounts(docs.matrix[self._rows])
        # The longer the documents, the less a run costs beside the fit.
        self._runs = int(np.clip(len(docs.values) // self._n_docs // 16, 2, 4))
        self._few = self._n_docs <= _FEW
        self._spaces: dict[int, np.ndarray] = {}

    def _space(self, k: int) -> Space:
        n_dims = 64 if k <= 64 else 128
        if self._few and k <= 24:
            n_dims = 32 if k <= 12 else 48
        if n_dims not in self._spaces:
            with progress.part(0, 0.5):
                self._spaces[n_dims] = reduced(self._docs, n_dims, np.random.default_rng([self._seed, 1]))
        return Space(self._spaces[n_dims], self._docs.sums, np.random.default_rng([self._seed, 2]))

    def weights(self, k: int, seeds: sp.coo_matrix) -> np.ndarray:
        """`seeds` is (words, topics). A seeded topic begins around the documents that hold its words."""
        space = self._space(k)
        with progress.part(0.5, 1):
            centres = space.pooled(k, self._runs if k <= 64 else 1, _FINE_FOR_FEW if self._few else FINE)
        if seeds.nnz:
            hits = (self._docs.matrix @ seeds.sign())[:, : seeds.col.max() + 1].toarray()
            return self._first_weights(around_seeds(space, centres, hits), k)
        return self._first_weights(space.refine(centres, 1)[1], k)

    def by_label(self, k: int, labels: sp.csr_matrix) -> np.ndarray:
        """Each document begins on its labels' topics; `labels` is (documents, labels), largest first.

        With fewer topics than labels, alike labels share one. With more, the large labels are split.
        """
        space, members = self._space(k), labels[self._rows].T.tocsr()
        centres, n_labels = members @ space.points, labels.shape[1]
        if k < n_labels:
            owned = np.eye(k, dtype=np.float32)[merge(centres, k)[1]]
        else:
            shares, sizes = np.ones(n_labels, int), np.diff(members.indptr)
            for _ in range(k - n_labels):
                shares[(sizes / shares).argmax()] += 1
            owned = np.repeat(np.eye(n_labels, dtype=np.float32), shares, 1)
        weights = labels @ owned
        for label in np.flatnonzero(owned.sum(1) > 1):
            rows, topics = members[label].indices, np.flatnonzero(owned[label])
            part = Space(space.points[rows], space.weights[rows], space.rng)
            with progress.listening(None):
                groups = part.refine(part.centres(len(topics)), 1)[1]
            weights[np.ix_(self._rows[rows], topics)] = np.eye(len(topics))[groups]
        return weights / np.maximum(weights.sum(1, keepdims=True), 1) + np.float32(SMOOTHING / k)

    def _first_weights(self, groups: np.ndarray, k: int) -> np.ndarray:
        weights = np.full((self._n_docs, k), SMOOTHING / k, np.float32)
        weights[self._rows, groups] += self._n_docs / len(self._rows)
        return weights


def around_seeds(
    space: Space, centres: np.ndarray, hits: np.ndarray, part: float = SEEDED_PART
) -> np.ndarray:
    """Each point's cluster, the seeded ones first. `hits` is (points, seeded topics): its seed words."""
    from scipy.optimize import linear_sum_assignment

    anchors = unit_rows(hits.T @ space.points)
    free = np.delete(centres, linear_sum_assignment(anchors @ unit_rows(centres).T, maximize=True)[1], 0)
    for _ in range(3):
        centres, groups = space.refine(np.vstack([anchors, free]), 1)
        free = centres[len(anchors) :]
    for topic, holds in enumerate(hits.T > 0):
        near = groups == topic
        # A small theme would be swamped by its neighbours, so it starts from its own documents alone.
        if len(free) and holds[near].sum() < part * near.sum():
            groups[near] = len(anchors) + (space.points[near] @ unit_rows(free).T).argmax(1)
            groups[holds] = topic
    return groups


def reduced(docs: SparseCounts, n_dims: int, rng: np.random.Generator) -> np.ndarray:
    """(documents, dimensions): a rough LSI, with rows of length 1. `n_dims` is a multiple of 16.

    The weights are sublinear TF-IDF, in which long documents keep the square root of their norm.
    """
    weights = weigh(docs.matrix, unit=False)
    weights.data *= np.repeat(row_sums(weights, weights.data**2) ** -0.25, np.diff(docs.starts))
    values, vectors = truncated_svd(weights.T, n_dims, rough=rng)
    points = table(len(vectors), n_dims)
    points[:, : len(values)] = unit_rows(vectors * values**EMPHASIS)
    return points
