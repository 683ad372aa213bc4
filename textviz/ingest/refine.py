"""The user's changes to a loaded corpus. They are kept apart from it, so that each can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from textviz.checks import require_among, require_type
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import between
from textviz.ingest.language import LANGUAGES, language
from textviz.ingest.origin import check_split
from textviz.ingest.scales import parse_numbers
from textviz.ingest.split import LENGTH, split


def _tuples(value: Any) -> Any:
    if isinstance(value, dict):
        value = value.items()
    if isinstance(value, Filter):
        return value
    return tuple(map(_tuples, value)) if pd.api.types.is_list_like(value) else str(value)


def _freeze(record: Any, *names: str) -> None:
    """People pass lists, dicts and single strings; settings must compare and hash by value."""
    for name in names:
        value = getattr(record, name)
        object.__setattr__(record, name, _tuples(value if pd.api.types.is_list_like(value) else [value]))


@dataclass(frozen=True)
class Filter:
    """Keeps the documents that meet all that is given, or with `exclude` the others."""

    column: str  # "" is the text itself
    values: tuple[str, ...] = ()  # the cell is one of these
    contains: str = ""  # in any case
    low: float | None = None
    high: float | None = None
    exclude: bool = False

    def __post_init__(self) -> None:
        _freeze(self, "values")

    def keeps(self, corpus: Corpus) -> np.ndarray:
        """A mask of the documents of `corpus` that pass."""
        cells = corpus.column(self.column) if self.column else pd.Series(corpus.texts, dtype=object)
        kept = np.ones(len(corpus), bool)
        if self.values:
            groups = corpus.categories(self.column) if self.column else cells
            kept &= (cells.isin(self.values) | groups.isin(self.values)).to_numpy()
        if self.contains:
            kept &= cells.str.contains(self.contains, case=False, regex=False).to_numpy(bool)
        if self.low is not None or self.high is not None:
            low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
            numbers = corpus.numbers(self.column) if self.column else None
            kept &= (
                pd.Series(parse_numbers(cells) if numbers is None else numbers).between(low, high).to_numpy()
            )
        return kept != self.exclude


@dataclass(frozen=True)
class Refinement:
    """Applied in the order of its fields."""

    split: str = "none"  # or "line", "paragraph", "sentence", "length"
    length: int = LENGTH
    added_labels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (label, the ids of its documents)
    merged_labels: tuple[tuple[str, str], ...] = ()  # (label, the label that it becomes)
    with_labels: tuple[str, ...] = ()  # keeps the documents that have any of these; empty keeps all
    dropped_labels: tuple[str, ...] = ()  # their documents stay
    since: str = ""  # the first day, month or year to keep
    until: str = ""  # the last
    filters: tuple[Filter, ...] = ()
    language: str = ""  # keeps the documents that are mostly "zh" or mostly "en"
    only_ids: tuple[str, ...] = ()  # a sub-corpus, by document id; empty keeps all
    drop_duplicates: bool = False  # keeps the first of each text
    # Without effect: `with_labels`, and (`since`, `until`), while their column is not the one in use.
    paused_labels: tuple[str, ...] = ()
    paused_dates: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_split(self.split, self.length)
        if self.language != "":
            require_among("language", self.language, LANGUAGES)
        for name in ("since", "until"):  # a year may come as a number, and a day as a date
            object.__setattr__(self, name, str(getattr(self, name) or ""))
        _freeze(self, "added_labels", "merged_labels", "with_labels", "dropped_labels", "filters", "only_ids")
        _freeze(self, "paused_labels", "paused_dates")

    def merging(self, labels: Sequence[str], into: str) -> "Refinement":
        """With `labels`, as they are now named, made the label `into`. What was chosen for them follows."""
        renamed = dict.fromkeys(labels, into)
        earlier = {old: renamed.get(new, new) for old, new in self.merged_labels}
        return replace(
            self,
            merged_labels=tuple(pair for pair in (renamed | earlier).items() if pair[0] != pair[1]),
            with_labels=tuple(dict.fromkeys(renamed.get(x, x) for x in self.with_labels)),
            dropped_labels=tuple(x for x in self.dropped_labels if x not in renamed and x != into),
        )

    def unmerging(self, into: str, corpus: Corpus | None = None) -> "Refinement":
        """With the label `into` taken apart again. What was chosen for it holds for its parts in `corpus`."""
        parts = [old for old, new in self.merged_labels if new == into]
        if corpus is None or into in {*corpus.label_rows, *dict(self.added_labels)}:
            parts.insert(0, into)

        def apart(labels: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(x for name in labels for x in (parts if name == into else [name])))

        return replace(
            self,
            merged_labels=tuple(pair for pair in self.merged_labels if pair[1] != into),
            with_labels=apart(self.with_labels),
            dropped_labels=apart(self.dropped_labels),
        )

    def known_labels(self, corpus: Corpus) -> set[str]:
        """The labels of `corpus`, with those that are added to it and those that they are merged into."""
        known = {*corpus.label_rows, *dict(self.added_labels)}
        return known | {into for label, into in self.merged_labels if label in known}

    def carried(self, old: Corpus, new: Corpus) -> "Refinement":
        """For `new`, which is `old` read another way. Labels and dates that it lacks are paused."""
        kept = replace(
            self, filters=tuple(x for x in self.filters if not x.column or x.column in new.columns)
        )
        if len(old) != len(new):
            kept = replace(kept, added_labels=(), only_ids=())
        elif old.ids != new.ids:  # the same rows under other ids
            now = dict(zip(old.ids, new.ids, strict=True))

            def renamed(ids: tuple[str, ...]) -> tuple[str, ...]:
                cut = [(x, "", "") if x in now else x.rpartition("-") for x in ids]  # a piece's parent
                return tuple(now[name] + dash + piece for name, dash, piece in cut if name in now)

            added = tuple((label, renamed(ids)) for label, ids in self.added_labels)
            kept = replace(kept, added_labels=added, only_ids=renamed(self.only_ids))
        known, wanted = kept.known_labels(new), dict.fromkeys((*self.with_labels, *self.paused_labels))
        kept = replace(
            kept,
            with_labels=tuple(x for x in wanted if x in known),
            paused_labels=tuple(x for x in wanted if x not in known),
        )
        span = (self.since, self.until) if self.since or self.until else self.paused_dates
        if np.isnat(new.dates).all():
            return replace(kept, since="", until="", paused_dates=span)
        return replace(kept, since=span[0], until=span[1], paused_dates=()) if span else kept


def _relabelled(labels: list[list[str]], becomes: dict[str, str | None]) -> list[list[str]]:
    def changed(names: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (becomes.get(name, name) for name in names))))

    return [names if becomes.keys().isdisjoint(names) else changed(names) for names in labels]


def refine(corpus: Corpus, refinement: Refinement) -> Corpus:
    """The documents of `corpus` that `refinement` keeps, with its labels and its splitting."""
    require_type("corpus", corpus, Corpus)
    require_type("refinement", refinement, Refinement)
    given, parent_ids = corpus, corpus.ids
    corpus = untouched = corpus.remembering()
    if refinement.split != "none":
        corpus, parents = split(corpus, [refinement.split] * len(corpus), refinement.length)
        parent_ids = [parent_ids[row] for row in parents]

    def named(ids: tuple[str, ...]) -> np.ndarray:
        """An id names a document and all of its pieces."""
        given = set(ids)
        return np.array([x in given or y in given for x, y in zip(corpus.ids, parent_ids, strict=True)], bool)

    labels = corpus.labels
    for label, ids in refinement.added_labels:
        labels = [[*x, label] if y and label not in x else x for x, y in zip(labels, named(ids), strict=True)]
    if refinement.merged_labels and any(labels):
        labels = _relabelled(labels, dict(refinement.merged_labels))
    kept = np.ones(len(corpus), bool)
    if wanted := set(refinement.with_labels):
        kept &= np.array([not wanted.isdisjoint(names) for names in labels], bool)
    if refinement.dropped_labels and any(labels):
        labels = _relabelled(labels, dict.fromkeys(refinement.dropped_labels))
    if refinement.since or refinement.until:
        kept &= between(corpus.dates, refinement.since, refinement.until)
    for rule in refinement.filters:
        kept &= rule.keeps(corpus)
    if refinement.language:
        kept &= np.array([language(text) == refinement.language for text in corpus.texts], bool)
    if refinement.only_ids:
        kept &= named(refinement.only_ids)
    if labels is not corpus.labels:
        corpus = replace(corpus, labels=labels)
    if not kept.all():
        if not kept.any():
            raise TextvizError("ingest.nothing_left")
        corpus = corpus.take(kept)
    if refinement.drop_duplicates and corpus.is_duplicate.any():
        corpus = corpus.take(~corpus.is_duplicate)
    return given if corpus is untouched else corpus
