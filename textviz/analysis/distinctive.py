"""The words that set some documents apart from the rest, by log-likelihood (G², Dunning 1993)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from textviz.text.terms import Terms


def distinctive_words(terms: Terms, rows: ArrayLike, n: int = 10) -> list[str]:
    """`rows` are row numbers or a mask. A word counts once in a document, so one long text cannot decide.

    Where the documents do not differ from the rest, or there is no rest, gives their most widespread words.
    """
    chosen = np.unique(np.arange(len(terms))[np.asarray(rows)]) if np.size(rows) else np.zeros(0, int)
    inside = np.bincount(terms.counts[chosen].indices, minlength=terms.n_words)
    present = np.flatnonzero(inside)
    if not len(present):
        return []
    here, everywhere = inside[present], terms.spread[present]
    share = here.sum() / terms.counts.nnz
    score = here.astype(float)
    if (here > everywhere * share).any():
        rest = everywhere - here
        score = xlogy(here, here / (everywhere * share)) + xlogy(rest, rest / (everywhere * (1 - share)))
        score[here <= everywhere * share] = -1
    return [terms.lexicon[present[i]] for i in np.argsort(-score, kind="stable")[:n] if score[i] >= 0]
