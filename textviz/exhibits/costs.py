"""What a complaint about each topic costs in the rating: a part of the exhibit of tone, as its own slide."""

from dataclasses import dataclass

import pandas as pd

from textviz.exhibits.estimates import estimates
from textviz.exhibits.exhibit import ON_A_SLIDE, name_in
from textviz.exhibits.praise import Praise
from textviz.plots.chart import Chart
from textviz.project.project import Project
from textviz.wording import amount, in_words, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Costs(Praise):
    side = "negative"

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return super().is_offered(project) and project.result("complaint_costs") is not None

    def _dearest(self) -> pd.DataFrame:
        """The costs that are no chance come first."""
        table = self.table.dropna(subset="low")
        table = table[table["complaint_effect"] < 0]
        return table.sort_values(["significant", "complaint_effect"], ascending=[False, True])

    def slide_chart(self) -> Chart:
        table = self._dearest().head(ON_A_SLIDE)
        table = table.assign(cost=-table["complaint_effect"], low=-table["high"], high=-table["low"])
        axis = say("exhibits.costs_axis", column=in_words(self.rating))
        return Chart("points", table["topic_title"].tolist(), [estimates(table, "cost")], axis)

    def headline(self) -> str:
        titles = (
            say(
                "exhibits.costs_title",
                name=name_in(x.topic_title),
                cost=amount(-x.complaint_effect, "-"),
                column=in_words(self.rating),
            )
            for x in self._dearest().itertuples()
            if x.significant
        )
        return next(titles, "")

    def findings(self) -> list[str]:
        return self._costs(self.table)[:2] or [say("exhibits.costs_none", column=in_words(self.rating))]

    def chief_point(self) -> int | None:
        return next(iter(self._dearest().index), None)
