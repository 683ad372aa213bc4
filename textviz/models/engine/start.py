"""A start for the topic models: clusters of documents in a reduced TF-IDF space."""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.models.engine.cells import Cells, padded


def _unit(rows: np.ndarray) -> np.ndarray:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows


def embed(docs: Cells, rng: np.random.Generator, n_dims: int = 64) -> np.ndarray:
    idf = np.log((1 + docs.shape[0]) / (1 + np.diff(docs.flipped.starts))) + 1
    x = docs.matrix
    x.data = ((1 + np.log(np.maximum(x.data, 1))) * idf[x.indices]).astype(np.float32)
    x.data /= np.repeat(np.sqrt(np.asarray(x.power(2).sum(1)).ravel()), np.diff(x.indptr))
    cells = Cells(x)
    points = padded(rng.standard_normal((docs.shape[0], n_dims), np.float32))
    for _ in range(5):
        points = cells.times(cells.flipped.times(points))
        values, axes = np.linalg.eigh((points.T @ points).astype(float))
        kept = values > values[-1] * 1e-6
        points = padded(points @ (axes[:, kept] / np.sqrt(values[kept])).astype(np.float32))
        progress.report(0)
    points[:, : kept.sum()] *= values[kept] ** 0.25
    return _unit(points)


def _sums(points: np.ndarray, groups: np.ndarray, n: int) -> np.ndarray:
    return (
        sp.csc_matrix(
            (np.ones(len(groups), np.float32), groups, np.arange(len(groups) + 1)), (n, len(groups))
        )
        @ points
    )


def cluster(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    def refine(centres: np.ndarray, passes: int) -> np.ndarray:
        for _ in range(passes):
            groups = (points @ _unit(centres).T).argmax(1)
            centres = _sums(points, groups, len(centres))
        return centres

    sums = refine(points[rng.permutation(len(points))[: 6 * k]], 6)
    while len(sums) > k:
        gram = sums @ sums.T
        size = np.sqrt(np.diag(gram))
        cost = size[:, None] + size - np.sqrt(np.maximum(size[:, None] ** 2 + size**2 + 2 * gram, 0))
        np.fill_diagonal(cost, np.inf)
        a, b = np.unravel_index(cost.argmin(), cost.shape)
        sums[a] += sums[b]
        sums = np.delete(sums, b, 0)
    return (points @ _unit(refine(sums, 6)).T).argmax(1)


class Start:
    def __init__(self, docs: Cells, seed: int) -> None:
        self.docs, self.seed = docs, seed
        self._points = None

    def weights(self, k, seeds=None):
        if self._points is None:
            self._points = embed(self.docs, np.random.default_rng(self.seed))
        return (
            np.eye(k, dtype=np.float32)[cluster(self._points, k, np.random.default_rng(self.seed))] + 0.1 / k
        )

    def by_label(self, k, labels):
        return self.weights(k)
