"""LDA's Dirichlet priors: set by the user, or learned by Minka's fixed point (2000).

Alpha has a value for each topic and beta one for all, as Wallach, Mimno and McCallum (2009) advise.
"""

import numpy as np
import scipy.sparse as sp
from scipy.special import digamma

ALPHA, BETA = 0.1, 0.03  # where learning begins; alpha is less with more than 20 topics
_LEAST = 0.001
_MOST_WEIGHT = 0.15  # of a learned prior beside the counts; left free, it can flatten a small corpus's topics
_SAMPLE = 10_000  # the counts that one estimate reads
_TOKENS_A_TOPIC, _TOKENS_A_WORD = 200, 3


class Priors:
    def __init__(
        self, seeds: sp.coo_matrix, n_tokens: float, alpha: float | None, beta: float | None
    ) -> None:
        """`seeds` is (words, topics): what seed words add to beta. A prior that is None is learned."""
        self.seeds = seeds
        self.n_words, self.n_topics = seeds.shape
        # So few tokens are best predicted by no topics at all: learning would make every topic the same.
        self.scarce = n_tokens < max(_TOKENS_A_TOPIC * self.n_topics, _TOKENS_A_WORD * self.n_words)
        self.alpha = np.full(self.n_topics, alpha or ALPHA * min(1, 20 / self.n_topics), float)
        self.beta = beta or (BETA / 3 if self.scarce else BETA)
        self._learn_alpha, self._learn_beta = (x is None and not self.scarce for x in (alpha, beta))

    @property
    def word_totals(self) -> np.ndarray:
        return self.n_words * self.beta + np.bincount(self.seeds.col, self.seeds.data, self.n_topics)

    def of_words(self) -> np.ndarray:
        return (self.seeds.toarray() + self.beta).astype(np.float32)

    def sample(self, counts: np.ndarray) -> np.ndarray:
        """Evenly spaced rows, enough to learn from."""
        return counts[:: max(1, len(counts) // max(500, _SAMPLE // self.n_topics))]

    def learn(self, doc: np.ndarray, word: np.ndarray, totals: np.ndarray, *, expected: bool) -> None:
        """From samples of the counts by document and by word, and from the topics' totals.

        The counts are whole numbers, or else `expected` ones.
        """
        lengths = doc.sum(1, dtype=float)
        if self._learn_alpha:
            strength = self.alpha.sum()
            draws = _draws(doc, self.alpha, expected).sum(0)
            self.alpha = np.maximum(draws / (digamma(lengths + strength) - digamma(strength)).sum(), _LEAST)
            self.alpha *= min(1, max(1, _MOST_WEIGHT * lengths.mean()) / self.alpha.sum())
        if self._learn_beta:
            strength = self.n_words * self.beta
            draws = _draws(word, self.beta, expected).sum() / len(word)
            most = max(BETA / 3, _MOST_WEIGHT * totals.mean() / self.n_words)
            self.beta = np.clip(draws / (digamma(totals + strength) - digamma(strength)).sum(), _LEAST, most)


def _draws(counts: np.ndarray, prior: np.ndarray | float, expected: bool) -> np.ndarray:
    """How many of each count's tokens came from the prior.

    An expected count of 0.1 is a token one time in ten, not a tenth of a token, and to take it for that
    would inflate the prior. So it is treated as Poisson, as by Teh, Kurihara and Welling (2008).
    """
    counts = np.maximum(counts, 1e-9, dtype=float)
    present = -np.expm1(-counts) if expected else np.minimum(counts, 1)
    return present * prior * (digamma(prior + counts / present) - digamma(prior))
