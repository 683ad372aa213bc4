"""How many documents each topic counts."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, base_notes
from textviz.exhibits.ranking import Ranking
from textviz.models.independence import documents_of
from textviz.plots.chart import Chart, column
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import note, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Topics(Exhibit):
    """Its points are the topics."""

    needs = ("topic_table",)

    counts_mentions: bool

    @classmethod
    def of(cls, project: Project) -> Self:
        model = project.result("counted")
        several, documents = project.model.mentions is not None, documents_of(project.corpus)
        uncounted = {
            "none": model.n_answered - documents.sums(model.members.any(1)).sum(),
            "hidden": documents.sums(model.members[:, list(model.hidden)].any(1)).sum(),
        }
        notes = [note(f"exhibits.topics_{x}", n=int(n)) for x, n in uncounted.items() if n]
        notes += [note("exhibits.topics_several")] if several else []
        return cls(
            table=project.result("topic_table"),
            notes=base_notes(project, model.n_answered, notes),
            counts_mentions=several,
        )

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        table = self.table.assign(topic=list(map(self.point_name, self.table.index)))
        table["words"] = table["words"].str.replace(", ", say("report.comma"))
        return [(say("exhibits.topics_table"), table[["topic", "documents", "document_share", "words"]])]

    def chart(self) -> Chart:
        table, axis = (
            self.table,
            say("exhibits.topics_mentioning" if self.counts_mentions else "topics.axis_percent"),
        )
        counts = [say("topics.n_documents", n=n) for n in table["documents"]]
        bars = column(table, "document_share", colours=map(colour, table.index), hints=counts)
        return Chart("bars", list(map(self.point_name, table.index)), [bars], axis, "share")

    def slide_chart(self) -> Chart:
        chart = replace(self, table=self.table.head(ON_A_SLIDE)).chart()
        if len(self.table) <= ON_A_SLIDE:
            return chart
        return replace(
            chart, axis=say("exhibits.largest", axis=chart.axis, shown=ON_A_SLIDE, all=len(self.table))
        )

    def _ranking(self) -> Ranking:
        key, table = f"exhibits.topics_{'mentioned' if self.counts_mentions else 'largest'}", self.table
        return Ranking.of_counts(key, table["name"].tolist(), table["documents"], table["document_share"])

    def headline(self) -> str:
        return self._ranking().title()

    def findings(self) -> list[str]:
        return self._ranking().sentences() or [say("exhibits.topics_empty")]

    def point_name(self, point: int) -> str:
        return f"{self.table['number'][point]}. {self.table['name'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        return [Behind(project.result("counted"), point)]
