"""The leading singular values and vectors of a sparse matrix, by block Lanczos on its Gram matrix.

SciPy's solvers multiply by one vector at a time. Sixteen at a time take less than half as long, and between
steps the work can report progress and be cancelled. Unless a rough result is asked for, it runs to
convergence, so it is no approximation.
"""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from textviz import progress, threads
from textviz.arrays import unit_rows
from textviz.checks import require_memory

BLOCK = 16
SLAB = 4096  # columns in a part of the dense work
TOLERANCE = 1e-3  # of a vector's residual; a singular value's relative error is about its square
FALL = 2.2  # the usual factor by which a step lessens the residuals, once they are small
NEGLIGIBLE = 1e-5  # a singular value this far below the largest is rounding error


def truncated_svd(
    matrix: sp.spmatrix, n_dims: int, *, rough: np.random.Generator | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The singular values, largest first, and the right singular vectors, (columns, dimensions).

    There are fewer than `n_dims` where the matrix has a lower rank. With `rough`, which draws the start, it
    stops after about half the steps. The last directions are then partly left to chance.
    """
    wide = matrix.shape[0] < matrix.shape[1]
    tall = matrix.T if wide else matrix
    size = tall.shape[1]
    n_dims = min(n_dims, size)
    require_memory(8 * n_dims * (min(12 * size, size**2 / n_dims) + 2 * sum(matrix.shape)), "map.too_large")
    if rough:
        squares, vectors = _lanczos(tall.astype(np.float32, copy=False), n_dims, BLOCK, rough)
    elif size <= 3 * n_dims + 10 * BLOCK:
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


def _lanczos(
    tall: sp.spmatrix, n_dims: int, width: int, rough: np.random.Generator | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The leading eigenvalues and eigenvectors of tallᵀ tall, adding `width` basis vectors a step."""
    from scipy.linalg import eigh  # unlike NumPy's, it can work in single precision

    size, random = tall.shape[1], rough or np.random.default_rng(0)
    most = min(2 * (n_dims + BLOCK) if rough else 12 * n_dims + 40 * BLOCK, size)
    floor = 1000 * np.finfo(tall.dtype).eps
    gram_times = _gram(tall, width)
    basis = np.empty((most, size), tall.dtype)
    projected = np.zeros((most, most), tall.dtype)
    block, unbroken = np.zeros((width, size), tall.dtype), True
    next_check = 3 * n_dims + 4 * BLOCK  # a check costs as much as several steps, and few end sooner
    for start in range(0, most, width):
        progress.report(min(0.95, start / min(most, 5 * n_dims + 5 * width)))
        end = min(start + width, most)
        basis[start:end], replaced = _new_directions(block[: end - start], basis[:start], random)
        unbroken &= not (start and replaced)
        block = gram_times(basis[start:end])
        # While each block spans the last product, the next product lies at right angles to older blocks.
        recent = max(0, start - width) * unbroken
        projected[start:end, recent:end] = _take_out(block, basis[recent:end])
        if end >= next_check or end == most:
            squares, mixes = eigh(projected[:end, :end], driver="evd", check_finite=False)
            squares, mixes = squares[::-1][:n_dims].astype(float), mixes[:, ::-1][:, :n_dims].copy()
            residuals = np.sqrt(np.abs((mixes[start:] * (block @ block.T @ mixes[start:])).sum(0)))
            allowed = TOLERANCE * np.maximum(squares, floor * squares[0])
            if (residuals <= allowed).all():
                break
            next_check = end + max(end // 16, width * np.log((residuals / allowed).max()) / np.log(FALL))
    return squares, basis[:end].T @ mixes


def _gram(tall: sp.spmatrix, width: int) -> Callable[[np.ndarray], np.ndarray]:
    """The function that multiplies rows by tallᵀ tall; by the topic kernel, unless the case is a rare one."""
    from textviz.models.engine.kernel import SparseCounts, table  # loads numba

    if tall.dtype != np.float32 or width != BLOCK:
        return lambda rows: np.ascontiguousarray((tall.T @ (tall @ rows.T)).T)
    there, back = SparseCounts(tall.tocsr()), SparseCounts(tall.T.tocsr())
    across, columns = (table(size, BLOCK) for size in tall.shape)

    def times(rows: np.ndarray) -> np.ndarray:
        columns[:, : len(rows)] = rows.T
        return back.times(there.times(columns, across), columns).T[: len(rows)].copy()

    return times


def _take_out(block: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Takes from the rows of `block` what lies along those of `basis`, and returns how much that was."""
    slabs = threads.slices(block.shape[1], SLAB)
    overlap = np.sum(threads.each(lambda x: basis[:, x] @ block[:, x].T, slabs), 0).T
    threads.each(lambda x: np.subtract(block[:, x], overlap @ basis[:, x], out=block[:, x]), slabs)
    return overlap


def _new_directions(
    block: np.ndarray, basis: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, bool]:
    """Orthonormal rows, at right angles to `basis`, that span `block`; and whether some are random,
    because it lacked them."""
    projections, replaced = 0, False
    while True:
        # After a projection the rows are nearly orthonormal, and single precision will do.
        rows = block if projections else block.astype(float)
        squares, axes = np.linalg.eigh((rows @ rows.T).astype(float))
        lost = squares <= (1e-5 if projections else 1e-10 * squares[-1])
        turn = axes / np.sqrt(np.where(lost, 1, squares))
        block = (turn.T.astype(rows.dtype) @ rows).astype(basis.dtype, copy=False)
        if lost.any():
            block[lost] = unit_rows(random.standard_normal((lost.sum(), block.shape[1])))
        if projections and squares[0] > 0.5:  # the last projection took little away, so it was accurate
            return block, replaced
        _take_out(block, basis)
        projections, replaced = projections + 1, replaced or bool(lost.any())
