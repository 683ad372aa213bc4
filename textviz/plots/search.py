"""Figures for search: the heat map of similarities, and a word's use over time."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.theme import ACCENT, NUMERIC_DATES, SHADES, figure, plain
from textviz.wording import say


def similarity_figure(cosines: pd.DataFrame) -> go.Figure:
    names = [plain(f"#{name}") for name in cosines.index]
    cells = go.Heatmap(
        z=cosines.to_numpy(),
        x=names,
        y=names,
        zmin=0,
        zmax=1,
        colorscale=SHADES,
        hovertemplate="%{y} · %{x}: %{z:.3f}<extra></extra>",
        colorbar={"thickness": 12, "outlinewidth": 0},
        xgap=1,
        ygap=1,
    )
    short = [plain(f"#{x}" if len(x) < 16 else f"…{x[-14:]}") for x in cosines.index]
    ticks = {"type": "category", "tickvals": names, "ticktext": short, "showgrid": False}
    span = [-0.5, len(names) - 0.5]
    x, y = np.indices(cosines.shape).reshape(2, -1)[:, : cosines.size * (len(names) <= 15)]
    numbers = go.Scatter(
        x=np.take(names, x), y=np.take(names, y), mode="text", hoverinfo="skip",
        text=[f"{value:.2f}" for value in cosines.to_numpy()[y, x]],
    )  # fmt: skip
    return figure(
        cells, numbers, height=430, xaxis={**ticks, "range": span}, yaxis={**ticks, "range": span[::-1]}
    )


def use_figure(uses: pd.DataFrame) -> go.Figure:
    """From `Concordance.over_time`."""
    bars = go.Bar(
        x=uses.period,
        y=uses.rate,
        customdata=uses["count"],
        marker_color=ACCENT,
        xhoverformat="%Y-%m-%d",
        hovertemplate=f"%{{x}}: %{{y:.1f}}<br>{say('columns.count')}: %{{customdata}}<extra></extra>",
    )
    rate = {"title": {"text": say("search.rate"), "font": {"size": 12}}}
    return figure(bars, height=190, xaxis={"tickformatstops": NUMERIC_DATES}, yaxis=rate)
