"""The scree plot (Cattell 1966)."""

import plotly.graph_objects as go

from textviz.models.lsi import LsiSpace
from textviz.plots.theme import ACCENT, PALETTE, figure
from textviz.wording import say


def scree_figure(space: LsiSpace, marked: int | None = None) -> go.Figure:
    """Each dimension's singular value; `marked` counts from 0."""
    table, so_far = space.scree(), say("map.explained_so_far")
    bars = go.Bar(
        x=table.dimension,
        y=table.singular_value,
        customdata=table.share.cumsum(),
        marker_color=[PALETTE[1] if k == marked else ACCENT for k in range(space.n_dims)],
        hovertemplate=f"%{{x}}: %{{y:.2f}}<br>{so_far} %{{customdata:.1%}}<extra></extra>",
    )
    steps = {"dtick": 1} if space.n_dims < 15 else {}
    return figure(
        bars,
        height=220,
        xaxis={"title": say("columns.dimension"), **steps},
        yaxis={"title": say("columns.singular_value")},
    )
