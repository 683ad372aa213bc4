"""The one kernel under PLSA, LDA, Labeled LDA and PL-LDA.

A token of word w in document d belongs to topic k in proportion to doc[d, k] * word[w, k] * scale[k].
That is symmetric, so one loop updates the documents, given the counts by document, and the words,
given the counts by word. Each row is written by one thread, so the result is the same on any number.

With `leave_out`, the token's own share is first taken out of both tables, as in CVB0 (Asuncion,
Welling, Smyth and Teh 2009). CVB0 stores that share for every cell and topic; here it is estimated
by the plain EM share, so nothing is stored.
"""

import numpy as np

from textviz.jit import Array, compiled
from textviz.models.engine.vectors import Width, larger, load, prefetch, smaller, spread, store, total

_AHEAD = np.uint64(16)  # cells; unsigned places spare numba's test for negative ones


@compiled
def share_out(
    starts: Array, columns: Array, counts: Array, own: Array, other: Array, rule: Array, leave_out: bool,
    out: Array, sums: Array, chances: Array, width: Width,
) -> None:  # fmt: skip
    """Shares each row's tokens among the topics. `SparseCounts.share_out` describes the arguments."""
    scale, own_least, other_least = load(rule, 0, width), load(rule, 1, width), load(rule, 2, width)
    first, last = starts[0], np.uint64(len(columns) - 1)
    for row in range(len(starts) - 1):
        a, found = load(own, row, width) * scale, spread(0, width)
        # A loop of its own lets the processor wait for many rows of `other` at once.
        for cell in range(starts[row], starts[row + 1]):
            prefetch(other, columns[min(cell + _AHEAD, last)], width)
            chances[cell - first] = total(a * load(other, columns[cell], width))
        if leave_out:
            a_least = smaller(a, own_least * scale)
            for cell in range(starts[row], starts[row + 1]):
                b = load(other, columns[cell], width)
                mine = a * b * spread(np.float32(1) / chances[cell - first], width)
                share = larger(a - mine * scale, a_least) * larger(b - mine, smaller(b, other_least))
                found = found + share * spread(counts[cell] / total(share), width)
        else:
            for cell in range(starts[row], starts[row + 1]):
                b = load(other, columns[cell], width)
                found = found + b * spread(counts[cell] / chances[cell - first], width)
            found = found * a
        store(sums, 0, load(sums, 0, width) + found)
        store(out, row, found + load(rule, 3, width))


@compiled
def multiply(starts: Array, columns: Array, values: Array, other: Array, out: Array, width: Width) -> None:
    """The product of sparse rows with a table."""
    last = np.uint64(len(columns) - 1)
    for row in range(len(starts) - 1):
        found = spread(0, width)
        for cell in range(starts[row], starts[row + 1]):
            prefetch(other, columns[min(cell + _AHEAD, last)], width)
            found = found + spread(values[cell], width) * load(other, columns[cell], width)
        store(out, row, found)
