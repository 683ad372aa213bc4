"""Each topic's complaints and praise."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import pandas as pd

from textviz.analysis.topics.tone import sides
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, base_notes, name_in, runners_up
from textviz.plots.chart import Chart, column
from textviz.plots.theme import ACCENT, MUTED, PALETTE
from textviz.project.project import Project
from textviz.text.tone import LANGUAGES
from textviz.wording import listed, note, percent, say

COLOURS = {"negative": PALETTE[5], "mixed": PALETTE[10], "positive": ACCENT, "neutral": MUTED}
_SHARE = {"negative": "complaint_share", "positive": "praise_share"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Tone(Exhibit):
    needs = ("tone",)
    side: ClassVar[str] = "negative"  # of its headline and its slide

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return project.result("holds_opinion")

    @classmethod
    def of(cls, project: Project) -> Self:
        model, table = project.result("at_level"), project.result("tone")
        if not cls.is_offered(project):
            raise TextvizError("tone.no_opinion")
        table = table.assign(
            **{name: (table[x] + table["mixed"]) / model.n_answered for x, name in _SHARE.items()}
        )
        notes = [note("tone.by_passage" if model.mentions is not None else "tone.by_document")]
        if not set(model.terms.lists.languages) <= set(LANGUAGES):
            notes.append(note("tone.some_unread"))
        table = table.sort_values(_SHARE[cls.side], ascending=False, kind="stable", ignore_index=True)
        return cls(table=table, notes=base_notes(project, model.n_answered, notes))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [(self.title, self.table.drop(columns=list(_SHARE.values())))]

    def chart(self) -> Chart:
        series = [
            column(self.table, x, say(f"columns.{x}"), colours=[colour]) for x, colour in COLOURS.items()
        ]
        titles = self.table["topic_title"].tolist()
        return Chart("bars", titles, series, say("columns.documents"), "count", bars="stack")

    def slide_chart(self) -> Chart:
        table, share = self.table.head(ON_A_SLIDE), _SHARE[self.side]
        series = column(table, share, colours=[COLOURS[self.side]])
        return Chart("bars", table["topic_title"].tolist(), [series], say(f"columns.{share}"), "share")

    def _said(self, form: str, row: pd.Series, names: str = "") -> str:
        return say(
            f"tone.{form}",
            name=name_in(row["topic_title"]),
            names=names,
            share=percent(row[_SHARE[self.side]]),
            n=row[self.side] + row["mixed"],
            complaints=row["negative"] + row["mixed"],
            praise=row["positive"] + row["mixed"],
            documents=row["documents"],
        )

    def headline(self) -> str:
        shares = self.table[_SHARE[self.side]]
        if not shares.any():
            return ""
        first = [f"“{name_in(x)}”" for x in self.table["topic_title"][shares == shares.max()]]
        form = "tied" if len(first) > 1 else "title"
        return self._said(f"{self.side}_{form}", self.table.iloc[0], listed(first, 3))

    def findings(self) -> list[str]:
        if not self.headline():
            return [say(f"tone.{self.side}_none")]
        names, shares = list(map(name_in, self.table["topic_title"])), self.table[_SHARE[self.side]].tolist()
        return [self._said(f"{self.side}_found", self.table.iloc[0]), *runners_up(names, shares)]

    def about_topic(self, topic: int) -> str:
        rows = self.table[self.table["topic"] == topic]
        return "".join(self._said("topic", row) for _, row in rows.iterrows())

    def method(self, cite: Any) -> list[str]:
        return [say("tone.method")]

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, topic = project.result("at_level"), int(self.table["topic"][point])
        return [
            Behind(model.keeping(sides(model)[self.side]), topic, lean=-1 if self.side == "negative" else 1)
        ]
