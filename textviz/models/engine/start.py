"""A start for the topic models: clusters of documents.

From a random start, topics take hundreds of passes to form and differ from seed to seed. Here the
documents are clustered by spherical k-means (Dhillon and Modha 2001) in a reduced TF-IDF space: first
finely, then merging the closest clusters in stages. A document weighs as much as its tokens, as it
does in the likelihood. The seed draws the projection and the first centres.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.models.engine.cells import Cells
from textviz.models.engine.reduction import reduce
from textviz.models.weighting import unit_rows
from textviz.threads import each, slices

FINE = 8  # first clusters for each topic
SHRINK = 0.75  # the part of the clusters that a stage of merging leaves
SMOOTHING = 0.1  # a document's weight outside its cluster, as EM cannot leave a zero
_MOST_DOCUMENTS, _MOST_CELLS = 50_000, 4_000_000  # a larger corpus is sampled


class Start:
    """Gives (documents, topics) weights by which each document's words are first shared out."""

    def __init__(self, docs: Cells, seed: int) -> None:
        self._n_docs, self._seed = docs.shape[0], seed
        size = min(_MOST_DOCUMENTS, max(5000, self._n_docs * _MOST_CELLS // len(docs.values)))
        self._rows, self._docs = np.arange(self._n_docs), docs
        if size < self._n_docs:
            self._rows = np.sort(np.random.default_rng(seed).choice(self._n_docs, size, replace=False))
            self._docs = Cells(docs.matrix[self._rows])
        self._spaces: dict[int, np.ndarray] = {}

    def _space(self, k: int) -> "_Space":
        n_dims = 64 if k <= 64 else 128
        if n_dims not in self._spaces:
            with progress.part(0, 0.5):
                self._spaces[n_dims] = reduce(self._docs, n_dims, np.random.default_rng([self._seed, 1]))
        return _Space(self._spaces[n_dims], self._docs.sums, np.random.default_rng([self._seed, 2]))

    def weights(self, k: int, seeds: sp.coo_matrix) -> np.ndarray:
        """`seeds` is (words, topics). A seeded topic begins around the documents that hold its words."""
        space = self._space(k)
        with progress.part(0.5, 1):
            centres = space.centres(k)
        if not seeds.nnz:
            return self._spread(space.refine(centres, 1)[1], k)
        from scipy.optimize import linear_sum_assignment

        hits = (self._docs.matrix @ seeds.sign()).tocsc()[:, : seeds.col.max() + 1]
        anchors = unit_rows(hits.T @ space.points)
        replaced = linear_sum_assignment(anchors @ unit_rows(centres).T, maximize=True)[1]
        free = np.delete(centres, replaced, 0)
        for _ in range(3):
            centres, groups = space.refine(np.vstack([anchors, free]), 1)
            free = centres[len(anchors) :]
        return self._spread(groups, k)

    def by_label(self, k: int, labels: sp.csr_matrix) -> np.ndarray:
        """Each document begins on its labels' topics; `labels` is (documents, labels), largest first.

        With fewer topics than labels, alike labels share one. With more, the large labels are split.
        """
        space, members = self._space(k), labels[self._rows].T.tocsr()
        centres, n_labels = members @ space.points, labels.shape[1]
        if k < n_labels:
            owned = np.eye(k, dtype=np.float32)[_merge(centres, k)[1]]
        else:
            shares, sizes = np.ones(n_labels, int), np.diff(members.indptr)
            for _ in range(k - n_labels):
                shares[(sizes / shares).argmax()] += 1
            owned = np.repeat(np.eye(n_labels, dtype=np.float32), shares, 1)
        weights = labels @ owned
        for label in np.flatnonzero(owned.sum(1) > 1):
            rows, topics = members[label].indices, np.flatnonzero(owned[label])
            part = _Space(space.points[rows], space.weights[rows], space.rng)
            with progress.listening(None):
                groups = part.refine(part.centres(len(topics)), 1)[1]
            weights[np.ix_(self._rows[rows], topics)] = np.eye(len(topics))[groups]
        return weights / np.maximum(weights.sum(1, keepdims=True), 1) + np.float32(SMOOTHING / k)

    def _spread(self, groups: np.ndarray, k: int) -> np.ndarray:
        weights = np.full((self._n_docs, k), SMOOTHING / k, np.float32)
        weights[self._rows, groups] += self._n_docs / len(self._rows)
        return weights


class _Space:
    """Weighted points of length 1. A cluster's centre is the weighted sum of its points."""

    def __init__(self, points: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
        self.points, self.weights, self.rng = points, weights.astype(np.float32), rng

    def centres(self, k: int) -> np.ndarray:
        """At most `k`: there are no more than there are different points."""
        shadows = np.einsum("ij,j->i", self.points, np.linspace(1, 2, self.points.shape[1], dtype=np.float32))
        distinct = np.unique(shadows, return_index=True)[1]
        n_fine = min(FINE * k, k + 1500)
        centres = self.refine(self.points[self.rng.permutation(distinct)[:n_fine]], 4)[0]
        while len(centres) > k:
            progress.report(1 - len(centres) / n_fine)
            centres = self.refine(_merge(centres, max(k, int(SHRINK * len(centres))))[0], 2)[0]
        return self.refine(centres, 2)[0]

    def refine(self, centres: np.ndarray, passes: int) -> tuple[np.ndarray, np.ndarray]:
        """Passes of k-means. Returns the centres, and each point's cluster."""

        def work(rows: slice) -> tuple[np.ndarray, np.ndarray]:
            groups = (self.points[rows] @ directions).argmax(1)
            members = self.weights[rows], groups, np.arange(len(groups) + 1)
            return sp.csc_matrix(members, (len(centres), len(groups))) @ self.points[rows], groups

        for _ in range(passes):
            directions = np.ascontiguousarray(unit_rows(centres).T, np.float32)
            sums, groups = zip(
                *each(work, slices(len(self.points), int(np.clip(len(self.points) // 8 + 1, 700, 4096)))),
                strict=True,
            )
            centres = np.sum(sums, 0)
        return centres, np.concatenate(groups)


def _merge(centres: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Joins the pairs that lose the least length, until `k` are left. Also returns where each went."""
    centres, went = centres.astype(float), np.arange(len(centres))
    while (n := len(centres)) > k:
        products = centres @ centres.T
        squares = products.diagonal()
        joined = np.sqrt(np.maximum(np.add.outer(squares, squares) + 2 * products, 0))
        losses = np.add.outer(np.sqrt(squares), np.sqrt(squares)) - joined
        np.fill_diagonal(losses, np.inf)
        nearest, into, taken = losses.argmin(1), np.arange(n), set()
        for a in np.argsort(losses[np.arange(n), nearest], kind="stable")[: n - k].tolist():
            if taken.isdisjoint(pair := (a, int(nearest[a]))):
                taken.update(pair)
                into[a] = pair[1]
                centres[pair[1]] += centres[a]
        kept = into == np.arange(n)
        centres, went = centres[kept], (np.cumsum(kept) - 1)[into[went]]
    return centres, went
