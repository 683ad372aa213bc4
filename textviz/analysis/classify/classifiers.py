"""The classifiers. Each learns from points and a mask of their labels, and scores each label for others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from scipy.special import entr

from textviz import progress
from textviz.analysis.classify.features import Features, Points
from textviz.arrays import mixtures
from textviz.jit import compiled_loosely
from textviz.models.engine.neighbours import nearest
from textviz.models.weighting import Weighting
from textviz.threads import in_turns, one_blas_thread, slices

TOLERANCE, MOST_PASSES = 0.05, 60  # of the linear SVM
_CELLS_A_STEP = 100_000_000  # stored cells x labels between two reports of progress
MOST_LANDMARKS = 4000
GAMMA, RIDGE = 1.0, 0.1  # for points at unit length
_BLOCK, _JITTER = 1000, 1e-4
COST = 0.5  # the SVM's C
NEIGHBOURS = 15
MOST_REFERENCES = 20_000  # kNN compares with a sample of this size, or its time would grow quadratically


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
) -> float:
    """Updates `alpha` and `weights` (the bias is its last row), and returns the largest gradient met."""
    n_labels = weights.shape[1]
    scores, largest = np.empty(n_labels, np.float32), 0.0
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
    random = np.random.default_rng(seed)
    for done in range(MOST_PASSES):
        largest = 0.0
        for step, rows in enumerate(np.array_split(random.permutation(len(member)), n_steps)):
            progress.report(1 - 0.8 ** (done + step / n_steps))
            largest = max(largest, _visit(rows, *arrays, member, 0.5 / cost, alpha, weights))
        if largest < TOLERANCE:
            break
    return weights[:-1], weights[-1]


def _dense(cosines: Any) -> np.ndarray:
    return cosines.toarray() if sp.issparse(cosines) else cosines


def _kernel(points: Points, landmarks: Points) -> np.ndarray:
    return np.exp(2 * GAMMA * (_dense(points @ landmarks.T) - 1))


@dataclass(frozen=True, eq=False)
class Kernel:
    landmarks: Points
    weights: np.ndarray  # (landmarks, labels)
    biases: np.ndarray

    def scores(self, points: Points) -> np.ndarray:
        return _kernel(points, self.landmarks) @ self.weights + self.biases


def rbf(points: Points, member: np.ndarray, seed: int) -> Kernel:
    """A least-squares SVM (Suykens and Vandewalle 1999) with a Gaussian kernel.

    The exact kernel SVM needs time that grows with the square of the documents, and cannot be cancelled. Here
    each document is described by its closeness to a sample of landmarks (Nyström), which takes linear time.
    """
    landmarks = points[np.random.default_rng(seed).permutation(len(member))[:MOST_LANDMARKS]]
    among = _kernel(landmarks, landmarks)
    # Sums are taken around a first guess at the mean, as single precision would lose their small differences.
    guess, prior = among.mean(0), 2 * member.mean(0, dtype=np.float32) - 1
    gram = RIDGE * among.astype(float)
    moments, total = np.zeros((len(among), len(prior))), np.zeros(len(among))
    for start in range(0, len(member), _BLOCK):
        progress.report(0.8 * start / len(member))
        block = _kernel(points[start : start + _BLOCK], landmarks) - guess
        gram += block.T @ block
        moments += block.T @ (2 * member[start : start + _BLOCK].astype(np.float32) - 1 - prior)
        total += block.sum(0)
    gram -= np.outer(total, total / len(member))
    # Duplicate landmarks would make it singular.
    gram[np.diag_indices(len(gram))] += _JITTER * (10 + gram.diagonal().mean())
    factor = scipy.linalg.cho_factor(gram, overwrite_a=True)
    weights = scipy.linalg.cho_solve(factor, moments).astype(np.float32)
    return Kernel(landmarks, weights, prior - (guess + total / len(member)) @ weights)


class Scorer(Protocol):
    def scores(self, points: Points) -> np.ndarray:
        """(texts, labels); higher is likelier."""


@dataclass(frozen=True, eq=False)
class Linear:
    weights: np.ndarray  # (features, labels)
    biases: np.ndarray
    word_weights: np.ndarray | None  # (words,)

    def scores(self, points: Points) -> np.ndarray:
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
        def cosines(rows: slice) -> np.ndarray:
            return _dense(points[rows] @ self.references)

        near, likeness = nearest(cosines, points.shape[0], min(NEIGHBOURS, len(self.member)))
        return np.einsum("dk,dkl->dl", mixtures(np.maximum(likeness, 1e-3) ** 2), self.member[near])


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


def knn(points: Points, member: np.ndarray, seed: int) -> Scorer:
    kept = np.sort(np.random.default_rng(seed).permutation(len(member))[:MOST_REFERENCES])
    references: Any = points[kept].T
    return Neighbours(references.tocsr() if sp.issparse(references) else references, member[kept])


@dataclass(frozen=True, eq=False)
class Joined:
    """Weighs the scores from a text's words, the first `n_words` columns, and from its sentence vector."""

    by_words: Scorer
    by_sentences: Scorer
    n_words: int
    share: float  # of the sentence vector

    def scores(self, points: Points) -> np.ndarray:
        words, sentences = _halves(points, self.n_words)
        return (1 - self.share) * self.by_words.scores(words) + self.share * self.by_sentences.scores(
            sentences
        )


def _halves(points: Any, n_words: int) -> tuple[sp.csr_matrix, np.ndarray]:
    return points[:, :n_words], points[:, n_words:].toarray()


def trained(classifier: str, features: Features, points: Points, member: np.ndarray, seed: int) -> Scorer:
    """The `classifier`, trained on `points` of `features`; `member` is the mask of their labels."""
    train = CLASSIFIERS[classifier]
    if features.vectors is None:
        return train(points, member, seed)
    words, sentences = _halves(points, features.n_words)
    with progress.part(0, 0.2):
        by_words = train(words, member, seed)
    with progress.part(0.2, 1):
        return Joined(by_words, train(sentences, member, seed), features.n_words, features.sentence_share)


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
