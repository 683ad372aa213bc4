"""Ranks, scales and samples arrays."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np
import scipy.sparse as sp

from textviz.errors import TextvizError


def largest(values: np.ndarray, n: int) -> np.ndarray:
    """The places of the `n` largest values, largest first; of equals, the earlier."""
    near = np.flatnonzero(values >= (np.partition(values, -n)[-n] if 0 < n < len(values) else -np.inf))
    return near[np.argsort(-values[near], kind="stable")[:n]]


def mixtures(weights: np.ndarray) -> np.ndarray:
    """Rows scaled to sum to 1, in single precision; a row of zeros stays."""
    sums = np.maximum(weights.sum(1, keepdims=True, dtype=float), 1e-300)
    return np.divide(weights, sums, out=np.empty(weights.shape, np.float32))


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1; a row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def row_sums(matrix: sp.csr_matrix, cells: np.ndarray) -> np.ndarray:
    """Adds up `cells`, which holds a value for each stored cell of `matrix`, row by row."""
    return sp.csr_matrix((cells, matrix.indices, matrix.indptr), matrix.shape) @ np.ones(
        matrix.shape[1], cells.dtype
    )


def ones_at(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_matrix:
    """A matrix that counts how often each cell is named. A product with it adds rows up by group."""
    return sp.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def sample(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of `rows`, in their order and always the same ones."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


def row_numbers(given: Any, n_documents: int) -> np.ndarray:
    """One row, several, or True or False for each document, as row numbers. Refuses any other."""
    rows = np.ravel(list(given) if isinstance(given, Set | Iterator) else np.asarray(given))
    if rows.dtype == bool and len(rows) == n_documents:
        return np.flatnonzero(rows)
    wrong = rows[(rows < 0) | (rows >= n_documents)] if rows.dtype.kind in "iu" else rows
    if len(wrong):
        raise TextvizError("search.no_such_row", row=str(wrong[0]), last=n_documents - 1)
    return rows.astype(int, copy=False)
