"""t-SNE (van der Maaten and Hinton 2008), with attraction among nearest neighbours and exact repulsion.

For the few thousand points of a map, a plain loop over all pairs uses the processor's vectors and is several
times as quick as a Barnes-Hut tree. It also repeats on any number of cores, and can be cancelled.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.jit import Array, compiled_loosely
from textviz.threads import each, one_blas_thread, slices

PERPLEXITY = 30
STEPS, EARLY_STEPS, EXAGGERATION = 500, 250, 12
_ROWS, _SMALLEST = 640, 1e-4


def affinities(directions: np.ndarray, perplexity: float) -> sp.csr_matrix:
    """(points, points), symmetric and summing to 1, for points of length 1."""
    n, k = len(directions), min(len(directions) - 1, int(3 * perplexity + 1))

    def conditional(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        distances = 1 - directions[rows] @ directions.T
        np.fill_diagonal(distances[:, rows], np.inf)
        nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
        near = np.take_along_axis(distances, nearest, 1)
        near -= near.min(1, keepdims=True)
        log_sharpness = np.zeros((len(near), 1), np.float32)
        for step in 8 / 2 ** np.arange(16, dtype=np.float32):  # bisection, for each point's perplexity
            energies = near * np.exp(log_sharpness)
            chances = np.exp(-energies)
            total = chances.sum(1, keepdims=True)
            entropy = np.log(total) + (chances * energies).sum(1, keepdims=True) / total
            log_sharpness += np.where(entropy > np.log(perplexity), step, -step)
        return chances / total, nearest.astype(np.int32)

    with one_blas_thread():
        chances, nearest = map(np.vstack, zip(*each(conditional, slices(n, _ROWS)), strict=True))
    one_way = sp.csr_matrix((chances.ravel(), nearest.ravel(), np.arange(n + 1) * k), (n, n))
    return ((one_way + one_way.T) / (2 * n)).astype(np.float32)


@compiled_loosely
def _forces(
    first: int, last: int, at: Array, starts: Array, others: Array, ties: Array, pull: Array, push: Array
) -> float:
    """Fills `pull` and `push` for some points, and returns their part of the sum that scales `push`."""
    x, y, one, whole = at[0], at[1], np.float32(1), 0.0
    for i in range(first, last):
        across = up = total = np.float32(0)
        for j in range(len(x)):
            dx, dy = x[i] - x[j], y[i] - y[j]
            near = one / (one + dx * dx + dy * dy)
            across, up, total = across + near * near * dx, up + near * near * dy, total + near
        push[0, i], push[1, i] = across, up
        whole += float(total - one)
        across = up = np.float32(0)
        for cell in range(starts[i], starts[i + 1]):
            dx, dy = x[i] - x[others[cell]], y[i] - y[others[cell]]
            tie = ties[cell] / (one + dx * dx + dy * dy)
            across, up = across + tie * dx, up + tie * dy
        pull[0, i], pull[1, i] = across, up
    return whole


def arrange(directions: np.ndarray, start: np.ndarray) -> np.ndarray:
    """(points, 2), by gradient descent with momentum and a gain for each coordinate."""
    n = len(directions)
    ties = affinities(directions, min(PERPLEXITY, (n - 1) / 3))
    cells = ties.indptr.astype(np.uint32), ties.indices.astype(np.uint32), ties.data
    at, rate = np.ascontiguousarray(start.T, np.float32), min(max(n / 6, 8), 800)
    pull, push, speed, gains = np.zeros((4, 2, n), np.float32)
    for step in range(STEPS):
        progress.report(step / STEPS)
        if step in (0, EARLY_STEPS):
            speed[:], gains[:] = 0, 1
        exaggeration, momentum = (EXAGGERATION, 0.5) if step < EARLY_STEPS else (1, 0.8)
        whole = sum(each(lambda x: _forces(x.start, x.stop, at, *cells, pull, push), slices(n, _ROWS)))
        slope = exaggeration * pull - push / max(whole, 1e-12)
        gains = np.where(speed * slope < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        speed = momentum * speed - rate * gains * slope
        at[:] += speed
        # Exaggeration draws a small corpus into one point, where single precision would lose its shape.
        at[:] -= at.mean(1, keepdims=True)
        at[:] *= np.maximum(1, _SMALLEST / (at.std(1, keepdims=True) + 1e-30))
    return at.T.copy()
