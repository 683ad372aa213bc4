"""Whether a topic can be trusted: its coherence, exclusivity and stability, and a plain word for them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import rel_entr

from textviz import progress
from textviz.analysis.topics.coherence import WINDOWS, Coherence, top_columns
from textviz.models.fit import fit
from textviz.models.settings import TopicSettings
from textviz.models.steering import TopicEdit, steer
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms

UNSTABLE_BELOW, MIXED_BELOW_C_V, MIXED_BELOW_EXCLUSIVITY = 0.5, 0.35, 0.3
FEWEST_DOCUMENTS = 10  # of which to take samples
_REFITS, _SAMPLE, _MOST_SAMPLED = 3, 0.8, 40_000


def exclusivity(topic_term: np.ndarray, top: np.ndarray) -> np.ndarray:
    """(topics,): the mean share that a topic has of its top words' probability in all topics."""
    return (np.take_along_axis(topic_term, top, 1) / np.maximum(topic_term.sum(0)[top], 1e-300)).mean(1)


def found_again(top: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(topics,): the share of each row of `top` that its partner in `other` has, matched one to one."""
    theirs = [set(words) for words in other.tolist()]
    shared = np.array([[len(x.intersection(words)) for x in theirs] for words in top.tolist()])
    rows, partners = linear_sum_assignment(shared, maximize=True)
    return np.bincount(rows, shared[rows, partners], len(top)) / top.shape[1]


def refits(terms: Terms, settings: TopicSettings) -> list[TopicModel]:
    """The same model from other seeds, each on another sample of the documents."""
    rng, filled = np.random.default_rng(settings.seed), np.flatnonzero(terms.filled)
    models = []
    for turn in range(_REFITS):
        rows = np.sort(rng.permutation(filled)[: min(int(np.ceil(_SAMPLE * len(filled))), _MOST_SAMPLED)])
        with progress.part(turn / _REFITS, (turn + 1) / _REFITS):
            models.append(fit(terms.take(rows), replace(settings, seed=int(rng.integers(2**30)))))
    return models


def topic_quality(
    model: TopicModel, edits: Sequence[TopicEdit] = (), others: Sequence[TopicModel] | None = None
) -> pd.DataFrame:
    """number, name, verdict, stability, exclusivity, npmi, c_v, umass and divergence; indexed by topic.

    `edits` are those that `model` has had, so that its merged topics are sought among merged topics.
    `others` are its `refits`, where they are at hand. Divergence is from the corpus's word distribution.
    """
    terms, top = model.terms, top_columns(model.topic_term)
    with progress.part(0, 0.7 if others is None else 0):
        others = refits(terms, model.settings) if others is None else others
    again = [found_again(top, top_columns(steer(other, edits).topic_term)) for other in others]
    scores = {"stability": np.mean(again, 0), "exclusivity": exclusivity(model.topic_term, top)}
    for step, measure in enumerate(WINDOWS):
        with progress.part(0.7 + step / 10, 0.8 + step / 10):
            scores[measure] = Coherence(terms, measure).of(top)
    usual = np.maximum(terms.frequencies, 1e-9)
    scores["divergence"] = np.array([rel_entr(row, usual / usual.sum()).sum() for row in model.topic_term])
    mixed = (scores["c_v"] < MIXED_BELOW_C_V) | (scores["exclusivity"] < MIXED_BELOW_EXCLUSIVITY)
    too_few = np.full(len(top), np.count_nonzero(model.leading >= 0) < FEWEST_DOCUMENTS)
    unstable = scores["stability"] < UNSTABLE_BELOW
    verdict = np.select([too_few, unstable, mixed], ["untested", "unstable", "mixed"], "solid")
    about = {"number": np.arange(model.n_topics) + 1, "name": model.names, "verdict": verdict}
    return pd.DataFrame(about | scores).loc[model.shown]
