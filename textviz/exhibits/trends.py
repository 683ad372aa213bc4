"""The topics over time."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from textviz.analysis.topics import trends
from textviz.analysis.topics.mix import with_cause
from textviz.exhibits.exhibit import Behind, Exhibit, base_notes, is_dated, name_in
from textviz.exhibits.measures import measure_series, measured, with_weights
from textviz.plots.chart import Chart
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import in_words, note, percent, say


def period_name(day: Any, period: str) -> str:
    written = str(day)
    if period == "quarter":
        return f"{written[:4]} Q{int(written[5:7]) // 3 + 1}"
    return written[: {"decade": 4, "year": 4, "month": 7}.get(period, 10)]


def _in_a_sentence(day: pd.Timestamp, period: str) -> str:
    form = {"decade": "year", "week": "day"}.get(period, period)
    return say(f"exhibits.a_{form}", year=day.year, quarter=day.quarter, month=day.month, day=day.day)


def _compared_shares(table: pd.DataFrame, movers: pd.DataFrame) -> pd.Series:
    """For each row of a topic that changed: that one of its two shares which holds in the row's period."""
    own = table[["topic", "period"]].join(trends.clearest(movers).set_index("topic"), on="topic")
    return own["to_share"].where(
        own["period"].between(own["from_period"], own["to_period"]), own["from_share"]
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Trends(Exhibit):
    needs = ("trends", "movers")

    movers: pd.DataFrame
    period: str
    every: int
    lines: tuple[int, ...] = ()  # the topics to draw; by default those that change most
    measure: str = "percent"

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return is_dated(project)

    @classmethod
    def of(cls, project: Project) -> Self:
        table, settings = with_weights(project.result("trends")), project.tables
        sizes = table.drop_duplicates("period")
        thin = int(sizes["documents"][~trends.steady_periods(sizes["period"], sizes["documents"])].sum())
        dates = project.corpus.dates[trends.dated_rows(project.result("counted"))]
        left_out = [note("topics.thin_ends", n=thin)] if thin else []
        movers, notes = project.result("movers"), [note("exhibits.trends_base"), *left_out]
        notes += [note("exhibits.trends_dashed")] if len(trends.clearest(movers)) else []
        return cls(
            table=table.assign(compared_share=_compared_shares(table, movers)),
            notes=base_notes(project, int(sizes["documents"].sum()), notes),
            movers=movers,
            period=settings.period or trends.usual_period(dates),
            every=settings.every,
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"trends": self.table, "movers": self.movers}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        moved = self.telling()
        named = {x: [period_name(day, self.period) for day in moved[x]] for x in ("from_period", "to_period")}
        named["explained_by"] = list(map(in_words, moved["explained_by"]))
        columns = ["topic", "topic_title", "direction", "from_period", "to_period", "to_share", "from_share"]
        columns += ["explained_by"] if moved["explained_by"].any() else []
        return [(say("exhibits.trends_table"), moved.assign(**named)[columns])]

    def _days(self) -> pd.DatetimeIndex:
        """The first days of the periods that are drawn. One without documents keeps its place."""
        sizes = self.table.drop_duplicates("period")
        days = sizes["period"].to_numpy("datetime64[D]")
        first, *_, last = np.repeat(days[trends.steady_periods(days, sizes["documents"])], 2)
        return pd.DatetimeIndex(
            np.unique(trends.period_starts(np.arange(first, last + 1), self.period, self.every))
        )

    def chart(self) -> Chart:
        days, lines, levels = self._days(), [], []
        for topic in self.lines or trends.worth_drawing(self.movers):
            rows = self.table[self.table["topic"] == topic]
            line = measure_series(rows, "period", days, self.measure, rows["topic_title"].iloc[0])
            lines.append(replace(line, colours=[colour(topic)]))
            if self.measure == "percent" and rows["compared_share"].notna().any():
                shares = rows.set_index("period")["compared_share"].reindex(days).tolist()
                levels.append(replace(lines[-1], values=shares, hints=(), is_dashed=True))
        names = [period_name(day, self.period) for day in days]
        return Chart("lines", names, [*lines, *levels], *measured(self.measure))

    def telling(self) -> pd.DataFrame:
        return trends.clearest(self.movers)

    def slide_chart(self) -> Chart:
        return replace(self, lines=tuple(self.telling()["topic"].head(2))).chart()

    def sentence(self, row: Any, form: str) -> str:
        first, last = (_in_a_sentence(day, self.period) for day in (row.from_period, row.to_period))
        span = first if first == last else say("exhibits.trends_span", first=first, last=last)
        values = {
            "name": name_in(row.topic_title),
            "before": percent(row.from_share),
            "now": percent(row.to_share),
        }
        sentence = say(f"exhibits.trends_{row.direction}_{form}", first=first, span=span, **values)
        return with_cause(sentence, row.explained_by, form)

    def nothing(self) -> str:
        return say("exhibits.trends_none")

    def method(self, cite: Any) -> list[str]:
        return [say("methods.trends"), say("methods.errors", cite=cite)]

    def chief_point(self) -> int:
        """Where the first line is highest. A small period needs more to count as that."""
        topic = (*self.lines, *self.telling()["topic"], *trends.worth_drawing(self.movers))[0]
        line = self.table[(self.table["topic"] == topic) & self.table["period"].isin(self._days())]
        return (line["topic_documents"] / (line["documents"] + 20)).idxmax()

    def point_name(self, point: int) -> str:
        return f"{period_name(self.table['period'][point], self.period)}: {self.table['topic_title'][point]}"

    def behind(self, project: Project, point: int) -> list[Behind]:
        model, cell = project.result("counted"), self.table.loc[point]
        rows = trends.period_rows(model, str(cell["period"])[:10], self.period, self.every)
        return [Behind(model, int(cell["topic"]), rows)]
