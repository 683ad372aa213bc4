"""Makes the weights of added documents comparable with those of the fitted ones.

A fitted document helped to shape its topics, so they suit it better than they suit a new one. Left so, new
documents would be unclear more often, and every topic would seem to shrink in next month's file.
"""

from dataclasses import replace

import numpy as np

from textviz import progress
from textviz.arrays import mixtures
from textviz.models.fitted import Fit, is_clear
from textviz.models.scoring import Calibration
from textviz.models.training import Fitter

_FOLDS, _TRIED = 10, 2000  # the documents are held out a part at a time, until so many have been
_MOST_DOCUMENTS = 50_000  # among more, one document shapes the topics too little to matter
_POWERS = np.geomspace(1, 8, 43).tolist()


def calibrated(fit: Fit) -> Calibration:
    """The power of new documents' weights under which they are clear as often as the fitted ones.

    To find it, the documents are fitted again, each time with some held out.
    """
    terms, settings = fit.terms, fit.settings
    rows = np.flatnonzero(terms.filled)
    # Semantic topics calibrate their own scores. Labeled LDA's fitted documents are clear by their labels.
    if settings.method in ("semantic", "labeled_lda") or not 2 * _FOLDS <= len(rows) <= _MOST_DOCUMENTS:
        return Calibration()
    quick = replace(settings, method="lda" if settings.method == "hdp" else settings.method, inference="fast")
    held_out, clear_shares = [], []
    n_fits = min(_FOLDS, -(-_TRIED * _FOLDS // len(rows)))
    for fold in range(n_fits):
        kept = np.delete(rows, slice(fold, None, _FOLDS))
        with progress.part(fold / n_fits, (fold + 1) / n_fits):
            weights = Fitter(terms, quick, kept).fit(quick.n_topics).doc_topic
        held_out.append(weights[rows[fold::_FOLDS]])
        clear_shares.append(is_clear(weights[kept]).mean())
    weights, wanted = np.vstack(held_out), np.mean(clear_shares)
    return Calibration(min(_POWERS, key=lambda x: abs(is_clear(mixtures(weights**x)).mean() - wanted)))
