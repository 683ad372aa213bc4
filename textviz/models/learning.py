"""What all documents learn from those that the user has placed.

A multinomial logistic regression adjusts the logarithms of the weights. The placed documents pull it towards
their topics, and a sample of the fitted ones holds it to the weights that they have. With nothing to learn
from, no weight moves.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy
import scipy.sparse as sp

from textviz.arrays import mixtures, sample
from textviz.cache import cached
from textviz.models.fitted import Fit, is_clear, leading_topics
from textviz.models.semantic.static import character_grams, lexicon_vectors
from textviz.models.weighting import Weighting, body_counts
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

_OTHERS = 1000  # the size of the sample
# The sample is worth so many placed documents: in all, more where only mistakes were placed, and more in the
# topic that they were taken from. Less lets a few corrections empty a topic; more makes them teach nothing.
# They were set with benchmarks/corrections.py.
_OTHERS_WEIGHT, _SURPLUS_WEIGHT, _SOURCE_WEIGHT = 5.0, 6.0, 4.0
_FIRST_WEIGHT, _FEW = 600.0, 5  # a few documents say little about a whole topic, so the others hold firmer
_ALIKE = 0.25  # the quantile of the placed documents that another must reach to be like them
_FLOOR = 0.6  # shared among the topics, so that a weight of zero can grow
_PENALTY, _STEPS = 0.3, 30
_READ, _DIMS = 20_000, 64  # the texts and the dimensions of the LSI that relates words, outside English


@dataclass(frozen=True, eq=False)
class Texts:
    """Some texts as edits see them. What describes one depends on it and on the fit, never on the others."""

    fit: Fit
    terms: Terms  # gives the lexicon
    counts: sp.csr_matrix  # (texts, lexicon)
    batches: np.ndarray

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(self.fit, self.terms, self.counts[rows], self.batches[rows])

    @cached_property
    def words(self) -> sp.csr_matrix:
        """TF-IDF. A word that came with added documents weighs as the rarest."""
        known = cached(_weighting, self.fit.terms).word_weights
        rarest = np.full(self.counts.shape[1] - len(known), known.max(), np.float32)
        return Weighting("tfidf", np.append(known, rarest)).apply(self.counts)

    @cached_property
    def points(self) -> np.ndarray:
        """Where each one's words lie by their meaning."""
        meanings = cached(_meanings, self.fit.terms, self.fit.settings.method)
        return self.words[:, : len(meanings)] @ meanings

    def by_word(self, of_words: np.ndarray, of_points: np.ndarray) -> tuple[list[str], np.ndarray]:
        """Coefficients of the lexicon and of the `points`, as those of words alone, which can be stored."""
        meanings, coefficients = cached(_meanings, self.fit.terms, self.fit.settings.method), of_words.copy()
        coefficients[: len(meanings)] += meanings @ of_points
        columns = np.flatnonzero(coefficients.reshape(len(coefficients), -1).any(1))
        return [self.terms.lexicon[i] for i in columns], coefficients[columns].astype(np.float32)

    def scores(self, words: list[str], coefficients: np.ndarray) -> np.ndarray:
        """`coefficients` has a row for each of the `words`."""
        columns = np.array([self.terms.word_ids.get(word, -1) for word in words], int)
        return self.words[:, columns[columns >= 0]] @ coefficients[columns >= 0]


def _meanings(terms: Terms, method: str) -> np.ndarray:
    """(lexicon, dimensions). Short texts share few words, so a lesson must reach related words too."""
    if method != "semantic":
        return np.zeros((len(terms.lexicon), 0), np.float32)
    from textviz.models.svd import truncated_svd

    words = cached(_weighting, terms).apply(body_counts(terms)[sample(np.flatnonzero(terms.filled), _READ)])
    with one_blas_thread():
        if terms.lists.languages[:1] == ["en"]:
            meanings = lexicon_vectors(terms)
        else:
            parts = sp.hstack(
                [sp.identity(len(terms.lexicon)), character_grams(terms.lexicon)], "csr", np.float32
            )
            meanings = parts @ truncated_svd(words @ parts, _DIMS)[1]
    meanings -= np.average(meanings, 0, np.asarray(words.sum(0)).ravel())
    return (meanings / max(np.linalg.norm(words @ meanings, axis=1).mean(), 1e-9)).astype(np.float32)


def _weighting(terms: Terms) -> Weighting:
    return Weighting.fit(terms.all_counts)


def _softmax(scores: np.ndarray) -> np.ndarray:
    chances = np.exp(scores - scores.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)


def _floored(weights: np.ndarray) -> np.ndarray:
    return (weights + np.float32(_FLOOR / weights.shape[1])) / np.float32(1 + _FLOOR)


def _pull_of_others(
    own: np.ndarray, sources: np.ndarray, topics: np.ndarray, unlike: np.ndarray, n_topics: int
) -> np.ndarray:
    """How many placed documents each of the others is worth. It makes up for how those were chosen.

    own      the others' leading topics; those that are `unlike` the placed documents hold firmer
    sources  the leading topics of the documents that were placed in `topics`
    """
    confirmed = np.bincount(topics[sources == topics], minlength=n_topics)
    # Someone who places only mistakes has passed over documents that were right.
    surplus = max(len(topics) - 3 * int(confirmed.sum()), 0)
    in_all = _OTHERS_WEIGHT + _SURPLUS_WEIGHT * surplus**0.5
    # Someone who confirms the documents of one topic has not read the rest. That topic must not grow.
    sizes = np.maximum(np.bincount(own, minlength=n_topics), 1)
    rate = confirmed @ (np.maximum(confirmed - 1, 0) / sizes) / max(confirmed.sum(), 1)
    is_passed_over = confirmed < rate * sizes / 4
    # Someone who takes documents out of one topic means to leave the rest in it. That topic must not empty.
    taken = np.bincount(sources[(sources != topics) & (sources >= 0)], minlength=n_topics)
    picked = np.maximum(taken - confirmed, 0) * (taken / max(taken.sum(), 1)) ** 2
    firmness = _FIRST_WEIGHT / (1 + (len(topics) / _FEW) ** 2) / sizes.sum() + _SOURCE_WEIGHT * picked / sizes
    pull = in_all / max(len(own), 1) + rate * is_passed_over
    return np.minimum(pull[own] + np.where(unlike, firmness[own], 0), 0.5)


def _unlike(others: sp.csr_matrix, placed: sp.csr_matrix) -> np.ndarray:
    """Which of the `others` share fewer words with the `placed` than most of those do with one another."""
    if (size := placed.shape[0]) < _FEW:
        return np.ones(others.shape[0], bool)
    total = np.asarray(placed.sum(0)).ravel()
    own = (placed @ total - np.asarray(placed.power(2).sum(1)).ravel()) / (size - 1)
    return others @ total / size <= np.quantile(own, _ALIKE)


def widened(weights: np.ndarray, n_topics: int) -> np.ndarray:
    """`weights` with zeros for the topics that were made since."""
    return np.pad(weights, ((0, 0), (0, n_topics - weights.shape[1])))


@dataclass(frozen=True, eq=False)
class Lesson:
    """The regression: a row of coefficients for each of its `words`, then for the root of each weight.

    Only the documents of `batch` and later ones learn it. It has a column for each topic, also for new ones.
    """

    words: list[str]
    coefficients: np.ndarray
    batch: int

    @classmethod
    def of(cls, texts: Texts, weights: np.ndarray, placed: dict[int, int], batch: int) -> "Lesson":
        """What `texts` with these `weights` learn when some rows are `placed` in topics."""
        (rows, topics), k = np.array(sorted(placed.items())).T, weights.shape[1]
        others = np.setdiff1d(sample(np.flatnonzero(texts.fit.doc_topic.any(1)), _OTHERS), rows)
        used = np.concatenate([rows, others])
        texts, weights, n = texts.take(used), weights[used], len(rows)
        columns, leading = np.unique(texts.words[:n].indices), leading_topics(weights)
        words, dense = texts.words[:, columns], np.hstack([np.sqrt(weights), texts.points])
        wanted = _floored(weights)
        start = np.log(wanted)
        moved = np.flatnonzero((leading[:n] != topics) | ~is_clear(weights[:n]))
        wanted[moved] = np.eye(k)[topics[moved]]  # one that was counted there already only holds its place
        pull, unlike = np.ones((len(used), 1), np.float32), _unlike(texts.words[n:], texts.words[:n])
        pull[n:, 0] = _pull_of_others(weights[n:].argmax(1), leading[:n], topics, unlike, k)

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            table = flat.astype(np.float32).reshape(-1, k)
            chances = _softmax(start + words @ table[: len(columns)] + dense @ table[len(columns) :])
            error = pull * (chances - wanted)
            slope = np.vstack([words.T @ error, dense.T @ error]).ravel()
            surprise = -np.sum(pull * wanted * np.log(chances + 1e-30), dtype=float)
            return surprise + _PENALTY / 2 * flat @ flat, slope + _PENALTY * flat

        zeros = np.zeros((len(columns) + dense.shape[1]) * k)
        with one_blas_thread():
            found = scipy.optimize.minimize(
                loss, zeros, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "maxcor": 5}
            )
        of_used, of_weights, of_points = np.split(found.x.reshape(-1, k), [len(columns), len(columns) + k])
        of_words = np.zeros((len(texts.terms.lexicon), k))
        of_words[columns] = of_used
        known, coefficients = texts.by_word(of_words, of_points)
        return cls(known, np.vstack([coefficients, of_weights], dtype=np.float32), batch)

    def applied(self, weights: np.ndarray, texts: Texts) -> np.ndarray:
        """The `weights` of `texts`, corrected."""
        corrected = widened(weights, self.coefficients.shape[1])
        rows = np.flatnonzero((texts.batches >= self.batch) & weights.any(1))
        if not len(rows):
            return corrected
        texts, given = texts.take(rows), corrected[rows]
        of_words, of_weights = np.split(self.coefficients, [len(self.words)])
        shift = texts.scores(self.words, of_words) + np.einsum("dk,kj->dj", np.sqrt(given), of_weights)
        above_floor = np.maximum(_softmax(np.log(_floored(given)) + shift) - _floored(given[:1] * 0), 0)
        # A trace of a new topic in every document would give it the words and the trend of the whole corpus.
        is_new = np.arange(given.shape[1]) >= weights.shape[1]
        above_floor[is_new & (above_floor < above_floor.max(1, keepdims=True))] = 0
        corrected[rows] = mixtures(above_floor)
        return corrected


def reweighted_words(terms: Terms, topic_term: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """`topic_term` once the first documents of `terms` have `new` weights for its topics, not the `old`."""
    counts = terms.counts[: len(old)]
    uses = counts.T @ np.ones(len(old))
    prior = (uses / uses.sum() + 1e-9)[:, None]
    changed = topic_term * ((counts.T @ new + prior) / (counts.T @ old + prior)).T
    return changed / changed.sum(1, keepdims=True)
