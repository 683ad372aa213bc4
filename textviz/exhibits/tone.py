"""Each topic's complaints and praise."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import pandas as pd

from textviz.analysis.topics.tone import sides
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import HANDFUL, ON_A_SLIDE, Behind, Exhibit, base_notes, name_in
from textviz.exhibits.ranking import Ranking
from textviz.models.independence import documents_of
from textviz.plots.chart import Chart, column
from textviz.plots.theme import ACCENT, MUTED, PALETTE
from textviz.project.project import Project
from textviz.text.tone import LANGUAGES
from textviz.wording import note, paragraph, percent, say

COLOURS = {"negative": PALETTE[5], "mixed": PALETTE[10], "positive": ACCENT, "neutral": MUTED}
_SHARE = {"negative": "complaint_share", "positive": "praise_share"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Tone(Exhibit):
    needs = ("tone",)
    side: ClassVar[str] = "negative"  # of its headline and its slide

    any_share: float  # of the documents, that take this side on at least one topic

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
        taking_side = model.keeping(sides(model)[cls.side]).members[:, model.shown].any(1)
        any_share = float(documents_of(project.corpus).sums(taking_side).sum() / model.n_answered)
        return cls(table=table, notes=base_notes(project, model.n_answered, notes), any_share=any_share)

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        """Its counts are those of its sentences: a document with both sides is under each."""
        counts = {"complaining": self._counts("negative"), "praising": self._counts("positive")}
        return [(self.title, self.table[["topic", "topic_title", "documents"]].assign(**counts))]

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

    def _counts(self, side: str) -> pd.Series:
        return self.table[side] + self.table["mixed"]

    def _ranking(self) -> Ranking:
        names, shares = list(map(name_in, self.table["topic_title"])), self.table[_SHARE[self.side]]
        return Ranking.of_counts(f"tone.{self.side}", names, self._counts(self.side), shares)

    def headline(self) -> str:
        return self._ranking().title()

    def findings(self) -> list[str]:
        """After the ranking: how many take this side at all, and on which topic the largest part does."""
        if not self.headline():
            return [say(f"tone.{self.side}_none")]
        counts, sizes = self._counts(self.side), self.table["documents"]
        more = [say(f"tone.{self.side}_any", share=percent(self.any_share))]
        for point in (counts / sizes)[counts >= HANDFUL].nlargest(1).index:
            name = name_in(self.table["topic_title"][point])
            values = {"name": name, "n": counts[point], "of": sizes[point], "least": HANDFUL}
            more.append(say(f"tone.{self.side}_rate", **values))
        return [*self._ranking().sentences(), paragraph(more)]

    def about_topic(self, topic: int) -> str:
        return "".join(
            say("tone.topic", praise=x.positive + x.mixed, complaints=x.negative + x.mixed)
            for x in self.table[self.table["topic"] == topic].itertuples()
        )

    def method(self, cite: Any) -> list[str]:
        return [say("tone.method")]

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, topic = project.result("at_level"), int(self.table["topic"][point])
        return [
            Behind(model.keeping(sides(model)[self.side]), topic, lean=-1 if self.side == "negative" else 1)
        ]
