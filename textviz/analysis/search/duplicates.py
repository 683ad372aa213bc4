"""Near duplicates, by MinHash (Broder 1997)."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import progress
from textviz.checks import require_within
from textviz.text.terms import Terms

LEAST_OVERLAP = 0.6
BANDS, HASHES = (
    24,
    4,
)  # a pair that overlaps by 0.6 meets in some band with chance 0.96; by 0.8, all but surely


def near_duplicates(terms: Terms, overlap: float = 0.8) -> pd.DataFrame:
    """doc, original and overlap: those whose words have this Jaccard overlap with an earlier one's.

    A document is listed once, with the closest that was found, so that a thousand copies make 999 rows.
    """
    require_within("overlap", overlap, LEAST_OVERLAP, 1)
    rows = np.flatnonzero(np.diff(terms.all_counts.indptr))
    words = terms.all_counts[rows].astype(bool)
    later, earlier = np.divmod(_candidates(words), len(rows))
    sizes = np.diff(words.indptr)
    possible = np.minimum(sizes[later], sizes[earlier]) >= overlap * np.maximum(sizes[later], sizes[earlier])
    later, earlier, shared = later[possible], earlier[possible], np.zeros(possible.sum())
    step = max(1, 4_000_000 * len(rows) // words.nnz)
    for start in range(0, len(later), step):
        progress.report(0.8 + 0.2 * start / len(later))
        part = slice(start, start + step)
        shared[part] = words[later[part]].multiply(words[earlier[part]]).getnnz(axis=1)
    jaccard = shared / (sizes[later] + sizes[earlier] - shared)
    pairs = pd.DataFrame({"doc": rows[later], "original": rows[earlier], "overlap": jaccard})
    pairs = pairs[jaccard >= overlap].sort_values(
        ["overlap", "original", "doc"], ascending=[False, True, True]
    )
    return pairs.drop_duplicates("doc").reset_index(drop=True)


def _candidates(words: sp.csr_matrix) -> np.ndarray:
    """Pairs, as later x documents + earlier: each with the first and the one before it in its bucket."""
    random, n_docs, pairs = np.random.default_rng(0), words.shape[0], []
    for band in range(BANDS):
        progress.report(0.8 * band / BANDS)
        keys = np.zeros(n_docs, np.uint64)
        for _ in range(HASHES):
            shuffled = random.permutation(words.shape[1]).astype(np.uint32)
            least = np.minimum.reduceat(shuffled.take(words.indices), words.indptr[:-1])
            keys = keys * np.uint64(0x9E3779B97F4A7C15) + least
        order = np.argsort(keys, kind="stable")
        repeats = np.r_[False, np.diff(keys[order]) == 0]
        firsts = np.maximum.accumulate(np.where(repeats, 0, np.arange(n_docs)))
        at = np.flatnonzero(repeats)
        pairs += [order[at] * n_docs + order[at - 1], order[at] * n_docs + order[firsts[at]]]
    return np.unique(np.concatenate(pairs))


def copies_table(terms: Terms, pairs: pd.DataFrame) -> pd.DataFrame:
    """`near_duplicates` for reading: id, original, overlap and the opening of the text."""
    ids, texts = terms.corpus.ids, terms.corpus.texts
    return pd.DataFrame(
        {
            "id": [ids[row] for row in pairs.doc],
            "original": [ids[row] for row in pairs.original],
            "overlap": pairs.overlap,
            "text": [" ".join(texts[row][:120].split()) for row in pairs.doc],
        }
    )
