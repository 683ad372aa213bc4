"""What a complaint about each topic costs in the rating: the drivers, when only complaints count."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics.tone import sides
from textviz.exhibits.drivers import Drivers, dearest
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, name_in, needed
from textviz.plots.chart import Chart
from textviz.project.project import Project
from textviz.wording import amount, in_words, note, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Costs(Drivers):
    needs = ("complaint_costs",)

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return (
            project.result("holds_opinion")
            and super().is_offered(project)
            and project.result("complaint_costs") is not None
        )

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return True

    @classmethod
    def of(cls, project: Project) -> Self:
        made = cls.showing(needed(project, "complaint_costs"))
        against = note(
            "tone.cost_adjusted" if made.table["adjusted"].all() else "tone.cost_plain",
            column=in_words(made.column),
        )
        return replace(made, notes=(*made.notes[:-1], against))

    @property
    def title(self) -> str:
        return say("sections.costs")

    def chart(self) -> Chart:
        return replace(super().chart(), axis=say("exhibits.costs_axis", column=in_words(self.column)))

    def slide_chart(self) -> Chart:
        """The clear costs, and the largest of those that could be chance."""
        costs = self.table[self.table["effect"] < 0].dropna(subset="low")
        costs = costs.sort_values(["significant", "effect"], ascending=[False, True])
        return replace(self, table=costs.head(ON_A_SLIDE)).chart()

    def telling(self) -> pd.DataFrame:
        return dearest(self.table)

    def sentence(self, row: Any, form: str) -> str:
        cost, low, high = (amount(-x, "-") for x in (row.effect, row.high, row.low))
        key = "exhibits.costs_title" if form == "title" else "tone.cost"
        return say(
            key, name=name_in(row.topic_title), column=in_words(self.column), cost=cost, low=low, high=high
        )

    def headline(self) -> str:
        """It names the second too, if the first is not clearly dearer."""
        rows = list(self.telling().head(2).itertuples())
        if len(rows) < 2 or rows[1].effect > rows[0].high:
            return super().headline()
        names, costs = [name_in(x.topic_title) for x in rows], [amount(-x.effect, "-") for x in rows]
        return say("exhibits.costs_two", names=names, costs=costs, column=in_words(self.column))

    def nothing(self) -> str:
        return say("exhibits.costs_none", column=in_words(self.column))

    def method(self, cite: Any) -> list[str]:
        return [say("tone.method_cost", column=in_words(self.column)), say("methods.errors", cite=cite)]

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, topic = project.result("at_level"), int(self.table["topic"][point])
        return [Behind(model.keeping(sides(model)["negative"]), topic, column=self.column, lean=-1)]
