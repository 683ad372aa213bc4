"""The leading singular values and vectors of a sparse matrix, by block Lanczos on its Gram matrix.

SciPy's solvers multiply by one vector at a time. Sixteen at a time take less than half as long, and between
steps the work can report progress and be cancelled. It runs to convergence, so it is no approximation.
"""

from functools import partial

import numpy as np
import scipy.sparse as sp

from textviz import memory, progress, threads

BLOCK = 16
SLABS = 4  # shared among the cores; a fixed number, so that the result does not depend on them
TOLERANCE = 1e-3  # of a vector's residual; a singular value's relative error is about its square
NEGLIGIBLE = 1e-5  # a singular value this far below the largest is rounding error


def truncated_svd(matrix: sp.csr_matrix, n_dims: int) -> tuple[np.ndarray, np.ndarray]:
    """The singular values, largest first, and the right singular vectors, (columns, dimensions).

    There are fewer than `n_dims` where the matrix has a lower rank.
    """
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T.tocsr() if wide else matrix
    size = tall.shape[1]
    n_dims = min(n_dims, size)
    memory.require(8 * n_dims * (min(12 * size, size**2 / n_dims) + 2 * sum(matrix.shape)), "map.too_large")
    if size <= 6 * n_dims + 10 * BLOCK:
        exact = tall.astype(float)
        squares, vectors = np.linalg.eigh((exact.T @ exact).toarray())
        squares, vectors = squares[::-1][:n_dims], vectors[:, ::-1][:, :n_dims]
    else:
        squares, vectors = _lanczos(tall.astype(np.float32, copy=False), n_dims, BLOCK)
        if squares[-1] < 1e-4 * squares[0]:  # too wide a range for single precision
            squares, vectors = _lanczos(tall.astype(float), n_dims, BLOCK)
        above = squares[squares > max(1.001 * squares[-1], NEGLIGIBLE**2 * squares[0])]
        if (above[BLOCK - 1 :] > 0.9999 * above[: 1 - BLOCK]).any():
            # A block finds only as many copies of a repeated value as it has vectors.
            squares, vectors = _lanczos(tall.astype(vectors.dtype), n_dims, n_dims)
    kept = squares > NEGLIGIBLE**2 * squares[0]
    values, vectors = np.sqrt(squares[kept]).astype(vectors.dtype), vectors[:, kept]
    right = tall @ vectors / values if wide else vectors
    return values.astype(np.float32), np.ascontiguousarray(right, np.float32)


def _lanczos(tall: sp.csr_matrix, n_dims: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading eigenvalues and eigenvectors of tallᵀ tall, adding `width` basis vectors a step."""
    size, random = tall.shape[1], np.random.default_rng(0)
    most = min(12 * n_dims + 40 * BLOCK, size)
    floor = 1000 * np.finfo(tall.dtype).eps
    slabs = [tall[part] for part in threads.slices(tall.shape[0], -(-tall.shape[0] // SLABS))]
    basis = np.empty((most, size), tall.dtype)
    projected = np.zeros((most, most))
    block, next_check = np.zeros((width, size), tall.dtype), 2 * n_dims
    for start in range(0, most, width):
        progress.report(min(0.95, start / (5 * n_dims + 5 * width)))
        end = min(start + width, most)
        basis[start:end] = _new_directions(block[: end - start], basis[:start], random)
        gram_times = partial(_gram_times, np.ascontiguousarray(basis[start:end].T))
        block = np.ascontiguousarray(np.sum(threads.each(gram_times, slabs), axis=0).T)
        projected[start:end, :end] = overlap = block @ basis[:end].T
        block -= overlap @ basis[:end]
        if end >= next_check or end == most:
            next_check = end + max(2 * width, end // 8)
            squares, mixes = np.linalg.eigh(projected[:end, :end])
            squares, mixes = squares[::-1][:n_dims], mixes[:, ::-1][:, :n_dims].astype(tall.dtype)
            residuals = np.linalg.norm(mixes[start:].T @ block, axis=1)
            if (residuals <= TOLERANCE * np.maximum(squares, floor * squares[0])).all():
                break
    return squares, basis[:end].T @ mixes


def _gram_times(vectors: np.ndarray, slab: sp.csr_matrix) -> np.ndarray:
    return slab.T @ (slab @ vectors)


def _new_directions(block: np.ndarray, basis: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Orthonormal rows, at right angles to `basis`, that span `block`. What it lacks is drawn at random."""
    projections = 0
    while True:
        precise = block.astype(float)
        squares, axes = np.linalg.eigh(precise @ precise.T)
        precise = axes.T @ precise
        lost = squares <= 1e-10 * (1 if projections else squares[-1])
        precise[lost] = random.standard_normal((lost.sum(), block.shape[1]))
        block = (precise / np.linalg.norm(precise, axis=1, keepdims=True)).astype(basis.dtype)
        if projections and squares[0] > 0.5:  # the last projection took little away, so it was accurate
            return block
        block -= block @ basis.T @ basis
        projections += 1
