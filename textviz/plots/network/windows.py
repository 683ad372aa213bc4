"""The window study as a chart."""

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.network.topic import by_window
from textviz.plots.theme import MUTED, colour, figure, plain
from textviz.wording import say

_PANELS = {"pair_overlap": "overlap", "word_coverage": "coverage", "pair_kinds": "kinds"}


def window_chart(study: pd.DataFrame, label: int, name: str, window: int) -> go.Figure:
    """Three panels, with the mean and range over all labels, one `label`, and the `window` in use."""
    chart = figure(
        data=study,
        height=360,
        legend={"orientation": "h", "y": -0.2},
        margin={"t": 36},
        hovermode="x unified",
    )
    chart.set_subplots(1, 3, subplot_titles=[say(f"network.study_{x}") for x in _PANELS.values()])
    chart.update_annotations(font_size=12)
    means, own = by_window(study), study[study["label"] == label]
    for panel, column in enumerate(_PANELS, 1):
        shared = {"x": means["window"], "row": 1, "col": panel, "showlegend": panel == 1}
        is_share = column != "pair_kinds"
        if is_share:
            values = study.groupby("window")[column]
            edge = {"mode": "lines", "line_width": 0, "hoverinfo": "skip", "legendgroup": "range", **shared}
            chart.add_scatter(y=values.min(), **{**edge, "showlegend": False})
            chart.add_scatter(
                y=values.max(), fill="tonexty", fillcolor="#9aa3ad30", name=say("network.range"), **edge
            )
            line = {"color": colour(label), "dash": "dash"}
            chart.add_scatter(
                y=own[column],
                name=plain(name, 50),
                line=line,
                marker_symbol="diamond",
                legendgroup="own",
                **shared,
            )
        mean = say("network.mean" if is_share else "columns.pair_kinds")
        chart.add_scatter(
            y=means[column], name=mean, line={"color": "#708090", "width": 3}, legendgroup="mean", **shared
        )
        scale = {"tickformat": ".0%", "range": [0, 1.03]} if is_share else {"rangemode": "tozero"}
        chart.update_yaxes(row=1, col=panel, automargin=True, **scale)
        chart.add_vline(window, line={"color": MUTED, "dash": "dot", "width": 1}, row=1, col=panel)
    return chart.update_xaxes(title_text=say("network.study_axis"), dtick=1, showgrid=False)
