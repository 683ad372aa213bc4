"""What the exhibits that describe the corpus share: the documents of each year, keyword or source."""

import re
from typing import Self

import pandas as pd

from textviz.exhibits.exhibit import HANDFUL, Exhibit
from textviz.models.independence import documents_of
from textviz.plots.chart import Chart, column
from textviz.project.project import Project
from textviz.wording import joined, note, say

_COMMONEST = 15


def column_like(project: Project, pattern: str) -> str | None:
    """The first column whose whole name matches, in any case."""
    return next((x for x in project.corpus.columns if re.fullmatch(pattern, x.strip(), re.IGNORECASE)), None)


def whole_documents(project: Project, cells: pd.Series) -> pd.Series:
    """How many documents have each value of `cells`. The pieces of a split one count once."""
    cells = cells.iloc[documents_of(project.corpus).rows]
    return cells[cells != ""].value_counts()


class Tally(Exhibit):
    """Its table has a name and its documents in each row."""

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        """Findings on opinions have weightier things to say."""
        return place == "paper" or (place == "findings" and not project.result("holds_opinion"))

    @classmethod
    def commonest(cls, counts: pd.Series, n_documents: int) -> Self:
        """The list ends before a tie that does not fit, unless that would leave nothing."""
        fits = counts.rank(method="max", ascending=False) <= _COMMONEST
        top = counts.nlargest(int(fits.sum()) or _COMMONEST)
        key = "exhibits.tally_base" if len(top) < len(counts) else "exhibits.base"
        base = note(key, n=n_documents, shown=len(top), all=len(counts))
        return cls(table=pd.DataFrame({"name": top.index, "documents": top.to_numpy()}), notes=(base,))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []  # its figure has every number

    def chart(self) -> Chart:
        bars = column(self.table, "documents")
        return Chart("bars", self.table["name"].tolist(), [bars], say("columns.documents"), "count")

    def findings(self) -> list[str]:
        """The first three, but none that ties with a fourth."""
        leading = self.table[self.table["documents"].rank(method="max", ascending=False) <= 3]
        if leading.empty:
            return [say("exhibits.tally_level", n=self.table["documents"].max())]
        first = [
            say("exhibits.with_share", name=x.name, share=f"{x.documents:,}") for x in leading.itertuples()
        ]
        return [say(f"exhibits.{self.name}_found", first=joined(first))]

    def headline(self) -> str:
        most = self.table["documents"].max()
        names = self.table.iloc[:, 0][self.table["documents"] == most]
        return (
            say(f"exhibits.{self.name}_title", name=names.iloc[0], n=most)
            if most >= HANDFUL and len(names) == 1
            else ""
        )

    def chief_point(self) -> None:
        """A count has no passage that says it."""
