"""The documents as written, with what is known about each. Row i is document i in every later record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.errors import TextvizError
from textviz.wording import Note

Labels = Iterable[str | Sequence[str] | None]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    texts: list[str]
    labels: list[list[str]]
    ids: list[str]
    dates: np.ndarray  # datetime64[D]; NaT where unknown
    sources: np.ndarray  # int64; the pieces of one source document share a number
    metadata: pd.DataFrame  # all other columns, as text
    name: str = ""
    notes: tuple[Note, ...] = ()

    @classmethod
    def from_texts(cls, texts: Iterable[str], labels: Labels | None = None) -> "Corpus":
        """`labels` holds a label, a list of labels or None for each document."""
        texts = list(texts)
        given = [None] * len(texts) if labels is None else list(labels)
        if len(given) != len(texts):
            raise TextvizError("ingest.label_count", texts=len(texts), labels=len(given))
        return cls(
            texts=texts,
            labels=[[x] if isinstance(x, str) else list(x or ()) for x in given],
            ids=[str(row + 1) for row in range(len(texts))],
            dates=np.full(len(texts), "NaT", "datetime64[D]"),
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

    def take(self, rows: ArrayLike) -> "Corpus":
        """The documents in `rows`, given as row numbers or as a mask."""
        kept = np.arange(len(self))[np.asarray(rows)]
        return replace(
            self,
            texts=[self.texts[row] for row in kept],
            labels=[self.labels[row] for row in kept],
            ids=[self.ids[row] for row in kept],
            dates=self.dates[kept],
            sources=self.sources[kept],
            metadata=self.metadata.iloc[kept].reset_index(drop=True),
        )
