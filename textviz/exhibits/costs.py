"""What a complaint about each topic costs in the rating: the drivers, when only complaints count."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from textviz.exhibits.drivers import Drivers, dearest
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, name_in, needed
from textviz.exhibits.ranking import Ranking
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
        return replace(made, notes=(*made.notes[:-1], note("exhibits.costs_named"), against))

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
        name, column = name_in(row.topic_title), in_words(self.column)
        return say("tone.cost", name=name, column=column, cost=cost, low=low, high=high)

    def _ranking(self) -> Ranking:
        rows = self.telling()
        costs, is_close = (
            (-rows["effect"]).tolist(),
            len(rows) > 1 and rows["effect"].iloc[1] <= rows["high"].iloc[0],
        )
        names = list(map(name_in, rows["topic_title"]))
        return Ranking("exhibits.costs", names, costs, [amount(x, "-") for x in costs], is_close)

    def headline(self) -> str:
        return self._ranking().title(column=in_words(self.column))

    def findings(self) -> list[str]:
        return [*self._ranking().sentences(column=in_words(self.column)), super().findings()[0]]

    def nothing(self) -> str:
        return say("exhibits.costs_none", column=in_words(self.column))

    def method(self, cite: Any) -> list[str]:
        return [say("tone.method_cost", column=in_words(self.column)), say("methods.errors", cite=cite)]

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, topic = project.result("complaints"), int(self.table["topic"][point])
        return [Behind(model, topic, column=self.column, lean=-1)]
