"""The one kernel under PLSA, LDA, Labeled LDA and PL-LDA.

A token of word w in document d belongs to topic k in proportion to doc[d, k] * word[w, k] * scale[k].
That is symmetric, so one loop updates the documents, given the counts by document, and the words,
given the counts by word. Each row is written by one thread, so the result is the same on any number.

With `leave_out`, the token's own share is first taken out of both tables, as in CVB0 (Asuncion,
Welling, Smyth and Teh 2009). CVB0 stores that share for every cell and topic; here it is estimated
by the plain EM share, so nothing is stored.
"""

import numpy as np
from numba import njit

from textviz.models.engine.vectors import LANES, larger, load, smaller, spread, store, total

Array = np.ndarray
compiled = njit(nogil=True, cache=True, error_model="numpy")


@compiled
def share_out(
    starts, columns, counts, own, other, scale, own_least, other_least, leave_out, prior, out, sums, chances
):
    width = own.shape[1]
    for row in range(len(starts) - 1):
        at = row * width
        for k in range(0, width, LANES):
            store(sums, width + k, spread(0))
            store(sums, 2 * width + k, load(own, at + k) * load(scale, k))
            store(sums, 3 * width + k, smaller(load(own, at + k), load(own_least, k)) * load(scale, k))
        for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            there = columns[cell] * width
            dot = spread(0)
            for k in range(0, width, LANES):
                share = load(sums, 2 * width + k) * load(other, there + k)
                store(sums, 4 * width + k, share)
                dot = dot + share
            chance = total(dot)
            if leave_out:
                unit = spread(np.float32(leave_out) / chance)
                dot = spread(0)
                for k in range(0, width, LANES):
                    mine = load(sums, 4 * width + k) * unit
                    b = load(other, there + k)
                    a = larger(load(sums, 2 * width + k) - mine * load(scale, k), load(sums, 3 * width + k))
                    share = a * larger(b - mine, smaller(b, load(other_least, k)))
                    store(sums, 4 * width + k, share)
                    dot = dot + share
                weight = spread(counts[cell] / total(dot))
            else:
                weight = spread(counts[cell] / chance)
            chances[cell - np.uint64(starts[0])] = chance
            for k in range(0, width, LANES):
                store(sums, width + k, load(sums, width + k) + load(sums, 4 * width + k) * weight)
        for k in range(0, width, LANES):
            found = load(sums, width + k)
            store(sums, k, load(sums, k) + found)
            store(out, at + k, found + load(prior, k))


@compiled
def multiply(starts, columns, values, other, out):
    width = other.shape[1]
    for row in range(len(starts) - 1):
        for k in range(0, width, LANES):
            found = spread(0)
            for cell in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                found = found + spread(values[cell]) * load(other, columns[cell] * width + k)
            store(out, row * width + k, found)
