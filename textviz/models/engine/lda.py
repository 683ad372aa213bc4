"""LDA (Blei, Ng and Jordan 2003) by the kernel's leave-one-out updates, documents and words in turn."""

import numpy as np

from textviz import progress
from textviz.models.engine.cells import Rule, SparseCounts, lanes, padded
from textviz.models.engine.priors import Priors
from textviz.models.engine.state import State

TOLERANCE = 3e-4  # a smaller gain in log-likelihood per token ends the fit
# A larger corpus gets a better start, and fewer passes: as many as read this many cells, within the limits.
BUDGET, PASS_LIMITS = 10_000_000, (20, 150)
_SETTLED = 10  # passes before which a small gain only means that the priors are still moving


def lda(docs: SparseCounts, start: np.ndarray, priors: Priors) -> State:
    """`start` is (documents, topics): the weights by which each document's words are first shared out."""
    k, seeds = priors.n_topics, priors.seeds
    alpha, beta = lanes(priors.alpha, k), lanes(priors.beta, k)
    doc = padded(start)
    word = docs.flipped.times(doc)
    word += beta
    doc[:] = lanes(1, k)
    totals, sizes, history = np.einsum("d,dk->k", docs.sums, start), np.full(len(doc), k), []
    passes = int(np.clip(BUDGET // len(docs.values), *PASS_LIMITS))
    leave_out = not priors.scarce  # with little text, a token is most of the evidence for its own topic
    for step in range(passes):
        progress.report(step / passes)
        word[seeds.row, seeds.col] += seeds.data
        scale = lanes(1 / (totals + priors.word_totals), k)
        if step % 2:
            samples = (priors.sample(doc) - alpha)[:, :k], (priors.sample(word) - beta)[:, :k]
            priors.learn(*samples, totals, expected=True)
        new_alpha, new_beta = lanes(priors.alpha, k), lanes(priors.beta, k)
        score = docs.share_out(
            doc, word, Rule(scale, alpha, beta, leave_out and step > 0, new_alpha), doc, score=True
        )[1]
        progress.report((step + 0.5) / passes)
        totals = docs.flipped.share_out(word, doc, Rule(scale, beta, new_alpha, leave_out, new_beta), word)[
            0
        ][:k]
        history.append(docs.per_token(score, sizes))
        alpha, beta, sizes = new_alpha, new_beta, docs.sums + priors.alpha.sum()
        if step >= _SETTLED and abs(history[-1] - history[-3]) < 2 * TOLERANCE:
            break
    word[seeds.row, seeds.col] += seeds.data
    return State(word[:, :k], doc[:, :k], priors.alpha, history)
