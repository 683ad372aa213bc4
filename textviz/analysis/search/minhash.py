"""Finds the pairs of documents that may share most of their words, by MinHash in bands (Broder 1997)."""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.jit import Array, compiled

# A pair that overlaps by 0.6 meets in some band with chance 0.96; by 0.8, all but surely.
BANDS, HASHES = 24, 4


@compiled
def _sign(starts: Array, words: Array, hashes: Array, factors: Array, least: Array) -> None:
    """A word's random hash times each odd factor gives it a place in as many orders."""
    for doc in range(len(least)):
        own = least[doc]
        for word in words[starts[doc] : starts[doc + 1]]:
            value = hashes[word]
            for i in range(len(own)):
                own[i] = min(own[i], np.uint32(value * factors[i]))


def candidates(words: sp.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Later and earlier rows: each with the first and the one before it in any of its buckets."""
    random, n_docs, pairs = np.random.default_rng(0), words.shape[0], []
    rows, bits = np.flatnonzero(np.diff(words.indptr)), n_docs.bit_length()
    hashes, factors = (
        random.integers(2**32, size=n, dtype=np.uint32) for n in (words.shape[1], BANDS * HASHES)
    )
    least = np.full((n_docs, BANDS * HASHES), 2**32 - 1, np.uint32)
    _sign(words.indptr, words.indices, hashes, factors | 1, least)
    for done, band in enumerate(np.split(least, BANDS, 1)):
        progress.report(done / BANDS)
        buckets = band[rows] @ random.integers(2**63, size=HASHES) >> bits
        keys = np.sort(buckets << bits | rows)
        order, repeats = keys & (1 << bits) - 1, np.r_[False, np.diff(keys >> bits) == 0]
        firsts = np.maximum.accumulate(np.where(repeats, 0, np.arange(len(rows))))
        at = np.flatnonzero(repeats)
        pairs += [order[at] * n_docs + order[at - 1], order[at] * n_docs + order[firsts[at]]]
    return np.divmod(np.unique(np.concatenate(pairs)), n_docs)
