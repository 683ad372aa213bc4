"""Keywords of documents and labels, by TF-IDF or by TextRank (Mihalcea and Tarau 2004).

TextRank is PageRank over a graph that joins words standing near each other. The graphs of many texts
are ranked at once, as the blocks of one sparse matrix.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.special import xlogy

from textviz import progress
from textviz.arrays import largest
from textviz.checks import require_among, require_type
from textviz.models.weighting import Weighting
from textviz.text.terms import Terms

METHODS = ("tfidf", "textrank")
WINDOW, DAMPING = 5, 0.85
_PASSES = 30  # leaves an error of at most 0.85 ** 30, and far less on graphs of words
_LABEL_TOKENS = 200_000  # a larger label is ranked on evenly spaced documents
_BLOCK = 500


def textrank(terms: Terms, groups: Sequence[np.ndarray]) -> sp.csr_matrix:
    """(groups, vocabulary): each word's rank in the graph of each group of documents. The mean rank is 1."""
    rows = np.concatenate(groups)
    pieces = [terms.ids(row) for row in rows]
    words, doc = np.concatenate(pieces), np.repeat(np.arange(len(rows)), list(map(len, pieces)))
    words, doc = words[words < terms.n_words], doc[words < terms.n_words]
    group = np.repeat(np.arange(len(groups)), list(map(len, groups)))[doc]
    node, cells = pd.factorize(group * terms.n_words + words)
    ends = [
        np.array([node[:-gap], node[gap:]])[:, (doc[:-gap] == doc[gap:]) & (node[:-gap] != node[gap:])]
        for gap in range(1, WINDOW)
    ]
    a, b = np.concatenate(ends, axis=1)
    edges = sp.csr_matrix((np.ones(len(a)), (a, b)), (len(cells), len(cells)))
    edges += edges.T
    degrees, ranks = np.maximum(edges @ np.ones(len(cells)), 1), np.ones(len(cells))
    for _ in range(_PASSES):
        ranks = 1 - DAMPING + DAMPING * (edges @ (ranks / degrees))
    return sp.csr_matrix((ranks, np.divmod(cells, terms.n_words)), (len(groups), terms.n_words))


def _best(terms: Terms, scores: sp.csr_matrix, n: int) -> list[list[str]]:
    rows = map(slice, scores.indptr[:-1], scores.indptr[1:])
    return [[terms.lexicon[i] for i in scores.indices[row][largest(scores.data[row], n)]] for row in rows]


def keywords(
    terms: Terms, method: str = "tfidf", n: int = 8, rows: Sequence[int] | None = None
) -> pd.DataFrame:
    """For each document, or each of `rows`: its row as `doc`, and its `n` `keywords`, best first.

    `method` is "tfidf" or "textrank".
    """
    require_type("terms", terms, Terms)
    require_among("method", method, METHODS)
    chosen = np.arange(len(terms)) if rows is None else np.asarray(rows, int)
    weighting, found = Weighting.fit(terms.counts), []
    for start in range(0, len(chosen), _BLOCK):
        progress.report(start / len(chosen))
        some = chosen[start : start + _BLOCK]
        scores = (
            weighting.apply(terms.counts[some]) if method == "tfidf" else textrank(terms, list(some[:, None]))
        )
        found += _best(terms, scores, n)
    return pd.DataFrame({"doc": chosen, "keywords": found})


def label_keywords(terms: Terms, method: str = "tfidf", n: int = 10) -> pd.DataFrame:
    """For each label, its `documents` and its `n` `keywords`.

    `method` is "textrank", or "tfidf", which is summed over the label's documents.
    """
    require_type("terms", terms, Terms)
    require_among("method", method, METHODS)
    labels, weighting, found = terms.corpus.label_rows, Weighting.fit(terms.counts), []
    for number, rows in enumerate(labels.values()):
        progress.report(number / len(labels))
        if method == "tfidf":
            scores = sp.csr_matrix(np.ones((1, len(rows)), np.float32)) @ weighting.apply(terms.counts[rows])
        else:
            n_tokens = int((terms.offsets[rows + 1] - terms.offsets[rows]).sum())
            scores = textrank(terms, [rows[:: n_tokens // _LABEL_TOKENS + 1]])
        found += _best(terms, scores.sorted_indices(), n)
    return pd.DataFrame(
        {"label": list(labels), "documents": list(map(len, labels.values())), "keywords": found}
    )


def distinctive_words(terms: Terms, rows: ArrayLike, n: int = 10) -> list[str]:
    """The words that set `rows` apart from the rest, by log-likelihood (G², Dunning 1993).

    `rows` are row numbers or a mask. A word counts once in a document, so one long text cannot decide.
    Where the documents do not differ from the rest, or there is no rest, gives their most widespread words.
    """
    chosen = np.unique(np.arange(len(terms))[np.asarray(rows)]) if np.size(rows) else np.zeros(0, int)
    inside = np.bincount(terms.counts[chosen].indices, minlength=terms.n_words)
    present = np.flatnonzero(inside)
    if not len(present):
        return []
    here, everywhere = inside[present], terms.doc_frequency[present]
    share = here.sum() / terms.counts.nnz
    score = here.astype(float)
    if (here > everywhere * share).any():
        rest = everywhere - here
        score = xlogy(here, here / (everywhere * share)) + xlogy(rest, rest / (everywhere * (1 - share)))
        score[here <= everywhere * share] = -1
    return [terms.lexicon[present[i]] for i in np.argsort(-score, kind="stable")[:n] if score[i] >= 0]
