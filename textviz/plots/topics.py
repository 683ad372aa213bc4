"""Figures of one topic model: its words and counts, its map and tree, and convergence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz import han
from textviz.analysis.topics.compare import topic_map, topic_tree
from textviz.models.names import SEPARATOR
from textviz.models.topic_model import TopicModel
from textviz.plots.chart import Chart, Series, drawn
from textviz.plots.lettering import cut, row_axis
from textviz.plots.placing import separated
from textviz.plots.theme import MUTED, UNDIMMED, colour, figure, plain
from textviz.wording import say

FAINT = "rgba(140,150,162,0.28)"
_PLANE = np.array([520.0, 360.0])  # about the map's size on the page, in pixels
_MOST_NAMED = 25  # bubbles


def word_bars(words: pd.DataFrame, topic: int, height: int = 440) -> go.Figure:
    """`words` is a `word_table`. Points carry [position]."""
    series = [
        Series(say("topics.in_corpus"), words["count"].tolist(), [FAINT]),
        Series(say("topics.in_topic"), words["in_topic"].tolist(), [colour(topic)]),
    ]
    return drawn(
        Chart("bars", words["word"].tolist(), series, "", "count", bars="overlay"), words, height=height
    )


def marked_titles(model: TopicModel) -> list[str]:
    """The topics' titles, with those of hidden topics marked as such."""
    return [say("topics.hidden", topic=x) if k in model.hidden else x for k, x in enumerate(model.titles)]


def share_bars(model: TopicModel, topics: Sequence[int], shares: Sequence[float] | np.ndarray) -> go.Figure:
    """Points carry [topic]."""
    titles = [marked_titles(model)[topic] for topic in topics]
    bars = Series("", list(map(float, shares)), [colour(topic) for topic in topics], list(map(int, topics)))
    return drawn(Chart("bars", titles, [bars], "", "share"), pd.DataFrame({"topic": titles, "share": shares}))


def map_figure(model: TopicModel) -> go.Figure:
    """The topics as bubbles. Points carry [topic]."""
    table, titles = topic_map(model), model.titles
    topics = table["topic"].tolist()
    few = len(topics) <= _MOST_NAMED
    sizes = np.maximum(np.sqrt(model.document_shares[topics]) * (190 if few else 150), 20)
    n_words = 2 if len(topics) <= 12 else 1
    names = [
        cut(SEPARATOR.join(model.names[topic].split(SEPARATOR)[:n_words]), 15) if few else ""
        for topic in topics
    ]
    widths = np.maximum(sizes, [7 * han.width(name) for name in names])
    boxes = np.column_stack([widths, sizes + 30 if few else sizes]) + 4
    places = table[["x", "y"]].to_numpy()
    places = (places - places.min(0)) * (_PLANE / np.maximum(np.ptp(places, axis=0), 1e-9)).min()
    places = separated(places + boxes.max(0) / 2, boxes, _PLANE + boxes.max(0))
    low, high = (places - boxes / 2).min(0), (places + boxes / 2).max(0)
    spare = np.maximum(_PLANE - (high - low), 20) / 2
    sizes = sizes * min(1, 1.15 * (_PLANE / (high - low)).min())
    at = {"x": places[:, 0].tolist(), "y": places[:, 1].tolist()}
    bubbles = go.Scatter(
        mode="markers+text",
        marker={
            "size": sizes.tolist(),
            "color": [colour(k) for k in topics],
            "opacity": 0.6,
            "line_width": 0,
        },
        text=[f"<b>{topic + 1}</b>" for topic in topics],
        textfont={"size": 13 if few else 11},
        hovertext=[
            f"{plain(titles[k])}<br>{model.sizes[k]:,} ({model.document_shares[k]:.1%})" for k in topics
        ],
        hoverinfo="text",
        customdata=[[topic] for topic in topics],
        unselected={"marker": {"opacity": 0.6}},
        **at,
    )
    labels = [
        {"x": x, "y": y, "yshift": -size / 2, "yanchor": "top", "text": plain(name), "showarrow": False}
        for x, y, size, name in zip(at["x"], at["y"], sizes.tolist(), names, strict=True)
        if name
    ]
    x, y = ({"visible": False, "range": [a, b]} for a, b in zip(low - spare, high + spare, strict=True))
    data = table.drop(columns="share").assign(documents=model.sizes[topics])
    return figure(bubbles, height=440, data=data, xaxis=x, yaxis=y, annotations=labels, margin={"t": 8})


def tree_figure(model: TopicModel) -> go.Figure:
    """The topics as a tree. Each point carries the topics of its branch."""
    tree, titles = topic_tree(model), model.titles
    leaves = sorted((branch for branch in tree if not branch.children), key=lambda branch: branch.place)
    # Topics all lie far apart, so the axis starts near the first join and not at 0.
    joins = [branch.distance for branch in tree if branch.children] or [1.0]
    start = max(0.0, min(joins) - 0.15 * (max(joins) - min(joins)) - 0.02)
    across: list[float | None] = []
    down: list[float | None] = []
    for branch in tree:
        for child in (tree[place] for place in branch.children):
            across += [max(child.distance, start), branch.distance, branch.distance, None]
            down += [child.place, child.place, branch.place, None]
    nodes = go.Scatter(
        x=[max(branch.distance, start) for branch in tree],
        y=[branch.place for branch in tree],
        mode="markers",
        marker={
            "size": [9 if branch.children else 14 for branch in tree],
            "color": [MUTED if branch.children else colour(branch.topics[0]) for branch in tree],
            "opacity": 1,
            "line_width": 0,
        },
        hovertext=["<br>".join(plain(titles[k]) for k in branch.topics[:12]) for branch in tree],
        hoverinfo="text",
        customdata=[list(branch.topics) for branch in tree],
        unselected=UNDIMMED,
    )
    return figure(
        go.Scatter(x=across, y=down, mode="lines", line={"color": MUTED, "width": 1.5}, hoverinfo="skip"),
        nodes,
        height=max(440, 60 + 20 * len(leaves)),
        showlegend=False,
        margin={"t": 8},
        xaxis={"title": say("topics.distance"), "zeroline": False, "showgrid": False},
        yaxis=row_axis([titles[leaf.topics[0]] for leaf in leaves], 48),
    )


def convergence(
    history: Sequence[float] | np.ndarray, *, first: int = 1, now: int | None = None
) -> go.Figure:
    """The log-likelihood after each pass, counted from `first`; drawn only as far as `now`."""
    values = np.asarray(history, float)
    passes, spare = list(range(first, first + len(values))), 0.08 * np.ptp(values) + 1e-4
    line = Series(
        "", np.where(np.less_equal(passes, passes[-1] if now is None else now), values, np.nan).tolist()
    )
    chart = Chart(
        "lines", list(map(str, passes)), [line], say("topics.likelihood"), category_axis=say("topics.pass")
    )
    still: dict[str, Any] = {
        "xaxis_range": [-0.5, len(values) - 0.5],
        "yaxis_range": [values.min() - spare, values.max() + spare],
    }
    return drawn(
        chart,
        pd.DataFrame({say("topics.pass"): passes, say("topics.likelihood"): values}),
        room=400,
        height=280,
        **still,
    )
