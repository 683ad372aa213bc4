"""The documents as written, with what is known about each. Row i is document i in every later record."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.errors import TextvizError
from textviz.ingest import cells, limits, scales
from textviz.ingest.columns import unique
from textviz.ingest.dates import stated_unit, sure_dates, without_placeholders
from textviz.ingest.language import LANGUAGES, language
from textviz.ingest.origin import Layout, Origin
from textviz.summary import Summarised
from textviz.wording import Note, say

Labels = Iterable[Any]
_SEVERAL = (list, tuple, set, frozenset, np.ndarray, pd.Series)
_BY_ROW = ("texts", "labels", "ids", "dates", "sources", "metadata", "files", "rows", "batches", "written")
_MOST_CATEGORIES = 2_000  # more different values are names or texts
_KEYWORDS = re.compile(r"(?i)(?<!index )key[ _]?words?$|关键[词字]|關鍵[詞字]")


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    unordered = (str, bytes, Mapping, set, frozenset, pd.DataFrame)
    if isinstance(values, unordered) or not isinstance(values, Iterable):
        raise TextvizError("ingest.not_a_list", name=name, kind=type(values).__name__)
    return list(values)


def _written(value: Any, name: str, row: int) -> str:
    if isinstance(value, bytes) or not (value is None or pd.api.types.is_scalar(value)):
        raise TextvizError("ingest.not_text", name=name, row=row, kind=type(value).__name__)
    return cells.written(value)


def _names(given: Any, row: int) -> list[str]:
    names = [_written(x, "labels", row).strip() for x in (given if isinstance(given, _SEVERAL) else [given])]
    return list(dict.fromkeys(filter(None, sorted(names) if isinstance(given, set | frozenset) else names)))


def _taken(values: Any, rows: np.ndarray) -> Any:
    if isinstance(values, list):
        return [values[row] for row in rows.tolist()]
    return values[rows] if isinstance(values, np.ndarray) else values.iloc[rows].reset_index(drop=True)


def _chained(parts: list[Any]) -> Any:
    if isinstance(parts[0], pd.DataFrame):
        return pd.concat(parts, ignore_index=True).fillna("")
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else list(chain.from_iterable(parts))


def _unset() -> np.ndarray:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Summarised):
    """Documents with their labels, dates and other columns. `read` and `from_texts` make one."""

    texts: list[str]
    labels: list[list[str]]
    ids: list[str]
    dates: np.ndarray  # datetime64[D]; NaT where unknown
    sources: np.ndarray  # int64; the documents of one speaker, customer or text share a number
    metadata: pd.DataFrame  # all other columns, as text
    name: str = ""
    notes: tuple[Note, ...] = ()
    origin: Origin = field(default_factory=Origin)
    files: np.ndarray = field(default_factory=_unset)  # a place in `origin.report`; -1 where unknown
    rows: np.ndarray = field(default_factory=_unset)  # the row, line or record there, from 1; 0 where unknown
    batches: np.ndarray = field(default_factory=_unset)  # 0 for the first reading, 1 for the next added
    written: pd.DataFrame = field(default_factory=pd.DataFrame)  # the label, date and id columns as written
    whole: "Corpus | None" = None  # the corpus before it was refined, or before a table's rows were split
    whole_rows: np.ndarray = field(default_factory=_unset)  # each document's row in `whole`
    frame: pd.DataFrame | None = field(default=None, compare=False)  # shares the DataFrame that was read

    def __post_init__(self) -> None:
        counts = [file.documents for file in self.origin.report]
        defaults = {
            "files": lambda: np.repeat(range(len(counts)), counts) if sum(counts) == len(self) else -1,
            "rows": lambda: 0,
            "batches": lambda: 0,
            "whole_rows": lambda: np.arange(len(self)),
        }
        for name, default in defaults.items():
            if len(getattr(self, name)) != len(self):
                object.__setattr__(self, name, np.full(len(self), default(), np.int64))
        if len(self.written) != len(self):
            object.__setattr__(self, "written", pd.DataFrame(index=range(len(self))))

    @classmethod
    def from_texts(
        cls, texts: Iterable[Any], labels: Labels | None = None, dates: Iterable[Any] | None = None
    ) -> "Corpus":
        """From lists, arrays or Series, matched by position.

        texts: a missing one is an empty document
        labels: a label, a list of labels or None for each text
        dates: a date or None for each text
        """
        texts = _listed(texts, "texts")
        limits.check_documents(len(texts))
        columns = {"labels": labels, "dates": dates}
        given = {name: _listed(values, name) for name, values in columns.items() if values is not None}
        for name, values in given.items():
            if len(values) != len(texts):
                raise TextvizError("ingest.unequal_lengths", texts=len(texts), count=len(values), name=name)
        written = [_written(x, "dates", row) for row, x in enumerate(given.get("dates", ()))]
        days = sure_dates(written) if written else np.full(len(texts), "NaT", "datetime64[D]")
        days, notes = without_placeholders(days, written, "dates")
        # One empty list serves all: thousands of new ones would set off the garbage collector.
        names = [_names(x, row) for row, x in enumerate(given.get("labels", ()))] or [[]] * len(texts)
        return cls(
            texts=[_written(text, "texts", row) for row, text in enumerate(texts)],
            labels=names,
            ids=[str(row + 1) for row in range(len(texts))],
            dates=days,
            sources=np.arange(len(texts)),
            metadata=pd.DataFrame(index=range(len(texts))),
            notes=tuple(notes),
            rows=np.arange(1, len(texts) + 1),
        )

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def is_mixed(self) -> bool:
        """Whether Chinese and English each have a twentieth of the answers, judged by 2,000 at most."""
        rows = np.flatnonzero(~self.no_answer)
        found = [language(self.texts[row]) for row in rows[:: len(rows) // 2000 + 1]]
        return min(map(found.count, LANGUAGES)) > len(found) / 20

    @cached_property
    def label_rows(self) -> dict[str, np.ndarray]:
        """Each label's documents, the largest label first."""
        rows: dict[str, list[int]] = {}
        for row, names in enumerate(self.labels):
            for name in names:
                rows.setdefault(name, []).append(row)
        return {name: np.array(rows[name]) for name in sorted(rows, key=lambda x: (-len(rows[x]), x))}

    @cached_property
    def stated_dates(self) -> np.ndarray:
        """The dates as years, or as months, where none says more: "2015" is not the first of January."""
        return self.dates.astype(f"datetime64[{stated_unit(self.dates)}]")

    @cached_property
    def lengths(self) -> np.ndarray:
        """In characters."""
        return np.fromiter(map(len, self.texts), np.int64, len(self))

    @cached_property
    def no_answer(self) -> np.ndarray:
        """A mask of the documents that are blank, or say only such as "N/A", "No comment" or "(空)"."""
        short = np.flatnonzero(self.lengths <= 2 * cells.LONGEST_NON_ANSWER)
        mask = np.zeros(len(self), bool)
        mask[short] = [cells.is_non_answer(self.texts[row]) for row in short.tolist()]
        return mask

    @cached_property
    def first_copies(self) -> np.ndarray:
        """For each document, the first row with exactly its text. Non-answers are nobody's copies."""
        first: dict[str, int] = {}
        rows = np.fromiter(map(first.setdefault, self.texts, range(len(self))), np.int64, len(self))
        return np.where(self.no_answer, np.arange(len(self)), rows)

    @cached_property
    def is_duplicate(self) -> np.ndarray:
        """A mask of the documents whose text an earlier one has."""
        return self.first_copies != np.arange(len(self))

    @property
    def keyword_columns(self) -> list[str]:
        """The columns that hold the authors' keywords: those named like "Keywords" or "关键词"."""
        names = list(filter(_KEYWORDS.search, self.columns))
        if any(layout.name == "Web of Science" and "DE" in layout.columns for layout in self.origin.layouts):
            names.append("DE")
        return names

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        """The authors' keywords, sorted: all that the `keyword_columns` hold."""
        found: set[str] = set()
        for name in self.keyword_columns:
            distinct = self.column(name).unique().tolist()
            separator = cells.guess_separator(distinct, plural=True)
            found.update(word for cell in distinct for word in cells.labels_in(cell, separator))
        return tuple(sorted(found))

    @property
    def columns(self) -> list[str]:
        """The names of all columns that were read, in their order, whatever each is used for."""
        read = [name for layout in self.origin.layouts for name in layout.columns]
        return list(dict.fromkeys([*read, *self.metadata]))

    def column(self, name: str) -> pd.Series:
        """Each document's cell in the column `name`, as text, whatever the column is used for."""
        if name not in self.columns:
            raise TextvizError("ingest.no_column", name=name, columns=", ".join(self.columns))
        if self.whole is not None and name in self.whole.columns:
            return self.whole.column(name).iloc[self.whole_rows].reset_index(drop=True)
        blank = pd.Series("", index=range(len(self)), dtype="str")
        found = self.metadata.get(name, blank)
        if name in self.written:
            found = found.where(found != "", self.written[name])
        places = np.array([*(file.layout for file in self.origin.report), 0])[self.files]
        for place, layout in enumerate(self.origin.layouts):
            if (held := self._held(name, layout)) is not None:
                found = found.astype(object).where((found != "") | (places != place), held)
        return found.rename(name)

    def _held(self, name: str, layout: Layout) -> pd.Series | None:
        """A column that is kept only as the texts or, by the first release, as the labels, dates or ids."""
        absent = [x for x in layout.text if x not in self.metadata]
        if layout.text == (name,):
            return pd.Series(self.texts, dtype=object)
        if name == (layout.main_text or next(iter(absent), None)):
            others = [self.metadata.get(x, [""] * len(self)) for x in layout.text]
            place, rows = layout.text.index(name), zip(self.texts, zip(*others, strict=True), strict=True)
            return pd.Series([cells.remainder(x, y[:place], y[place + 1 :]) for x, y in rows], dtype=object)
        if name in self.written or (name in self.metadata and len(self.origin.layouts) == 1):
            return None
        if layout.labels == (name,):
            return pd.Series([layout.label_separator.join(names) for names in self.labels], dtype=object)
        use = {layout.id: "id", layout.date: "date"}.get(name)
        return self.listing(opening=0)[use] if use else None

    def numbers(self, column: str) -> np.ndarray | None:
        """The numbers in `column`, such as a rating. None if it holds other things.

        The words of a scale count from 1. Blanks are NaN, and so are codes for "no answer", such as 99.
        """
        found = scales.numbers(self.column(column))
        if found is None or column in (self.origin.options.as_written or ()):
            return found
        return np.where(np.isin(found, scales.missing_codes(found)), np.nan, found)

    def categories(self, column: str) -> pd.Series:
        """As `column`, with all spellings of a group, such as "economy" and "Economy.", as the commonest."""
        found = self.column(column)
        if column in (self.origin.options.as_written or ()) or found.nunique() > _MOST_CATEGORIES:
            return found
        if self.whole is not None and column in self.whole.columns:  # a filter changes no group's name
            return self.whole.categories(column).iloc[self.whole_rows].reset_index(drop=True)
        return found.map(cells.usual_spellings(found.tolist()))

    @property
    def source_column(self) -> str:
        """The column that gives the `sources`, such as the speaker's; "" if there is none."""
        return next((layout.source for layout in self.origin.layouts if layout.source), "")

    def source_table(self) -> pd.DataFrame:
        """The table that was read, with all its rows and columns. Document i is from row `whole_rows[i]`.

        A DataFrame comes back as it was given. From a file or a saved project, the cells are text.
        """
        if self.whole is not None:
            return self.whole.source_table()
        if self.frame is not None:
            return self.frame.copy(deep=False)
        if not self.origin.layouts:
            return self.table()
        table = pd.DataFrame({name: self.column(name) for name in self.columns})
        for name in self.origin.index:
            if table[name].str.fullmatch(r"0|-?[1-9]\d{0,17}").all():
                table[name] = table[name].astype(np.int64)
        return table.set_index(list(self.origin.index)) if self.origin.index else table

    def take(self, rows: ArrayLike) -> "Corpus":
        """The documents in `rows`, given as row numbers or as a mask."""
        wanted = np.asarray(rows)
        kept = np.arange(len(self))[wanted if wanted.size else []]
        return replace(
            self,
            **{name: _taken(getattr(self, name), kept) for name in _BY_ROW},
            whole_rows=_unset() if self.whole is None else self.whole_rows[kept],
            frame=None if self.frame is None else self.frame.iloc[kept],
        )

    def followed_by(self, *others: "Corpus") -> "Corpus":
        """Its documents, and then those of the `others`."""
        return replace(self, **{x: _chained([getattr(y, x) for y in (self, *others)]) for x in _BY_ROW})

    def remembering(self) -> "Corpus":
        """The same documents, such that whatever is taken or split from them keeps these as its `whole`."""
        if self.whole is not None:
            return self
        return replace(self, whole=self, written=pd.DataFrame(), frame=None)

    def listing(self, rows: ArrayLike | None = None, opening: int | None = None) -> pd.DataFrame:
        """The id, labels, date and text of `rows` (all by default), as text; "" where there is none.

        With `opening`, the last column is "opening" instead: so many characters of the text, on one line.
        """
        kept = np.arange(len(self)) if rows is None else np.asarray(rows, np.int64)
        texts, dates = _taken(self.texts, kept), self.dates[kept]
        if opening is not None:
            texts = [" ".join(text[: 2 * opening].split())[:opening] for text in texts]
        columns = {
            "id": _taken(self.ids, kept),
            "labels": ["; ".join(names) for names in _taken(self.labels, kept)],
            "date": np.where(np.isnat(dates), "", dates.astype(str)),
            "text" if opening is None else "opening": texts,
        }
        return pd.DataFrame(columns, dtype="str")

    def table(self, width: int | None = None) -> pd.DataFrame:
        """A row for each document, with its text cut to `width` characters. Empty columns are left out."""
        own = self.listing(opening=width).rename(columns={"opening": "text"})
        own = own.drop(columns=[name for name in ("labels", "date") if own[name].eq("").all()])
        table = pd.concat([own, self.metadata.loc[:, self.metadata.ne("").any()]], axis=1)
        return table.set_axis(unique(list(table.columns)), axis=1)

    def summary(self) -> tuple[str, pd.DataFrame]:
        """A line and the first rows, for a prompt or a notebook."""
        line = say("ingest.summary", documents=len(self), labels=len(self.label_rows))
        if any(x.key.startswith("ingest.doubtful_encoding") for x in self.notes):
            line += say("ingest.summary_doubt")
        return line, self.take(np.arange(min(len(self), 5))).table(80).iloc[:, :8]
