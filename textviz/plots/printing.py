"""A figure for paper: drawn again for a column's width, on a white ground and in legible type."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.checks import require_among, require_type, require_within
from textviz.plots.greyscale import by_group, channels, in_greys, lightness
from textviz.plots.theme import INK, PRINT_FONT, TYPE, source_of

WIDTHS = {"single": 85.0, "medium": 140.0, "double": 180.0}  # millimetres
SMALLEST_TYPE = 10.5
_LEAST_WIDTH = 560  # pixels: a figure that cannot be drawn again is laid out so wide, and printed smaller
_VECTOR_POINTS = 20_000  # more are drawn as pixels within an SVG, or no editor would open it
_RULE, _GRID = "#555555", "#e4e4e4"

Spec = dict[str, Any]


@dataclass(frozen=True)
class Style:
    """How a figure is printed.

    width      "single" (85 mm), "medium" (140 mm) or "double" (180 mm), or a number of millimetres
    greyscale  tell series apart by shade, dash, symbol and hatching, and not by colour
    font_size  of ordinary text, in points
    height     in millimetres; by default, what the figure and its labels need
    """

    width: str | float = "double"
    greyscale: bool = False
    font_size: float = 8.0
    height: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.width, str):
            require_among("width", self.width, WIDTHS)
        else:
            require_within("width", self.width, 50, 600)
        require_within("font_size", self.font_size, 5, 36)
        if self.height is not None:
            require_within("height", self.height, 20, 600)

    @property
    def millimetres(self) -> float:
        """The width."""
        return WIDTHS[self.width] if isinstance(self.width, str) else float(self.width)

    @property
    def pixels(self) -> int:
        """The width at which a figure is laid out, so that its text comes out at `font_size`."""
        return round(self.millimetres / 25.4 * 72 * TYPE / self.font_size)


def _legible(part: Any, name: str = "") -> None:
    """Makes all type large and dark enough for paper, where it stands on no colour of its own."""
    if isinstance(part, list) and part and isinstance(part[0], dict):
        for each in part:
            _legible(each)
    if not isinstance(part, dict):
        return
    if name.endswith("font"):
        if isinstance(part.get("size"), int | float):
            part["size"] = TYPE if name == "tickfont" else max(part["size"], SMALLEST_TYPE)
        if "textfont" not in name and isinstance(part.get("color"), str) and lightness(part["color"]) > 150:
            part["color"] = INK
    if part.get("bgcolor"):
        part["bgcolor"] = "rgba(255,255,255,0.85)"
    for key, value in part.items():
        _legible(value, key)


def _axes(layout: Spec, letter: str) -> list[Spec]:
    return [axis for name, axis in layout.items() if re.fullmatch(rf"{letter}axis\d*", name)]


def _with_key(spec: Spec) -> None:
    """In grey, a map's groups need a key. It stands below, so that the labels keep their places."""
    series = [x for trace in spec["data"] for x in by_group(trace)]
    if len(series) > len(spec["data"]):
        layout = spec["layout"]
        key = {"orientation": "h", "yref": "container", "y": 0, "itemsizing": "constant", "maxheight": 1e4}
        layout |= {"showlegend": True, "legend": key, "height": layout["height"] + 11 * len(series)}
    spec["data"] = [
        trace | {"showlegend": trace.get("showlegend", bool(trace.get("name")))} for trace in series
    ]


def _rule_axes(layout: Spec) -> None:
    for axis in _axes(layout, "x") + _axes(layout, "y"):
        axis["gridcolor"] = _GRID
        axis.setdefault("zerolinecolor", _RULE)
        if axis.get("showticklabels", True) and "ticktext" not in axis:
            axis |= {"showline": True, "linecolor": _RULE, "ticks": "outside", "ticklen": 3}


def _make_portable(trace: Spec) -> None:
    """For the programs that will open the SVG."""
    trace.pop("hovertext", None)  # paper cannot show it, and it is most of a map's bulk
    if trace["type"] == "scattergl" and len(trace.get("x", ())) <= _VECTOR_POINTS:
        trace["type"] = "scatter"
    if "fillcolor" in trace and trace.get("mode") == "none":  # LibreOffice applies a trace's opacity twice
        red, green, blue, opacity = channels(trace["fillcolor"])
        trace["fillcolor"] = f"rgba({red},{green},{blue},{opacity * trace.pop('opacity', 1):.2f})"


def _plain_lists(value: Any) -> Any:
    """A figure's properties with lists for arrays. Numbers stay in theirs, or plotly would check each."""
    if isinstance(value, dict):
        return {key: _plain_lists(x) for key, x in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind not in "iuf":
        return (value.astype(str) if value.dtype.kind == "M" else value).tolist()
    return [_plain_lists(x) for x in value] if isinstance(value, list | tuple) else value


def printed(figure: go.Figure, style: Style | None = None) -> go.Figure:
    """A copy of `figure` as it is printed in `style`. Its layout's width and height are set, in pixels."""
    require_type("figure", figure, go.Figure)
    style = style or Style()
    require_type("style", style, Style)
    width, redraw = style.pixels, source_of(figure).redraw
    if redraw:
        figure = redraw(width)
    data = [trace.to_plotly_json() for trace in figure.data if trace.visible in (None, True)]
    spec = _plain_lists({"data": data, "layout": figure.layout.to_plotly_json()})
    layout = spec["layout"]
    layout.pop("template", None)
    for trace in spec["data"]:
        _make_portable(trace)
    if style.greyscale:
        _with_key(spec)
    _legible(spec)
    _rule_axes(layout)
    width = layout.get("width") or (width if redraw else max(width, _LEAST_WIDTH))
    height = style.height / style.millimetres * width if style.height else layout.get("height", 450)
    layout |= {"width": width, "height": round(height), "paper_bgcolor": "#ffffff", "plot_bgcolor": "#ffffff"}
    layout["font"] = {"family": PRINT_FONT, "size": TYPE, "color": INK}
    return go.Figure(in_greys(spec) if style.greyscale else spec).update_layout(template="none")
