"""The leading singular values and vectors of a sparse matrix."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import svds


def truncated_svd(matrix: sp.csr_matrix, n_dims: int) -> tuple[np.ndarray, np.ndarray]:
    """The singular values, largest first, and the right singular vectors, (columns, dimensions)."""
    if min(matrix.shape) <= 3 * n_dims:
        _, values, right = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        _, values, right = svds(matrix, n_dims, rng=0)
    order = np.argsort(-values)[:n_dims]
    order = order[values[order] > 1e-3 * values.max()]
    return values[order], np.ascontiguousarray(right[order].T)
