"""Linear SVMs, one for each label, by dual coordinate descent on the squared hinge loss (Hsieh et al. 2008).

It solves the problem of scikit-learn's LinearSVC, and is tested against it. That one cannot be cancelled,
passes over the documents once for each label, and draws from one random generator shared by all threads,
so that two fits at once do not repeat.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.jit import compiled_loosely

TOLERANCE, MOST_PASSES = 0.05, 60
_CELLS_A_STEP = 100_000_000  # stored cells x labels between two reports of progress


@compiled_loosely
def _visit(
    rows: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    cells: np.ndarray,
    member: np.ndarray,
    ridge: float,
    alpha: np.ndarray,
    weights: np.ndarray,
) -> float:
    """Updates `alpha` and `weights` (the bias is its last row), and returns the largest gradient met."""
    n_labels = weights.shape[1]
    scores, largest = np.empty(n_labels, np.float32), 0.0
    for row in rows:
        curvature = 1.0 + ridge
        for label in range(n_labels):
            scores[label] = weights[-1, label]
        for cell in range(indptr[row], indptr[row + 1]):
            value, feature = cells[cell], weights[indices[cell]]
            curvature += value * value
            for label in range(n_labels):
                scores[label] += value * feature[label]
        for label in range(n_labels):
            sign, old = 1.0 if member[row, label] else -1.0, alpha[row, label]
            gradient = sign * scores[label] - 1.0 + ridge * old
            if old > 0 or gradient < 0:
                largest = max(largest, abs(gradient))
                alpha[row, label] = max(old - gradient / curvature, 0.0)
                step = sign * (alpha[row, label] - old)
                weights[-1, label] += step
                for cell in range(indptr[row], indptr[row + 1]):
                    weights[indices[cell], label] += step * cells[cell]
    return largest


def linear_svm(
    points: sp.csr_matrix | np.ndarray, member: np.ndarray, cost: float = 1.0, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """For (documents, features) and the mask (documents, labels): weights (features, labels) and biases."""
    matrix = sp.csr_matrix(points, dtype=np.float32)
    arrays = (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)
    member = np.ascontiguousarray(member, bool)
    alpha = np.zeros(member.shape, np.float32)
    weights = np.zeros((matrix.shape[1] + 1, member.shape[1]), np.float32)
    n_steps = 1 + matrix.nnz * member.shape[1] // _CELLS_A_STEP
    random = np.random.default_rng(seed)
    for done in range(MOST_PASSES):
        largest = 0.0
        for step, rows in enumerate(np.array_split(random.permutation(len(member)), n_steps)):
            progress.report(1 - 0.8 ** (done + step / n_steps))
            largest = max(largest, _visit(rows, *arrays, member, 0.5 / cost, alpha, weights))
        if largest < TOLERANCE:
            break
    return weights[:-1], weights[-1]
