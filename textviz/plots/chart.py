"""A chart as plain numbers and words, and its drawing by plotly, for the screen or for print.

Word and PowerPoint draw the same record (export/report/charts.py).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.lettering import ems, headings, row_axis, shortened, wrapped
from textviz.plots.theme import (
    ACCENT,
    MUTED,
    SHADES,
    SYMBOLS,
    TYPE,
    UNDIMMED,
    Source,
    figure,
    plain,
    with_source,
)
from textviz.wording import amount, percent, say

Unit = Literal["count", "share", "number"]
_TICKS = {"count": ",~f", "share": ".1~%", "number": ",~r"}
_LINE = 1.3 * TYPE  # pixels
_ON_PAGE = 640  # pixels, at least
_LABEL_SHARE = 0.42  # of a printed chart's width, at most, for the labels of its rows
_SIGNED_SHADES = [
    (0, "rgba(230,110,0,0.6)"),
    (0.49, "rgba(230,110,0,0.05)"),
    (0.5, SHADES[0]),
    (1, SHADES[1]),
]
_CELL, _TICK, _PANEL = 30, 60, 130  # the pixels that a heat map's number, a tick and a panel need
_SMALL = {"size": TYPE}


@dataclass(frozen=True)
class Series:
    """One value for each of a chart's categories. NaN is a gap."""

    name: str
    values: Sequence[float]
    colours: Sequence[str] = (ACCENT,)  # one for all values, or one for each
    points: Sequence[int] = ()  # what a click on each value carries; by default its place
    hints: Sequence[str] = ()  # the last line of each value's tooltip
    low: Sequence[float] = ()  # the ends of each value's interval
    high: Sequence[float] = ()
    shades: Sequence[float] = ()  # in a heat map: from -1 (orange) to 1 (blue); by default as the values
    is_dashed: bool = False  # a line that goes with another of its colour; it has no markers and no legend


@dataclass(frozen=True)
class Chart:
    """Bars, points and a heat map have a row for each category; lines and columns run from left to right.

    Each series is a panel of points, or a column of a heat map.
    """

    kind: Literal["bars", "points", "heat", "lines", "columns"]
    categories: Sequence[str]
    series: Sequence[Series]
    axis: str  # what the values are
    unit: Unit = "number"
    category_axis: str = ""
    bars: Literal["group", "stack", "overlay"] = "group"  # how the bars of several series stand

    @property
    def has_rows(self) -> bool:
        return self.kind not in ("lines", "columns")

    @property
    def has_panels(self) -> bool:
        return self.kind == "points" and len(self.series) > 1

    def written(self, value: float) -> str:
        """A value as it is printed."""
        if not math.isfinite(value):
            return ""
        return {"count": f"{value:,.0f}", "share": percent(value), "number": amount(value, "-")}[self.unit]


def column(table: pd.DataFrame, name: str, label: str = "", **more: Any) -> Series:
    """The column `name` of `table` as a Series, whose points carry the table's index."""
    more = {key: list(values) for key, values in more.items()}
    return Series(label, table[name].astype(float).tolist(), points=table.index.tolist(), **more)


def _tooltips(chart: Chart, series: Series) -> list[str]:
    tooltips = []
    for place, (category, value) in enumerate(zip(chart.categories, series.values, strict=True)):
        number = chart.written(value)
        if series.low and math.isfinite(series.low[place]):
            low, high = chart.written(series.low[place]), chart.written(series.high[place])
            number = say("topics.interval", estimate=number, low=low, high=high)
        lines = [category, series.name, number, series.hints[place] if series.hints else ""]
        tooltips.append("<br>".join(plain(line, 90) for line in lines if line))
    return tooltips


def _joined(text: str, pixels: float) -> str:
    return "<br>".join(map(plain, wrapped(text, pixels / TYPE)))


def _trace(chart: Chart, place: int, width: int | None) -> Any:
    series, places = chart.series[place], list(range(len(chart.categories)))
    along, across = "xy" if chart.has_rows else "yx"
    colour = series.colours[0] if len(series.colours) == 1 else list(series.colours)
    trace: dict[str, Any] = {
        along: list(series.values),
        across: places,
        "name": _joined(series.name, width - 70) if width else plain(series.name, 44),
        "marker": {"color": colour},
        "customdata": [[point] for point in series.points or places],
        "hovertext": _tooltips(chart, series),
        "hoverinfo": "text",
        "unselected": UNDIMMED,
    }
    if series.low:
        above, below = np.subtract(series.high, series.values), np.subtract(series.values, series.low)
        line = {"color": "#708090", "width": 0, "thickness": 1.2}
        trace[f"error_{along}"] = {"array": above.tolist(), "arrayminus": below.tolist(), **line}
    if series.is_dashed:
        line = {"color": colour, "width": 1.2, "dash": "dash", "shape": "hvh"}
        return go.Scatter(
            trace, mode="lines", line=line, connectgaps=True, showlegend=False, hoverinfo="skip"
        )
    if chart.kind == "lines":
        trace["marker"] |= {"size": 7 if len(places) < 60 else 3, "symbol": SYMBOLS[place % len(SYMBOLS)]}
        return go.Scatter(trace, mode="lines+markers", line_color=series.colours[0], connectgaps=True)
    if chart.kind == "points":  # hollow too, as one topic's own colour is a grey
        trace["marker"]["symbol"] = ["circle-open" if x == MUTED else "circle" for x in series.colours]
        return go.Scatter(trace, mode="markers", marker_size=10, xaxis=f"x{place + 1}")
    if chart.kind == "heat":  # a heat map sends no clicks, so a point that cannot be seen lies on each cell
        trace["marker"] = {"size": 24, "symbol": "square", "color": "rgba(0,0,0,0)"}
        trace["y"] = [at if math.isfinite(x) else None for at, x in enumerate(series.values)]
        written = "{:.0%}".format if chart.unit == "share" else chart.written
        numbers = (
            [written(x) if abs(x) >= 0.005 else "" for x in series.values]
            if len(chart.series) <= 24
            else None
        )
        return go.Scatter(trace, x=[place] * len(places), mode="markers+text", text=numbers, textfont_size=11)
    if chart.kind == "bars" and not series.low and chart.bars != "overlay":
        where = "inside" if chart.bars == "stack" else "outside"
        trace |= {
            "text": list(map(chart.written, series.values)),
            "textposition": where,
            "cliponaxis": False,
            "textangle": 0,
        }
    return go.Bar(trace, orientation="h" if chart.has_rows else "v")


def _rows(chart: Chart, width: int | None) -> tuple[dict[str, Any], float, float]:
    """The axis of the rows, the width that their labels take, and the height that they need."""
    axis = row_axis(chart.categories, 44) | {"showgrid": chart.kind == "points", "title": chart.category_axis}
    each = 28 if len(chart.categories) <= 12 else 20
    if chart.kind == "bars" and chart.bars == "group":
        each = max(each, 17 * len(chart.series))
    if not width:
        return axis, 0, each * len(chart.categories)
    labels = [wrapped(x, _LABEL_SHARE * width / TYPE) for x in chart.categories]
    axis["ticktext"] = ["<br>".join(f"{plain(line)} " for line in lines) for lines in labels]
    taken = TYPE * max((ems(line) for lines in labels for line in lines), default=0)
    return axis, taken, len(labels) * max(each, _LINE * max(map(len, labels), default=1) + 4)


def _across(chart: Chart, room: float) -> dict[str, Any]:
    """The axis of lines and columns, with as many labels as fit side by side."""
    labels = shortened(chart.categories, 20)
    step = math.ceil(len(labels) * (TYPE * max(map(ems, labels), default=0) + 16) / room) or 1
    ticks = {"tickvals": list(range(len(labels)))[::step], "ticktext": list(map(plain, labels[::step]))}
    title = {"text": _joined(chart.category_axis, room + 60), "font": _SMALL, "standoff": 8}
    return ticks | {"tickangle": 0, "showgrid": False, "zeroline": False, "title": title}


def _scale(chart: Chart, title: str, room: float) -> dict[str, Any]:
    """The axis of the values, which is so many pixels long."""
    axis = {
        "tickformat": _TICKS[chart.unit],
        "nticks": int(room / _TICK) + 2,
        "tickangle": 0,
        "zerolinecolor": MUTED,
    }
    axis["title"] = {"text": _joined(title, room), "font": _SMALL} | (
        {"standoff": 8} if chart.has_rows else {}
    )
    if chart.kind != "lines" or chart.unit != "number":
        axis["rangemode"] = "tozero"
    return axis | {"automargin": True, "fixedrange": True}


def _heat(chart: Chart) -> go.Heatmap:
    cells = np.array([series.shades or series.values for series in chart.series], float).T
    scale, least, most = (
        (_SIGNED_SHADES, -1, 1) if chart.series[0].shades else (SHADES, 0, np.nanmax(cells) or 1)
    )
    look = {"showscale": False, "xgap": 2, "ygap": 2, "hoverinfo": "skip"}
    return go.Heatmap(z=cells.tolist(), colorscale=scale, zmin=least, zmax=most, **look)


def _x_axes(chart: Chart, room: float) -> list[dict[str, Any]]:
    """One, or one for each panel."""
    if not chart.has_rows:
        return [_across(chart, room)]
    if chart.kind == "heat":
        names = shortened([series.name for series in chart.series], 40)
        return [
            row_axis(names, 40)
            | headings(names)
            | {"title": {"text": _joined(chart.axis, room), "font": _SMALL}}
        ]
    titles = [series.name for series in chart.series] if chart.has_panels else [chart.axis]
    return [
        _scale(chart, title, room / len(titles))
        | {"domain": [(place + 0.08 * bool(place)) / len(titles), (place + 1) / len(titles)], "anchor": "y"}
        for place, title in enumerate(titles)
    ]


def plotted(chart: Chart, width: int | None = None, note: str = "", room: float = _ON_PAGE) -> go.Figure:
    """For so many pixels of `room` on a screen; or for paper of a `width`, with whole labels and a `note`."""
    traces = [_trace(chart, place, width) for place in range(len(chart.series))]
    rows, taken, height = _rows(chart, width) if chart.has_rows else ({}, 0, 0.42 * (width or _ON_PAGE))
    if width:  # one with many columns or panels is laid out wider, and printed smaller
        each = _CELL if chart.kind == "heat" else _PANEL * chart.has_panels
        width = max(width, round(taken + 60 + each * len(chart.series)))
    across = _x_axes(chart, width - taken - 60 if width else room - 260 * chart.has_rows)
    layout: dict[str, Any] = {f"xaxis{place + 1}": axis for place, axis in enumerate(across)}
    below = 32 + _LINE * max(1 + axis["title"]["text"].count("<br>") for axis in across)
    if chart.kind == "heat":
        traces.insert(0, _heat(chart))
        height += 0.7 * TYPE * max(map(ems, across[0]["ticktext"])) * bool(across[0]["tickangle"])
    has_legend = chart.kind not in ("points", "heat") and any(x.name for x in chart.series)
    legend = sum(_LINE * (1 + x.name.count("<br>")) + 4 for x in traces) if has_legend else 0
    foot = _LINE * len(wrapped(note, width / TYPE - 2)) if note and width else 0
    height += 24 + below + foot + (legend if chart.kind == "lines" else min(legend, 24))
    # On a screen, plotly's buttons stand at the top, and must not cover a point.
    margin = {"t": 8 if width else 28, "r": 44 if chart.kind == "bars" else 16}
    if note and width:  # as the figure's title, since only that is placed against its very edge
        corner = {"x": 0.01, "y": (foot - 2) / height, "yanchor": "top", "font": {"size": TYPE - 1}}
        layout["title"] = {"text": _joined(note, width - 2 * TYPE), **corner}
        margin["b"] = round(foot + (8 if chart.kind == "heat" else below + 8))
    at = {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top", "maxheight": 1e4}
    return figure(
        *traces,
        height=round(height),
        width=width,
        margin=margin,
        yaxis=rows or _scale(chart, chart.axis, height - below),
        barmode=chart.bars,
        bargap=0.3,
        uniformtext={"minsize": 10, "mode": "hide"} if chart.bars == "stack" else None,
        dragmode=False,
        hoverdistance=60,
        showlegend=has_legend,
        legend={"orientation": "h", "traceorder": "normal", **at},
        **layout,
    )


def drawn(
    chart: Chart, table: pd.DataFrame | None = None, note: str = "", room: float = _ON_PAGE, **layout: Any
) -> go.Figure:
    """`chart` for the screen, with any changes to its `layout`. Saved, it has its `table` and `note`."""
    made = plotted(chart, room=room).update_layout(layout)

    def redraw(width: int) -> go.Figure:
        is_restyled = made.to_json() != plotted(chart, room=room).update_layout(layout).to_json()
        return made if is_restyled else plotted(chart, width, note)  # a program's own changes are kept

    return with_source(made, Source(table, redraw))
