"""A reader's answers on random documents, and what they say of the topics as those are now.

A corpus has one random order, in which a document's place depends on that document alone. A sample is the
beginning of that order, among all documents or among those of a topic. So when a file is added or a topic
changes, what was read is still part of the sample, and only the newcomers need reading.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.analysis.topics.agreement import (
    agreement,
    agreement_row,
    as_table,
    by_document,
    first_rows,
    taught_rows,
    wilson,
)
from textviz.cache import cached
from textviz.checks import as_tuples, require_type, require_whole
from textviz.errors import TextvizError
from textviz.ingest.batches import batch_ends, fitted_size
from textviz.ingest.corpus import Corpus
from textviz.models.anchors import document_keys, document_rows
from textviz.models.edits import Merge, Split
from textviz.models.topic_model import TopicModel

SAMPLE = 20  # documents that are read at a time; fewer say too little for a corrected count
_BETWEEN_NAMES = r"[;,|/、，；\n]"
_COLUMNS = {
    "topic": int,
    "documents": int,
    "read": int,
    "marked_right": int,
    "precision": float,
    "low": float,
    "high": float,
    "added_since": int,
}


@dataclass(frozen=True)
class TopicCheck:
    """A reader's answers: whether each of some documents raises each of some topics. See `TopicCheck.of`.

    topics     the ids of each one's parts
    documents  their keys
    marks      the answers, a document after another
    counted    the same for the model, when they were given
    batch      the latest that there was to draw them from
    in_order   whether the documents were drawn in the corpus's random order
    """

    topics: tuple[tuple[str, ...], ...]
    documents: tuple[str, ...]
    marks: tuple[bool, ...]
    counted: tuple[bool, ...]
    batch: int = 0
    in_order: bool = True

    def __post_init__(self) -> None:
        if not len(self.marks) == len(self.counted) == len(self.topics) * len(self.documents):
            raise TextvizError("agreement.too_many_marks", marks=len(self.marks), n=len(self.documents))

    @classmethod
    def of(cls, model: TopicModel, topic: int, marks: Iterable[bool]) -> "TopicCheck":
        """The check of a `topic` of `model`, with `marks`: True or False for each of its `check_sample`."""
        given = as_tuples(marks)
        require_type("marks", given, list, tuple)
        for mark in given:
            require_type("marks", mark, bool)
        return cls.on(model, check_sample(model, topic, len(given)), [topic], given)

    @classmethod
    def on(cls, model: TopicModel, rows: ArrayLike, topics: Sequence[int], truth: ArrayLike) -> "TopicCheck":
        """The answers `truth`, which is (rows, topics), for `rows` of a `check_sample` of `model`."""
        rows, identities = np.asarray(rows, int), _identities(model)
        return cls(
            tuple(identities[topic] for topic in model.checked(topics)),
            document_keys(model.terms.corpus, rows),
            tuple(np.asarray(truth, bool).ravel().tolist()),
            tuple(by_document(model, model.members)[rows][:, topics].ravel().tolist()),
            int(model.terms.corpus.batches[-1]),
        )


def _identities(model: TopicModel) -> list[tuple[str, ...]]:
    """What each topic is made of. One that was split keeps its id, but is no longer what a reader judged."""
    split: list[int] = []
    for step in model.edits.steps:
        if isinstance(step, Merge):
            split = [step.numbers[topic] for topic in split]
        elif isinstance(step, Split):
            split.append(step.topic)
    return [
        (*topic.parts, *(f"split-{turn}" for turn, number in enumerate(split) if number == k))
        for k, topic in enumerate(model.topics)
    ]


def _random_order(corpus: Corpus) -> np.ndarray:
    keys = document_keys(corpus, range(len(corpus)))
    return np.argsort([crc32(key.encode("utf-8", "surrogatepass")) for key in keys], kind="stable")


def check_sample(model: TopicModel, topic: int | None = None, n: int | None = SAMPLE) -> np.ndarray:
    """The row numbers of a random sample of documents.

    model  a TopicModel
    topic  the one that counts them, from 0; by default, they are drawn from all that have an answer
    n      how many at most; a larger sample begins with the smaller one
    """
    require_type("model", model, TopicModel)
    if topic is not None:
        require_whole("topic", topic, 0, model.n_topics - 1)
    if n is not None:
        require_whole("n", n, 0)
    order = cached(_random_order, model.terms.corpus)
    return order[by_document(model, model.answered if topic is None else model.members[:, topic])[order]][:n]


class Answers(NamedTuple):
    """All but `batches` are masks of (documents, topics)."""

    read: np.ndarray
    ticked: np.ndarray
    in_order: np.ndarray
    # The model's members; but for a document that the user has corrected, what the model said when it was
    # read. Otherwise the sample would flatter the model that it has taught.
    counted: np.ndarray
    batches: np.ndarray  # (topics,): the latest that its sample was drawn from

    def ends(self, corpus: Corpus, topic: int) -> list[int]:
        """The ends of the batches that a `topic`'s sample may stand for, from the latest back."""
        return [end for end in batch_ends(corpus, 0)[::-1] if end <= fitted_size(corpus, self.batches[topic])]


def answers(model: TopicModel, checks: TopicCheck | Iterable[TopicCheck]) -> Answers:
    """The `checks` where they apply; of two answers, the later. A merge or a theme needs all its parts'."""
    require_type("model", model, TopicModel)
    checks = list(checks) if isinstance(checks, Iterable) else [checks]
    for check in checks:
        require_type("checks", check, TopicCheck)
    identities = list(map(set, _identities(model)))
    applying = {asked: _applying(asked, identities) for asked in {check.topics for check in checks}}
    rows = document_rows(model.terms.corpus, [key for check in checks for key in check.documents])
    taught, firsts = set(taught_rows(model).tolist()), first_rows(model)
    read, ticked, in_order = np.zeros((3, *model.members.shape), bool)
    counted, batches = by_document(model, model.members), np.zeros(model.n_topics, int)
    for check in checks:
        topics, within = applying[check.topics]
        batches[topics] = np.maximum(batches[topics], check.batch)
        given = np.reshape([check.marks, check.counted], (2, len(check.documents), len(check.topics)))
        for key, marks, before in zip(check.documents, *(given.astype(bool) @ within), strict=True):
            if key in rows:
                row = firsts[rows[key]]
                read[row, topics], ticked[row, topics], in_order[row, topics] = True, marks, check.in_order
                if row in taught:
                    counted[row, topics] = before
    return Answers(read, ticked, in_order, counted, batches)


def _applying(asked: Sequence[tuple[str, ...]], identities: list[set[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The topics that consist of some that were `asked` about; and (asked, those): which is in which."""
    within = np.array([[whole.issuperset(parts) for whole in identities] for parts in asked])
    topics = np.flatnonzero(np.array(list(map(len, asked))) @ within == list(map(len, identities)))
    return topics, within[:, topics]


def check_table(model: TopicModel, checks: TopicCheck | Iterable[TopicCheck]) -> pd.DataFrame:
    """The precision of each shown topic, from those of its documents that were read.

    model   a TopicModel
    checks  TopicChecks; of several answers on one document, the last holds

    The columns are topic, topic_title, documents (that the sample stands for), read, marked_right, precision,
    low and high (95%), and added_since: the topic's documents in later batches, of which it says nothing.
    Documents that have joined the sample unread widen the interval; a topic with too many is left out.
    """
    given, rows = answers(model, checks), []
    for topic in (k for k in model.shown if given.read[:, k].any()):
        everyone = check_sample(model, None, None)
        order, members = everyone[given.counted[everyone, topic]], check_sample(model, topic, None)
        for end in given.ends(model.terms.corpus, topic):
            drawn = order[order < end]
            reach = np.flatnonzero(given.in_order[drawn, topic]).max(initial=0)
            read, unread = given.read[drawn, topic].sum(), (~given.read[drawn[:reach], topic]).sum()
            if read and unread <= read / 2:
                right, size = given.ticked[drawn, topic].sum(), (members < end).sum()
                low = wilson(right, read + unread, len(drawn))[0]
                high = wilson(right + unread, read + unread, len(drawn))[1]
                rows.append((topic, size, read, right, right / read, low, high, model.sizes[topic] - size))
                break
    return model.titled(pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS))


def n_read(is_read: np.ndarray) -> int:
    """How many of a sample were read before the first that was not."""
    return int(np.logical_and.accumulate(is_read).sum())


def checked_counts(model: TopicModel, checks: Iterable[TopicCheck], column: str = "") -> pd.DataFrame:
    """The table of `agreement`, from the sample of all documents in `checks`, or else from a coded `column`.

    Until the sample has been filled up from an added batch, the figures are of the earlier documents.
    """
    if column:
        truth = coded_earlier(model, column)
        return agreement(model, truth.index, truth)
    given, order, rows = answers(model, checks), check_sample(model, None, None), []
    for topic in (k for k in model.shown if given.read[:, k].any()):
        populations = {end: order[order < end] for end in given.ends(model.terms.corpus, topic)}
        sizes = {end: n_read(given.read[drawn, topic]) for end, drawn in populations.items()}
        end = max(sizes, key=sizes.__getitem__)
        drawn, counted = populations[end], given.counted[:end, topic]
        sample = drawn[: sizes[end]]
        if len(sample) >= min(SAMPLE, max(len(drawn), 1)):
            figures = agreement_row(given.ticked[sample, topic], counted[sample], counted.sum(), len(drawn))
            rows.append(
                {"topic": topic, "documents": (check_sample(model, topic, None) < end).sum(), **figures}
            )
    return as_table(model, rows)


def coded_earlier(model: TopicModel, column: str) -> pd.DataFrame:
    """For each row with anything in `column`, whether it names each topic that the column names at all."""
    if model.settings.method == "labeled_lda":
        raise TextvizError("agreement.learned_from_labels")
    cells = model.terms.corpus.column(column).fillna("").astype(str).str.strip()
    cells, named = cells[cells != ""], {}
    for name, title in zip(model.names, model.titles, strict=True):
        either = f"(?:{re.escape(name)}|{re.escape(title)})"
        pattern = re.compile(rf"(?i)(?:^|{_BETWEEN_NAMES})\s*{either}\s*(?:$|{_BETWEEN_NAMES})")
        if naming := list(filter(pattern.search, cells.unique())):
            named[name] = cells.isin(naming)
    if not named:
        raise TextvizError("agreement.no_names", column=column, name=model.names[0])
    return pd.DataFrame(named)
