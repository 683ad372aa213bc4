"""Near duplicates: documents that share most of their words, found by MinHash in bands (Broder 1997)."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import progress
from textviz.checks import require_type, require_within
from textviz.text.terms import Terms

LEAST_OVERLAP = 0.6
# A pair that overlaps by 0.6 meets in some band with chance 0.96; by 0.8, all but surely.
BANDS, HASHES = 24, 4


def near_duplicates(terms: Terms, overlap: float = 0.8) -> pd.DataFrame:
    """The documents that nearly repeat an earlier one: doc and original (both rows), and overlap.

    A document is listed once, with the closest that was found, so that a thousand copies make 999 rows.

    Args:
        terms: The corpus's words, from `preprocess`.
        overlap: The least Jaccard overlap of the two sets of words, from 0.6 to 1.
    """
    require_type("terms", terms, Terms)
    require_within("overlap", overlap, LEAST_OVERLAP, 1)
    words = terms.all_counts
    with progress.part(0, 0.8):
        later, earlier = _candidates(words)
    sizes = np.diff(words.indptr)
    possible = np.minimum(sizes[later], sizes[earlier]) >= overlap * np.maximum(sizes[later], sizes[earlier])
    later, earlier, shared = later[possible], earlier[possible], np.zeros(possible.sum())
    step = max(1, 4_000_000 * len(terms) // max(words.nnz, 1))
    for start in range(0, len(later), step):
        progress.report(0.8 + 0.2 * start / len(later))
        part = slice(start, start + step)
        shared[part] = words[later[part]].multiply(words[earlier[part]]).getnnz(axis=1)
    jaccard = shared / (sizes[later] + sizes[earlier] - shared)
    pairs = pd.DataFrame({"doc": later, "original": earlier, "overlap": jaccard})
    pairs = pairs[jaccard >= overlap].sort_values(
        ["overlap", "original", "doc"], ascending=[False, True, True]
    )
    return pairs.drop_duplicates("doc").reset_index(drop=True)


def copies_table(terms: Terms, pairs: pd.DataFrame) -> pd.DataFrame:
    """The `pairs` of `near_duplicates` for reading: id, original, overlap and the opening of the text."""
    listed, originals = terms.corpus.listing(pairs.doc, 120), [terms.corpus.ids[x] for x in pairs.original]
    return pd.DataFrame(
        {"id": listed.id, "original": originals, "overlap": pairs.overlap.to_numpy(), "text": listed.opening}
    )


def _candidates(words: sp.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Later and earlier rows that may overlap: each with the first of its bucket, and the one before it."""
    random, n_docs, pairs = np.random.default_rng(0), words.shape[0], []
    rows, bits = np.flatnonzero(np.diff(words.indptr)), n_docs.bit_length()
    hashes = random.integers(2**32, size=words.shape[1], dtype=np.uint32)[words.indices]
    # Each odd factor makes another hash function.
    for done, factors in enumerate(random.integers(2**32, size=(BANDS, HASHES), dtype=np.uint32) | 1):
        progress.report(done / BANDS)
        least = [np.minimum.reduceat(hashes * factor, words.indptr[rows]) for factor in factors]
        buckets = random.integers(2**63, size=HASHES) @ least >> bits
        keys = np.sort(buckets << bits | rows)
        order, repeats = keys & (1 << bits) - 1, np.r_[False, np.diff(keys >> bits) == 0]
        firsts = np.maximum.accumulate(np.where(repeats, 0, np.arange(len(rows))))
        at = np.flatnonzero(repeats)
        pairs += [order[at] * n_docs + order[at - 1], order[at] * n_docs + order[firsts[at]]]
    return np.divmod(np.unique(np.concatenate(pairs)), n_docs)
