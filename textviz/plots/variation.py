"""How topics vary over time and between groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz import han
from textviz.analysis.topics.trends import steady_periods
from textviz.arrays import largest
from textviz.models.topic_model import TopicModel
from textviz.plots.lettering import footnote, headings, row_axis, shortened
from textviz.plots.theme import MUTED, NUMERIC_DATES, SHADES, SYMBOLS, UNDIMMED, colour, figure, plain
from textviz.wording import say

_MOST_TOPICS = 50  # in a heat map


def trend_lines(model: TopicModel, table: pd.DataFrame, topics: Sequence[int] | None = None) -> go.Figure:
    """`table` is from `trends`. Points carry [topic, the period's first day]."""
    lines, titles = [], shortened(model.titles, 44)
    periods = table.drop_duplicates("period")
    steady = steady_periods(periods["period"], periods["documents"])
    drawn, strays = table["period"].isin(periods["period"][steady]), periods["documents"][~steady].sum()
    for place, topic in enumerate(model.shown if topics is None else topics):
        rows = table[drawn & (table["topic"] == topic)]
        days = rows["period"].to_numpy().astype("datetime64[D]").astype(str).tolist()
        lines.append(
            go.Scatter(
                x=days,
                y=rows["share"].tolist(),
                name=plain(titles[topic]),
                mode="lines+markers",
                line={"color": colour(topic), "width": 2},
                marker={"size": 7 if len(rows) < 80 else 4, "symbol": SYMBOLS[place % len(SYMBOLS)]},
                customdata=[[int(topic), day] for day in days],
                text=[say("topics.n_documents", n=n) for n in rows["documents"]],
                hovertemplate="%{fullData.name}<br>%{customdata[1]}: %{y:.1%}<br>%{text}<extra></extra>",
                unselected=UNDIMMED,
            )
        )
    return figure(
        *lines,
        height=400,
        showlegend=True,
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
        margin={"t": 8},
        xaxis={
            "type": "date",
            "showgrid": False,
            "tickformatstops": NUMERIC_DATES,
            "title": footnote(say("topics.thin_ends", n=strays) if strays else ""),
        },
        yaxis={"tickformat": ".0%", "rangemode": "tozero", "title": say("topics.mean_weight")},
    )


def group_heat(model: TopicModel, table: pd.DataFrame) -> go.Figure:
    """`table` is from `group_shares`. Cells carry [topic, the group's position]."""
    topics, titles = model.shown, model.titles
    groups = table["group"].tolist()[:: len(topics)]
    shares = table["share"].to_numpy().reshape(len(groups), -1).T
    drawn = np.sort(largest(shares.max(1), _MOST_TOPICS))
    cut = say("topics.topics_drawn", drawn=len(drawn), topics=len(topics)) if len(drawn) < len(topics) else ""
    topics, shares = [topics[i] for i in drawn], shares[drawn]
    cells = list(np.ndindex(shares.shape))
    rows, columns = np.indices(shares.shape).reshape(2, -1).tolist()
    across, down, grid = groups, [titles[topic] for topic in topics], shares
    if len(topics) <= 30 and sum(map(han.width, groups)) > 100:  # long or many names read better as rows
        rows, columns, across, down, grid = columns, rows, down, across, shares.T
    # A heat map sends no clicks, so a point that cannot be seen lies on each cell.
    points = go.Scatter(
        x=columns,
        y=rows,
        mode="markers+text",
        text=[f"{100 * x:.0f}" if x >= 0.005 else "" for x in shares.ravel()],
        textfont={"size": 12 if len(across) <= 20 else 9},
        marker={"size": 24, "symbol": "square", "color": "rgba(0,0,0,0)"},
        customdata=[[topics[row], column] for row, column in cells],
        hovertext=[
            f"{plain(titles[topics[r]])}<br>{plain(groups[c], 80)}: {shares[r, c]:.1%}" for r, c in cells
        ],
        hoverinfo="text",
    )
    heat = go.Heatmap(
        z=grid.tolist(),
        zmin=0,
        colorscale=SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    return figure(
        heat,
        points,
        height=max(300, 130 + (32 if len(down) <= 12 else 22) * len(down)),
        hoverdistance=200,
        xaxis=row_axis(across) | headings(across) | {"title": footnote(cut)},
        yaxis=row_axis(down, 48),
    )


def contrast_figure(model: TopicModel, table: pd.DataFrame, first: str, second: str) -> go.Figure:
    """`table` is from `contrast`, for the groups with these names. Points carry [topic]."""
    topics, titles = table["topic"].tolist(), model.titles
    clear = (table["low"] > 0) | (table["high"] < 0)
    points = go.Scatter(
        x=(100 * table["difference"]).tolist(),
        y=list(range(len(topics))),
        mode="markers",
        marker={
            "size": 11,
            "color": [colour(topic) for topic in topics],
            "symbol": np.where(clear, "circle", "circle-open").tolist(),
        },
        error_x={
            "array": (100 * (table["high"] - table["difference"])).fillna(0).tolist(),
            "arrayminus": (100 * (table["difference"] - table["low"])).fillna(0).tolist(),
            "color": MUTED,
            "width": 0,
        },
        customdata=[[topic] for topic in topics],
        hovertext=[
            f"{plain(first, 60)}: {a:.1%}<br>{plain(second, 60)}: {b:.1%}"
            for a, b in zip(table["first"], table["second"], strict=True)
        ],
        hoverinfo="text",
        unselected=UNDIMMED,
    )
    right, left = map(plain, shortened([first, second], 28))
    title = say("topics.contrast_axis", first=right, second=left)
    return figure(
        points,
        height=max(300, 90 + (32 if len(topics) <= 12 else 22) * len(topics)),
        xaxis={"title": title, "zeroline": True, "zerolinecolor": MUTED, "tickformat": "+~f"},
        yaxis=row_axis([titles[topic] for topic in topics]) | {"showgrid": True},
    )
