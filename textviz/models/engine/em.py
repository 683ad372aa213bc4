"""EM for PLSA and LDA."""

from dataclasses import dataclass

import numpy as np

from textviz import progress
from textviz.models.engine.cells import TINY, Cells, Rule, lanes, padded


@dataclass(frozen=True)
class Fitted:
    word_topic: np.ndarray  # (words, topics), in any scale
    doc_topic: np.ndarray  # (documents, topics), in any scale
    alpha: np.ndarray
    history: list[float]


def em(docs: Cells, start: np.ndarray, alpha: float, beta: float, leave_out: bool) -> Fitted:
    k = start.shape[1]
    a, b = lanes(max(alpha, TINY), k), lanes(max(beta, TINY), k)
    word = docs.flipped.times(padded(start))
    word += b
    doc = padded(np.ones_like(start))
    totals, history = word.sum(0), []
    for step in range(40):
        scale = lanes(1 / totals[:k], k)
        sizes = docs.sums @ np.log(doc.sum(1))
        _, score = docs.share_out(doc, word, Rule(scale, a, b, leave_out, a), doc, score=True)
        totals = docs.flipped.share_out(word, doc, Rule(scale, b, a, leave_out, b), word)[0] + b * len(word)
        history.append((score - sizes) / docs.sums.sum())
        progress.report(step / 40)
    return Fitted(word[:, :k], doc[:, :k], a[:k].astype(float), history)


def fold_in(docs: Cells, topic_term: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    k = len(alpha)
    word, prior = padded(topic_term.T + 1e-12), lanes(np.maximum(alpha, TINY), k)
    doc = padded(np.ones((docs.shape[0], k), np.float32))
    for _ in range(30):
        docs.share_out(doc, word, Rule(lanes(1, k), prior, prior, False, prior), doc)
    return doc[:, :k]
