"""The topics in each group: under each label, or each value of a column."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.network.keywords import label_column
from textviz.analysis.topics.groups import group_rows, ungrouped
from textviz.exhibits.exhibit import (
    HANDFUL,
    ON_A_SLIDE,
    Behind,
    Exhibit,
    base_notes,
    may_name_values,
    name_in,
)
from textviz.exhibits.measures import MEASURES, measure_series, measured, with_weights
from textviz.models.independence import documents_of
from textviz.plots.chart import Chart
from textviz.plots.theme import ACCENT, MUTED
from textviz.project.project import Project
from textviz.wording import in_words, joined, note, paragraph, percent, say

_MOST_GROUPS, _MOST_TOPICS = 24, 50  # that are drawn


def _drawn(table: pd.DataFrame) -> pd.DataFrame:
    """The first row of each group that is drawn. Small groups are drawn only where nearly all are small."""
    groups = table.drop_duplicates("group")
    sizeable = groups[groups["documents"] >= HANDFUL]
    return (sizeable if len(sizeable) > 1 else groups).head(_MOST_GROUPS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Groups(Exhibit):
    needs = ("groups",)
    counting: ClassVar[str] = "counted"  # the result that is its model
    lean: ClassVar[int] = 0

    column: str  # "" for labels that come from no one column
    measure: str = "percent"

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return project.has_groups and may_name_values(project)

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        """Authors' keywords are too rare to compare. Findings prefer complaints, where they differ."""
        if place == "findings" and project.result("holds_opinion"):
            return not project.result("complaint_groups")["significant"].any()
        return place == "tables" or project.result("network_in_use").source != "keywords"

    @classmethod
    def of(cls, project: Project) -> Self:
        table, column = with_weights(project.result(cls.needs[0])), project.result("group_column")
        groups = group_rows(project.result("counted"), column)
        notes, drawn = [note("exhibits.groups_base")], len(_drawn(table))
        if drawn < len(groups):
            notes.append(note("exhibits.groups_drawn", drawn=drawn, all=len(groups)))
        if (n_topics := table["topic"].nunique()) > _MOST_TOPICS:
            notes.append(note("exhibits.groups_topics", drawn=_MOST_TOPICS, all=n_topics))
        grouped = int(documents_of(project.corpus).sums(~ungrouped(groups, len(project.corpus))).sum())
        return cls(
            table=table,
            notes=base_notes(project, grouped, notes),
            column=column or label_column(project.corpus),
        )

    @property
    def title(self) -> str:
        return say("topics.groups_title", column=self._column)

    @property
    def _column(self) -> str:
        return (
            say("report.label") if self.column.lower() in ("", "label", "labels") else in_words(self.column)
        )

    def _cells(self) -> pd.DataFrame:
        return self.table[self.table["group"].isin(_drawn(self.table)["group"])]

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        cells = self.telling().rename(columns={"documents": "group_size"})
        counts = ["group_size", "topic_documents", "document_share", "others_share"]
        return [(say(f"exhibits.{self.name}_table"), cells[["topic", "topic_title", "group", *counts]])]

    def chart(self) -> Chart:
        """The longer names are those of the rows."""
        cells = self._cells()
        cells = cells.assign(group=[f"{x.group} ({x.documents:,})" for x in cells.itertuples()])
        highest = cells.groupby("topic")[MEASURES.get(self.measure, "weight")].max().nlargest(_MOST_TOPICS)
        cells = cells[cells["topic"].isin(highest.index)]
        down, across = sorted(
            ("topic_title", "group"), key=lambda x: -cells[x].drop_duplicates().str.len().sum()
        )
        rows = cells[down].unique().tolist()
        columns = [
            measure_series(x, down, rows, self.measure, name) for name, x in cells.groupby(across, sort=False)
        ]
        return Chart("heat", rows, columns, *measured(self.measure))

    def charts(self) -> list[tuple[str, Chart | go.Figure]]:
        """So many groups cannot be read on paper, so it has those in which a topic stands out."""
        telling = self.table["group"].isin(self.telling()["group"].unique()[:ON_A_SLIDE])
        if len(_drawn(self.table)) <= ON_A_SLIDE:
            return super().charts()
        if self.table["group"][telling].nunique() < 2:
            return [(self.title, self.slide_chart())] if telling.any() else []
        return [
            (say("exhibits.groups_some", title=self.title), replace(self, table=self.table[telling]).chart())
        ]

    def telling(self) -> pd.DataFrame:
        """For each topic, the group in which it most exceeds the others by more than chance."""
        cells = self._standing_out()
        weighed = (cells["document_share"] - cells["others_share"]) * cells["documents"] ** 0.5
        return cells.loc[weighed.sort_values(ascending=False).index].drop_duplicates("topic")

    def slide_chart(self) -> Chart:
        """The headline's topic in the largest groups."""
        chief, cells = self.table.loc[self.chief_point()], self._cells()
        cells = cells[cells["topic"] == chief["topic"]]
        cells = cells[
            (cells["documents"].rank(method="first", ascending=False) < ON_A_SLIDE)
            | (cells.index == chief.name)
        ]
        cells = cells.sort_values("document_share", ascending=False)
        bars = measure_series(cells, "group", cells["group"], "percent", "")
        high = {chief.name, *self._standing_out().index}
        bars = replace(bars, colours=[ACCENT if point in high else MUTED for point in bars.points])
        axis = say(f"exhibits.{self.name}_axis", name=name_in(chief["topic_title"]))
        return Chart(
            "bars", [f"{x.group} ({x.documents:,})" for x in cells.itertuples()], [bars], axis, "share"
        )

    def sentence(self, row: Any, form: str) -> str:
        group = say("exhibits.group", column=self._column, group=row.group)
        shares = {"share": percent(row.document_share), "others": percent(row.others_share)}
        said = say(f"exhibits.{self.name}_{form}", name=name_in(row.topic_title), group=group, **shares)
        high = self._standing_out()
        others = high[high["topic"] == row.topic].drop(row.Index).nlargest(2, "document_share")
        if form == "title" or others.empty:
            return said
        also = (
            say("exhibits.with_share", name=x.group, share=percent(x.document_share))
            for x in others.itertuples()
        )
        return paragraph([said, say("exhibits.groups_also", groups=joined(also))])

    def _standing_out(self) -> pd.DataFrame:
        """The cells that exceed the other groups by more than chance."""
        cells = self._cells()
        return cells[cells["significant"] & (cells["document_share"] > cells["others_share"])]

    def nothing(self) -> str:
        return say(f"exhibits.{self.name}_none", column=self._column)

    def method(self, cite: Any) -> list[str]:
        return [say("methods.groups"), say("methods.errors", cite=cite)]

    def chief_point(self) -> int:
        return (*self.telling().index, self._cells()["document_share"].idxmax())[0]

    def point_name(self, point: int) -> str:
        return f"{self.table['group'][point]}: {self.table['topic_title'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, cell = project.result(self.counting), self.table.loc[point]
        rows = group_rows(model, self.column or None)[cell["group"]]
        return [Behind(model, int(cell["topic"]), rows, lean=self.lean)]
