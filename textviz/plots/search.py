"""Figures for search: the heat map of similarities, and a word's use over time."""

import pandas as pd
import plotly.graph_objects as go

from textviz.plots.theme import ACCENT, NUMERIC_DATES, figure, plain, shades
from textviz.wording import say


def similarity_figure(cosines: pd.DataFrame, *, dark: bool = False) -> go.Figure:
    names = [plain(f"#{name}") for name in cosines.index]
    cells = go.Heatmap(
        z=cosines.to_numpy(),
        x=names,
        y=names,
        zmin=0,
        zmax=1,
        colorscale=shades(dark),
        texttemplate="%{z:.2f}" if len(names) <= 15 else "",
        hovertemplate="%{y} · %{x}: %{z:.3f}<extra></extra>",
        colorbar={"thickness": 12, "outlinewidth": 0},
        xgap=1,
        ygap=1,
    )
    short = [plain(f"#{x}" if len(x) < 16 else f"…{x[-14:]}") for x in cosines.index]
    ticks = {"type": "category", "tickvals": names, "ticktext": short}
    return figure(cells, height=430, xaxis=ticks, yaxis={**ticks, "autorange": "reversed"})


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
