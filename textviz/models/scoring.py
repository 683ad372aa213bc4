"""Scores text that was not fitted, under the topics as they were fitted."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from textviz.arrays import mixtures
from textviz.cache import cached
from textviz.models.codebook.coder import Coder
from textviz.models.fitted import Fit, is_clear
from textviz.models.passages import Mentions
from textviz.models.settings import CODEBOOK
from textviz.text.terms import Terms


@dataclass(frozen=True)
class Calibration:
    """What makes the counts of added documents comparable with those of the fitted ones."""

    power: float = 1.0  # all weights are raised to it; only projects of format 2 have one
    factors: tuple[float, ...] = ()  # for each topic, what its weights are multiplied by
    powers: tuple[float, ...] = ()  # and what the weights of a document that it leads are raised to

    def applied(self, weights: np.ndarray) -> np.ndarray:
        """A document takes its topic's power only if that makes it clear or unclear, so that few move."""
        if not self.factors:
            return weights if self.power == 1 else mixtures(weights**self.power)
        weights = mixtures(weights * self.factors)
        raised = mixtures(weights ** np.array(self.powers)[weights.argmax(1), None])
        return np.where((is_clear(raised) != is_clear(weights))[:, None], raised, weights)


def scored(fit: Fit, counts: sp.csr_matrix, calibration: Calibration | None = None) -> np.ndarray:
    """(texts, topics): the weights of texts whose `counts` follow the vocabulary or any longer lexicon."""
    from textviz.models.engine.em import fold_in  # loads numba
    from textviz.models.semantic.scoring import Scorer

    if fit.settings.method == "semantic":
        weights = cached(Scorer, fit.terms, fit.doc_topic).weights(counts)
    else:
        weights = mixtures(fold_in(counts[:, : fit.terms.n_words], fit.topic_term, fit.alpha))
    return calibration.applied(weights) if calibration else weights


def coded(fit: Fit, terms: Terms) -> Mentions:
    """The mentions in any documents over the lexicon, where the `fit` has codes."""
    learn = fit.settings.method == CODEBOOK and fit.settings.learn  # it adds nothing to found topics
    return Coder(fit.terms, fit.codes, learn=learn, vectors=fit.clause_vectors).mentions(terms)
