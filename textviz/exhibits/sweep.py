"""How well each number of topics does."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.topics import sweep
from textviz.checks import require_among
from textviz.exhibits.exhibit import Exhibit, can_refit, refits_quickly
from textviz.plots.chart import Chart, column
from textviz.plots.theme import ACCENT, colour
from textviz.project.project import Project
from textviz.wording import joined, note, say

MEASURES = ("score", "perplexity", "coherence", "c_v", "exclusivity", "stability")


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep(Exhibit):
    needs = ("topic_sweep",)

    best: int = 0  # 0 where no number does better than chance
    close: tuple[int, ...] = ()  # the numbers that score nearly as well
    finest: int = 0
    has_gain: bool = True  # whether any number predicts unseen words better than no topics do
    in_use: int = 0
    is_semantic: bool = False
    measure: str = "score"  # that is drawn

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return can_refit(project)

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place == "paper" and refits_quickly(project)

    @classmethod
    def of(cls, project: Project) -> Self:
        fitted, made = project.result("fitted"), cls.showing(project.result("topic_sweep"))
        return replace(made, in_use=fitted.n_topics, is_semantic=fitted.settings.method == "semantic")

    @classmethod
    def showing(cls, found: sweep.Sweep) -> Self:
        best, has_gain = 0 if found.is_chance else found.best, found.reason.key != "topics.reason_no_gain"
        return cls(
            table=found.table,
            notes=(note("topics.sweep_base"),),
            best=best,
            close=tuple(found.close),
            finest=int(found.finest),
            has_gain=has_gain,
        )

    @property
    def title(self) -> str:
        return say("exhibits.sweep_title", measure=say(f"topics.axis_{self.measure}"))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        table = self.table[["n_topics", *MEASURES]].rename(
            columns={"stability": "agreement", "coherence": "npmi"}
        )
        return [(say("topics.sweep_table"), table)]

    def chart(self) -> Chart:
        require_among("measure", self.measure, MEASURES)
        tried = self.table["n_topics"].tolist()
        line = column(
            self.table, self.measure, colours=[colour(1) if k == self.best else ACCENT for k in tried]
        )
        axis = say(f"topics.axis_{self.measure}")
        return Chart("lines", list(map(str, tried)), [line], axis, category_axis=say("topics.n_topics"))

    def charts(self) -> list[tuple[str, Chart | go.Figure]]:
        return [
            (x.title, x.chart()) for x in (replace(self, measure=name) for name in ("score", "perplexity"))
        ]

    def findings(self) -> list[str]:
        verdict = "chance" if not self.best else "agrees" if self.best == self.in_use else "differs"
        found = [say(f"methods.sweep_{verdict}", best=self.best, topics=self.in_use)]
        if self.best and self.close:
            found.append(say("methods.sweep_close", numbers=joined(map(str, self.close))))
        if verdict == "differs" and self.finest == self.in_use:
            found.append(say("methods.sweep_finest", topics=self.in_use, share=sweep.AGREED))
        ours, theirs = self.table.set_index("n_topics")["perplexity"].reindex([self.in_use, self.best])
        if ours < theirs:
            values = {"topics": self.in_use, "best": self.best, "ours": ours, "theirs": theirs}
            found.append(say("methods.sweep_predicts", **values))
        if self.best == self.table["n_topics"].max():
            found.append(say("methods.sweep_edge"))
        return found

    def method(self, cite: Any) -> list[str]:
        tried = self.table["n_topics"]
        span = {"tried": len(tried), "first": tried.min(), "last": tried.max()}
        exclusivity = "" if self.is_semantic else say("methods.sweep_exclusivity")
        sentences = [say("methods.sweep", cite=cite, exclusivity=exclusivity, **span)]
        if not tried.min() <= self.in_use <= tried.max():
            sentences.append(say("methods.sweep_outside", topics=self.in_use))
        return sentences if self.has_gain else [*sentences, say("methods.sweep_no_gain")]
