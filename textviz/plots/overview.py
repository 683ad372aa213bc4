"""Small charts of a corpus's lengths, labels and dates."""

import pandas as pd
import plotly.graph_objects as go

from textviz.plots.chart import Chart, column, drawn
from textviz.wording import say

HEIGHT = 190
SHOWN_LABELS = 8


def length_chart(lengths: pd.DataFrame) -> go.Figure:
    """Columns for the `lengths` of an Overview."""
    bars = column(lengths, "documents", hints=[f"{x.low:,}–{x.high:,}" for x in lengths.itertuples()])
    names = [f"{low:,}" for low in lengths["low"]]
    return drawn(
        Chart("columns", names, [bars], say("columns.documents"), "count", say("corpus.lengths")),
        lengths,
        room=220,
        height=HEIGHT,
        margin_t=8,
    )


def label_chart(labels: pd.DataFrame) -> go.Figure:
    """Bars for the largest `labels` of an Overview, in their order."""
    top = labels.nlargest(SHOWN_LABELS, "documents").sort_index()
    key = "corpus.largest_labels" if len(labels) > len(top) else "corpus.labels_chart"
    chart = Chart(
        "bars",
        top["label"].tolist(),
        [column(top, "documents")],
        say(key, shown=len(top), count=len(labels)),
        "count",
    )
    return drawn(chart, top, height=HEIGHT, margin_t=8, xaxis_showticklabels=False)


def date_chart(dates: pd.DataFrame, n_strays: int = 0) -> go.Figure:
    """Columns for the `dates` of an Overview. Its axis says how many strays lie far outside."""
    axis = say("topics.strays", n=n_strays) if n_strays else say("corpus.dates_chart")
    chart = Chart(
        "columns",
        dates["period"].tolist(),
        [column(dates, "documents")],
        say("columns.documents"),
        "count",
        axis,
    )
    return drawn(chart, dates, room=220, height=HEIGHT, margin_t=8)
