"""The classifiers. Each learns from points and a mask of their labels, and scores each label for others."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import scipy.sparse as sp
from scipy.special import entr

from textviz import progress
from textviz.analysis.classify.features import Features, Points
from textviz.jit import compiled_loosely
from textviz.models.weighting import Weighting
from textviz.threads import in_turns, one_blas_thread, slices

TOLERANCE, MOST_PASSES = 0.05, 60  # of the linear SVM
_CELLS_A_STEP = 100_000_000  # stored cells x labels between two reports of progress
COST = 0.5  # the SVM's C
NEIGHBOURS = 15
# The Gaussian kernel and kNN learn from samples of these sizes, or their time would grow quadratically.
MOST_IN_KERNEL, MOST_REFERENCES = 8_000, 20_000


@compiled_loosely
def _visit(
    rows: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    cells: np.ndarray,
    member: np.ndarray,
    ridge: float,
    alpha: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
) -> float:
    """Updates `alpha` and `weights` (the bias is its last row), and returns the largest gradient met."""
    n_labels, largest = len(scores), 0.0
    for row in rows:
        curvature = 1.0 + ridge
        for label in range(n_labels):
            scores[label] = weights[-1, label]
        for cell in range(indptr[row], indptr[row + 1]):
            value, feature = cells[cell], weights[indices[cell]]
            curvature += value * value
            for label in range(n_labels):
                scores[label] += value * feature[label]
        for label in range(n_labels):
            sign, old = 1.0 if member[row, label] else -1.0, alpha[row, label]
            gradient = sign * scores[label] - 1.0 + ridge * old
            if old > 0 or gradient < 0:
                largest = max(largest, abs(gradient))
                alpha[row, label] = max(old - gradient / curvature, 0.0)
                step = sign * (alpha[row, label] - old)
                weights[-1, label] += step
                for cell in range(indptr[row], indptr[row + 1]):
                    weights[indices[cell], label] += step * cells[cell]
    return largest


def linear_svm(
    points: sp.csr_matrix | np.ndarray, member: np.ndarray, cost: float = 1.0, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """For (documents, features) and the mask (documents, labels): weights (features, labels) and biases.

    One SVM for each label, by dual coordinate descent on the squared hinge loss (Hsieh et al. 2008).
    It solves the problem of scikit-learn's LinearSVC, and is tested against it. That one cannot be cancelled,
    and draws from one random generator shared by all threads, so that two fits at once do not repeat.
    """
    matrix = sp.csr_matrix(points, dtype=np.float32)
    arrays = (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)
    member = np.ascontiguousarray(member, bool)
    alpha = np.zeros(member.shape, np.float32)
    weights = np.zeros((matrix.shape[1] + 1, member.shape[1]), np.float32)
    n_steps = 1 + matrix.nnz * member.shape[1] // _CELLS_A_STEP
    random, scores = np.random.default_rng(seed), np.empty(member.shape[1], np.float32)
    for done in range(MOST_PASSES):
        largest = 0.0
        for step, rows in enumerate(np.array_split(random.permutation(len(member)), n_steps)):
            progress.report(1 - 0.8 ** (done + step / n_steps))
            largest = max(largest, _visit(rows, *arrays, member, 0.5 / cost, alpha, weights, scores))
        if largest < TOLERANCE:
            break
    return weights[:-1], weights[-1]


class Scorer(Protocol):
    def predict(self, points: Points) -> np.ndarray:
        """(texts, labels); higher is likelier."""


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray  # (features, labels)
    biases: np.ndarray
    word_weights: np.ndarray | None  # (words,)

    def predict(self, points: Points) -> np.ndarray:
        return _weighted(points, self.word_weights) @ self.weights + self.biases


def _word_weights(points: sp.csr_matrix, member: np.ndarray) -> np.ndarray:
    """High for a word that keeps to few labels: 1 less its entropy over labels of equal size.

    Each word is also given one document shared evenly by all, so that a rare word is no sure sign.
    """
    doc_frequency = (sp.csr_matrix(member.T, dtype=np.float32) @ points.sign()).toarray()
    n_labels = np.float32(len(doc_frequency))
    doc_frequency *= doc_frequency.sum() / n_labels / np.maximum(doc_frequency.sum(1, keepdims=True), 1)
    doc_frequency += 1 / n_labels
    doc_frequency /= doc_frequency.sum(0)
    return np.cbrt(1.01 - entr(doc_frequency).sum(0) / np.log(n_labels))


def _weighted(points: Points, word_weights: np.ndarray | None) -> Points:
    if word_weights is None:
        return points
    return Weighting("count", word_weights).apply(points, unit=True)


@dataclass(frozen=True, eq=False)
class Bayes:
    """Naive Bayes. A score is the label's log odds, which unlike its probability does not saturate."""

    model: Any
    n_labels: int

    def predict(self, points: Points) -> np.ndarray:
        known = self.model.predict_joint_log_proba(points)
        joint = np.repeat(known.min(1, keepdims=True) - 1.0, self.n_labels, axis=1)
        joint[:, self.model.classes_] = known
        edge = np.full((len(joint), 1), -np.inf)
        before = np.logaddexp.accumulate(np.hstack([edge, joint[:, :-1]]), axis=1)
        after = np.logaddexp.accumulate(np.hstack([edge, joint[:, :0:-1]]), axis=1)[:, ::-1]
        return (joint - np.logaddexp(before, after)).astype(np.float32)


def svm(points: Points, member: np.ndarray, seed: int) -> Scorer:
    word_weights = _word_weights(points, member) if sp.issparse(points) else None
    return Linear(*linear_svm(_weighted(points, word_weights), member, COST, seed), word_weights)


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


def rbf(points: Points, member: np.ndarray, seed: int) -> Scorer:
    """A least-squares SVM (Suykens and Vandewalle 1999) with a Gaussian kernel and no bias."""
    from sklearn.kernel_ridge import KernelRidge

    rows = np.random.default_rng(seed).permutation(len(member))[:MOST_IN_KERNEL]
    return KernelRidge(0.1, kernel="rbf", gamma=1).fit(points[rows], member[rows].astype(np.float32))


def knn(points: Points, member: np.ndarray, seed: int) -> Scorer:
    """A score is the label's share of the nearest documents' votes, each weighted by its squared cosine."""
    from sklearn.neighbors import KNeighborsRegressor

    rows = np.random.default_rng(seed).permutation(len(member))[:MOST_REFERENCES]
    model = KNeighborsRegressor(
        min(NEIGHBOURS, len(rows)), metric="cosine", weights=lambda apart: np.maximum(1 - apart, 1e-3) ** 2
    )
    return model.fit(points[rows], member[rows].astype(np.float32))


@dataclass(frozen=True, eq=False)
class Joined:
    """Weighs the scores from a text's words, the first `n_words` columns, and from its sentence vector."""

    by_words: Scorer
    by_sentences: Scorer
    n_words: int
    share: float  # of the sentence vector

    def predict(self, points: Points) -> np.ndarray:
        words = self.by_words.predict(points[:, : self.n_words])
        sentences = self.by_sentences.predict(sp.csr_matrix(points)[:, self.n_words :].toarray())
        return (1 - self.share) * words + self.share * sentences


def trained(classifier: str, features: Features, points: Points, member: np.ndarray, seed: int) -> Scorer:
    """The `classifier`, trained on `points` of `features`; `member` is the mask of their labels."""
    train = CLASSIFIERS[classifier]
    if features.vectors is None:
        return train(points, member, seed)
    words, sentences = points[:, : features.n_words], sp.csr_matrix(points)[:, features.n_words :].toarray()
    with progress.part(0, 0.2):
        by_words = train(words, member, seed)
    with progress.part(0.2, 1):
        return Joined(by_words, train(sentences, member, seed), features.n_words, features.sentence_share)


@one_blas_thread()
def score_all(scorer: Scorer, points: Points) -> np.ndarray:
    """A few texts at a time, which bounds kNN's memory and lets the work be cancelled."""
    parts = slices(points.shape[0], 400)
    return np.vstack(list(in_turns(lambda rows: scorer.predict(points[rows]).astype(np.float32), parts)))


CLASSIFIERS = {"svm": svm, "rbf": rbf, "bayes": bayes, "knn": knn}
