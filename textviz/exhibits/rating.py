"""The mean rating of the latest batch or period, against all before it."""

from typing import Self

import pandas as pd

from textviz.analysis.topics.covariates import rating_column
from textviz.analysis.topics.left_out import notes_of
from textviz.analysis.topics.mix import with_cause
from textviz.errors import TextvizError
from textviz.exhibits.news import Latest, latest
from textviz.plots.chart import Chart, Series
from textviz.plots.theme import ACCENT, MUTED
from textviz.project.project import Project
from textviz.wording import amount, in_words, note, say

_SIDES = ("before", "now")


class Rating(Latest):
    """Its table has one row."""

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return super().is_offered(project) and rating_column(project.corpus) is not None

    @classmethod
    def of(cls, project: Project) -> Self:
        found, _ = latest(project)
        if found.rating.empty:
            raise TextvizError("topics.needs_rating")
        sizes = {when: int(found.rating[f"rated_{when}"].iloc[0]) for when in _SIDES}
        base = note(f"exhibits.rating_{'batch' if found.is_batch else 'period'}", name=found.name, **sizes)
        table = found.rating.rename(columns={when: f"mean_{when}" for when in _SIDES})
        return cls(table=table, notes=(base, *notes_of(found.rating)))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []  # its sentence has every number

    def chart(self) -> Chart:
        row = self.table.iloc[0]
        bars = Series("", [row[f"mean_{when}"] for when in _SIDES], [MUTED, ACCENT], points=[row.name] * 2)
        axis = say("exhibits.rating_axis", column=in_words(row["column"]))
        return Chart("columns", [say(f"exhibits.news_{when}") for when in _SIDES], [bars], axis)

    def _sentence(self, form: str) -> str:
        row = self.table.iloc[0]
        way = "steady" if not row["changed"] else "rose" if row["mean_now"] > row["mean_before"] else "fell"
        means = {when: amount(row[f"mean_{when}"], "-") for when in _SIDES}
        sentence = say(f"exhibits.rating_{way}_{form}", column=in_words(row["column"]), **means)
        return with_cause(sentence, row["explained_by"], form)

    def headline(self) -> str:
        return self._sentence("title") if self.table["changed"].all() else ""

    def findings(self) -> list[str]:
        return [self._sentence("found")]

    def chief_point(self) -> None:
        """A mean has no passage that says it."""
