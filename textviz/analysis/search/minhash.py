"""Finds the pairs of documents that may share most of their words, by MinHash in bands (Broder 1997)."""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.jit import Array, compiled

# A pair that overlaps by 0.6 meets in some band with chance 0.96; by 0.8, all but surely.
BANDS, HASHES = 24, 4


@compiled
def _sign(starts: Array, hashes: Array, factors: Array, least: Array) -> None:
    """A word's random hash times each odd factor gives it a place in as many orders."""
    for doc in range(len(least)):
        own = least[doc]
        for value in hashes[starts[doc] : starts[doc + 1]]:
            for i in range(len(own)):
                own[i] = min(own[i], np.uint32(value * factors[i]))


def candidates(words: sp.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Later and earlier rows: each with the first and the one before it in any of its buckets."""
    random, n_docs, pairs = np.random.default_rng(0), words.shape[0], []
    hashes, factors = (
        random.integers(2**32, size=n, dtype=np.uint32) for n in (words.shape[1], BANDS * HASHES)
    )
    least = np.full((n_docs, BANDS * HASHES), 2**32 - 1, np.uint32)
    _sign(words.indptr, hashes[words.indices], factors | 1, least)
    for done, band in enumerate(np.split(least, BANDS, 1)):
        progress.report(done / BANDS)
        keys = band @ random.integers(2**64, size=HASHES, dtype=np.uint64)
        order = np.argsort(keys, kind="stable")
        repeats = np.r_[False, np.diff(keys[order]) == 0]
        firsts = np.maximum.accumulate(np.where(repeats, 0, np.arange(n_docs)))
        at = np.flatnonzero(repeats)
        pairs += [order[at] * n_docs + order[at - 1], order[at] * n_docs + order[firsts[at]]]
    return np.divmod(np.unique(np.concatenate(pairs)), n_docs)
