"""Probabilistic rankings: BM25 in Lucene's form, binary independence (Robertson and Spärck Jones 1976),
tree dependence (van Rijsbergen 1977, on the tree of Chow and Liu 1968) and two-Poisson (Harter 1975)."""

from dataclasses import replace

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.special import xlogy

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.analysis.search.ranking import Scores, by_cell, holding, refilled
from textviz.arrays import largest

K1, B = 1.2, 0.75
TREE_WORDS = 40


def bm25_cells(postings: Postings, counts: sp.csc_matrix, weights: np.ndarray | float = 1.0) -> sp.csc_matrix:
    """Each column's part in each document's score, from `counts`, which is (documents, anything)."""
    spread = np.diff(counts.indptr)
    idf = np.log1p((len(postings) - spread + 0.5) / (spread + 0.5))
    damping = K1 * (1 - B + B * postings.lengths / postings.lengths.mean())
    saturated = counts.data / (counts.data + damping[counts.indices])
    return refilled(counts, saturated * by_cell(counts, idf * weights))


def bm25(postings: Postings, query: Query, relatives: float = 0.0) -> Scores:
    weights = np.array(list(query.weights.values()))
    cells = bm25_cells(postings, query.counts(postings, relatives), weights)
    return Scores.summed(cells, list(query.weights), weights > 0)


def _counts(postings: Postings, query: Query, words: list[str]) -> sp.csc_matrix:
    return replace(query, weights=dict.fromkeys(words, 1.0)).counts(postings)


def _summed(cells: sp.csc_matrix, words: list[str]) -> Scores:
    return Scores.summed(cells, words, np.ones(len(words), bool))


def binary_independence(postings: Postings, query: Query) -> Scores:
    counts = _counts(postings, query, query.wanted)
    n_docs, n_relevant = len(postings), len(query.relevant)
    n, r = np.diff(counts.indptr), counts[list(query.relevant)].getnnz(axis=0)
    odds = (r + 0.5) * (n_docs - n - n_relevant + r + 0.5) / ((n_relevant - r + 0.5) * (n - r + 0.5))
    return _summed(refilled(counts, by_cell(counts, np.log(odds))), query.wanted)


def two_poisson(postings: Postings, query: Query) -> Scores:
    counts = _counts(postings, query, query.wanted)
    x, spread = counts.data.astype(float), np.diff(counts.indptr)
    moments = (x, x * (x - 1), x * (x - 1) * (x - 2))
    m1, m2, m3 = (np.add.reduceat(moment, counts.indptr[:-1]) / len(postings) for moment in moments)
    with np.errstate(all="ignore"):
        # The factorial moments of the mixture make u and v the roots of t² - (u + v) t + u v.
        total, product = (m3 - m1 * m2) / (m2 - m1**2), (m1 * m3 - m2**2) / (m2 - m1**2)
        gap = np.sqrt(total**2 - 4 * product)
        u, v = (total + gap) / 2, (total - gap) / 2
        # Where no mixture fits, u is the mean count in the word's own documents and v that in all.
        ratio = np.where((v > 1e-9) & (v < m1) & (m1 < u), u / v, len(postings) / spread)
    return _summed(refilled(counts, x * by_cell(counts, np.log(ratio))), query.wanted)


def tree_dependence(postings: Postings, query: Query) -> Scores:
    """Absent words count too. With no feedback, each word is an even bet in a relevant document."""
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
