"""The colours and layout that all figures share."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

# After Okabe and Ito and Paul Tol, whose colours stay apart under the common kinds of colour blindness.
# Each is mid-toned enough for a light and a dark page.
PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7F66CC", "#999933", "#44AA99",
    "#AA4499", "#DDCC77", "#CC6677", "#6699CC", "#117733", "#EE8866", "#A0522D", "#99CCBB", "#B3A1E0",
    "#BBCC33", "#708090",
)  # fmt: skip
ACCENT, DOCUMENTS, MUTED = "#0072B2", "#3B8FD0", "#9AA3AD"
FONT = (
    "'Source Sans', system-ui, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)
# For files, which other programs open on other computers.
PRINT_FONT = (
    "Arial, Helvetica, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)
INK = "#1c2530"
TYPE = 12  # pixels: the size of a figure's ordinary text
SVG_SOURCE = "data:image/svg+xml;base64,"  # how an SVG picture within a figure begins
PLOTLY_CONFIG = {"displaylogo": False, "showTips": False, "showSendToCloud": False}
UNDIMMED = {"marker": {"opacity": 1}}  # plotly fades all but the clicked point
SHADES = ["rgba(59,143,208,0.06)", "rgba(59,143,208,0.7)"]  # see-through, so that they suit either theme
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def colour(index: int) -> str:
    """The colour of a topic, label or cluster; grey for -1, which means none."""
    return PALETTE[index % len(PALETTE)] if index >= 0 else MUTED


def xml_safe(text: str) -> str:
    """Without the characters that no XML file may hold."""
    return _NOT_XML.sub("\ufffd", text)


def plain(text: str, width: int | None = None) -> str:
    """Users' text for a plotly label, which would read tags and %{fields} in it; cut to `width` letters."""
    if width and len(text) > width:
        text = text[: width - 1] + "…"
    return html.escape(xml_safe(text), quote=False).replace("%{", "%&#123;")


@dataclass(frozen=True)
class Source:
    """What a figure was drawn from."""

    table: pd.DataFrame | None = None  # that is saved as its data
    redraw: Callable[[int], go.Figure] | None = None  # draws it for white paper so many pixels wide
    exhibit: Any = None  # the record that a pin keeps


def with_source(drawn: go.Figure, source: Source) -> go.Figure:
    drawn._source = source  # plotly allows a private name, and sends it to no browser
    return drawn


def source_of(drawn: go.Figure) -> Source:
    return getattr(drawn, "_source", Source())


def figure(
    *traces: object,
    height: int = 380,
    data: pd.DataFrame | None = None,
    redraw: Callable[[int], go.Figure] | None = None,
    **layout: object,
) -> go.Figure:
    """A figure that takes its background and text colour from the page that it is drawn on.

    traces  what plotly draws
    height  in pixels
    data    the table that is saved as its data; without one, that is read from the traces
    redraw  for a figure that places its own labels: draws it again for white paper so many pixels wide
    layout  plotly's layout
    """
    shared = {"template": "none", "font": {"family": FONT}, "margin": {"l": 8, "r": 8, "t": 28, "b": 8}}
    axes = {"xaxis": {"automargin": True}, "yaxis": {"automargin": True}}
    chart = go.Figure(list(traces), {**shared, **axes, "height": height, "colorway": PALETTE})
    return with_source(chart.update_layout(layout), Source(data, redraw))
