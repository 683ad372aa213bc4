"""LDA (Blei, Ng and Jordan 2003), fitted in two ways, and its priors.

`lda` uses the kernel's leave-one-out updates, on documents and words at once. `gibbs` is the textbook
sampler (Griffiths and Steyvers 2004): one token after another, on one thread, from a random start.
"""

from collections.abc import Iterator
from itertools import count, islice

import numpy as np
import scipy.sparse as sp
from scipy.special import digamma

from textviz import progress
from textviz.jit import Array, compiled
from textviz.models.engine.kernel import BothSides, Rule, SparseCounts, State, lanes, padded, table
from textviz.models.engine.simd import Width, load, store, total, width_of
from textviz.threads import slices

ALPHA, BETA = 0.1, 0.03  # where learning begins; alpha is less with more than 20 topics
_LEAST = 0.001
_STEADY = 0.1
_MOST_WEIGHT = 0.15  # of a learned prior beside the counts; left free, it can flatten a small corpus's topics
_SAMPLE = 10_000  # the counts that one estimate reads
_TOKENS_A_TOPIC, _TOKENS_A_WORD = 200, 3
# The fit ends when two passes gain less log-likelihood per token than this; or, once alpha is steady,
# than this part of what the first two gained.
TOLERANCE, RELATIVE_TOLERANCE = 6e-4, 0.008
# A larger corpus gets a better start, and fewer passes: as many as read this many cells, within the limits.
BUDGET, PASS_LIMITS = 10_000_000, (18, 150)
_SETTLED = 10  # passes before which a small gain only means that the priors are still moving
SWEEPS = 500  # of the Gibbs sampler
_LEARN_EVERY = 10


class Priors:
    """The Dirichlet priors: set by the user, or learned by Minka's fixed point (2000).

    Alpha has a value for each topic and beta one for all, as Wallach, Mimno and McCallum (2009) advise.
    """

    def __init__(
        self, seeds: sp.coo_matrix, n_tokens: float, alpha: float | None, beta: float | None
    ) -> None:
        """`seeds` is (words, topics): what seed words add to beta. A prior that is None is learned."""
        self.seeds = seeds
        self.n_words, self.n_topics = seeds.shape
        # So few tokens are best predicted by no topics at all: learning would make every topic the same.
        self.scarce = n_tokens < max(_TOKENS_A_TOPIC * self.n_topics, _TOKENS_A_WORD * self.n_words)
        self.alpha = np.full(self.n_topics, alpha or ALPHA * min(1, 20 / self.n_topics), float)
        self.beta = beta or (BETA / 3 if self.scarce else BETA)
        self.steady = True  # whether the last step left every alpha much as it was
        self._learn_alpha, self._learn_beta = (x is None and not self.scarce for x in (alpha, beta))

    @property
    def word_totals(self) -> np.ndarray:
        return self.n_words * self.beta + np.bincount(self.seeds.col, self.seeds.data, self.n_topics)

    def of_words(self) -> np.ndarray:
        return (self.seeds.toarray() + self.beta).astype(np.float32)

    def sample(self, counts: np.ndarray) -> np.ndarray:
        """Evenly spaced rows, enough to learn from."""
        return counts[:: max(1, len(counts) // max(500, _SAMPLE // self.n_topics))]

    def learn(self, doc: np.ndarray, word: np.ndarray, totals: np.ndarray, *, expected: bool) -> None:
        """From samples of the counts by document and by word, and from the topics' totals.

        The counts are whole numbers, or else `expected` ones.
        """
        lengths = doc.sum(1, dtype=float)
        if self._learn_alpha:
            before, strength = self.alpha, self.alpha.sum()
            draws = _draws(doc, self.alpha, expected)
            self.alpha = np.maximum(draws / (digamma(lengths + strength) - digamma(strength)).sum(), _LEAST)
            self.alpha *= min(1, max(1, _MOST_WEIGHT * lengths.mean()) / self.alpha.sum())
            self.steady = bool(np.abs(self.alpha / before - 1).max() < _STEADY)
        if self._learn_beta:
            strength = self.n_words * self.beta
            draws = _draws(word, self.beta, expected).sum() / len(word)
            most = max(BETA / 3, _MOST_WEIGHT * totals.mean() / self.n_words)
            self.beta = np.clip(draws / (digamma(totals + strength) - digamma(strength)).sum(), _LEAST, most)


def _draws(counts: np.ndarray, prior: np.ndarray | float, expected: bool) -> np.ndarray:
    """How many of each topic's tokens came from the prior.

    An expected count of 0.1 is a token one time in ten, not a tenth of a token, and to take it for that
    would inflate the prior. So it is treated as Poisson, as by Teh, Kurihara and Welling (2008).
    """
    some = np.maximum(counts, 1e-3 if expected else 1, dtype=np.float32)
    if expected:
        some /= 1 - np.exp(-some)  # the count, given that it is not zero
    # From 1 on, this is within 0.002 of digamma, and takes a tenth of SciPy's time.
    x = some + np.float32(prior + 0.5)
    gains = np.log(x) - 1 / (x - 0.5) + 1 / (24 * x * x) - np.float32(digamma(prior))
    return prior * np.einsum("ik,ik->k", np.maximum(counts, 0), gains / some)


def lda(docs: SparseCounts, start: np.ndarray, priors: Priors) -> State:
    """`start` is (documents, topics): the weights by which each document's words are first shared out."""
    k, seeds = priors.n_topics, priors.seeds
    alpha, beta = lanes(priors.alpha, k), lanes(priors.beta, k)
    doc = padded(start)
    word = docs.flipped.times(doc)
    word += beta
    doc[:] = lanes(1, k)
    totals, history = np.einsum("d,dk->k", docs.sums, start), []
    passes = int(np.clip(BUDGET // len(docs.values), *PASS_LIMITS))
    leave_out = not priors.scarce  # with little text, a token is most of the evidence for its own topic
    both = BothSides(docs, k)
    for step in range(passes):
        progress.report(step / passes)
        if seeds.nnz:
            word[seeds.row, seeds.col] += seeds.data
        scale = lanes(1 / (totals + priors.word_totals), k)
        if not step:
            docs.share_out(doc, word, Rule.plain(scale, alpha), doc)
        sizes = docs.sums + priors.alpha.sum()
        if step % 2:
            samples = (priors.sample(doc) - alpha)[:, :k], (priors.sample(word) - beta)[:, :k]
            priors.learn(*samples, totals, expected=True)
        rule = Rule(scale, alpha, beta, leave_out, lanes(priors.alpha, k))
        alpha, beta = rule.prior, lanes(priors.beta, k)
        totals, score = both.share_out(doc, word, rule, beta)
        totals = totals[:k]
        history.append(docs.per_token(score, sizes))
        if step >= _SETTLED:
            gain, first_gain = abs(history[-1] - history[-3]), history[2] - history[0]
            if gain < TOLERANCE or (gain < RELATIVE_TOLERANCE * first_gain and priors.steady):
                break
    word[seeds.row, seeds.col] += seeds.data
    return State(word[:, :k], doc[:, :k], priors.alpha, history, float(priors.beta))


@compiled
def _sample(
    docs: Array, words: Array, topics: Array, draws: Array, doc: Array, word: Array, boost: Array,
    totals: Array, alpha: Array, beta: Array, scale: Array, weights: Array, width: Width,
) -> None:  # fmt: skip
    for i in range(len(words)):
        d, w, topic = docs[i], words[i], topics[i]
        doc[d, topic] -= 1
        word[w, topic] -= 1
        totals[topic] -= 1
        scale[topic] = 1 / totals[topic]
        of_word = load(word, w, width) + load(beta, 0, width)
        if len(boost):
            of_word = of_word + load(boost, w, width)
        weight = (load(doc, d, width) + load(alpha, 0, width)) * of_word * load(scale, 0, width)
        store(weights, 0, weight)
        draw, topic = draws[i] * total(weight), 0
        while topic < len(totals) - 1 and draw >= weights[topic]:
            draw -= weights[topic]
            topic += 1
        topics[i] = topic
        doc[d, topic] += 1
        word[w, topic] += 1
        totals[topic] += 1
        scale[topic] = 1 / totals[topic]


def gibbs_steps(
    docs: np.ndarray, words: np.ndarray, counts: SparseCounts, priors: Priors, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The counts by word and by document, and each token's topic: at the start, and after each sweep.

    `docs` and `words` are each token's row and column in `counts`. The arrays are reused.
    """
    k = priors.n_topics
    topics = rng.integers(k, size=len(words), dtype=np.int32)
    doc, word, boost = table(counts.shape[0], k), table(counts.shape[1], k), table(0, k)
    np.add.at(doc, (docs, topics), np.float32(1))
    np.add.at(word, (words, topics), np.float32(1))
    if priors.seeds.nnz:
        boost = padded(priors.seeds.toarray())
    for sweep in count(1):
        yield word[:, :k], doc[:, :k], topics
        if sweep % _LEARN_EVERY == 0 and sweep >= SWEEPS // 10:
            samples = priors.sample(doc[:, :k]), priors.sample(word[:, :k])
            priors.learn(*samples, np.bincount(topics, minlength=k), expected=False)
        totals = np.bincount(topics, minlength=k) + priors.word_totals
        alpha, beta, scale, weights = (lanes(x, k) for x in (priors.alpha, priors.beta, 1 / totals, 0))
        for part in slices(len(words), 2_000_000):
            draws = rng.random(part.stop - part.start, np.float32)
            _sample(
                docs[part], words[part], topics[part], draws, doc, word, boost, totals, alpha, beta, scale,
                weights, width_of(doc),
            )  # fmt: skip
            progress.report(min(sweep / SWEEPS, 1))


def estimate(counts: SparseCounts, word: np.ndarray, doc: np.ndarray, priors: Priors) -> State:
    """The topics and mixtures that one sample's counts give."""
    k = priors.n_topics
    word, doc = padded(word + priors.of_words()), padded(doc + priors.alpha.astype(np.float32))
    rule = Rule.plain(lanes(1 / word.sum(0, dtype=float)[:k], k))
    return State(
        word[:, :k], doc[:, :k], priors.alpha, [counts.likelihood(doc, word, rule)], float(priors.beta)
    )


def gibbs(counts: SparseCounts, priors: Priors, rng: np.random.Generator) -> State:
    """The last of `SWEEPS` samples. The history has every tenth."""
    docs = np.repeat(np.arange(counts.shape[0], dtype=np.int32), counts.sums.astype(int))
    words = np.repeat(counts.columns, counts.values.astype(int))
    history = []
    for word, doc, _ in islice(gibbs_steps(docs, words, counts, priors, rng), 0, SWEEPS + 1, 10):
        state = estimate(counts, word, doc, priors)
        history += state.history
    return state._replace(history=history)
