"""The exact search for each point's nearest neighbours, a few points at a time."""

from collections.abc import Callable

import numpy as np

from textviz import threads
from textviz.jit import Array, compiled

_BLOCK = 128  # points; their cosines stay in the processor's cache


def nearest(
    cosines: Callable[[slice], Array], n_points: int, k: int, least: float = -np.inf
) -> tuple[Array, Array]:
    """(points, k) twice: each point's nearest candidates, in order, and its cosines with them.

    `cosines(rows)` gives those of some points with all candidates. Where fewer than `k` are above `least`,
    the other places are -1.
    """
    found, likeness = np.full((n_points, k), -1, np.int32), np.full((n_points, k), least, np.float32)

    def search(rows: slice) -> None:
        _keep_largest(np.ascontiguousarray(cosines(rows), np.float32), found[rows], likeness[rows])

    with threads.one_blas_thread():
        list(threads.in_turns(search, threads.slices(n_points, _BLOCK)))
    return found, likeness


@compiled
def _keep_largest(cosines: Array, found: Array, likeness: Array) -> None:
    """Writes each row's largest cosines to `likeness`, in order, and their columns to `found`."""
    last = found.shape[1] - 1
    for i in range(len(cosines)):
        row, least = cosines[i], likeness[i, last]
        for start in range(0, len(row), 64):
            part, n_above = row[start : start + 64], 0
            for j in range(len(part)):  # this runs on many at once, and most parts have none
                n_above += part[j] > least
            if not n_above:
                continue
            for j in range(len(part)):
                if part[j] > least:
                    rank = last
                    while rank and likeness[i, rank - 1] < part[j]:
                        likeness[i, rank], found[i, rank] = likeness[i, rank - 1], found[i, rank - 1]
                        rank -= 1
                    likeness[i, rank], found[i, rank] = part[j], start + j
                    least = likeness[i, last]
