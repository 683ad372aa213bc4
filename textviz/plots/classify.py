"""Figures of classification and word orientation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.chart import Chart, Series, drawn
from textviz.plots.lettering import headings, row_axis
from textviz.plots.theme import ACCENT, colour, figure, plain
from textviz.wording import say

AGAINST = "#D55E00"
MOST_LABELS = 24
EACH_END = 10  # words of orientation
_SHADES = [
    (0, "rgba(230,110,0,0.6)"),
    (0.49, "rgba(230,110,0,0.05)"),
    (0.5, "rgba(154,163,173,0.08)"),
    (1, "rgba(59,143,208,0.45)"),
]


def label_name(name: str) -> str:
    return name or say("classify.none")


def confusion_figure(confusion: pd.DataFrame, chosen: int | None = None) -> go.Figure:
    """The matrix of the largest labels. A cell's `customdata` is its row in `confusion`, as is `chosen`."""
    tested = confusion.groupby("given")["documents"].sum()
    involved = tested.add(confusion.groupby("predicted")["documents"].sum(), fill_value=0)
    names = sorted(involved.nlargest(MOST_LABELS).index, key=lambda name: (not name, name))
    place = {name: i for i, name in enumerate(names)}
    cells = confusion[confusion["given"].isin(names) & confusion["predicted"].isin(names)]
    x, y = (cells[side].map(place).to_numpy(int) for side in ("predicted", "given"))
    shades = np.zeros((len(names), len(names)))
    shares = cells["documents"] / cells["given"].map(tested)
    # Mistakes are few, and must still show.
    shades[y, x] = np.where(x == y, np.sqrt(shares), -np.cbrt(shares))
    hover = [
        f"{plain(label_name(given), 80)} → {plain(label_name(predicted), 80)}: {n:,}"
        for given, predicted, n in cells.itertuples(index=False)
    ]
    size = 13 if len(names) <= 12 else 10
    same = {"marker": {"opacity": 0}, "textfont": {"color": None}}
    shown = [label_name(name) for name in names]
    chart = figure(
        go.Heatmap(
            z=shades, zmin=-1, zmax=1, colorscale=_SHADES, showscale=False, xgap=1, ygap=1, hoverinfo="skip"
        ),
        # A heatmap sends no clicks, so unseen markers lie over it.
        go.Scatter(
            x=x,
            y=y,
            mode="markers",
            marker={"symbol": "square", "size": min(60, 340 / max(len(names), 1)), "opacity": 0},
            selected=same,
            unselected=same,
            customdata=[[row] for row in cells.index],
            hovertext=hover,
            hoverinfo="text",
        ),
        go.Scatter(
            x=x,
            y=y,
            mode="text",
            text=[f"{n:,}" for n in cells["documents"]],
            textfont={"size": size},
            hoverinfo="skip",
        ),
        height=int(np.clip(200 + 22 * len(names), 300, 470)),
        data=cells,
        showlegend=False,
        margin={"t": 4},
        xaxis={**row_axis(shown, 20), **headings(shown), "title": say("columns.predicted")},
        yaxis={**row_axis(shown, 32), "title": say("columns.given")},
    )
    axes = {"tickfont": {"size": size + 1}}
    chart.update_layout(xaxis=axes, yaxis=axes, modebar={"orientation": "v"})
    if chosen in cells.index:
        a, b = (place[cells[side][chosen]] for side in ("predicted", "given"))
        chart.add_shape(x0=a - 0.5, x1=a + 0.5, y0=b - 0.5, y1=b + 0.5, line={"color": AGAINST, "width": 2.5})
    return chart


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
