"""A least-squares SVM (Suykens and Vandewalle 1999) with a Gaussian kernel, on a fixed number of landmarks.

The exact kernel SVM needs time that grows with the square of the documents, and cannot be cancelled. Here
each document is described by its closeness to a sample of the others (Nyström), which takes linear time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse as sp

from textviz import progress
from textviz.analysis.classify.features import Points

MOST_LANDMARKS = 4000
GAMMA, RIDGE = 1.0, 0.1  # for points at unit length
_BLOCK, _JITTER = 1000, 1e-4


def _kernel(points: Points, landmarks: Points) -> np.ndarray:
    cosines: Any = points @ landmarks.T
    return np.exp(2 * GAMMA * ((cosines.toarray() if sp.issparse(cosines) else cosines) - 1))


@dataclass(frozen=True, eq=False)
class Kernel:
    landmarks: Points
    weights: np.ndarray  # (landmarks, labels)
    biases: np.ndarray

    def scores(self, points: Points) -> np.ndarray:
        return _kernel(points, self.landmarks) @ self.weights + self.biases


def rbf(points: Points, member: np.ndarray, seed: int) -> Kernel:
    landmarks = points[np.random.default_rng(seed).permutation(len(member))[:MOST_LANDMARKS]]
    among = _kernel(landmarks, landmarks)
    # Sums are taken around a first guess at the mean, as single precision would lose their small differences.
    guess, prior = among.mean(0), 2 * member.mean(0, dtype=np.float32) - 1
    gram, moments, total = (
        RIDGE * among.astype(float),
        np.zeros((len(among), len(prior))),
        np.zeros(len(among)),
    )
    for start in range(0, len(member), _BLOCK):
        progress.report(0.8 * start / len(member))
        block = _kernel(points[start : start + _BLOCK], landmarks) - guess
        gram += block.T @ block
        moments += block.T @ (2 * member[start : start + _BLOCK].astype(np.float32) - 1 - prior)
        total += block.sum(0)
    gram -= np.outer(total, total / len(member))
    # Duplicate landmarks would make it singular.
    gram[np.diag_indices(len(gram))] += _JITTER * (10 + gram.diagonal().mean())
    weights = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram, overwrite_a=True), moments).astype(
        np.float32
    )
    return Kernel(landmarks, weights, prior - (guess + total / len(member)) @ weights)
