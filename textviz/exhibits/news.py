"""The topics in the latest batch or period, against all before it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics import news
from textviz.analysis.topics.mix import with_cause
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, is_dated, name_in
from textviz.plots.chart import Chart, column
from textviz.plots.theme import ACCENT, MUTED
from textviz.project.project import Project
from textviz.wording import Note, note, percent, say

_MOST_ROWS = 30


def latest(project: Project) -> tuple[news.News, Note]:
    """What is new, and the base of all that is said of it."""
    if (found := project.result("news")) is None:
        raise TextvizError("news.needs_two")
    sizes = {"now": found.n_now, "before": found.n_before}
    return found, note(f"exhibits.news_{'batch' if found.is_batch else 'period'}", name=found.name, **sizes)


class Latest(Exhibit):
    """An exhibit that sets the latest batch or period against all before it."""

    needs = ("news",)

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return is_dated(project) or bool(project.corpus.batches.any())

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place == "findings" or (place == "tables" and bool(project.loaded.origin.batches))


@dataclass(frozen=True, eq=False, kw_only=True)
class News(Latest):
    too_few: bool = False

    @classmethod
    def of(cls, project: Project) -> Self:
        found, base = latest(project)
        return cls(table=found.changes, notes=(base,), too_few=found.too_few)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"new_changes": self.table}

    def telling(self) -> pd.DataFrame:
        """The clear changes, the largest first."""
        table = self.table[self.table["changed"]]
        return table.loc[
            (table["share_now"] - table["share_before"]).abs().sort_values(ascending=False).index
        ]

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        columns = ["topic", "topic_title", "before", "share_before", "now", "share_now"]
        return [(self.title, self.telling()[columns])]

    def chart(self) -> Chart:
        table, bars = self.table.head(_MOST_ROWS), []
        for when, colour in (("before", MUTED), ("now", ACCENT)):
            counts = [say("topics.n_documents", n=n) for n in table[when]]
            bars.append(
                column(table, f"share_{when}", say(f"exhibits.news_{when}"), colours=[colour], hints=counts)
            )
        return Chart("bars", table["topic_title"].tolist(), bars, say("topics.axis_percent"), "share")

    def slide_chart(self) -> Chart:
        return replace(self, table=self.telling().head(ON_A_SLIDE // 2)).chart()

    def sentence(self, row: Any, form: str) -> str:
        way = "rose" if row.share_now > row.share_before else "fell"
        shares = {"before": percent(row.share_before), "now": percent(row.share_now)}
        sentence = say(f"exhibits.news_{way}_{form}", name=name_in(row.topic_title), **shares)
        return with_cause(sentence, row.explained_by, form)

    def nothing(self) -> str:
        return say("news.too_few" if self.too_few else "exhibits.news_none")

    def method(self, cite: Any) -> list[str]:
        return [say("methods.news"), say("methods.errors", cite=cite)]

    def behind(self, project: Project, point: int) -> list[Behind]:
        found, model, topic = latest(project)[0], project.result("counted"), int(self.table["topic"][point])
        sides = {"now": found.latest, "before": found.earlier}
        return [Behind(model, topic, rows, say(f"exhibits.news_{when}")) for when, rows in sides.items()]
