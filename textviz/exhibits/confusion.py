"""Which labels a classifier takes for which, among the documents that it was tested on."""

from typing import Self

import numpy as np

from textviz.analysis.classify.evaluation import Classification
from textviz.exhibits.exhibit import Exhibit
from textviz.plots.chart import Chart, Series
from textviz.plots.classify import label_name
from textviz.project.project import Project
from textviz.wording import note, say

_MOST_LABELS = 24


class Confusion(Exhibit):
    needs = ("classification",)

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        """It says nothing of the topics, so it reaches a report as a pin."""
        return False

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.showing(project.result("classification"))

    @classmethod
    def showing(cls, result: Classification) -> Self:
        tested = len({row for rows in result.cells.values() for row in rows})
        cut = [note("classify.largest_only", n=_MOST_LABELS)] if len(result.by_label) > _MOST_LABELS else []
        return cls(table=result.confusion, notes=(note("exhibits.confusion_base", n=tested), *cut))

    def chart(self) -> Chart:
        """The matrix of the largest labels."""
        table = self.table.assign(point=self.table.index)
        tested = table.groupby("given")["documents"].sum()
        involved = tested.add(table.groupby("predicted")["documents"].sum(), fill_value=0)
        names = sorted(involved.nlargest(_MOST_LABELS).index, key=lambda name: (not name, name))
        shares = table["documents"] / table["given"].map(tested)
        # Mistakes are few, and must still show.
        table["shade"] = np.where(table["given"] == table["predicted"], np.sqrt(shares), -np.cbrt(shares))
        columns = []
        for name in names:
            cells = table[table["predicted"] == name].set_index("given").reindex(names)
            points, shades = cells["point"].fillna(-1).astype(int).tolist(), cells["shade"].fillna(0).tolist()
            columns.append(
                Series(label_name(name), cells["documents"].tolist(), points=points, shades=shades)
            )
        return Chart(
            "heat",
            list(map(label_name, names)),
            columns,
            say("columns.predicted"),
            "count",
            say("columns.given"),
        )
