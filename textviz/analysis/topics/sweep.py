"""Chooses the number of topics by fitting each number twice, on two halves of the documents.

More topics nearly always predict unseen text better, and fewer are nearly always found again. The
recommendation has the best product of the two with exclusivity and coherence, which fall when a topic is cut
in two. Perplexity is by document completion.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import progress
from textviz.analysis.topics.quality import (
    FEWEST_DOCUMENTS,
    Coherence,
    cohesion,
    exclusivity,
    found_again,
    part_fitter,
    top_columns,
)
from textviz.arrays import sample
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.independence import shuffled
from textviz.models.settings import TopicSettings, resolved
from textviz.models.topic_model import TopicModel
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import Note, listed, note, paragraph, say

SWEEPABLE = ("lda", "semantic", "plsa", "nmf")
AGREED = 0.7  # the share of top words that two fits have in common, where they mostly agree
_HELD_OUT, _MOST_HELD_OUT = 0.15, 2000
_MANY_TOKENS, _ENOUGH_DOCUMENTS = 1_500_000, 5000  # a half is cut down to the first, if it keeps the second
_CLOSE = 0.9  # of the best score; another deal of the documents moves a score by about as much


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Summarised):
    """What `choose_topics` found.

    table   n_topics, perplexity, coherence (NPMI), c_v, exclusivity, stability, beyond_chance and score
    best    the recommended number of topics, which has the highest score: 1
    reason  why, in words; or that no number does better than chance

    The measures are means over the two halves' fits, so they differ from those of `topic_quality`.
    `stability` is shown as "agreement between halves": the share of top words that the two have in common.
    `beyond_chance` is the share of the topics that do better than shuffled words.
    """

    table: pd.DataFrame
    best: int
    reason: Note

    @property
    def is_chance(self) -> bool:
        """Whether no topic did better than shuffled words, whatever their number."""
        return not self.table["beyond_chance"].any()

    @property
    def close(self) -> list[int]:
        """The other numbers of topics that score nearly as well as `best`."""
        return [k for k in self.table["n_topics"][self.table["score"] >= _CLOSE].tolist() if k != self.best]

    @property
    def finest(self) -> int:
        """The most topics on which the two fits still mostly agree; at least `best`."""
        good = (self.table["stability"] >= AGREED) & (self.table["beyond_chance"] > 0)
        return max([self.best, *self.table["n_topics"][good]])

    def summary(self) -> tuple[str, pd.DataFrame]:
        close = listed(map(str, self.close)) if not self.is_chance else ""
        line = paragraph([str(self.reason), close and say("methods.sweep_close", numbers=close)])
        return line, self.table.rename(columns={"stability": "agreement"})


def choose_topics(
    terms: Terms,
    n_topics: Iterable[int] = range(2, 21),
    settings: TopicSettings | None = None,
    *,
    vectors: np.ndarray | None = None,
) -> Sweep:
    """Tries several numbers of topics, and recommends one. It reports the table so far as it goes.

    terms     the Terms of at least ten documents
    n_topics  the numbers to try
    settings  TopicSettings for LDA, semantic topics, PLSA or NMF; by default, LDA's
    vectors   for semantic topics from a sentence model: that model's `vectors`
    """
    settings = TopicSettings() if settings is None else settings
    require_type("terms", terms, Terms)
    require_type("n_topics", n_topics, Iterable)
    require_type("settings", settings, TopicSettings)
    settings = resolved(settings, terms.corpus).in_effect()
    if settings.method not in SWEEPABLE:
        raise TextvizError("topics.cannot_sweep")
    rng = np.random.default_rng(settings.seed)
    unseen, samples = _split(terms, rng)
    low = max(1, len(settings.seed_words))
    high = min(len(samples[0]), terms.n_words)
    tried = sorted({int(k) for k in n_topics if low <= k <= high})
    if not tried:
        raise TextvizError("topics.sweep_range", low=low, high=high)
    fitters = [
        part_fitter(terms, rows, replace(settings, seed=settings.seed ^ i), vectors)
        for i, rows in enumerate(samples)
    ]
    seen = [fitter.terms.frequencies for fitter in fitters]
    given, scored = _dealt_tokens(terms.counts[unseen], np.minimum(*seen) > 0, rng)
    if not scored.nnz:
        raise TextvizError("topics.sweep_needs_more", fewest=FEWEST_DOCUMENTS)
    sampled = terms.take(np.union1d(*samples))
    coherences = {"coherence": Coherence(sampled, "npmi"), "c_v": Coherence(sampled, "c_v")}
    outside = terms.counts[sample(np.setdiff1d(np.flatnonzero(terms.filled), samples[0]), _MOST_HELD_OUT)]
    rows = []
    for done, k in enumerate(tried):
        with progress.part(done / len(tried), (done + 1) / len(tried)):
            with progress.part(0, 0.45):
                first = fitters[0].fit(k)
            with progress.part(0.45, 0.9):
                second = fitters[1].fit(k)
            with progress.part(0.9, 1):
                measures = _measures((first, second), coherences, given, scored)
                tested = cohesion(first, outside)
                beyond_chance = np.mean(tested.found > tested.by_chance(sum(tried)))
                rows.append({"n_topics": k, **measures, "beyond_chance": beyond_chance})
        progress.report((done + 1) / len(tried), pd.DataFrame(rows))
    no_topics = np.mean([-np.log(x[scored.col] / x.sum()) @ scored.data for x in seen]) / scored.data.sum()
    return _recommend(pd.DataFrame(rows), no_topics, settings.method)


def _split(terms: Terms, rng: np.random.Generator) -> tuple[np.ndarray, list[np.ndarray]]:
    """The held-out documents, and two halves of the others, which share none."""
    lengths = terms.lengths
    rows = shuffled(terms.corpus, np.flatnonzero(lengths), rng)
    if len(rows) < FEWEST_DOCUMENTS:
        raise TextvizError("topics.sweep_needs_more", fewest=FEWEST_DOCUMENTS)
    unseen, pool = np.split(rows, [min(round(_HELD_OUT * len(rows)), _MOST_HELD_OUT)])
    size = min(len(pool) // 2, max(int(_MANY_TOKENS / lengths[pool].mean()), _ENOUGH_DOCUMENTS))
    return unseen, [np.sort(pool[:size]), np.sort(pool[-size:])]


def _dealt_tokens(
    counts: sp.csr_matrix, known: np.ndarray, rng: np.random.Generator
) -> tuple[sp.csr_matrix, sp.coo_matrix]:
    """Each document's tokens of `known` words, dealt into two halves."""
    kept = counts.data * known[counts.indices]
    first = rng.binomial(kept, 0.5)
    given, scored = (
        sp.csr_matrix((x, counts.indices, counts.indptr), counts.shape, copy=True)
        for x in (first, kept - first)
    )
    given.eliminate_zeros()
    scored.eliminate_zeros()
    return given, scored.tocoo()


def _surprise(model: TopicModel, given: sp.csr_matrix, scored: sp.coo_matrix) -> float:
    """The negative log-likelihood per token of `scored`, under the mixtures of `given`."""
    mixtures = model.fold_in(given)
    mixtures[~mixtures.any(1)] = model.shares
    chance, rows, columns = np.zeros(scored.nnz), scored.row.astype(np.intp), scored.col.astype(np.intp)
    for weights, words in zip(mixtures.T.astype(float, order="C"), model.topic_term, strict=True):
        chance += weights[rows] * words[columns]
    # PLSA and NMF give some words no chance at all.
    return -np.log(0.999 * chance + 0.001 / model.terms.n_words) @ scored.data / scored.data.sum()


def _measures(
    models: tuple[TopicModel, ...],
    coherences: dict[str, Coherence],
    given: sp.csr_matrix,
    scored: sp.coo_matrix,
) -> dict[str, float]:
    tops = [top_columns(model.topic_term) for model in models]
    return {
        "perplexity": np.exp(np.mean([_surprise(model, given, scored) for model in models])),
        **{name: coherence.of(np.vstack(tops)).mean() for name, coherence in coherences.items()},
        "exclusivity": np.mean([exclusivity(x.topic_term, top) for x, top in zip(models, tops, strict=True)]),
        "stability": found_again(*tops).mean(),
    }


def _recommend(table: pd.DataFrame, no_topics: float, method: str) -> Sweep:
    gain = no_topics - np.log(table["perplexity"].to_numpy())
    agreement = table["stability"].to_numpy()
    if not table["beyond_chance"].any():
        score, reason = np.exp(gain), "topics.reason_chance"
    elif gain.max() < 0.005:
        score, reason = agreement * table["beyond_chance"], "topics.reason_no_gain"
    else:
        gain = gain / gain.max()
        score = gain * agreement * (1 + table["coherence"])
        # Semantic topics take whole documents, common words too, so exclusivity falls with their number.
        score = score if method == "semantic" else score * table["exclusivity"]
        reason = "topics.reason_edge" if score.argmax() == len(table) - 1 else "topics.reason"
    best, table = int(score.argmax()), table.assign(score=score / (score.max() or 1))
    k = int(table["n_topics"].iloc[best])
    return Sweep(table, k, note(reason, best=k, gain=float(gain[best]), agreement=float(agreement[best])))
