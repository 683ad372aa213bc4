"""Pairs are unordered, but "landing gear" reads better than "gear landing"."""

import numpy as np
import pandas as pd

from textviz.text.terms import Terms

_SAMPLE = 200_000  # tokens
_REACH = 3


def in_reading_order(edges: pd.DataFrame, terms: Terms, rows: np.ndarray) -> pd.DataFrame:
    """With word_a the word that usually comes first, judged by an even sample of the documents `rows`."""
    if not len(edges) or not len(rows):
        return edges
    words = edges[["word_a", "word_b"]].to_numpy()
    ids, ends = np.unique([terms.word_ids[word] for word in words.ravel()], return_inverse=True)
    n_tokens = (terms.offsets[rows + 1] - terms.offsets[rows]).sum()
    rows = rows[:: max(1 + n_tokens // _SAMPLE, 1 + len(rows) // 3_000)]
    # Words of no pair, and the breaks between documents, all take the last place.
    n, parting = len(ids) + 1, np.full(_REACH, -1)
    places = np.full(len(terms.lexicon) + 1, n - 1)
    places[ids] = np.arange(n - 1)
    docs = (terms.ids(row)[:_SAMPLE] for row in rows)
    tokens = places[np.concatenate([part for doc in docs for part in (doc, parting)])]
    follows = np.zeros(n * n)
    for gap in range(1, _REACH + 1):
        follows += np.bincount(tokens[:-gap] * n + tokens[gap:], minlength=n * n) / gap**2
    a, b = ends.reshape(-1, 2).T
    turned = np.where((follows[b * n + a] > follows[a * n + b])[:, None], words[:, ::-1], words)
    return edges.assign(word_a=turned[:, 0], word_b=turned[:, 1])
