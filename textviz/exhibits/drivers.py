"""Which topics go with a low or a high rating."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.analysis.topics.left_out import notes_of
from textviz.errors import TextvizError
from textviz.exhibits.estimates import estimates
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, name_in
from textviz.plots.chart import Chart
from textviz.project.project import Project
from textviz.wording import amount, in_words, note, say


def dearest(table: pd.DataFrame) -> pd.DataFrame:
    """The topics that go with a lower rating by more than chance, the largest effect first."""
    return table[table["significant"] & (table["effect"] < 0)].sort_values("effect")


@dataclass(frozen=True, eq=False, kw_only=True)
class Drivers(Exhibit):
    needs = ("drivers",)

    column: str
    mean: float

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        try:
            return project.result("drivers") is not None
        except TextvizError:  # the chosen column cannot serve as a rating
            return False

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        """A report says what complaints cost instead, where it can."""
        costs = (
            project.result("complaint_costs")
            if place != "tables" and project.result("holds_opinion")
            else None
        )
        return costs is None or dearest(costs).empty

    @classmethod
    def of(cls, project: Project) -> Self:
        if (table := project.result("drivers")) is None:
            raise TextvizError("topics.needs_rating")
        return cls.showing(table)

    @classmethod
    def showing(cls, table: pd.DataFrame) -> Self:
        column, mean = table.iloc[0][["column", "overall_mean"]]
        base = note(
            "exhibits.drivers_base",
            n=int(table["all_rated"].iloc[0]),
            column=in_words(column),
            mean=amount(mean, "-"),
        )
        notes = (base, *notes_of(table), note("exhibits.intervals"), note("exhibits.no_cause"))
        return cls(table=table, notes=notes, column=column, mean=mean)

    @property
    def title(self) -> str:
        return say("exhibits.drivers_title", column=in_words(self.column))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        columns = ["topic", "topic_title", "rated", "mean", "effect", "low", "high", "p_adjusted"]
        return [(self.title, self.table[columns].sort_values("effect"))]

    def chart(self) -> Chart:
        """Topics too small for an interval are left out, unless all are."""
        table = self.table.dropna(subset="low" if self.table["low"].notna().any() else "mean").sort_values(
            "effect"
        )
        hints = [say("topics.drivers_point", n=x.rated, mean=amount(x.mean, "-")) for x in table.itertuples()]
        against = "others" if self.table["adjusted"].all() else "mean"
        axis = say(
            f"topics.drivers_against_{against}", column=in_words(self.column), mean=amount(self.mean, "-")
        )
        return Chart(
            "points", table["topic_title"].tolist(), [replace(estimates(table, "effect"), hints=hints)], axis
        )

    def slide_chart(self) -> Chart:
        largest = self.table.dropna(subset="low")["effect"].abs().nlargest(ON_A_SLIDE).index
        return replace(self, table=self.table.loc[largest.union(self.telling().index[:2])]).chart()

    def telling(self) -> pd.DataFrame:
        """The clear drivers whose own mean lies on the side of their effect: low and high in turn."""
        table = self.table.sort_values("effect", key=abs, ascending=False)
        table = table[table["significant"] & ((table["mean"] - self.mean) * table["effect"] > 0)]
        is_higher = table["effect"] > 0
        return table.iloc[np.lexsort((is_higher, table.groupby(is_higher).cumcount()))]

    def sentence(self, row: Any, form: str) -> str:
        means = {"mean": amount(row.mean, "-"), "usual": amount(self.mean, "-")}
        key = f"exhibits.drivers_{'lower' if row.effect < 0 else 'higher'}_{form}"
        return say(key, name=name_in(row.topic_title), column=in_words(self.column), n=row.rated, **means)

    def nothing(self) -> str:
        key = "exhibits.drivers_unclear" if self.table["significant"].any() else "exhibits.drivers_none"
        return say(key, column=in_words(self.column))

    def method(self, cite: Any) -> list[str]:
        return [say("methods.drivers", column=in_words(self.column)), say("methods.errors", cite=cite)]

    def behind(self, project: Project, point: int) -> list[Behind]:
        """First those on the side of the topic's effect."""
        model, found = project.result("counted"), self.table.loc[point]
        numbers = np.asarray(covariates.numbers(project.corpus, self.column))
        among = Behind(model, int(found["topic"]), column=self.column)
        halves = (("lower", numbers < self.mean, -1), ("upper", numbers >= self.mean, 1))
        sides = [
            among._replace(
                rows=np.flatnonzero(rows), name=say(f"topics.half_{x}", column=self.column), lean=lean
            )
            for x, rows, lean in halves
        ]
        return sides[::-1] if found["effect"] > 0 else sides
