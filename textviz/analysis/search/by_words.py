"""Rankings by the words that a document shares with the query: probabilistic and vector space models."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.sparse.linalg import norm
from scipy.special import xlogy

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest
from textviz.threads import slices

K1, B = 1.2, 0.75  # BM25's
UNRELATED = 1e-3  # a smaller cosine is rounding error
TREE_WORDS = 40
_NORMS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
MEASURES = ("cosine", "inner", *_NORMS)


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
    def summed(cls, cells: sp.csc_matrix, words: list[str], wanted: np.ndarray | None = None) -> "Scores":
        """The sums of (documents, words), for the documents that hold any word, or any that is `wanted`."""
        total, by_row = cells @ np.ones(len(words)), cache(cells.tocsr)
        found = (cells if wanted is None else cells[:, wanted]).getnnz(axis=1) > 0
        return cls(total, found, words, lambda row: by_row()[row].toarray().ravel())

    @classmethod
    def of_meaning(cls, cosines: np.ndarray, direction: np.ndarray | None = None) -> "Scores":
        """From `cosines` that cannot be shared out among words."""
        return cls(cosines, cosines > UNRELATED, [], lambda _: np.zeros(0), {"meaning": cosines}, direction)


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


def _wanted_counts(postings: Postings, query: Query) -> sp.csc_matrix:
    return replace(query, weights=dict.fromkeys(query.wanted, 1.0)).counts(postings)


def by_phrases(postings: Postings, query: Query) -> Scores:
    """BM25 over the quoted phrases, for a query that has no word of the index."""
    counts = np.array([postings.texts.counts(phrase) for phrase in query.phrases], float)
    cells = bm25_cells(postings, sp.csc_matrix(counts.reshape(-1, len(postings)).T))
    return Scores.summed(cells, list(query.phrases))


def binary_independence(postings: Postings, query: Query) -> Scores:
    """The sum of the relevance weights of a document's query words (Robertson and Spärck Jones 1976)."""
    counts = _wanted_counts(postings, query)
    n_docs, n_relevant = len(postings), len(query.relevant)
    n, r = np.diff(counts.indptr), counts[list(query.relevant)].getnnz(axis=0)
    odds = (r + 0.5) * (n_docs - n - n_relevant + r + 0.5) / ((n_relevant - r + 0.5) * (n - r + 0.5))
    return Scores.summed(refilled(counts, by_cell(counts, np.log(odds))), query.wanted)


def two_poisson(postings: Postings, query: Query) -> Scores:
    """A word's count has one mean where it is the subject, and another elsewhere (Harter 1975)."""
    counts = _wanted_counts(postings, query)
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
    return Scores.summed(refilled(counts, x * by_cell(counts, np.log(ratio))), query.wanted)


def tree_dependence(postings: Postings, query: Query) -> Scores:
    """Each word depends on its parent in a tree (van Rijsbergen 1977, after Chow and Liu 1968).

    Absent words count too. With no feedback, a relevant document holds each word with a chance of one half.
    """
    words, counts = query.wanted, _wanted_counts(postings, query)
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
    parts = log_odds[own, held[:, parents], held]
    return Scores(parts.sum(1), held.any(1), [words[i] for i in kept], parts.__getitem__)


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
    A distance d is given as 1 / (d + 1), and a word's part in it is its share of the cosine.
    """
    terms, vector = postings.terms, query.vector(postings)
    if measure in _NORMS:
        vector = vector.maximum(0)
    asked, docs = (postings.tfidf.apply(x, unit=measure != "inner") for x in (vector, terms.all_counts))
    cells = sp.csc_matrix(docs[:, asked.indices].multiply(asked.data))
    products = Scores.summed(cells, [terms.lexicon[i] for i in asked.indices], asked.data > 0)
    if measure not in _NORMS:
        return products
    total, found = np.zeros(len(postings)), np.flatnonzero(products.found)
    for rows in (found[part] for part in slices(len(found), 2000)):
        total[rows] = 1 / (1 + norm(docs[rows] - asked[np.zeros_like(rows)], _NORMS[measure], axis=1))
    return replace(
        products, total=total, parts=lambda row: products.parts(row) / products.total[row] * total[row]
    )
