"""The vector space model (Salton et al. 1975): TF-IDF vectors under five measures."""

from dataclasses import replace

import numpy as np

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.analysis.search.ranking import Scores, by_cell, refilled

MEASURES = ("cosine", "inner", "euclidean", "manhattan", "chebyshev")


def vector_space(postings: Postings, query: Query, measure: str) -> Scores:
    """The inner product takes the vectors as they are, the others at unit length.

    A distance d is given as 1 / (d + 1), and a word's part in it is its share of the overlap of the two.
    """
    is_distance = measure not in ("cosine", "inner")
    if is_distance:
        query = replace(query, weights={word: query.weights[word] for word in query.wanted})
    asked = postings.tfidf.apply(query.vector(postings), unit=measure != "inner")
    columns, words = asked.indices, [postings.terms.lexicon[i] for i in asked.indices]
    held = postings.counts[:, columns]
    d = (1 + np.log(held.data)) * by_cell(held, postings.tfidf.word_weights[columns])
    if measure != "inner":
        d /= postings.norms[held.indices]
    q = by_cell(held, asked.data)
    by_product = measure not in ("manhattan", "chebyshev")
    overlap = Scores.summed(refilled(held, d * q if by_product else np.minimum(d, q)), words, asked.data > 0)
    if not is_distance:
        return overlap
    if measure == "euclidean":
        distance = np.sqrt(np.maximum(2 - 2 * overlap.total, 0))
    elif measure == "manhattan":
        distance = postings.sums / np.maximum(postings.norms, 1e-9) + asked.data.sum() - 2 * overlap.total
    else:
        distance = _largest_outside(postings, columns, overlap.found)
        np.maximum.at(distance, held.indices, np.abs(d - q))
        unmatched = overlap.found.copy()  # documents that have held each query word so far
        for place in np.argsort(-asked.data):
            lacking = unmatched.copy()
            lacking[held.indices[held.indptr[place] : held.indptr[place + 1]]] = False
            distance[lacking] = np.maximum(distance[lacking], asked.data[place])
            unmatched &= ~lacking
            if not unmatched.any():
                break
    total = 1 / (np.maximum(distance, 0) + 1)
    return replace(
        overlap, total=total, parts=lambda row: overlap.parts(row) / overlap.total[row] * total[row]
    )


def _largest_outside(postings: Postings, columns: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Each found document's largest unit weight among the words that are not in `columns`."""
    rows = np.flatnonzero(found)
    weighted = postings.tfidf.apply(postings.terms.all_counts[rows])
    weighted.data[np.isin(weighted.indices, columns, kind="table")] = 0
    largest = np.zeros(len(found))
    largest[rows] = np.maximum.reduceat(weighted.data, weighted.indptr[:-1])
    return largest
