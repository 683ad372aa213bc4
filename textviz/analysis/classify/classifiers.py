"""The classifiers. Each learns from points and a mask of their labels, and scores each label for others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

from textviz.analysis.classify.features import Points
from textviz.analysis.classify.rbf import rbf
from textviz.models.weighting import Weighting
from textviz.threads import in_turns, one_blas_thread, slices

COST = 0.5  # the SVM's C
NEIGHBOURS = 15
MOST_REFERENCES = 20_000  # kNN compares with a sample of this size, or its time would grow quadratically


class Scorer(Protocol):
    def scores(self, points: Points) -> np.ndarray:
        """(texts, labels); higher is likelier."""


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray  # (features, labels)
    biases: np.ndarray
    stress: np.ndarray | None  # (words,)

    def scores(self, points: Points) -> np.ndarray:
        return _stressed(points, self.stress) @ self.weights + self.biases


def _word_stress(points: sp.csr_matrix, member: np.ndarray) -> np.ndarray:
    """High for a word that keeps to few labels: from the entropy of its spread, were all labels one size.

    Each word is also given one document shared evenly by all, so that a rare word is no sure sign.
    """
    held = (sp.csr_matrix(member.T, dtype=np.float32) @ points.sign()).toarray()
    n_labels = np.float32(len(held))
    held *= held.sum() / n_labels / np.maximum(held.sum(1, keepdims=True), 1)
    held += 1 / n_labels
    held /= held.sum(0)
    return np.cbrt(1.01 - entr(held).sum(0) / np.log(n_labels))


def _stressed(points: Points, stress: np.ndarray | None) -> Points:
    if stress is None:
        return points
    return Weighting("count", stress).apply(points, unit=True)


@dataclass(frozen=True, eq=False)
class Bayes:
    """Naive Bayes. A score is the label's log odds, which unlike its probability does not saturate."""

    model: Any
    n_labels: int

    def scores(self, points: Points) -> np.ndarray:
        known = self.model.predict_joint_log_proba(points)
        joint = np.repeat(known.min(1, keepdims=True) - 1.0, self.n_labels, axis=1)
        joint[:, self.model.classes_] = known
        edge = np.full((len(joint), 1), -np.inf)
        before = np.logaddexp.accumulate(np.hstack([edge, joint[:, :-1]]), axis=1)
        after = np.logaddexp.accumulate(np.hstack([edge, joint[:, :0:-1]]), axis=1)[:, ::-1]
        return (joint - np.logaddexp(before, after)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A score is the label's share of the nearest documents' votes, each weighted by its squared cosine."""

    references: Points  # (features, documents)
    member: np.ndarray

    def scores(self, points: Points) -> np.ndarray:
        k = min(NEIGHBOURS, len(self.member))
        cosines: Any = points @ self.references
        cosines = cosines.toarray() if sp.issparse(cosines) else cosines
        nearest = np.argpartition(-cosines, k - 1, axis=1)[:, :k]
        weights = np.maximum(np.take_along_axis(cosines, nearest, axis=1), 1e-3) ** 2
        return np.einsum("dk,dkl->dl", weights / weights.sum(1, keepdims=True), self.member[nearest])


def svm(points: Points, member: np.ndarray, seed: int) -> Scorer:
    from textviz.analysis.classify.svm import linear_svm

    stress = _word_stress(points, member) if sp.issparse(points) else None
    return Linear(*linear_svm(_stressed(points, stress), member, COST, seed), stress)


def bayes(points: Points, member: np.ndarray, seed: int) -> Scorer:
    """Multinomial over words, Gaussian over other features. A document counts once for each of its labels."""
    from sklearn.naive_bayes import GaussianNB, MultinomialNB

    rows, labels = member.nonzero()
    # Without a floor under its variances, a label with few documents would match nothing but them.
    model = MultinomialNB(alpha=0.02) if sp.issparse(points) else GaussianNB(var_smoothing=0.1)
    model.fit(points[rows], labels)
    if not sp.issparse(points):
        model.var_ += 1e-9
    return Bayes(model, member.shape[1])


def knn(points: Points, member: np.ndarray, seed: int) -> Scorer:
    kept = np.sort(np.random.default_rng(seed).permutation(len(member))[:MOST_REFERENCES])
    references: Any = points[kept].T
    return Neighbours(references.tocsr() if sp.issparse(references) else references, member[kept])


@one_blas_thread()
def score_all(scorer: Scorer, points: Points) -> np.ndarray:
    """A few texts at a time, which bounds kNN's memory and lets the work be cancelled."""
    parts = slices(points.shape[0], 400)
    return np.vstack(list(in_turns(lambda rows: scorer.scores(points[rows]).astype(np.float32), parts)))


CLASSIFIERS: dict[str, Callable[[Points, np.ndarray, int], Scorer]] = {
    "svm": svm,
    "rbf": rbf,
    "bayes": bayes,
    "knn": knn,
}
