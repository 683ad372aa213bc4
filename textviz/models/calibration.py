"""Makes the counts and weights of added documents comparable with those of the fitted ones.

A fitted document helped to shape its topics, so they suit it better than they suit a new one, and some topics
far more than others. Left so, topics would seem to rise and fall in every added file. So the fit is taken up
again without a part of its documents, which are then scored as new ones are. The calibration is what makes
those count as fitted ones do.
"""

from dataclasses import replace

import numpy as np
import scipy
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import mixtures
from textviz.cache import cached
from textviz.models.engine import em, labelled, lda, nmf
from textviz.models.engine.kernel import SparseCounts
from textviz.models.fitted import Fit, is_clear
from textviz.models.independence import shuffled
from textviz.models.scoring import Calibration, scored
from textviz.models.semantic.grouping import Neighbourhood
from textviz.models.weighting import body_counts
from textviz.threads import one_blas_thread

_FOLDS, _TRIED = 10, 3000  # the documents are held out a part at a time, until so many have been
_MOST_REFITTED = 30_000  # among more, one document shapes the topics too little to be worth a refit
_ROUNDS, _FEW = 30, 3  # a count of fewer documents is trusted little
_FACTORS, _POWERS = (0.5, 2), (0.25, 20)  # larger factors would give documents topics that they do not have


def calibrated(fit: Fit) -> Calibration:
    """What makes held-out documents count, and weigh, as the documents of `fit` do."""
    terms, is_semantic = fit.terms, fit.settings.method == "semantic"
    rows = shuffled(terms.corpus, np.flatnonzero(terms.filled), np.random.default_rng(0))
    if len(rows) < 2 * _FOLDS:
        return Calibration()
    counts = body_counts(terms)
    if len(rows) > _MOST_REFITTED:
        tried = rows[: len(rows) // _FOLDS if is_semantic else _MOST_REFITTED]
        doc_topic = fit.doc_topic.copy()
        doc_topic[tried] = 0  # or, under semantic topics, each would be its own nearest neighbour
        unseen = scored(replace(fit, doc_topic=doc_topic), counts[tried])
        return _matching(unseen, _means(fit.doc_topic[tried]))
    folds = np.array_split(rows, _FOLDS)[: -(-_TRIED * _FOLDS // len(rows))]
    fewest, held_out, drifts = terms.counts.getnnz(0).min(), [], []
    for done, fold in enumerate(folds):
        kept = np.setdiff1d(rows, fold)
        with progress.part(done / len(folds), (done + 1) / len(folds)), one_blas_thread():
            other = _regrouped(fit, kept) if is_semantic else _refitted(fit, kept)
        # Without these documents, the vocabulary would have lacked some of their words.
        is_known = terms.counts[kept].getnnz(0) >= fewest
        known = terms.counts[fold] @ sp.diags(is_known, dtype=terms.counts.dtype)
        known.eliminate_zeros()
        held_out.append(
            scored(other, counts[fold] if is_semantic else known) * (known.getnnz(1) > 0)[:, None]
        )
        drifts.append(_means(other.doc_topic[kept]) - _means(fit.doc_topic[kept]))
    # A refit also moves the borders between topics a little, which says nothing about new documents.
    own = _means(fit.doc_topic[np.concatenate(folds)])
    wanted = (own + np.mean(drifts, 0)).clip(0)
    return _matching(np.vstack(held_out), mixtures(wanted) * own.sum(1, keepdims=True))


def _refitted(fit: Fit, kept: np.ndarray) -> Fit:
    """The same topics, learned again from the `kept` documents alone."""
    settings, start = fit.settings, fit.doc_topic[kept]
    docs, doc_topic = SparseCounts(fit.terms.counts[kept]), np.zeros_like(fit.doc_topic)
    if settings.method == "labeled_lda":
        labels = sp.csr_matrix(start > 0, dtype=np.float32)
        state = labelled.labeled_lda(docs.flipped.matrix, labels, settings.alpha, settings.beta)
    elif settings.method == "nmf":
        state = nmf.nmf(docs, start + 1e-6)
    elif settings.method == "plsa":
        state = (em.normalised_plsa if settings.normalise else em.plsa)(docs, start, settings.tempering)
    else:
        no_seeds = sp.coo_matrix(fit.topic_term.T.shape)
        state = lda.lda(docs, start, lda.Priors(no_seeds, docs.sums.sum(), settings.alpha, settings.beta))
    doc_topic[kept] = mixtures(state.doc_topic)
    return replace(fit, topic_term=mixtures(state.word_topic.T), doc_topic=doc_topic, alpha=state.alpha)


def _first_clusters(fit: Fit) -> np.ndarray:
    """(documents,): the topic in which each began, before semantic topics settled."""
    rows, k = np.flatnonzero(fit.terms.filled), len(fit.alpha)
    found = cached(Neighbourhood, fit.terms, rows, fit.vectors).clusters(k, fit.settings.seed)
    shared, topics = np.eye(k)[found].T @ fit.doc_topic[rows], np.zeros(len(fit.terms), int)
    topics[rows] = scipy.optimize.linear_sum_assignment(shared, maximize=True)[1][found]
    return topics


def _regrouped(fit: Fit, kept: np.ndarray) -> Fit:
    """As `_refitted`, for semantic topics."""
    start, doc_topic = cached(_first_clusters, fit)[kept], np.zeros_like(fit.doc_topic)
    doc_topic[kept] = Neighbourhood(fit.terms, kept, fit.vectors).weights(len(fit.alpha), 0, start=start)
    return replace(fit, doc_topic=doc_topic)


def _means(weights: np.ndarray) -> np.ndarray:
    """(2, topics): the share of the documents that each topic counts, and its mean weight."""
    counted = np.bincount(weights.argmax(1)[is_clear(weights)], minlength=weights.shape[1])
    return np.array([counted / len(weights), weights.mean(0, float)])


def _matching(weights: np.ndarray, wanted: np.ndarray) -> Calibration:
    """The calibration under which `weights` have the `wanted` means, or come near. The counts come first."""
    factors, powers, few = np.ones(weights.shape[1]), np.ones(weights.shape[1]), _FEW / len(weights)
    for done in range(_ROUNDS):
        found = _means(Calibration(factors=tuple(factors), powers=tuple(powers)).applied(weights))
        too_few, too_light = np.log((wanted + few) / (found + few)) / (1 + done / 10)
        factors *= np.exp((too_few + too_light) / 2)
        factors = (factors / np.median(factors)).clip(*_FACTORS)
        powers = (powers * np.exp(3 * too_few)).clip(*_POWERS)
    return Calibration(factors=tuple(factors.tolist()), powers=tuple(powers.tolist()))
