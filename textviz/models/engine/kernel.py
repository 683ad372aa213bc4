"""The one kernel under PLSA, LDA, Labeled LDA and PL-LDA, and the sparse counts and tables that it reads.

A token of word w in document d belongs to topic k in proportion to doc[d, k] * word[w, k] * scale[k].
That is symmetric, so one loop updates the documents, given the counts by document, and the words,
given the counts by word; or both at once. Each row is written by one thread, so the result is the same on
any number.

With `leave_out`, the token's own share is first taken out of both tables, as in CVB0 (Asuncion,
Welling, Smyth and Teh 2009). CVB0 stores that share for every cell and topic; here it is estimated
by the plain EM share, so nothing is stored.
"""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from textviz.jit import Array, compiled
from textviz.models.engine.simd import (
    LANES,
    LINE,
    Width,
    broadcast,
    larger,
    load,
    prefetch,
    smaller,
    store,
    total,
    width_of,
)
from textviz.threads import each, slices

TINY = 1e-9  # stands in for a prior of zero: smaller products would be denormal, and slow
_AHEAD = np.uint64(16)  # cells; unsigned places spare numba's test for negative ones
_BATCH = np.uint64(64)  # cells
_PART_WORK = 25_000  # cells that are not worth waking a second thread for
_MOST_SPARE = 1 << 26  # floats in the tables of the parts of `BothSides`


class State(NamedTuple):
    """What every way of fitting returns."""

    word_topic: np.ndarray  # (words, topics); each column in any scale
    doc_topic: np.ndarray  # (documents, topics); each row in any scale
    alpha: np.ndarray  # (topics,): the prior with which new text is folded in
    history: list[float]  # the log-likelihood per token as the fit went on
    beta: float | None = None  # the prior of the topics' words, where the method has one


def table(n_rows: int, n_columns: int) -> np.ndarray:
    """Zeros, starting on a cache line. Narrow rows are padded to whole vectors, and others to whole lines."""
    unit = LANES if n_columns < 2 * LINE else LINE
    size = n_rows * (width := -(-n_columns // unit) * unit)
    memory = np.zeros(size + LINE, np.float32)
    skip = -memory.ctypes.data // 4 % LINE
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
        self._parts = self.parts(max(len(self.values) // 1_000_000, 8))

    def parts(self, most: int) -> list[slice]:
        """Rows with about equal work. There are as many as two, four or eight cores can share evenly."""
        work = self.starts + 4 * np.arange(len(self.starts))
        n_parts = max(1, min(most, math.ceil(math.sqrt(work[-1] / _PART_WORK))))
        n_parts = n_parts if n_parts > 8 else 1 << n_parts.bit_length() - 1
        edges = np.unique(np.searchsorted(work, np.linspace(0, work[-1], n_parts + 1)))
        return [slice(start, end) for start, end in pairwise(edges.tolist())]

    @property
    def matrix(self) -> sp.csr_matrix:
        return sp.csr_matrix((self.values, self.columns, self.starts), self.shape)

    @cached_property
    def flipped(self) -> "SparseCounts":
        return SparseCounts(self.matrix.tocsc().T)

    @cached_property
    def sums(self) -> np.ndarray:
        return (self.matrix @ np.ones(self.shape[1], np.float32)).astype(float)

    def _starts(self, rows: slice) -> np.ndarray:
        return self.starts[rows.start : rows.stop + 1].view(np.uint64)

    def times(self, other: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The product with a table."""
        product = table(self.shape[0], other.shape[1]) if out is None else out

        def work(rows: slice) -> None:
            _multiply(self._starts(rows), self.columns, self.values, other, product[rows], width_of(other))

        each(work, self._parts)
        return product

    def share_out(
        self, own: np.ndarray, other: np.ndarray, rule: Rule, out: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Writes each row's expected topic counts to `out`, which may be `own`.

        `own` has the topic weights of the rows, and `other` those of the columns. Returns the topics'
        totals, and a score: the sum over tokens of the log of their weight in all topics.
        """
        return self.share_parts([(rows, other[:0]) for rows in self._parts], own, other, rule, out)

    def share_parts(
        self, parts: list[tuple[slice, np.ndarray]], own: np.ndarray, other: np.ndarray, rule: Rule,
        out: np.ndarray,
    ) -> tuple[np.ndarray, float]:  # fmt: skip
        """As `share_out`. A part is its rows, and a table for its counts by column, or an empty one."""
        rows_of_rule = np.array([rule.scale, rule.own_least, rule.other_least, rule.prior], np.float32)

        def work(part: tuple[slice, np.ndarray]) -> tuple[np.ndarray, float]:
            rows, by_column = part
            starts, sums = self._starts(rows), np.zeros(own.shape[1], np.float32)
            odds = np.empty(starts[-1] - starts[0], np.float32)
            _share_out(
                starts, self.columns, self.values, own[rows], other, rows_of_rule, bool(rule.leave_out),
                out[rows], by_column, sums, odds, table(int(_BATCH), own.shape[1]), width_of(own),
            )  # fmt: skip
            return sums, -float((np.log(odds, out=odds) * self.values[starts[0] : starts[-1]]).sum())

        done = each(work, parts)
        return sum((sums for sums, _ in done), np.zeros(own.shape[1])), sum(score for _, score in done)

    def likelihood(self, doc: np.ndarray, word: np.ndarray, rule: Rule) -> float:
        """The log-likelihood per token, where `rule.scale` makes each topic's words sum to 1."""
        score = self.share_out(doc, word, rule, table(*doc.shape))[1]
        return self.per_token(score, doc.sum(1))

    def per_token(self, score: float, sizes: np.ndarray) -> float:
        """The same from a score of `share_out`, for documents whose weights summed to `sizes`."""
        return float((score - (self.sums * np.log(sizes, dtype=float)).sum()) / self.sums.sum())


class BothSides:
    """Updates the documents and the words in one pass over the cells, which is half the work of two.

    It goes along the longer side, and each part of the work keeps a table of its own for the shorter.
    """

    def __init__(self, docs: SparseCounts, n_topics: int) -> None:
        self._by_doc = docs.shape[0] > docs.shape[1]
        self._cells = docs if self._by_doc else docs.flipped
        n_columns = self._cells.shape[1]
        most = min(len(docs.values) // (8 * n_columns), _MOST_SPARE // (n_columns * n_topics), 32)
        self._parts = [(rows, table(n_columns, n_topics)) for rows in self._cells.parts(max(most, 2))]

    def share_out(
        self, doc: np.ndarray, word: np.ndarray, rule: Rule, word_prior: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """As `SparseCounts.share_out` with the documents' `rule`, but both tables get their new counts."""
        own, other, prior = doc, word, word_prior
        if not self._by_doc:
            own, other, prior = word, doc, rule.prior
            rule = Rule(rule.scale, rule.other_least, rule.own_least, rule.leave_out, word_prior)
        found = self._cells.share_parts(self._parts, own, other, rule, own)

        def add_up(rows: slice) -> None:
            other[rows] = prior
            for _, counts in self._parts:
                other[rows] += counts[rows]

        each(add_up, slices(len(other), 1 + 100_000 // other.shape[1]))
        return found


@compiled
def _share_out(
    starts: Array, columns: Array, counts: Array, own: Array, other: Array, rule: Array, leave_out: bool,
    out: Array, by_column: Array, sums: Array, odds: Array, shares: Array, width: Width,
) -> None:  # fmt: skip
    """Shares each row's tokens among the topics. `SparseCounts.share_parts` describes the arguments.

    `odds` is room for 1 over each cell's weight in all topics, and `shares` for a batch of cells. The loops
    are kept short, since an older processor cannot overlap the turns of a long one.
    """
    scale, own_least, other_least = load(rule, 0, width), load(rule, 1, width), load(rule, 2, width)
    first, last = starts[0], np.uint64(len(columns) - 1)
    for column in range(len(by_column)):
        store(by_column, column, broadcast(0, width))
    for row in range(len(starts) - 1):
        a, found = load(own, row, width) * scale, broadcast(0, width)
        # A loop of its own lets the processor wait for many rows of `other` at once.
        for cell in range(starts[row], starts[row + 1]):
            prefetch(other, columns[min(cell + _AHEAD, last)], width)
            odds[cell - first] = np.float32(1) / total(a * load(other, columns[cell], width))
        if leave_out:
            a_least = smaller(a, own_least * scale)
            begin = starts[row]
            while begin < starts[row + 1]:
                end = min(begin + _BATCH, starts[row + 1])
                for cell in range(begin, end):
                    b = load(other, columns[cell], width)
                    mine = a * b * broadcast(odds[cell - first], width)
                    share = larger(a - mine * scale, a_least) * larger(b - mine, smaller(b, other_least))
                    store(shares, cell - begin, share)
                for cell in range(begin, end):
                    column, share = columns[cell], load(shares, cell - begin, width)
                    share = share * broadcast(counts[cell] / total(share), width)
                    found = found + share
                    if len(by_column):
                        store(by_column, column, load(by_column, column, width) + share)
                begin = end
        else:
            for cell in range(starts[row], starts[row + 1]):
                column = columns[cell]
                b = load(other, column, width) * broadcast(counts[cell] * odds[cell - first], width)
                found = found + b
                if len(by_column):
                    store(by_column, column, load(by_column, column, width) + a * b)
            found = found * a
        store(sums, 0, load(sums, 0, width) + found)
        store(out, row, found + load(rule, 3, width))


@compiled
def _multiply(starts: Array, columns: Array, values: Array, other: Array, out: Array, width: Width) -> None:
    """The product of sparse rows with a table."""
    last = np.uint64(len(columns) - 1)
    for row in range(len(starts) - 1):
        found = broadcast(0, width)
        for cell in range(starts[row], starts[row + 1]):
            prefetch(other, columns[min(cell + _AHEAD, last)], width)
            found = found + broadcast(values[cell], width) * load(other, columns[cell], width)
        store(out, row, found)
