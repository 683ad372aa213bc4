"""How topics evolve: each period is fitted by itself, and the topics of neighbouring periods are joined."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from textviz import progress
from textviz.analysis.topics.compare import side_words, word_similarities
from textviz.analysis.topics.events import Period, are_joined, is_absent
from textviz.analysis.topics.periods import FEWEST_DOCUMENTS, period_breaks, period_names
from textviz.analysis.topics.quality import part_fitter
from textviz.analysis.topics.sweep import SWEEPABLE
from textviz.checks import require_among, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.independence import independent
from textviz.models.settings import TopicSettings, resolved
from textviz.models.topic_model import TopicModel
from textviz.models.training import Fitter
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import Note, note, say

_FALSE_ALARMS = 0.05  # the risk of any event among shuffled dates, before the demand that it be large
_TESTS = 8  # of a topic: against each neighbour, three for its absence and one for a split
_SAME = 0.6  # two topics of one period whose documents are so alike are one
_FEWEST_LED = 5  # documents that a topic must lead
_AKIN = 0.15  # the least similarity of a part to the whole
_LINKED = 0.25  # a similarity that topics of different subjects seldom reach


@dataclass(frozen=True, eq=False, repr=False)
class Evolution(Summarised):
    """What `evolution` found. Each period numbers its own topics.

    topics     period, topic, topic_title, documents, share (of the period's documents), origin, fate, words
    flows      period, topic, next_period, next_topic, each topic with its title; similarity and kind
    periods    their names, in order
    models     each period's TopicModel, of its own documents
    documents  each period's row numbers in the corpus
    notes      what the reader should know

    An origin is "first" (in the first period), "continuing", "new", "split" or "merged". A fate is
    "continuing", "split", "merged", "ended" or "last". A flow is "continuing", "split", "merged" or
    "related": the two fits cut one subject differently, and the documents show no change. Only a first or
    new topic has no flow in, and only a last or ended one has none out.
    """

    topics: pd.DataFrame
    flows: pd.DataFrame
    periods: tuple[str, ...]
    models: tuple[TopicModel, ...]
    documents: tuple[np.ndarray, ...]
    notes: tuple[Note, ...] = ()

    def rows(self, period: str, topic: int) -> np.ndarray:
        """The row numbers of the documents that are counted under a `period`'s `topic`, the surest first."""
        require_among("period", period, self.periods)
        place = self.periods.index(period)
        model = self.models[place]
        (topic,) = model.checked(topic)
        own = np.flatnonzero(model.members[:, topic])
        lengths = np.diff(model.terms.counts.indptr)[own]
        sureness = model.doc_topic[own, topic] * lengths / (lengths + 5)  # a very short text leads by chance
        return self.documents[place][own[np.argsort(-sureness, kind="stable")]]

    @property
    def events(self) -> dict[str, int]:
        """How many topics are new, have split, come of a merge, and have ended."""
        origin, fate = self.topics["origin"], self.topics["fate"]
        columns = {"new": origin, "split": fate, "merged": origin, "ended": fate}
        return {event: int((column == event).sum()) for event, column in columns.items()}

    def summary(self) -> tuple[str, pd.DataFrame]:
        key = "evolution.summary" if any(self.events.values()) else "evolution.summary_none"
        return say(key, periods=len(self.periods), **self.events), self.topics.drop(columns="topic")


def evolution(
    terms: Terms,
    breaks: Iterable[object] | None = None,
    *,
    n_topics: int | None = None,
    settings: TopicSettings | None = None,
    vectors: np.ndarray | None = None,
) -> Evolution:
    """Fits the topics of each period, and finds which continue, are new, split, merge or end.

    terms     the Terms of documents with dates; those without one are left out
    breaks    the years, months or days on which a new period begins, as a list or with commas between; by
              default there are up to four periods of about equal numbers of documents
    n_topics  the most topics in a period, by default that of `settings`; a period whose documents cannot
              tell so many apart gets fewer
    settings  TopicSettings for the method and the seed; by default, LDA's
    vectors   for semantic topics from a sentence model: that model's `vectors`
    """
    settings = TopicSettings() if settings is None else settings
    require_type("terms", terms, Terms)
    require_type("settings", settings, TopicSettings)
    n_topics = settings.n_topics if n_topics is None else n_topics
    require_whole("n_topics", n_topics, 1)
    settings = replace(resolved(settings, terms.corpus), seed_words=())
    if settings.method not in SWEEPABLE:
        raise TextvizError("evolution.other_method")
    rows = np.flatnonzero(~np.isnat(terms.corpus.dates))
    dates = terms.corpus.dates[rows]
    starts = period_breaks(dates[terms.filled[rows]], breaks)
    names = period_names(dates, starts)
    documents = tuple(rows[np.searchsorted(starts, dates, "right") == place] for place in range(len(names)))
    periods = []
    for place, own in enumerate(documents):
        with progress.part(0.9 * place / len(names), 0.9 * (place + 1) / len(names)):
            periods.append(_fit(part_fitter(terms, own, settings, vectors), n_topics))
    models = tuple(period.model for period in periods)
    least = -ndtri(_FALSE_ALARMS / (_TESTS * sum(model.n_topics for model in models)))
    steps = [_step(before, after, least) for before, after in pairwise(periods)]
    tables = _topics(names, models, steps), _flows(names, models, steps)
    return Evolution(*tables, names, models, documents, _notes(terms, rows, len(names)))


def _notes(terms: Terms, dated: np.ndarray, n_periods: int) -> tuple[Note, ...]:
    notes = []
    if len(dated) < len(terms):
        notes.append(note("evolution.undated", n=len(terms) - len(dated)))
    if (n_sources := len(np.unique(independent(terms.corpus)[dated]))) < FEWEST_DOCUMENTS * n_periods:
        notes.append(note("evolution.few_sources", n=n_sources))
    return tuple(notes)


def _fit(fitter: Fitter, n_topics: int) -> Period:
    """Fits again with fewer topics, while some are nearly empty or repeat another."""
    done = 0.0
    while True:
        with progress.part(done, done := (1 + done) / 2):
            period = Period(fitter.fit(n_topics))
        model = period.model
        used = np.bincount(model.leading + 1, minlength=model.n_topics + 1)[1:] >= _FEWEST_LED
        # Only a larger topic makes one a repeat. A small mixture of two subjects must not make those one.
        distinct = int(np.sum(~np.tril(period.alike()[used][:, used] > _SAME, -1).any(1)))
        n_topics = max(1, distinct, model.n_topics // 2)  # among far too many, hardly any is large enough
        if n_topics == model.n_topics:
            return period


class _Side(NamedTuple):
    """What the topics of one period come from, or lead to, in its neighbour."""

    closest: np.ndarray  # (topics,): in the neighbour
    absent: set[int]  # the topics that the neighbour lacks
    parted: set[int]  # those that are one topic with another in the neighbour


def _side(similar: np.ndarray, own: Period, other: Period, least: float) -> _Side:
    """`similar` is (own topics, the other's)."""
    closest, likeness = similar.argmax(1), similar.max(1)
    absent, parted = set(), set()
    for topic, partner in enumerate(closest.tolist()):
        continues = likeness[topic] >= _LINKED and similar[:, partner].argmax() == topic
        heir = int(np.where(closest == partner, likeness, -1).argmax())
        if heir != topic and likeness[topic] >= _AKIN and are_joined((heir, topic), own, other, least):
            parted |= {heir, topic}
        elif not continues and is_absent(topic, own, other, least):
            absent.add(topic)
    return _Side(closest, absent - parted, parted)


def _reconcile(side: _Side, other: _Side, similar: np.ndarray) -> None:
    """Sees that no topic of `other` that goes on is closest to one of `side` that is said not to.

    Its plain parent or heir is not absent after all. A distant one gives way to the closest that is there.
    """
    for topic in sorted(set(range(len(similar))) - other.absent):
        present = sorted(set(range(similar.shape[1])) - side.absent)
        if similar[topic].max() >= _LINKED or topic in other.parted or not present:
            side.absent.discard(other.closest[topic])
        else:
            other.closest[topic] = present[similar[topic, present].argmax()]


class _Step(NamedTuple):
    """From one period to the next."""

    links: dict[tuple[int, int], str]  # the kind of each flow
    similar: np.ndarray
    origins: list[str]  # of the later topics
    fates: list[str]  # of the earlier ones


def _step(before: Period, after: Period, least: float) -> _Step:
    similar = word_similarities(before.model, after.model)
    later = _side(similar.T, after, before, least)
    earlier = _side(similar, before, after, least)
    for _ in range(2):  # a topic that is no longer absent needs a partner in its turn
        _reconcile(earlier, later, similar.T)
        _reconcile(later, earlier, similar)
    back = {(a, b) for b, a in enumerate(later.closest.tolist())}
    forth = set(enumerate(earlier.closest.tolist()))
    links = {}
    for a, b in sorted(back | forth):
        if (a, b) in back and b in later.parted:
            links[a, b] = "split"
        elif (a, b) in forth and a in earlier.parted:
            links[a, b] = "merged"
        elif a not in earlier.absent and b not in later.absent:
            links[a, b] = "continuing" if (a, b) in back & forth and similar[a, b] >= _LINKED else "related"
    # Where a merge has lost all but one of its flows to a split, it is no merge.
    merges = Counter(b for (_, b), kind in links.items() if kind == "merged")
    links |= {pair: "related" for pair, kind in links.items() if kind == "merged" and merges[pair[1]] < 2}
    origins = ["new" if b in later.absent else "continuing" for b in range(after.model.n_topics)]
    fates = ["ended" if a in earlier.absent else "continuing" for a in range(before.model.n_topics)]
    for (a, b), kind in links.items():
        if kind in ("split", "merged"):
            fates[a] = origins[b] = kind
    return _Step(links, similar, origins, fates)


def _topics(names: tuple[str, ...], models: tuple[TopicModel, ...], steps: list[_Step]) -> pd.DataFrame:
    tables = []
    for place, (name, model) in enumerate(zip(names, models, strict=True)):
        columns = {
            "period": name,
            "topic": model.shown,
            "documents": model.sizes,
            "share": model.document_shares,
            "origin": steps[place - 1].origins if place else "first",
            "fate": steps[place].fates if place < len(steps) else "last",
            "words": [", ".join(side_words(model, topic)) for topic in model.shown],
        }
        tables.append(model.titled(pd.DataFrame(columns)))
    return pd.concat(tables, ignore_index=True)


def _flows(names: tuple[str, ...], models: tuple[TopicModel, ...], steps: list[_Step]) -> pd.DataFrame:
    columns = ["period", "topic", "next_period", "next_topic", "similarity", "kind"]
    tables = []
    for place, step in enumerate(steps):
        rows = [
            (names[place], a, names[place + 1], b, step.similar[a, b], x) for (a, b), x in step.links.items()
        ]
        table = pd.DataFrame(rows, columns=columns).astype(
            {"topic": int, "next_topic": int, "similarity": float}
        )
        tables.append(models[place + 1].titled(models[place].titled(table), "next_topic"))
    return pd.concat(tables, ignore_index=True)
