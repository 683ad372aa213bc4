"""Sparse counts and dense tables, laid out for the kernel and cut into parts for the threads."""

from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from textviz.models.engine import kernel
from textviz.models.engine.vectors import LANES, width_of
from textviz.threads import each

TINY = 1e-9  # stands in for a prior of zero: smaller products would be denormal, and slow


def table(n_rows: int, n_columns: int) -> np.ndarray:
    """Zeros, padded to whole cache lines and starting on one."""
    size = n_rows * (width := -(-n_columns // LANES) * LANES)
    memory = np.zeros(size + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES
    return memory[skip : skip + size].reshape(n_rows, width)


def padded(values: np.ndarray) -> np.ndarray:
    out = table(*values.shape)
    out[:, : values.shape[1]] = values
    return out


def lanes(values: ArrayLike, n_topics: int) -> np.ndarray:
    """One value for each topic, as a padded row."""
    out = table(1, n_topics)[0]
    out[:n_topics] = values
    return out


class Rule(NamedTuple):
    """How tokens are shared out. Each array is a padded row."""

    scale: np.ndarray
    own_least: np.ndarray  # leaving a token out never takes a table below its prior
    other_least: np.ndarray
    leave_out: bool
    prior: np.ndarray  # added to the new counts

    @classmethod
    def plain(cls, scale: np.ndarray, prior: np.ndarray | None = None) -> "Rule":
        """Ordinary EM."""
        return cls(scale, scale, scale, False, np.zeros_like(scale) if prior is None else prior)


class SparseCounts:
    """The non-zero cells of a matrix, row by row."""

    def __init__(self, matrix: sp.csr_matrix) -> None:
        self.shape = matrix.shape
        self.starts = matrix.indptr.astype(np.int64)
        self.columns = matrix.indices.astype(np.int32, copy=False)
        self.values = matrix.data.astype(np.float32, copy=False)
        work = self.starts + 4 * np.arange(len(self.starts))
        n_parts = max(work[-1] // 1_000_000, min(work[-1] // 100_000, 8), 1)
        edges = np.unique(np.searchsorted(work, np.linspace(0, work[-1], n_parts + 1)))
        self._parts = [slice(start, end) for start, end in pairwise(edges)]

    @property
    def matrix(self) -> sp.csr_matrix:
        return sp.csr_matrix((self.values, self.columns, self.starts), self.shape)

    @cached_property
    def flipped(self) -> "SparseCounts":
        return SparseCounts(self.matrix.tocsc().T)

    @cached_property
    def sums(self) -> np.ndarray:
        return (self.matrix @ np.ones(self.shape[1], np.float32)).astype(float)

    def holding(self, values: np.ndarray) -> "SparseCounts":
        """The same cells with other values."""
        other = copy(self)
        other.values = values
        for derived in ("flipped", "sums"):
            vars(other).pop(derived, None)
        return other

    def _starts(self, rows: slice) -> np.ndarray:
        return self.starts[rows.start : rows.stop + 1].view(np.uint64)

    def times(self, other: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The product with a table."""
        product = table(self.shape[0], other.shape[1]) if out is None else out

        def work(rows: slice) -> None:
            kernel.multiply(
                self._starts(rows), self.columns, self.values, other, product[rows], width_of(other)
            )

        each(work, self._parts)
        return product

    def share_out(
        self, own: np.ndarray, other: np.ndarray, rule: Rule, out: np.ndarray, *, score: bool = False
    ) -> tuple[np.ndarray, float]:
        """Writes each row's expected topic counts to `out`, which may be `own`.

        `own` has the topic weights of the rows, and `other` those of the columns. Returns the topics'
        totals and, with `score`, the sum over tokens of the log of their weight in all topics.
        """
        rows_of_rule = np.array([rule.scale, rule.own_least, rule.other_least, rule.prior], np.float32)

        def work(rows: slice) -> tuple[np.ndarray, float]:
            starts = self._starts(rows)
            sums, chances = np.zeros(own.shape[1], np.float32), np.empty(starts[-1] - starts[0], np.float32)
            kernel.share_out(
                starts, self.columns, self.values, own[rows], other, rows_of_rule, bool(rule.leave_out),
                out[rows], sums, chances, width_of(own),
            )  # fmt: skip
            if not score:
                return sums, 0.0
            np.log(chances, out=chances)
            chances *= self.values[starts[0] : starts[-1]]
            return sums, float(chances.sum())

        done = each(work, self._parts)
        return sum((sums for sums, _ in done), np.zeros(own.shape[1])), sum(log for _, log in done)

    def likelihood(self, doc: np.ndarray, word: np.ndarray, rule: Rule) -> float:
        """The log-likelihood per token, where `rule.scale` makes each topic's words sum to 1."""
        score = self.share_out(doc, word, rule, table(*doc.shape), score=True)[1]
        return self.per_token(score, doc.sum(1))

    def per_token(self, score: float, sizes: np.ndarray) -> float:
        """The same from a score of `share_out`, for documents whose weights summed to `sizes`."""
        return float((score - (self.sums * np.log(sizes, dtype=float)).sum()) / self.sums.sum())
