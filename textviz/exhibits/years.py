"""The documents of each year."""

from typing import Self

import pandas as pd

from textviz.analysis.overview import usual_span
from textviz.errors import TextvizError
from textviz.exhibits.tally import Tally, whole_documents
from textviz.plots.chart import Chart, column
from textviz.project.project import Project
from textviz.wording import listed, note, say


def _by_year(project: Project) -> pd.Series:
    years = pd.Series(project.corpus.dates.astype("datetime64[Y]").astype(str)).replace("NaT", "")
    return whole_documents(project, years).rename(int)


class Years(Tally):
    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return len(_by_year(project)) > 1

    @classmethod
    def of(cls, project: Project) -> Self:
        if len(counts := _by_year(project)) < 2:
            raise TextvizError("topics.needs_dates")
        first, last = map(int, usual_span(counts.index.repeat(counts).to_numpy()))
        drawn = counts.reindex(range(first, last + 1), fill_value=0)
        strays = [note("topics.strays", n=n)] if (n := int(counts.sum() - drawn.sum())) else []
        table = pd.DataFrame({"period": drawn.index.astype(str), "documents": drawn.to_numpy()})
        return cls(table=table, notes=(note("exhibits.years_base", n=int(counts.sum())), *strays))

    def chart(self) -> Chart:
        bars = column(self.table, "documents")
        return Chart("columns", self.table["period"].tolist(), [bars], say("columns.documents"), "count")

    def findings(self) -> list[str]:
        years, most = self.table["period"], self.table["documents"].max()
        peaks = listed(years[self.table["documents"] == most], 4)
        return [say("exhibits.years_found", first=years.iloc[0], last=years.iloc[-1], peak=peaks, n=most)]

    def headline(self) -> str:
        """Years of about one size are no finding."""
        sizes = self.table["documents"]
        return super().headline() if sizes.max() >= 2 * sizes.min() else ""
