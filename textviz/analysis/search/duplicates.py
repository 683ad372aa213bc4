"""Near duplicates: documents that share most of their words with an earlier one."""

import numpy as np
import pandas as pd

from textviz import progress
from textviz.checks import require_within
from textviz.text.terms import Terms

LEAST_OVERLAP = 0.6


def near_duplicates(terms: Terms, overlap: float = 0.8) -> pd.DataFrame:
    """doc, original and overlap: those whose words have this Jaccard overlap with an earlier one's.

    A document is listed once, with the closest that was found, so that a thousand copies make 999 rows.
    """
    from textviz.analysis.search.minhash import candidates  # loads numba

    require_within("overlap", overlap, LEAST_OVERLAP, 1)
    words = terms.all_counts
    with progress.part(0, 0.8):
        later, earlier = candidates(words)
    sizes = np.diff(words.indptr)
    possible = np.minimum(sizes[later], sizes[earlier]) >= overlap * np.maximum(sizes[later], sizes[earlier])
    later, earlier, shared = later[possible], earlier[possible], np.zeros(possible.sum())
    step = max(1, 4_000_000 * len(terms) // words.nnz)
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
