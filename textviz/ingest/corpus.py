"""The documents as written, with what is known about each. Row i is document i in every later record."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.errors import TextvizError
from textviz.ingest import limits
from textviz.ingest.columns import unique
from textviz.ingest.dates import parse_dates
from textviz.ingest.decode import without_surrogates
from textviz.ingest.origin import Origin
from textviz.summary import Summarised
from textviz.wording import Note, say

Labels = Iterable[Any]
_SEVERAL = (list, tuple, set, frozenset, np.ndarray, pd.Series)


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    unordered = (str, bytes, Mapping, set, frozenset, pd.DataFrame)
    if isinstance(values, unordered) or not isinstance(values, Iterable):
        raise TextvizError("ingest.not_a_list", name=name, kind=type(values).__name__)
    return list(values)


def _written(value: Any, name: str, row: int) -> str:
    """A missing value is "", and a label that pandas has made 1.0 is "1" again."""
    if isinstance(value, str):
        return without_surrogates(str.__str__(value))
    if isinstance(value, bytes) or not (value is None or pd.api.types.is_scalar(value)):
        raise TextvizError("ingest.not_text", name=name, row=row, kind=type(value).__name__)
    if pd.isna(value):
        return ""
    return str(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def _names(given: Any, row: int) -> list[str]:
    names = [_written(x, "labels", row).strip() for x in (given if isinstance(given, _SEVERAL) else [given])]
    return list(dict.fromkeys(filter(None, sorted(names) if isinstance(given, set | frozenset) else names)))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Summarised):
    texts: list[str]
    labels: list[list[str]]
    ids: list[str]
    dates: np.ndarray  # datetime64[D]; NaT where unknown
    sources: np.ndarray  # int64; the pieces of one source document share a number
    metadata: pd.DataFrame  # all other columns, as text
    name: str = ""
    notes: tuple[Note, ...] = ()
    origin: Origin = field(default_factory=Origin)

    @classmethod
    def from_texts(
        cls, texts: Iterable[Any], labels: Labels | None = None, dates: Iterable[Any] | None = None
    ) -> "Corpus":
        """From lists, arrays or Series, matched by position. A missing text is an empty document.

        `labels` holds a label, a list of labels or None for each text.
        """
        texts = _listed(texts, "texts")
        limits.check_documents(len(texts))
        columns = {"labels": labels, "dates": dates}
        given = {name: _listed(values, name) for name, values in columns.items() if values is not None}
        for name, values in given.items():
            if len(values) != len(texts):
                raise TextvizError("ingest.unequal_lengths", texts=len(texts), count=len(values), name=name)
        days = np.full(len(texts), "NaT", "datetime64[D]")
        if "dates" in given:
            found = parse_dates([_written(x, "dates", row) for row, x in enumerate(given["dates"])])
            if found.unread or found.doubtful:
                raise TextvizError("ingest.not_a_date", example=found.doubtful or found.unread[0])
            days = found.days
        return cls(
            texts=[_written(text, "texts", row) for row, text in enumerate(texts)],
            labels=[_names(x, row) for row, x in enumerate(given.get("labels", [()] * len(texts)))],
            ids=[str(row + 1) for row in range(len(texts))],
            dates=days,
            sources=np.arange(len(texts)),
            metadata=pd.DataFrame(index=range(len(texts))),
        )

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def label_rows(self) -> dict[str, np.ndarray]:
        """Each label's documents, the largest label first."""
        rows: dict[str, list[int]] = {}
        for row, names in enumerate(self.labels):
            for name in names:
                rows.setdefault(name, []).append(row)
        return {name: np.array(rows[name]) for name in sorted(rows, key=lambda x: (-len(rows[x]), x))}

    @cached_property
    def lengths(self) -> np.ndarray:
        """In characters."""
        return np.fromiter(map(len, self.texts), np.int64, len(self))

    @cached_property
    def first_copies(self) -> np.ndarray:
        """For each document, the first row with exactly its text. Empty documents are nobody's copies."""
        first: dict[str, int] = {}
        rows = (first.setdefault(text, row) if text else row for row, text in enumerate(self.texts))
        return np.fromiter(rows, np.int64, len(self))

    @cached_property
    def is_duplicate(self) -> np.ndarray:
        return self.first_copies != np.arange(len(self))

    def take(self, rows: ArrayLike) -> "Corpus":
        """The documents in `rows`, given as row numbers or as a mask."""
        wanted = np.asarray(rows)
        kept = np.arange(len(self))[wanted if wanted.size else []]
        places = kept.tolist()
        return replace(
            self,
            texts=[self.texts[row] for row in places],
            labels=[self.labels[row] for row in places],
            ids=[self.ids[row] for row in places],
            dates=self.dates[kept],
            sources=self.sources[kept],
            metadata=self.metadata.iloc[kept].reset_index(drop=True),
        )

    def table(self, width: int | None = None) -> pd.DataFrame:
        """A row for each document, with its text cut to `width` characters. Empty columns are left out."""
        texts = (
            self.texts if width is None else [" ".join(x[: 2 * width].split())[:width] for x in self.texts]
        )
        own: dict[str, Any] = {"id": self.ids}
        if any(self.labels):
            own["labels"] = ["; ".join(names) for names in self.labels]
        if not np.isnat(self.dates).all():
            own["date"] = np.where(np.isnat(self.dates), "", self.dates.astype(str))
        table = pd.DataFrame({**own, "text": texts}, dtype="str")
        table = pd.concat([table, self.metadata.loc[:, self.metadata.ne("").any()]], axis=1)
        return table.set_axis(unique(list(table.columns)), axis=1)

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("ingest.summary", documents=len(self), labels=len(self.label_rows))
        return line, self.take(np.arange(min(len(self), 5))).table(80).iloc[:, :8]
