"""Trains a labeller on the documents' labels and, where they have several, finds its threshold."""

from itertools import compress
from typing import Any

import numpy as np

from textviz import memory, progress
from textviz.analysis.classify.classifiers import CLASSIFIERS, score_all
from textviz.analysis.classify.features import Features, FeatureSettings
from textviz.analysis.classify.labeller import NONE, Labeller, chosen_labels
from textviz.analysis.classify.making import make_features
from textviz.analysis.classify.splits import draw, kin_groups
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.labels import membership
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

MOST_LABELS = 2000


@one_blas_thread()  # or its sums would round differently on other numbers of cores
def learn(
    features: Features, classifier: str, seed: int, learn_none: bool, allowed: np.ndarray | None = None
) -> Labeller:
    """Reads no label outside the mask `allowed`: not for the list of labels, nor for the threshold."""
    require_among("classifier", classifier, CLASSIFIERS)
    corpus = features.terms.corpus
    labelled = np.fromiter(map(bool, corpus.labels), bool, len(corpus))
    rows = np.flatnonzero((labelled | learn_none) & (True if allowed is None else allowed))
    groups = dict(sorted({**corpus.label_rows, NONE: np.flatnonzero(~labelled)}.items()))
    members = membership(groups.values(), len(corpus))[:, rows]
    present = members.getnnz(1) > 0
    names = list(compress(groups, present))
    if len(names) < 2:
        raise TextvizError("classify.one_label_left" if names else "classify.no_label_left")
    if len(names) > MOST_LABELS:
        raise TextvizError("classify.many_labels", n=len(names), most=MOST_LABELS)
    points, train = features.points[rows], CLASSIFIERS[classifier]
    tables = len(names) * (24 * points.shape[1] + 20 * len(corpus))
    memory.require(12 * points.size + tables, "classify.memory")
    member, threshold = members[present].T.astype(bool).toarray(order="C"), np.inf
    several = member.sum() > len(member)
    if several:
        held = draw(kin_groups(features.terms)[rows], np.zeros(len(rows), int), 0.2, seed)
        if not held.any():  # all are pieces of one source
            held = np.arange(len(rows)) % 5 == 0
        rest = ~held if len(rows) > 1 else held
        with progress.part(0, 0.45):
            trial = train(points[rest], member[rest], seed)
        with progress.part(0.45, 0.5):
            threshold = _best_threshold(score_all(trial, points[held]), member[held])
    with progress.part(0.5 * several, 1):
        scorer = train(points, member, seed)
    return Labeller(features, classifier, names, member.sum(0), rows, seed, scorer, threshold)


def _best_threshold(scores: np.ndarray, member: np.ndarray) -> float:
    """The threshold with the highest micro-F1, given that each document's best label is always chosen."""
    best = chosen_labels(scores, np.inf)
    order = np.argsort(-scores[~best], kind="stable")
    ranked = scores[~best][order]
    hits = member[best].sum() + np.append(0, np.cumsum(member[~best][order]))
    f1 = hits / (member.sum() + len(member) + np.arange(len(hits)))
    steps = np.concatenate([[ranked[0] + 1e-3], ranked, [ranked[-1] - 1e-3]]).astype(float)
    n_added = np.where(steps[:-1] > steps[1:], f1, -1).argmax()  # equal scores cannot be told apart
    return float(steps[n_added : n_added + 2].mean())


def train_labeller(
    terms: Terms,
    features: str = "tfidf",
    classifier: str = "svm",
    *,
    learn_none: bool = False,
    **options: Any,
) -> Labeller:
    """Learns from every labelled document. The options are those of `classify`."""
    require_labels(terms.corpus, learn_none)
    settings = FeatureSettings(**options)
    return learn(make_features(terms, features, settings), classifier, settings.seed, learn_none)


def require_labels(corpus: Corpus, learn_none: bool = False) -> None:
    """Refuses before any costly feature is made."""
    n_labels = len(corpus.label_rows)
    if not n_labels:
        raise TextvizError("classify.no_labels")
    if n_labels == 1 and (all(corpus.labels) or not learn_none):
        key = "classify.one_label" if all(corpus.labels) else "classify.one_label_and_none"
        raise TextvizError(key, name=next(iter(corpus.label_rows)))
    if n_labels > MOST_LABELS:
        raise TextvizError("classify.many_labels", n=n_labels, most=MOST_LABELS)
