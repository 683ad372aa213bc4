"""The numbers behind a figure, as a table."""

import pandas as pd
import plotly.graph_objects as go

from textviz.export.tables import csv_bytes, worded
from textviz.plots.theme import source_of


def figure_data(figure: go.Figure) -> pd.DataFrame:
    """The table that the figure was drawn from; or, of one that was pinned as a picture, its bare points."""
    if (table := source_of(figure).table) is not None:
        return table.copy(deep=False)
    drawn = [
        x
        for x in figure.data
        if x.type in ("bar", "scatter", "scattergl") and x.x is not None and x.y is not None
    ]
    points = [(trace.name, *point) for trace in drawn for point in zip(trace.x, trace.y, strict=False)]
    return pd.DataFrame(points, columns=["series", "x", "y"])


def data_csv(figure: go.Figure) -> bytes:
    """`figure_data` under headings in the current language."""
    return csv_bytes(worded(figure_data(figure)))
