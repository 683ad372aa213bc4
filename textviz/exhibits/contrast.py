"""How the topics differ between two groups."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics.groups import contrast, group_rows, two_groups
from textviz.cache import cached
from textviz.exhibits.estimates import estimates, in_points
from textviz.exhibits.exhibit import Behind, Exhibit, name_in
from textviz.models.independence import documents_of
from textviz.plots.chart import Chart
from textviz.project.project import Project
from textviz.wording import note, percent, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Contrast(Exhibit):
    needs = ("counted",)

    column: str  # "" for the labels
    first: str
    second: str  # "" for all other groups

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        """Its groups are chosen on the page, so it reaches a report as a pin."""
        return False

    @classmethod
    def of(cls, project: Project, first: str = "", second: str = "") -> Self:
        model, column = project.result("counted"), project.result("group_column")
        first = first or next(iter(group_rows(model, column)))
        table = cached(contrast, model, first, second or None, column)
        sides = two_groups(model, first, second or None, column)
        n_first, n_second = (int(documents_of(project.corpus).holding(rows).sum()) for rows in sides)
        doubt = note("topics.one_source" if table["low"].isna().all() else "exhibits.intervals")
        notes = (note("exhibits.contrast_base", first=n_first, second=n_second), doubt)
        return cls(table=table, notes=notes, column=column or "", first=first, second=second)

    @property
    def _sides(self) -> dict[str, str]:
        return {"first": self.first, "second": self.second or say("topics.all_others")}

    @property
    def title(self) -> str:
        return say("topics.contrast_title", **self._sides)

    def chart(self) -> Chart:
        points = estimates(in_points(self.table, "difference"), "difference")
        return Chart(
            "points", self.table["topic_title"].tolist(), [points], say("topics.contrast_axis", **self._sides)
        )

    def telling(self) -> pd.DataFrame:
        return self.table[self.table["significant"]].sort_values("difference", key=abs, ascending=False)

    def sentence(self, row: Any, form: str) -> str:
        shares = {"a": percent(row.first), "b": percent(row.second)}
        return say("exhibits.contrast_found", name=name_in(row.topic_title), **shares, **self._sides)

    def nothing(self) -> str:
        return say("topics.no_findings")

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, found = project.result("counted"), self.table.loc[point]
        rows = two_groups(model, self.first, self.second or None, self.column or None)
        sides = [Behind(model, int(found["topic"]), *x) for x in zip(rows, self._sides.values(), strict=True)]
        return sides[::-1] if found["difference"] < 0 else sides
