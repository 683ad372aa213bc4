"""Whether a topic can be trusted: its measures, its test against chance, and a plain verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
import scipy.sparse as sp
from scipy.special import gammainccinv, rel_entr

from textviz import progress
from textviz.arrays import largest
from textviz.checks import require_among, require_type, require_within
from textviz.models.independence import shuffled
from textviz.models.settings import TopicSettings
from textviz.models.steering import TopicEdit, steer
from textviz.models.topic_model import TopicModel
from textviz.models.training import Fitter
from textviz.text.terms import Terms
from textviz.threads import each

UNSTABLE_BELOW, MIXED_BELOW_C_V, MIXED_BELOW_EXCLUSIVITY = 0.5, 0.35, 0.3
FEWEST_DOCUMENTS = 10  # of which to take samples
_REFITS, _HELD_OUT, _MOST_SAMPLED = 3, 0.2, 40_000
# What one refit is tested on helps to shape the others, which raises the variance of their sum so many times.
_OVERLAP = 1 + (_REFITS - 1) * _HELD_OUT / (1 - _HELD_OUT)
_SHORT = 10  # tokens; in shorter documents even a good topic's ten words seldom meet
_FALSE_ALARMS = 0.001  # the risk that any topic of shuffled words passes, among all that are tested
WINDOWS = {"npmi": 10, "c_v": 110, "umass": 2**40}  # in tokens; UMass counts whole documents
_EPSILON = 1e-12


def exclusivity(topic_term: np.ndarray, top: np.ndarray) -> np.ndarray:
    """(topics,): the mean share that a topic has of its top words' probability in all topics."""
    return (np.take_along_axis(topic_term, top, 1) / np.maximum(topic_term.sum(0)[top], 1e-300)).mean(1)


def _shared(top: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(rows of `top`, rows of `other`): how many words they have in common."""
    theirs = [set(words) for words in other.tolist()]
    return np.array([[len(x.intersection(words)) for x in theirs] for words in top.tolist()])


def found_again(top: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(topics,): the share of each row of `top` that its partner in `other` has, matched one to one."""
    shared = _shared(top, other)
    rows, partners = scipy.optimize.linear_sum_assignment(shared, maximize=True)
    return np.bincount(rows, shared[rows, partners], len(top)) / top.shape[1]


class Cohesion(NamedTuple):
    """How far two different words of one document agree about each topic, as a correlation."""

    # (4, topics), which add up over samples: the products of pairs of scores, the weight of those pairs,
    # and the variance and third moment of the products when the tokens are shuffled
    sums: np.ndarray

    @property
    def found(self) -> np.ndarray:
        return self.sums[0] / np.maximum(self.sums[1], 1)

    def by_chance(self, n_tested: int) -> np.ndarray:
        """What none of so many topics of shuffled tokens should exceed, by a gamma with their moments."""
        _, weight, variance, third_moment = np.maximum(self.sums, 1)
        shape, scale = 4 * variance**3 / third_moment**2, third_moment / variance / 2
        return (gammainccinv(shape, _FALSE_ALARMS / n_tested) - shape) * scale / weight


def cohesion(model: TopicModel, unseen: sp.csr_matrix) -> Cohesion:
    """Tests each topic on the counts of documents that did not shape it, against the same words shuffled.

    A token's score is p(topic | its word), less the mean over all tokens. A real topic gathers its words in
    some documents, so the scores of two different words in one document go together. With the tokens
    shuffled across the documents, the moments of these products are known, so nothing need be shuffled.
    """
    lengths = np.asarray(unseen.sum(1), float).ravel()
    counts, lengths = unseen[lengths > 1], lengths[lengths > 1]
    if not len(lengths):
        return Cohesion(np.zeros((4, model.n_topics)))
    shares = np.bincount(counts.indices, counts.data, counts.shape[1]) / lengths.sum()
    used = np.flatnonzero(shares)
    counts, shares = counts[:, used].astype(float), shares[used]
    scores = model.topic_term.T[used] * model.shares / model.word_shares[used, None]
    scores -= np.einsum("w,wk->k", shares, scores)
    scores /= np.sqrt(np.einsum("w,wk,wk->k", shares, scores, scores) + 1e-12)
    # Each document is weighted to give the same variance, however long it is.
    pairs = lengths * (lengths - 1)
    weights = pairs**-0.5
    # A word is not paired with itself, since one that is merely repeated makes no topic.
    same_word = counts.power(2).T @ weights - shares**2 * (weights * pairs).sum()
    products = np.einsum("d,dk->k", weights, np.square(counts @ scores))
    products -= np.einsum("w,wk,wk->k", same_word, scores, scores)
    skew = np.einsum("w,wk,wk,wk->k", shares, scores, scores, scores)
    third_moment = 8 * ((lengths - 2) * weights).sum() + 4 * skew**2 * weights.sum()
    totals = products, (weights * pairs).sum(), 2 * len(lengths), third_moment
    return Cohesion(np.array(np.broadcast_arrays(*totals)))


def _samples(terms: Terms, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each refit, the rows to fit and the rows held out. No row is held out twice."""
    rows = shuffled(terms.corpus, np.flatnonzero(terms.filled), np.random.default_rng(seed))
    n_held_out = min(int(_HELD_OUT * len(rows)), _MOST_SAMPLED // 4)
    samples = []
    for turn in range(_REFITS):
        held_out, rest = np.split(np.roll(rows, turn * len(rows) // _REFITS), [n_held_out])
        samples.append((np.sort(rest[:_MOST_SAMPLED]), held_out))
    return samples


def part_fitter(
    terms: Terms, rows: np.ndarray, settings: TopicSettings, vectors: np.ndarray | None
) -> Fitter:
    """Fits the documents in `rows` alone, over the whole vocabulary. `vectors` are those of all documents."""
    if vectors is not None:
        require_type("vectors", vectors, np.ndarray)
        require_within("len(vectors)", len(vectors), len(terms), len(terms))
    return Fitter(terms.take(rows), settings, vectors=None if vectors is None else vectors[rows])


def refits(terms: Terms, settings: TopicSettings, vectors: np.ndarray | None = None) -> list[TopicModel]:
    """The same model from other seeds, each on another sample of the documents and of their `vectors`."""
    seeds, models = np.random.default_rng(settings.seed).integers(2**30, size=_REFITS), []
    for turn, (rows, _) in enumerate(_samples(terms, settings.seed)):
        with progress.part(turn / _REFITS, (turn + 1) / _REFITS):
            fitter = part_fitter(terms, rows, replace(settings, seed=seeds[turn]), vectors)
            models.append(fitter.fit(settings.n_topics))
    return models


def topic_quality(
    model: TopicModel, edits: Sequence[TopicEdit] = (), others: Sequence[TopicModel] | None = None
) -> pd.DataFrame:
    """Measures of each topic and a verdict: "solid", "mixed", "unstable", "chance" or "untested".

    model   a TopicModel
    edits   the TopicEdits that it has had, so that its merged topics are sought among merged topics
    others  its `refits`, where they are at hand

    The columns are number, name, documents, verdict, stability, exclusivity, npmi, c_v, umass, divergence
    (from the corpus's word distribution), topic_cohesion and chance_cohesion (the most that shuffled words
    reach). The index holds the topics.
    """
    require_type("model", model, TopicModel)
    terms, top = model.terms, top_columns(model.topic_term)
    with progress.part(0, 0.8 if others is None else 0):
        others = refits(terms, model.settings, model.vectors) if others is None else others
    stabilities, sums = [], []
    for other, (_, held_out) in zip(others, _samples(terms, model.settings.seed), strict=True):
        steered = steer(other, edits)
        theirs = top_columns(steered.topic_term)
        stabilities.append(found_again(top, theirs))
        sums.append(cohesion(steered, terms.counts[held_out]).sums[:, _shared(top, theirs).argmax(1)])
    scores = {"stability": np.mean(stabilities, 0), "exclusivity": exclusivity(model.topic_term, top)}
    with progress.part(0.8, 0.8):
        coherences = each(lambda measure: Coherence(terms, measure).of(top), list(WINDOWS))
    scores.update(zip(WINDOWS, coherences, strict=True))
    usual = np.maximum(terms.frequencies, 1e-9)
    scores["divergence"] = np.array([rel_entr(row, usual / usual.sum()).sum() for row in model.topic_term])
    pooled = Cohesion(np.sum(sums, 0))
    scores |= {"topic_cohesion": pooled.found, "chance_cohesion": pooled.by_chance(len(top)) * _OVERLAP**0.5}
    incoherent = (scores["c_v"] < MIXED_BELOW_C_V) & (np.median(terms.lengths[terms.filled]) >= _SHORT)
    failings = {
        "untested": np.full(len(top), np.count_nonzero(terms.filled) < FEWEST_DOCUMENTS or len(top) < 2),
        "chance": scores["topic_cohesion"] <= scores["chance_cohesion"],
        "unstable": scores["stability"] < UNSTABLE_BELOW,
        "mixed": incoherent | (scores["exclusivity"] < MIXED_BELOW_EXCLUSIVITY),
    }
    verdict = np.select(list(failings.values()), list(failings), "solid")
    about = {
        "number": np.arange(model.n_topics) + 1,
        "name": model.names,
        "documents": model.sizes,
        "verdict": verdict,
    }
    return pd.DataFrame(about | scores).loc[model.shown]


def top_columns(topic_term: np.ndarray, n: int = 10) -> np.ndarray:
    """(topics, n): the columns of each topic's likeliest words, in order."""
    return np.array([largest(row, n) for row in topic_term])


class Coherence:
    """NPMI or C_v (Röder, Both and Hinneburg 2015) or UMass (Mimno et al. 2011), on one corpus.

    The figures are those of gensim's CoherenceModel with its default windows, down to how it counts them.
    It remembers where it has found each word, for the next topics.
    """

    def __init__(self, terms: Terms, measure: str = "npmi") -> None:
        require_among("measure", measure, WINDOWS)
        self._measure, self._n_words = measure, terms.n_words
        self._tokens = terms.token_ids[terms.token_ids < terms.n_words]
        lengths = terms.lengths
        self._starts = np.append(0, np.cumsum(lengths))
        self._first_window = np.append(0, np.cumsum(np.maximum(lengths - WINDOWS[measure] + 1, 1)))
        self._edges: dict[int, np.ndarray] = {}

    def of(self, top: np.ndarray) -> np.ndarray:
        """(topics,): the coherence of each row of `top`, of at most 63 words. Higher is better."""
        if top.shape[1] < 2:
            return np.zeros(len(top))
        self._locate([word for word in np.unique(top).tolist() if word not in self._edges])
        scores = []
        for done, words in enumerate(top.tolist()):
            progress.report(done / len(top))
            scores.append(_coherence(self._joint(words), self._measure))
        return np.array(scores)

    def _locate(self, words: list[int]) -> None:
        wanted = np.zeros(self._n_words, bool)
        wanted[words] = True
        places = np.flatnonzero(wanted[self._tokens])
        cells = places, self._tokens[places], [0, len(places)]
        uses = sp.csr_matrix(cells, (1, self._n_words)).tocsc()  # a counting sort
        by_word = np.split(uses.data, uses.indptr[1:][words])
        self._edges |= {word: self._runs(x) for word, x in zip(words, by_word, strict=False)}

    def _runs(self, uses: np.ndarray) -> np.ndarray:
        """The windows at which a word comes in and goes out, by turns, from the places of its uses."""
        row = np.searchsorted(self._starts, uses, "right") - 1
        enters = np.maximum(uses - WINDOWS[self._measure] + 1, self._starts[row])
        # gensim takes a word out of the window as soon as any one use of it leaves.
        leaves = uses[np.searchsorted(uses, enters)] + 1
        shift = self._first_window[row] - self._starts[row]
        runs = np.column_stack([enters + shift, np.minimum(leaves + shift, self._first_window[row + 1])])
        return runs[np.diff(leaves, prepend=-1) > 0].ravel()

    def _joint(self, words: list[int]) -> np.ndarray:
        """(words, words): the share of the sliding windows that hold both words."""
        bits = 1 << np.arange(len(words), dtype=np.int64)
        edges = np.concatenate([self._edges[word] for word in words])
        order = np.argsort(edges, kind="stable")
        flips = np.repeat(bits, [len(self._edges[word]) for word in words])[order]
        which, word_sets = pd.factorize(np.bitwise_xor.accumulate(flips)[:-1])
        windows = np.bincount(which, np.diff(edges[order]), len(word_sets))
        held = (word_sets & bits[:, None] > 0).astype(float)
        return (held * windows) @ held.T / self._first_window[-1]


def _coherence(joint: np.ndarray, measure: str) -> float:
    alone = np.maximum(np.diag(joint), _EPSILON)
    later, earlier = np.tril_indices(len(joint), -1)
    if measure == "umass":
        return np.log((joint[later, earlier] + _EPSILON) / alone[earlier]).mean()
    # Two words that are in every window have an NPMI of 0/0; its limit is 1.
    ratio = np.log((joint + _EPSILON) / np.outer(alone, alone)) / -np.log(joint + _EPSILON)
    npmi = np.where(joint < 1, ratio, 1)
    if measure == "npmi":
        return npmi[later, earlier].mean()
    whole = npmi.sum(0)
    return (npmi @ whole / np.maximum(np.linalg.norm(npmi, axis=1) * np.linalg.norm(whole), _EPSILON)).mean()
