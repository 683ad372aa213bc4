"""The topics along a book's chapters or an interview's minutes, where there are no dates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from textviz.analysis.topics.evidence import Evidence
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Behind, Exhibit, base_notes, is_dated, name_in
from textviz.exhibits.measures import measure_series, measured, with_weights
from textviz.ingest.corpus import Corpus
from textviz.ingest.places import positions
from textviz.plots.chart import Chart
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import note, percent, say

# Longer stretches are taken until there are few enough to label, and each has enough for a share.
_LENGTHS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000)
_MOST_STRETCHES, _FEWEST_STRETCHES, _FEWEST_DOCUMENTS = 30, 4, 20


def _stretches(corpus: Corpus) -> tuple[str, dict[str, np.ndarray]]:
    """The unit of position, and the rows in each stretch of it, by a name such as "6–10"."""
    if (found := positions(corpus)) is None:
        raise TextvizError("report.no_data")
    unit, places = found
    first, placed = int(unit != "minute"), np.flatnonzero(~np.isnan(places))
    for length in _LENGTHS:
        starts = (places[placed].astype(int) - first) // length * length + first
        count = len(np.unique(starts))
        if count <= _MOST_STRETCHES and (
            count * _FEWEST_DOCUMENTS <= len(placed) or count < 2 * _FEWEST_STRETCHES
        ):
            break
    ends = {x: min(x + length - 1, int(np.nanmax(places))) for x in np.unique(starts).tolist()}
    return unit, {f"{x}–{end}" if end > x else str(x): placed[starts == x] for x, end in ends.items()}


@dataclass(frozen=True, eq=False, kw_only=True)
class Course(Exhibit):
    needs = ("counted",)

    unit: str
    lines: tuple[int, ...] = ()  # the topics to draw; by default those that vary most
    measure: str = "percent"

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        found = None if is_dated(project) else positions(project.corpus)
        return found is not None and len(np.unique(found[1][~np.isnan(found[1])])) > 1

    @classmethod
    def of(cls, project: Project) -> Self:
        model, (unit, stretches) = project.result("counted"), _stretches(project.corpus)
        evidence = Evidence.of(model)
        parts = {name: part for name, rows in stretches.items() if len(part := evidence.among(rows))}
        table = evidence.shares("stretch", np.array(list(parts), object), list(parts.values()), model.shown)
        notes = base_notes(project, sum(map(len, parts.values())), [note("conversations.untested")])
        return cls(table=model.titled(with_weights(table)), notes=notes, unit=unit)

    def _peaks(self) -> list[int]:
        """For each topic, the point that lies most standard errors above its mean; the furthest first."""
        table = self.table
        totals = table.groupby("topic")[["topic_documents", "documents"]].transform("sum")
        mean = totals["topic_documents"] / totals["documents"]
        excess = (table["document_share"] - mean) / np.sqrt(mean * (1 - mean) / table["documents"])
        return (
            table.loc[excess.fillna(0).sort_values(ascending=False).index]
            .drop_duplicates("topic")
            .index.tolist()
        )

    def chart(self) -> Chart:
        names, lines = self.table["stretch"].unique().tolist(), []
        for topic in self.lines or self.table["topic"][self._peaks()[:3]]:
            rows = self.table[self.table["topic"] == topic]
            line = measure_series(rows, "stretch", names, self.measure, rows["topic_title"].iloc[0])
            lines.append(replace(line, colours=[colour(topic)]))
        return Chart("lines", names, lines, *measured(self.measure), say(f"conversations.{self.unit}"))

    def findings(self) -> list[str]:
        found = []
        for x in self.table.loc[self._peaks()[:3]].itertuples():
            own = self.table[self.table["topic"] == x.topic]
            usual = percent(own["topic_documents"].sum() / own["documents"].sum())
            where = say(f"conversations.in_{self.unit}", stretch=x.stretch)
            counts = {"n": x.topic_documents, "all": x.documents, "share": percent(x.document_share)}
            found.append(
                say("conversations.peak", name=name_in(x.topic_title), where=where, usual=usual, **counts)
            )
        return found

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [(self.title, self.table.loc[self._peaks()].drop(columns="weight"))]

    def chief_point(self) -> int:
        return self._peaks()[0]

    def point_name(self, point: int) -> str:
        return f"{self.table['stretch'][point]}: {self.table['topic_title'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        rows = _stretches(project.corpus)[1][self.table["stretch"][point]]
        return [Behind(project.result("counted"), int(self.table["topic"][point]), rows)]
