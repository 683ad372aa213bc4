"""The topics along a book's chapters or an interview's minutes, where there are no dates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.regression import FEWEST_SOURCES, corrected, difference, is_large
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Behind, Exhibit, base_notes, is_dated, name_in
from textviz.exhibits.measures import measure_series, measured, with_weights
from textviz.ingest.corpus import Corpus
from textviz.ingest.places import positions
from textviz.plots.chart import Chart
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import percent, say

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
        placed = np.concatenate(list(parts.values()))
        members, sources = evidence.members[placed][:, model.shown], evidence.sources[placed]
        # Of one book, or of a few talks, it asks only whether the passages could lie so by chance.
        if project.corpus.source_column == "chapter" or len(np.unique(sources)) < FEWEST_SOURCES:
            sources = np.arange(len(placed))
        table["usual_share"] = np.tile(members.mean(0), len(parts))
        table["significant"] = False
        if len(parts) > 1:
            tests = pd.concat([difference(members, np.isin(placed, x), sources) for x in parts.values()])
            table["significant"] = corrected(tests)["significant"].to_numpy()
            table["significant"] &= table["topic_documents"] >= FEWEST_SOURCES
        return cls(table=model.titled(with_weights(table)), notes=base_notes(project, len(placed)), unit=unit)

    def _peaks(self) -> pd.DataFrame:
        """For each topic, the stretch that lies furthest above its usual share; the clearest first."""
        table, usual = self.table, self.table["usual_share"]
        excess = (table["document_share"] - usual) / np.sqrt(usual * (1 - usual) / table["documents"])
        is_clear = table["significant"] & (excess > 0) & is_large(table["document_share"], usual)
        ranked = table.assign(significant=is_clear, excess=excess)
        return ranked.sort_values(["significant", "excess"], ascending=False).drop_duplicates("topic")

    def chart(self) -> Chart:
        names, lines = self.table["stretch"].unique().tolist(), []
        for topic in self.lines or self._peaks()["topic"].head(3):
            rows = self.table[self.table["topic"] == topic]
            line = measure_series(rows, "stretch", names, self.measure, rows["topic_title"].iloc[0])
            lines.append(replace(line, colours=[colour(topic)]))
        return Chart("lines", names, lines, *measured(self.measure), say(f"conversations.{self.unit}"))

    def _sentences(self, form: str) -> list[str]:
        return [
            say(
                f"conversations.{form}",
                name=name_in(x.topic_title),
                where=say(f"conversations.in_{self.unit}", stretch=x.stretch),
                share=percent(x.document_share),
                usual=percent(x.usual_share),
            )
            for x in self._peaks().query("significant").head(3).itertuples()
        ]

    def headline(self) -> str:
        return "".join(self._sentences("peak_title")[:1])

    def findings(self) -> list[str]:
        return self._sentences("peak") or [say("conversations.no_peak")]

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [
            (self.title, self._peaks().query("significant").drop(columns=["weight", "significant", "excess"]))
        ]

    def chief_point(self) -> int:
        return self._peaks().index[0]

    def point_name(self, point: int) -> str:
        return f"{self.table['stretch'][point]}: {self.table['topic_title'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        rows = _stretches(project.corpus)[1][self.table["stretch"][point]]
        return [Behind(project.result("counted"), int(self.table["topic"][point]), rows)]
