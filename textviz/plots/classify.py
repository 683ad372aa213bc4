"""Figures of classification and word orientation."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from textviz.plots.chart import Chart, Series, drawn
from textviz.plots.theme import ACCENT, colour
from textviz.wording import say

AGAINST = "#D55E00"
EACH_END = 10  # words of orientation


def label_name(name: str) -> str:
    return name or say("classify.none")


def signed_bars(
    table: pd.DataFrame, name: str, value: str, title: str, colours: Sequence[str] = ()
) -> go.Figure:
    """Bars to either side of zero for two columns of `table`. A bar's `customdata` is its place."""
    bars = Series(
        "",
        table[value].tolist(),
        colours or [ACCENT if x >= 0 else AGAINST for x in table[value]] or [ACCENT],
    )
    return drawn(Chart("bars", table[name].tolist(), [bars], title), table)


def effect_figure(effects: pd.DataFrame, n: int = 12) -> go.Figure:
    """The words that speak most for a label, and most against it."""
    shown = effects[effects.index.isin(effects["effect"].abs().nlargest(n).index)]
    return signed_bars(shown, "word", "effect", say("classify.effect_axis"))


def both_ends(words: pd.DataFrame) -> pd.DataFrame:
    """The first and the last rows of `Orientation.words`."""
    return words if len(words) <= 2 * EACH_END else pd.concat([words.head(EACH_END), words.tail(EACH_END)])


def word_scores_figure(words: pd.DataFrame) -> go.Figure:
    """Bars for some rows of `Orientation.words`."""
    return signed_bars(words, "word", "score", say("classify.orientation_axis"))


def topic_scores_figure(topics: pd.DataFrame) -> go.Figure:
    """Bars for `Orientation.topics`."""
    colours = [colour(topic) for topic in topics.index]
    return signed_bars(topics, "topic_title", "score", say("classify.orientation_axis"), colours)


def sweep_figure(table: pd.DataFrame) -> go.Figure:
    """Micro-F1 against the size in the first column, with a line for each kind of features."""
    varied = table.columns[0]
    scores = table.pivot_table("micro_f1", varied, "features", sort=False).sort_index()
    lines = [
        Series(say(f"classify.features_{kind}"), scores[kind].tolist(), [colour(i)])
        for i, kind in enumerate(scores)
    ]
    return drawn(
        Chart(
            "lines",
            list(map(str, scores.index)),
            lines,
            say("columns.micro_f1"),
            "number",
            say(f"columns.{varied}"),
        ),
        table,
    )


def distance_figure(table: pd.DataFrame, method: str) -> go.Figure:
    """One document's weight on each topic, beside its distance to it. The index holds the topics."""
    names = {"weight": say("classify.weight_axis", method=method), "distance": say("classify.distance_axis")}
    panels = [Series(name, table[x].tolist(), list(map(colour, table.index))) for x, name in names.items()]
    return drawn(Chart("points", table["topic_title"].tolist(), panels, ""), table)
