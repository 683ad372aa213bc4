"""Turns a figure grey. Series that differed by colour then differ by shade, dash, symbol or hatching."""

import io
import re
from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from PIL import Image, ImageColor

from textviz.plots.theme import MUTED, SVG_SOURCE, SYMBOLS

_SHADES = ("#000000", "#8c8c8c", "#505050")
_DASHES = ("solid", "6px,3px", "1.5px,2.5px", "9px,3px,2px,3px")
_FILLS = ("#404040", "#d0d0d0", "#909090", "#ffffff")
_HATCHES = ("", "/", ".", "\\", "x")
_LIGHTEST_MARK, _LIGHTEST_TYPE = 150, 70  # of 255; anything lighter fades on paper


def channels(colour: str) -> tuple[float, ...]:
    """Red, green and blue from 0 to 255, and opacity from 0 to 1."""
    if colour.startswith("rgb"):
        return (*map(float, re.findall(r"[\d.]+", colour)), 1.0)[:4]
    red, green, blue, opacity = (*ImageColor.getrgb(colour), 255)[:4]
    return red, green, blue, opacity / 255


def lightness(colour: str) -> int:
    """The level, from 0 to 255, of the grey that has the same luminance (ITU-R BT.709)."""
    linear = np.array(channels(colour)[:3]) ** 2.2
    return round(float(linear @ [0.2126, 0.7152, 0.0722]) ** (1 / 2.2))


def grey(colour: str, lightest: int = _LIGHTEST_MARK) -> str:
    """A grey stays as it is, and a light colour becomes dark enough to see."""
    red, green, blue, opacity = channels(colour)
    level = lightness(colour) if red == green == blue else min(lightness(colour), lightest)
    return f"rgba({level},{level},{level},{opacity:.2f})"


def _grey_picture(source: str) -> str:
    """A picture within a figure: a network's SVG, or the PNG behind a map."""
    content = b64decode(source.partition(",")[2])
    if source.startswith(SVG_SOURCE):
        svg = re.sub(
            r'="(#\w{6})"', lambda x: '="#{0:02x}{0:02x}{0:02x}"'.format(lightness(x[1])), content.decode()
        )
        return SVG_SOURCE + b64encode(svg.encode()).decode()
    file = io.BytesIO()
    Image.open(io.BytesIO(content)).convert("LA").save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def _greyed(value: Any, name: str = "") -> Any:
    if name == "source" and isinstance(value, str) and value.startswith("data:"):
        return _grey_picture(value)
    if name == "font" and isinstance(value.get("color"), str):
        return value | {"color": grey(value["color"], _LIGHTEST_TYPE)}
    if isinstance(value, dict):
        return {key: _greyed(x, key) for key, x in value.items()}
    if name == "colorscale":  # from light to dark, whatever its colours were
        see_through = all(channels(colour)[3] < 1 for _, colour in value)
        if see_through:
            return [[at, f"rgba(0,0,0,{0.55 * channels(colour)[3]:.2f})"] for at, colour in value]
        return [[0, "#d0d0d0"], [1, "#000000"]]
    if name == "color" and isinstance(value, list) and all(isinstance(x, str) for x in value):
        return [
            "#b0b0b0" if x == MUTED else "#505050" for x in value
        ]  # of topics' colours, only "none" matters
    if isinstance(value, list | tuple):
        return [_greyed(x, name) for x in value]
    return grey(value) if isinstance(value, str) and "color" in name and name != "coloraxis" else value


def _mark(trace: dict[str, Any], place: int) -> None:
    """Gives the series at this `place` a look of its own."""
    marker = trace.setdefault("marker", {})
    if trace["type"] == "bar":
        fill = _FILLS[place % len(_FILLS)]
        hatch = _HATCHES[place % len(_HATCHES)] if place > 1 else ""
        ink = "#ffffff" if lightness(fill) < 128 else "#000000"
        marker |= {"color": fill, "line": {"color": "#000000", "width": 0.5}}
        marker["pattern"] = {"shape": hatch, "fillmode": "overlay", "fgcolor": ink, "size": 5}
        return
    shade = _SHADES[place % len(_SHADES)]
    trace["line"] = trace.get("line", {}) | {"color": shade, "dash": _DASHES[place % len(_DASHES)]}
    marker["color"] = shade
    if isinstance(marker.get("symbol", ""), str):  # else each point's symbol has a meaning
        symbol = SYMBOLS[place % len(SYMBOLS)]
        marker["symbol"] = f"{symbol}-open" if place % 2 else symbol
        marker["line"] = {"width": 1 if place % 2 else 0}


def by_group(trace: dict[str, Any]) -> list[dict[str, Any]]:
    """A map's points as a series for each colour. Its `meta`, if it has one, lists the groups' names."""
    marker = trace.get("marker", {})
    if "colorscale" not in marker or "colorbar" in marker:
        return [trace]
    groups, names, found = np.array(marker["color"]), trace.get("meta", []), []
    for group in np.unique(groups).tolist():
        places = {axis: np.array(trace[axis])[groups == group] for axis in "xy"}
        name = {"name": names[group] if names else str(group), "showlegend": bool(names)}
        look = {"size": marker.get("size", 6), "opacity": marker.get("opacity", 1)}
        found.append({"type": trace["type"], "mode": "markers", "marker": look, **places, **name})
    return found


def in_greys(spec: dict[str, Any]) -> dict[str, Any]:
    """The figure `spec`, a dictionary of data and layout, without colour."""
    greyed, places = _greyed(spec), dict[str, dict[str, int]]()
    for trace in greyed["data"]:
        colour = trace.get("marker", {}).get("color", "#000000")
        is_band = trace.get("fill", "none") != "none" or trace.get("line", {}).get("width") == 0
        if trace.get("name") and not is_band and isinstance(colour, str) and channels(colour)[3] >= 0.5:
            series = places.setdefault(trace["type"].removesuffix("gl"), {})
            _mark(trace, series.setdefault(trace.get("legendgroup") or trace["name"], len(series)))
    return greyed
