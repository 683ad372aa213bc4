"""Rankings by the words that a document shares with the query: probabilistic and vector space models."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.special import xlogy

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest

K1, B = 1.2, 0.75  # BM25's
TREE_WORDS = 40
MEASURES = ("cosine", "inner", "euclidean", "manhattan", "chebyshev")


@dataclass(frozen=True, eq=False)
class Scores:
    """What every ranking gives: a score for each document, and what it is made of."""

    total: np.ndarray  # (documents,)
    found: np.ndarray  # (documents,): a mask of those that the ranking has any evidence for
    words: list[str]
    parts: Callable[[int], np.ndarray]  # a document's row -> each word's part
    others: dict[str, np.ndarray] = field(default_factory=dict)  # parts that belong to no single word
    direction: np.ndarray | None = None  # what was looked for in the space of meaning, if anything was

    @classmethod
    def summed(cls, cells: sp.csc_matrix, words: list[str], wanted: np.ndarray) -> "Scores":
        """The sums of (documents, words), for the documents that hold a word in the mask `wanted`."""
        total, by_row = cells @ np.ones(len(words)), cache(cells.tocsr)
        return cls(total, holding(cells, wanted), words, lambda row: by_row()[row].toarray().ravel())


def holding(cells: sp.csc_matrix, wanted: np.ndarray) -> np.ndarray:
    """A mask of the rows that have a cell in any of the `wanted` columns."""
    found = np.zeros(cells.shape[0], bool)
    found[cells.indices[by_cell(cells, wanted)]] = True
    return found


def by_cell(cells: sp.csc_matrix, by_column: np.ndarray) -> np.ndarray:
    """Each stored cell's value of something that is given for each column."""
    return np.repeat(by_column, np.diff(cells.indptr))


def refilled(cells: sp.csc_matrix, values: np.ndarray) -> sp.csc_matrix:
    """The same cells, with other `values`."""
    return sp.csc_matrix((values, cells.indices, cells.indptr), cells.shape)


def bm25_cells(postings: Postings, counts: sp.csc_matrix, weights: np.ndarray | float = 1.0) -> sp.csc_matrix:
    """Each column's part in each document's score, from `counts`, which is (documents, anything)."""
    doc_frequency = np.diff(counts.indptr)
    idf = np.log1p((len(postings) - doc_frequency + 0.5) / (doc_frequency + 0.5))
    damping = K1 * (1 - B + B * postings.lengths / postings.lengths.mean())
    saturated = counts.data / (counts.data + damping[counts.indices])
    return refilled(counts, saturated * by_cell(counts, idf * weights))


def bm25(postings: Postings, query: Query, relatives: float = 0.0) -> Scores:
    """BM25 in Lucene's form. A related form of a query word counts as `relatives` of a use."""
    weights = np.array(list(query.weights.values()))
    cells = bm25_cells(postings, query.counts(postings, relatives), weights)
    return Scores.summed(cells, list(query.weights), weights > 0)


def _counts(postings: Postings, query: Query, words: list[str]) -> sp.csc_matrix:
    return replace(query, weights=dict.fromkeys(words, 1.0)).counts(postings)


def _summed(cells: sp.csc_matrix, words: list[str]) -> Scores:
    return Scores.summed(cells, words, np.ones(len(words), bool))


def by_phrases(postings: Postings, query: Query) -> Scores:
    """BM25 over the quoted phrases, for a query that has no word of the index."""
    counts = np.array([postings.texts.counts(phrase) for phrase in query.phrases], float)
    cells = bm25_cells(postings, sp.csc_matrix(counts.reshape(-1, len(postings)).T))
    return _summed(cells, list(query.phrases))


def binary_independence(postings: Postings, query: Query) -> Scores:
    """The sum of the relevance weights of a document's query words (Robertson and Spärck Jones 1976)."""
    counts = _counts(postings, query, query.wanted)
    n_docs, n_relevant = len(postings), len(query.relevant)
    n, r = np.diff(counts.indptr), counts[list(query.relevant)].getnnz(axis=0)
    odds = (r + 0.5) * (n_docs - n - n_relevant + r + 0.5) / ((n_relevant - r + 0.5) * (n - r + 0.5))
    return _summed(refilled(counts, by_cell(counts, np.log(odds))), query.wanted)


def two_poisson(postings: Postings, query: Query) -> Scores:
    """A word's count has one mean where it is the subject, and another elsewhere (Harter 1975)."""
    counts = _counts(postings, query, query.wanted)
    x, doc_frequency = counts.data.astype(float), np.diff(counts.indptr)
    moments = (x, x * (x - 1), x * (x - 1) * (x - 2))
    m1, m2, m3 = (np.add.reduceat(moment, counts.indptr[:-1]) / len(postings) for moment in moments)
    with np.errstate(all="ignore"):
        # The factorial moments of the mixture make u and v the roots of t² - (u + v) t + u v.
        total, product = (m3 - m1 * m2) / (m2 - m1**2), (m1 * m3 - m2**2) / (m2 - m1**2)
        gap = np.sqrt(total**2 - 4 * product)
        u, v = (total + gap) / 2, (total - gap) / 2
        # Where no mixture fits, u is the mean count in the word's own documents and v that in all.
        ratio = np.where((v > 1e-9) & (v < m1) & (m1 < u), u / v, len(postings) / doc_frequency)
    return _summed(refilled(counts, x * by_cell(counts, np.log(ratio))), query.wanted)


def tree_dependence(postings: Postings, query: Query) -> Scores:
    """Each word depends on its parent in a tree (van Rijsbergen 1977, after Chow and Liu 1968).

    Absent words count too. With no feedback, a relevant document holds each word with a chance of one half.
    """
    words = query.wanted
    counts = _counts(postings, query, words)
    telling = np.array([query.weights[x] for x in words]) * np.log1p(len(postings) / np.diff(counts.indptr))
    kept = np.sort(largest(telling, TREE_WORDS))
    present = counts[:, kept].sign().tocsr().astype(float)
    everywhere, relevant = _joint(present), _joint(present[list(query.relevant)])
    parents, own = dependence_tree(everywhere), np.arange(len(kept))
    log_odds = np.zeros((len(kept), 2, 2))  # word, whether its parent is there, whether it is there
    for joint, sign in ((relevant, 1), (everywhere - relevant, -1)):
        table = joint[parents, own]
        table[0] = table[0].sum(0)  # the root has no parent
        log_odds += sign * np.log((table + 0.5) / (table.sum(2, keepdims=True) + 1))
    held = present.astype(np.int8).toarray()
    found = holding(counts[:, kept], np.ones(len(kept), bool))
    total = np.zeros(len(postings))
    total[found] = log_odds[own, held[found][:, parents], held[found]].sum(1)
    return Scores(
        total, found, [words[i] for i in kept], lambda row: log_odds[own, held[row, parents], held[row]]
    )


def _joint(present: sp.csr_matrix) -> np.ndarray:
    """(words, words, 2, 2): the documents without and with the first word, without and with the second."""
    both = (present.T @ present).toarray()
    first, second = both.diagonal()[:, None] - both, both.diagonal()[None, :] - both
    neither = present.shape[0] - both - first - second
    return np.stack([neither, second, first, both], -1).reshape(*both.shape, 2, 2)


def dependence_tree(joint: np.ndarray) -> np.ndarray:
    """Each word's parent in the maximum spanning tree of mutual information. The root, 0, is its own."""
    p = joint / joint.sum((2, 3), keepdims=True)
    information = (xlogy(p, p) - xlogy(p, p.sum(2, keepdims=True) * p.sum(3, keepdims=True))).sum((2, 3))
    tree = minimum_spanning_tree(np.triu(1 - information, 1))  # information is at most log 2
    return np.maximum(depth_first_order(tree, 0, directed=False)[1], 0)


def vector_space(postings: Postings, query: Query, measure: str) -> Scores:
    """Compares TF-IDF vectors by one of the MEASURES (Salton et al. 1975).

    The inner product takes the vectors as they are, the others at unit length.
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
    weights = np.zeros(len(found))
    weights[rows] = np.maximum.reduceat(weighted.data, weighted.indptr[:-1])
    return weights
