"""Restyles any figure for paper: a white ground, a column's width, legible type and whole labels."""

import html
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.checks import require_among, require_type, require_within
from textviz.plots.greyscale import by_group, channels, in_greys, lightness
from textviz.plots.lettering import ems, wrapped
from textviz.plots.theme import INK, PRINT_FONT, TYPE, plain, source_of

WIDTHS = {"single": 85.0, "medium": 140.0, "double": 180.0}  # millimetres
SMALLEST_TYPE = 10.5
_LINE = 1.3 * TYPE
_LABEL_SHARE = 0.42  # of the width, at most, for the labels of rows
_LEAST_PLACED = 410  # pixels of width that labels on points need, if their figure cannot be drawn again
_LEAST_PANEL = 170  # pixels of width for each panel with a scale of its own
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


def _lines(text: str, pixels: float) -> list[str]:
    """A plotly label as lines of plain text that fit. One with tags of its own keeps its lines."""
    if re.search("<(?!br>)", text):
        return [html.unescape(re.sub("<.*?>", "", line)) for line in text.split("<br>")]
    return wrapped(html.unescape(text.replace("<br>", " ")).strip(), pixels / TYPE)


def _joined(lines: list[str]) -> str:
    return "<br>".join(map(plain, lines))


def _wrap(holder: Spec, pixels: float) -> int:
    """Breaks the text of a title or an annotation. Returns how many lines it gained."""
    text = holder.get("text") or ""
    lines = _lines(text, pixels)
    if len(lines) > 1 and not re.search("<(?!br>)", text):
        holder["text"] = _joined(lines)
    return max(0, len(lines) - 1 - text.count("<br>"))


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


def _whole_labels(axis: Spec) -> list[str]:
    whole = axis.pop("categoryarray", None) if axis.get("type") != "category" else None
    return list(map(str, whole or axis.get("ticktext", []))) if "ticktext" in axis else []


def _widest(labels: list[list[str]]) -> float:
    return TYPE * max((ems(line) for lines in labels for line in lines), default=0)


def _fit_rows(layout: Spec, room: float) -> tuple[float, float]:
    """Breaks the rows' labels. Returns the width that they take, and the height that the rows need."""
    taken, needed = 40.0, 0.0
    for axis in _axes(layout, "y"):
        if labels := [_lines(x, room) for x in _whole_labels(axis)]:
            axis["ticktext"] = [_joined(lines) for lines in labels]
            axis |= {"ticks": "", "ticklabelstandoff": 4}
            tallest = np.convolve([len(lines) for lines in labels], [0.5, 0.5]).max()  # of two neighbours
            taken, needed = max(taken, _widest(labels)), max(needed, len(labels) * (tallest * _LINE + 4))
    return taken, needed


def _fit_columns(layout: Spec, width: float) -> float:
    """Columns' labels lie level where their words fit, and else stand upright. Returns their height."""
    height = 0.0
    for axis in _axes(layout, "x"):
        if not (whole := _whole_labels(axis)):
            continue
        room = width / len(whole) - 4
        unbroken = [line for x in whole for line in _lines(x, np.inf)]
        longest_word = max(ems(word) for x in unbroken for word in re.split(r"\s|[\u2e80-\uffff]", x))
        length = TYPE * max(map(ems, unbroken))
        level = max(TYPE * longest_word, min(4 * TYPE, length)) <= room
        if level:
            labels = [_lines(x, room) for x in whole]
            height = max(height, _LINE * max(map(len, labels)))
        else:
            n_lines = max(1, room // _LINE)
            labels = [_lines(x, max(110, 1.4 * length / n_lines)) for x in whole]
            height = max(height, _widest(labels))
        axis |= {"ticktext": list(map(_joined, labels)), "tickangle": 0 if level else -90, "ticks": ""}
    return height


def _fit_legend(spec: Spec, width: int) -> float:
    """Puts the legend below, with whole names. Returns its height."""
    listed = [x for x in spec["data"] if x.get("name") and x.get("showlegend", True)]
    for trace in spec["data"]:
        trace.setdefault("showlegend", bool(trace.get("name")))
    if not listed or not spec["layout"].get("showlegend", len(listed) > 1):
        return 0
    names = [_lines(x["meta"] if isinstance(x.get("meta"), str) else x["name"], width - 70) for x in listed]
    for trace, lines in zip(listed, names, strict=True):
        trace["name"] = _joined(lines)
    place = {"orientation": "h", "xref": "container", "yref": "container", "x": 0, "y": 0, "maxheight": 1e4}
    spec["layout"]["legend"] = spec["layout"].get("legend", {}) | place
    spec["layout"]["legend"] |= {"xanchor": "left", "yanchor": "bottom", "font": {"size": TYPE}}
    across = max(1, int((width - 20) / (_widest(names) + 50)))
    return sum(5 + _LINE * max(map(len, names[n : n + across])) for n in range(0, len(names), across))


def _fit_values(spec: Spec, plot_width: float) -> None:
    """Leaves room for the numbers at the ends of bars."""
    for trace in spec["data"]:
        is_beside = trace.get("textposition") == "outside" and trace.get("orientation") == "h"
        if is_beside and isinstance(trace.get("text"), list) and min(trace["x"], default=-1) >= 0:
            room = 1 - (TYPE * max(map(ems, trace["text"])) + 8) / plot_width
            spec["layout"]["xaxis"]["range"] = [0, (max(trace["x"]) or 1) / max(room, 0.3)]


def _fit_titles(layout: Spec, width: int, plot_width: float) -> float:
    """Breaks the titles of the figure, its axes and its panels. Returns the height that this adds."""
    panels = len({tuple(x.get("domain", ())) for x in _axes(layout, "x")})
    room = plot_width / layout.get("grid", {}).get("columns", panels or 1) - 10
    above = _wrap(layout.get("title", {}), 0.85 * width)
    off_points = [x for x in layout.get("annotations", []) if not _is_on_point(x)]
    over_panels = [x for x in off_points if x.get("yanchor") == "bottom"]
    for annotation in over_panels:
        annotation["font"] = annotation.get("font", {}) | {"size": TYPE}
    above += max((_wrap(x, room) for x in over_panels), default=0)
    layout["margin"]["t"] += _LINE * above
    gained = max((_wrap(axis.get("title", {}), room) for axis in _axes(layout, "x")), default=0)
    for axis in _axes(layout, "x"):
        if axis.get("side") == "top" and (title := axis.get("title", {}).get("text")):
            # Plotly leaves too little room above a title of several lines.
            layout["margin"]["t"] = max(layout["margin"]["t"], 50 + _LINE * title.count("<br>"))
    if layout.get("title", {}).get("x") == 0:
        layout["title"]["x"] = 8 / width
    return _LINE * (above + gained)


def _is_on_point(annotation: Spec) -> bool:
    return not any(re.search("paper|domain", annotation.get(x, "")) for x in ("xref", "yref"))


def _has_placed_labels(spec: Spec) -> bool:
    """Whether it has labels on or beside its points, which need the room that they were placed for."""
    beside = any("text" in x.get("mode", "") and "textposition" in x for x in spec["data"])
    return beside or any(map(_is_on_point, spec["layout"].get("annotations", [])))


def _rule_axes(layout: Spec) -> None:
    for axis in _axes(layout, "x") + _axes(layout, "y"):
        axis["gridcolor"] = _GRID
        axis.setdefault("zerolinecolor", _RULE)
        if "title" in axis:
            axis["title"] |= {"font": {"size": TYPE}, "standoff": 8}
        if axis.get("showticklabels", True) and "ticktext" not in axis:
            axis |= {"showline": True, "linecolor": _RULE, "ticks": "outside", "ticklen": 3}


def _least_width(spec: Spec, width: int, is_redrawn: bool) -> int:
    """In pixels. A figure that needs more than `width` is laid out wider, and printed smaller."""
    layout, least = spec["layout"], 0.0
    if _has_placed_labels(spec) and not is_redrawn:
        least = _LEAST_PLACED
    if len({tuple(axis.get("domain", (0, 1))) for axis in _axes(layout, "y")}) == 1:  # side by side
        least = max(least, _LEAST_PANEL * len(_axes(layout, "y")))
    for heat in [trace for trace in spec["data"] if trace["type"] == "heatmap" and trace.get("z")]:
        numbers = [
            x for trace in spec["data"] if "text" in trace.get("mode", "") for x in trace.get("text", [])
        ]
        column = max(TYPE + 1, TYPE * max(map(ems, numbers), default=0) + 2)
        rows = [_lines(x, _LABEL_SHARE * width) for x in layout.get("yaxis", {}).get("categoryarray", [])]
        least = max(least, column * len(heat["z"][0]) + _widest(rows) + (90 if "colorbar" in heat else 40))
    return round(least)


def _reflow(spec: Spec, width: int, label_room: float) -> float:
    """Fits all labels to `width`. Returns the height that the figure then needs."""
    layout = spec["layout"]
    layout["margin"] = {side: max(layout.get("margin", {}).get(side, 8), 8) for side in "lrtb"}
    for axis in _axes(layout, "x") + _axes(layout, "y"):
        axis.setdefault("automargin", True)
    row_labels, rows = _fit_rows(layout, label_room)
    plot_width = width - row_labels - layout["margin"]["l"] - layout["margin"]["r"]
    around = _fit_columns(layout, plot_width) + _fit_titles(layout, width, plot_width)
    around += _fit_legend(spec, width)
    _fit_values(spec, plot_width)
    if rows:
        return max(rows, 90) + around + layout["margin"]["t"] + 56
    designed = layout.get("height", 380)
    panels = "grid" in layout or len(_axes(layout, "y")) > 1
    return (designed if panels or _has_placed_labels(spec) else min(designed, max(0.6 * width, 240))) + around


def _make_portable(trace: Spec) -> None:
    """For the programs that will open the SVG."""
    if trace["type"] == "scattergl" and len(trace.get("x", ())) <= _VECTOR_POINTS:
        trace["type"] = "scatter"
    if "fillcolor" in trace and trace.get("mode") == "none":  # LibreOffice applies a trace's opacity twice
        red, green, blue, opacity = channels(trace["fillcolor"])
        trace["fillcolor"] = f"rgba({red},{green},{blue},{opacity * trace.pop('opacity', 1):.2f})"


def _plain_lists(value: Any) -> Any:
    """A figure's properties with lists for arrays, which plotly's own `to_dict` would pack as base64."""
    if isinstance(value, dict):
        return {key: _plain_lists(x) for key, x in value.items()}
    if isinstance(value, np.ndarray):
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
        spec["data"] = [series for trace in spec["data"] for series in by_group(trace)]
        if len(spec["data"]) > len(data):
            layout |= {"showlegend": True, "legend": {"itemsizing": "constant"}}
    _legible(spec)
    _rule_axes(layout)
    if "width" in layout:  # its labels were placed for this very size
        width, height = layout["width"], layout.get("height", 450)
    else:
        width = max(width, _least_width(spec, width, bool(redraw)))
        height = _reflow(spec, width, _LABEL_SHARE * style.pixels)
        if style.height:
            height = style.height / style.millimetres * width
    for axis in _axes(layout, "y"):
        _wrap(axis.get("title", {}), height - 80)
    layout |= {"width": width, "height": round(height), "paper_bgcolor": "#ffffff", "plot_bgcolor": "#ffffff"}
    layout["font"] = {"family": PRINT_FONT, "size": TYPE, "color": INK}
    return go.Figure(in_greys(spec) if style.greyscale else spec).update_layout(template="none")
