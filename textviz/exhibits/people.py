"""How many of a conversation's speakers raise each topic."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Exhibit, name_in
from textviz.plots.chart import Chart, Series
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import note, say


@dataclass(frozen=True, eq=False, kw_only=True)
class People(Exhibit):
    needs = ("counted",)

    n_people: int

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        corpus = project.corpus
        return any(x.has_turns for x in corpus.origin.layouts) and corpus.column("speaker").nunique() > 1

    @classmethod
    def of(cls, project: Project) -> Self:
        if not cls.is_offered(project):
            raise TextvizError("report.no_data")
        model, speakers = project.result("counted"), project.corpus.column("speaker")
        raised = pd.DataFrame(model.members).groupby(speakers).any().drop(index="", errors="ignore")
        columns = {"topic": np.arange(model.n_topics), "people": raised.sum(), "documents": model.sizes}
        table = pd.DataFrame(columns).loc[model.shown].sort_values(["people", "documents"], ascending=False)
        notes = (note("conversations.people_base", n=len(raised)),)
        return cls(table=model.titled(table), notes=notes, n_people=len(raised))

    def chart(self) -> Chart:
        rows = self.table
        bars = Series(
            "",
            rows["people"].tolist(),
            colours=list(map(colour, rows["topic"])),
            points=rows.index.tolist(),
            hints=[say("topics.n_documents", n=n) for n in rows["documents"]],
        )
        return Chart("bars", rows["topic_title"].tolist(), [bars], say("columns.people"), "count")

    def about_topic(self, topic: int) -> str:
        row = self.table.loc[topic]
        name = name_in(row["topic_title"])
        return say(
            "conversations.raised", name=name, n=row["people"], all=self.n_people, turns=row["documents"]
        )

    def findings(self) -> list[str]:
        return [self.about_topic(topic) for topic in self.table.index[:3]]

    def headline(self) -> str:
        return self.findings()[0].rstrip(".。")
