"""The topics of each period, and how they continue, split, merge, begin or end."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.topics import evolution
from textviz.analysis.topics.tables import marked_words
from textviz.exhibits.exhibit import Behind, Exhibit, can_refit, is_dated, name_in, refits_quickly
from textviz.models.topic_model import TopicModel
from textviz.plots.evolution import evolution_figure
from textviz.project.project import Project
from textviz.wording import Note, listed, note, say

_EVENTS = ("new", "split", "merged", "ended")


Names = dict[tuple[str, str], str]  # by a period and the automatic name of one of its topics


def _matching_names(found: evolution.Evolution, model: TopicModel) -> Names:
    """The user's name for a topic goes to a period's topic that has most of the same documents."""
    names, named = {}, [topic for topic in model.shown if model.topics[topic].name]
    for period, own, rows in zip(found.periods, found.models, found.documents, strict=True):
        theirs = model.members[rows][:, named]
        shared = own.members.T.astype(float) @ theirs
        for topic, place in np.argwhere(2 * shared > np.maximum.outer(own.members.sum(0), theirs.sum(0))):
            names[period, own.names[topic]] = model.names[named[place]]
    return names


def _renamed(table: pd.DataFrame, names: Names, prefix: str = "") -> pd.DataFrame:
    rows = table[[f"{prefix}{x}" for x in ("period", "topic", "topic_title")]].itertuples(index=False)
    titles = [
        f"{topic + 1}. {names.get((period, name_in(title)), name_in(title))}" for period, topic, title in rows
    ]
    return table.assign(**{f"{prefix}topic_title": titles})


@dataclass(frozen=True, eq=False, kw_only=True)
class Evolution(Exhibit):
    needs = ("evolution",)

    flows: pd.DataFrame
    sizes: tuple[int, ...]  # of the periods
    summary: Note

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return is_dated(project) and can_refit(project)

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place == "paper" and refits_quickly(project)

    @classmethod
    def of(cls, project: Project) -> Self:
        found = project.result("evolution")
        names = _matching_names(found, project.model) | {
            (period, old): new for period, old, new in project.tables.period_names
        }
        made = cls.showing(found)
        flows = _renamed(_renamed(made.flows, names), names, "next_")
        return replace(made, table=_renamed(made.table, names), flows=flows)

    @classmethod
    def showing(cls, found: evolution.Evolution) -> Self:
        key = "evolution.summary" if any(found.events.values()) else "evolution.summary_none"
        return cls(
            table=found.topics,
            notes=(note("exhibits.evolution_base"), *found.notes),
            flows=found.flows,
            sizes=tuple(map(len, found.documents)),
            summary=note(key, periods=len(found.periods), **found.events),
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"evolution_topics": self.table, "evolution_flows": self.flows}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        """Only the topics to which something happens."""
        table = self.table[self.table[["origin", "fate"]].isin(_EVENTS).any(axis=1)]
        return [(say("exhibits.evolution_table"), table.drop(columns=["words", "share"]))]

    def chart(self) -> go.Figure:
        return evolution_figure(self.table, self.flows, self.sizes)

    def findings(self) -> list[str]:
        return [str(self.summary)]

    def method(self, cite: Any) -> list[str]:
        counts = self.table.groupby("period", sort=False).size()
        return [say("methods.evolution", periods=listed(counts.index), topics=listed(map(str, counts)))]

    def chief_point(self) -> int:
        return self.table["origin"].isin(_EVENTS).idxmax()

    def point_name(self, point: int) -> str:
        return f"{self.table['period'][point]}: {self.table['topic_title'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        found, (period, topic) = project.result("evolution"), self.table.loc[point, ["period", "topic"]]
        words = marked_words(found.models[found.periods.index(period)], topic)
        return [Behind(project.model, -1, found.rows(period, int(topic)), words=tuple(words))]
