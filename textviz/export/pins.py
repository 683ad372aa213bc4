"""Turns a pin's JSON back into what was pinned. It may come from a stranger's project file.

Checks the JSON of a pinned network, which may come from a stranger's project file, and draws it.
"""

import json
import re
from dataclasses import fields
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.passages import Passage
from textviz.errors import TextvizError
from textviz.plots.network.picture import Box, Key, Line, Picture
from textviz.plots.network.svg import to_svg
from textviz.project.manifest import refusing_damage
from textviz.project.project import Pin


def figure_json(figure: go.Figure) -> str:
    """Without hover text, which quotes documents that the reader of a report is not told about."""
    data = json.loads(figure.to_json())
    for trace in data["data"]:
        drawn = "text" in trace.get("mode", "text")
        for name in ("hovertext", "hovertemplate", "customdata", *([] if drawn else ["text"])):
            trace.pop(name, None)
    return json.dumps(data, ensure_ascii=False)


def opened(pin: Pin) -> Passage | go.Figure | pd.DataFrame | str:
    """A network comes as SVG."""
    if pin.kind == "network":
        from textviz.export.pins import pinned_svg

        return pinned_svg(pin.content)
    with refusing_damage():
        data = json.loads(pin.content)
        if pin.kind == "passage":
            return Passage(str(data["text"]), tuple((int(a), int(b), int(k)) for a, b, k in data["marks"]))
        if pin.kind == "figure":
            # A newer plotly may have dropped an attribute; the rest of the figure still opens.
            return go.Figure(data, skip_invalid=True)
        return pd.DataFrame(data["data"], columns=data["columns"])


_MOST_PARTS, _LONGEST_PIN = 5_000, 2_000_000
_COLOURS = {"colour", "hue", "fill", "ink", "stroke"}


def _checked(record: Any, given: Any) -> Any:
    """A record from JSON, in which each field is of its declared type, and each colour is only a colour."""
    values = {}
    for field in fields(record):
        value = given[field.name]
        if part := {"boxes": Box, "lines": Line, "legend": Key}.get(field.name):
            valid = isinstance(value, list) and len(value) <= _MOST_PARTS
            value = valid and tuple(_checked(part, x) for x in value)
        elif field.name in _COLOURS:
            valid = bool(re.fullmatch("#[0-9a-fA-F]{6}", value))
        elif field.type is float:
            valid = (
                type(value) in (int, float)
                and (-1e6 if field.name in ("x", "y", "bend") else 0) <= value <= 1e6
            )
        else:
            valid = type(value) is field.type
        if not valid:
            raise ValueError(field.name)
        values[field.name] = value
    return record(**values)


def pinned_svg(content: str) -> str:
    try:
        picture = _checked(Picture, json.loads(content[:_LONGEST_PIN]))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise TextvizError("network.bad_pin") from error
    rows = range(len(picture.boxes))
    if len(picture.legend) > 20 or not all(line.a in rows and line.b in rows for line in picture.lines):
        raise TextvizError("network.bad_pin")
    return to_svg(picture)
