"""Spherical k-means (Dhillon and Modha 2001), made steady.

One run clusters finely, then merges the closest clusters in stages. Several runs are pooled and their
clusters merged again, which keeps what they agree on.
"""

import math
from functools import reduce

import numpy as np

from textviz import progress
from textviz.arrays import unit_rows
from textviz.jit import Array, compiled
from textviz.models.engine.simd import Width, broadcast, load, store, width_of
from textviz.threads import each, slices

FINE = 6  # first clusters for each one that is wanted
SHRINK = 0.67  # the part of the clusters that a stage of merging leaves


class Space:
    """Weighted points of length 1. A cluster's centre is the weighted sum of its points."""

    def __init__(self, points: np.ndarray, weights: np.ndarray, rng: np.random.Generator) -> None:
        self.points, self.weights, self.rng = points, weights.astype(np.float32), rng

    def pooled(self, k: int, n_runs: int, fine: int = FINE) -> np.ndarray:
        """The centres that several runs agree on."""
        spaces = [Space(self.points, self.weights, rng) for rng in self.rng.spawn(n_runs)]

        def run(i: int) -> np.ndarray:
            with progress.part(i / n_runs, (i + 1) / n_runs):
                return spaces[i].centres(k, fine)

        return self.refine(merge(np.vstack(each(run, range(n_runs))), k)[0], 3)[0]

    def centres(self, k: int, fine: int = FINE) -> np.ndarray:
        """At most `k`: there are no more than there are different points."""
        direction = np.linspace(1, 2, self.points.shape[1], dtype=np.float32)
        projections = np.einsum("ij,j->i", self.points, direction)
        distinct = np.unique(projections, return_index=True)[1]
        n_fine = min(fine * k, k + 1500)
        centres = self.refine(self.points[self.rng.permutation(distinct)[:n_fine]], 4)[0]
        while len(centres) > k:
            progress.report(1 - len(centres) / n_fine)
            centres = self.refine(merge(centres, max(k, int(SHRINK * len(centres))))[0], 2)[0]
        return centres

    def refine(self, centres: np.ndarray, passes: int) -> tuple[np.ndarray, np.ndarray]:
        """Passes of k-means. Returns the centres, and each point's cluster."""

        groups = np.empty(len(self.points), np.int32)

        def work(rows: slice) -> np.ndarray:
            points, sums = self.points[rows], np.zeros(centres.shape, np.float32)
            _assign(directions @ points.T, points, self.weights[rows], groups[rows], sums, width_of(points))
            return sums

        for _ in range(passes):
            directions = unit_rows(centres).astype(np.float32, copy=False)
            centres = reduce(np.add, each(work, slices(len(groups), 2048)))
        return centres, groups


@compiled
def _assign(cosines: Array, points: Array, weights: Array, groups: Array, sums: Array, width: Width) -> None:
    """`cosines` is (centres, points), so that the search for the nearest runs on many points at once."""
    best = cosines[0]
    for i in range(len(groups)):
        groups[i] = 0
    for centre in range(1, len(cosines)):
        row = cosines[centre]
        for i in range(len(groups)):
            if row[i] > best[i]:
                best[i] = row[i]
                groups[i] = centre
    for i in range(len(groups)):
        weighted = broadcast(weights[i], width) * load(points, i, width)
        store(sums, groups[i], load(sums, groups[i], width) + weighted)


def merge(centres: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Joins the pair that loses the least length, until `k` are left. Also returns where each went."""
    centres, n = centres.astype(float, order="C"), len(centres)
    products, into = centres @ centres.T, np.arange(n)
    _join(centres, products, np.sqrt(products.diagonal()), n - k, into, np.full(n, -1), np.empty(n))
    kept = into == np.arange(n)
    return centres[kept], (np.cumsum(kept) - 1)[into]


@compiled
def _join(
    centres: Array, products: Array, lengths: Array, n_joins: int, into: Array, nearest: Array, losses: Array
) -> None:
    """A centre's `nearest` is -1 until it is known. It is sought again when either of the two changes.

    A joined centre seeks its own afresh, so the closest pair is always known to one of its two.
    """
    n = len(centres)
    for _ in range(n_joins):
        a = -1
        for i in range(n):
            if into[i] != i:
                continue
            if nearest[i] < 0:
                least, best = np.inf, 0
                for j in range(n):
                    square = lengths[i] * lengths[i] + lengths[j] * lengths[j] + 2 * products[i, j]
                    loss = lengths[i] + lengths[j] - math.sqrt(abs(square))
                    if loss < least and j != i and into[j] == j:
                        least, best = loss, j
                losses[i], nearest[i] = least, best
            if a < 0 or losses[i] < losses[a]:
                a = i
        b = nearest[a]
        lengths[b] = abs(lengths[a] + lengths[b] - losses[a])
        for dim in range(centres.shape[1]):
            centres[b, dim] += centres[a, dim]
        for i in range(n):
            products[i, b] = products[b, i] = products[b, i] + products[a, i]
            if into[i] == a:
                into[i] = b
            if i == b or nearest[i] == a or nearest[i] == b:
                nearest[i] = -1
