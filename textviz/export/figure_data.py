"""The numbers behind a figure, as a table."""

import html
import re
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.export.tables import csv_bytes, worded
from textviz.plots.theme import source_of


def _text(label: object) -> str:
    return html.unescape(re.sub("<.*?>", " ", str(label or ""))).strip()


def _along(figure: go.Figure, trace: Any, letter: str) -> tuple[str, list[Any]]:
    """The title of a trace's axis, and its values there, with the whole labels in place of row numbers."""
    axis = figure.layout.to_plotly_json().get(
        (trace[f"{letter}axis"] or letter).replace(letter, f"{letter}axis"), {}
    )
    labels = axis.get("categoryarray", axis.get("ticktext", ()))
    named = dict(zip(axis.get("tickvals", ()), map(_text, labels), strict=False))
    values = [named.get(x, x) for x in trace[letter]]
    return _text(axis.get("title", {}).get("text")) or letter, values


def _points(figure: go.Figure, trace: Any) -> pd.DataFrame:
    (x, xs), (y, ys) = (_along(figure, trace, letter) for letter in "xy")
    columns = {"series": _text(trace.meta if isinstance(trace.meta, str) else trace.name), x: xs}
    columns[y if y != x else "y"] = ys
    for letter in "xy":
        if (errors := trace[f"error_{letter}"]).array is not None:
            below = errors.array if errors.arrayminus is None else errors.arrayminus
            columns |= {"low": np.subtract(trace[letter], below), "high": np.add(trace[letter], errors.array)}
    if trace.text is not None and not isinstance(trace.text, str):
        columns["text"] = list(map(_text, trace.text))
    return pd.DataFrame(columns).dropna(how="all", subset=list(columns)[1:3])


def figure_data(figure: go.Figure) -> pd.DataFrame:
    """The table that the figure was drawn from, or else its bars and points under the axes' titles."""
    if (table := source_of(figure).table) is not None:
        return table.copy(deep=False)
    drawn = [x for x in figure.data if x.type in ("bar", "scatter", "scattergl") and x.x is not None]
    tables = [_points(figure, trace) for trace in drawn if trace.y is not None]
    if not tables:
        return pd.DataFrame(columns=["x", "y"])
    table = pd.concat(tables, ignore_index=True)
    return table if table["series"].any() else table.drop(columns="series")


def data_csv(figure: go.Figure) -> bytes:
    """`figure_data` under headings in the current language."""
    return csv_bytes(worded(figure_data(figure)))
