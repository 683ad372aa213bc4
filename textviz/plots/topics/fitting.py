"""Figures about fitting: the sweep over the number of topics, convergence, and a model's two matrices."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.theme import ACCENT, DOCUMENTS, UNDIMMED, colour, figure
from textviz.wording import say

MEASURES = ("perplexity", "coherence", "exclusivity", "stability")


def sweep_figure(table: pd.DataFrame, best: int | None = None, last: int | None = None) -> go.Figure:
    """A panel for each measure, reaching to `last` topics. Points carry [n_topics]."""
    tried = table["n_topics"].tolist()
    lines, axes, titles = [], {}, []
    for place, measure in enumerate(MEASURES):
        n = str(place + 1) if place else ""
        lines.append(
            go.Scatter(
                x=tried,
                y=table[measure].tolist(),
                xaxis=f"x{n}",
                yaxis=f"y{n}",
                mode="lines+markers",
                line={"color": DOCUMENTS},
                marker={
                    "size": [15 if k == best else 7 for k in tried],
                    "symbol": ["star" if k == best else "circle" for k in tried],
                    "color": [colour(1) if k == best else DOCUMENTS for k in tried],
                    "opacity": 1,
                    "line_width": 0,
                },
                customdata=[[k] for k in tried],
                hovertemplate="%{x}: %{y:.4~g}<extra></extra>",
                unselected=UNDIMMED,
            )
        )
        axes[f"xaxis{n}"] = {"range": [tried[0] - 1, (last or tried[-1]) + 1], "zeroline": False}
        axes[f"xaxis{n}"] |= {"title": say("topics.n_topics")} if place > 1 else {}
        axes[f"yaxis{n}"] = {"automargin": True, "zeroline": False}
        where = {"xref": f"x{n} domain", "yref": f"y{n} domain", "x": 0, "y": 1, "yanchor": "bottom"}
        titles.append({"text": say(f"topics.axis_{measure}"), "showarrow": False, "font_size": 14, **where})
    grid = {"rows": 2, "columns": 2, "pattern": "independent", "xgap": 0.1, "ygap": 0.28}
    return figure(*lines, height=420, grid=grid, annotations=titles, showlegend=False, **axes)


def convergence(
    history: Sequence[float] | np.ndarray, *, first: int = 1, now: int | None = None
) -> go.Figure:
    """The log-likelihood after each pass, counted from `first`; drawn only as far as `now`."""
    values = np.asarray(history, float)
    drawn = values[: None if now is None else now - first + 1]
    line = go.Scatter(
        x=list(range(first, first + len(drawn))),
        y=drawn.tolist(),
        mode="lines+markers",
        line_color=ACCENT,
        marker_size=5,
        hovertemplate="%{x}: %{y:.4f}<extra></extra>",
    )
    spare = 0.08 * np.ptp(values) + 1e-4
    return figure(
        line,
        height=280,
        margin={"t": 8},
        xaxis={
            "title": say("topics.pass"),
            "range": [first - 0.5, first + len(values) - 0.5],
            "zeroline": False,
        },
        yaxis={"title": say("topics.likelihood"), "range": [values.min() - spare, values.max() + spare]},
    )
