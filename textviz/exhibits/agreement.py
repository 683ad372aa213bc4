"""The counts, corrected by a reader's coding of a random sample."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics.agreement import MARGIN
from textviz.analysis.topics.checks import SAMPLE
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, base_notes, name_in
from textviz.plots.chart import Chart, column
from textviz.plots.theme import MUTED
from textviz.project.project import Project
from textviz.wording import note, percent, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Agreement(Exhibit):
    needs = ("agreement",)

    coded_column: str = ""

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        try:
            return (
                bool(project.topic_checks or project.tables.coded_column)
                and len(project.result("agreement")) > 0
            )
        except TextvizError:  # the column names none of these topics
            return False

    @classmethod
    def of(cls, project: Project) -> Self:
        table, coded_column = project.result("agreement"), project.tables.coded_column
        if table.empty:
            raise TextvizError("agreement.too_few", n=SAMPLE)
        base, notes = int(table["base"].min()), [note("agreement.intervals")]
        if coded_column:
            notes.append(note("agreement.from_column", column=coded_column))
        if added := project.model.n_answered - base:
            notes.append(note("report.checked_before", n=added))
        table = table.sort_values("estimate", ascending=False, kind="stable", ignore_index=True)
        table = table.round(dict.fromkeys(["estimate", "low", "high"], 0)).astype(
            dict.fromkeys(["estimate", "low", "high"], int)
        )
        return cls(table=table, notes=base_notes(project, base, notes), coded_column=coded_column)

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [(self.title, self.table.drop(columns=["base", "more_to_read"]))]

    def chart(self) -> Chart:
        table = self.table
        series = [
            column(table, "documents", say("agreement.as_counted"), colours=[MUTED]),
            column(table, "estimate", say("agreement.corrected"), low=table["low"], high=table["high"]),
        ]
        return Chart("bars", table["topic_title"].tolist(), series, say("columns.documents"), "count")

    def slide_chart(self) -> Chart:
        return replace(self, table=self.table.head(ON_A_SLIDE // 2 + 1)).chart()

    def _said(self, form: str, row: pd.Series) -> str:
        shares = {f"{x}_share": percent(row[x] / row["base"]) for x in ("estimate", "low", "high")}
        return say(f"agreement.{form}", name=name_in(row["topic_title"]), **row, **shares)

    def headline(self) -> str:
        return self._said("title", self.table.iloc[0])

    def findings(self) -> list[str]:
        table, found = self.table, [self._said("found", self.table.iloc[0])]
        if len(kappas := table["kappa"].dropna()):
            found.append(say("agreement.kappa", mean=kappas.mean(), low=kappas.min(), high=kappas.max()))
        more = table["more_to_read"].max()
        return [
            *found,
            say("agreement.read_more" if more else "agreement.enough", n=more, points=100 * MARGIN),
        ]

    def about_topic(self, topic: int) -> str:
        return "".join(
            self._said("topic", row) for _, row in self.table[self.table["topic"] == topic].iterrows()
        )

    def method(self, cite: Any) -> list[str]:
        how, read = "column" if self.coded_column else "sample", self.table["read"]
        n = f"{read.min():,}" if read.nunique() == 1 else f"{read.min():,}–{read.max():,}"
        return [
            say(f"agreement.method_{how}", n=n, column=self.coded_column),
            say("agreement.method", cite=cite),
        ]

    def behind(self, project: Project, point: int) -> list[Behind]:
        """Not the sample's mistakes: topics that were mended to fit those would only seem to be better."""
        return [Behind(project.result("at_level"), int(self.table["topic"][point]))]
