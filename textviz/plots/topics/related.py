"""The map and the tree of the topics. Points carry a list of topics."""

import numpy as np
import plotly.graph_objects as go
from scipy.spatial import KDTree

from textviz import han
from textviz.analysis.topics.related import topic_map, topic_tree
from textviz.models.naming import SEPARATOR
from textviz.models.topic_model import TopicModel
from textviz.plots.labels import row_axis
from textviz.plots.theme import MUTED, UNDIMMED, colour, figure, plain
from textviz.wording import say

_PLANE = np.array([520.0, 360.0])  # about its size on the page, in pixels
_MOST_NAMED = 25


def _apart(places: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Nudges boxes that overlap away from each other."""
    places = places + np.random.default_rng(0).normal(0, 0.1, places.shape)
    for _ in range(150):
        a, b = KDTree(places).query_pairs(boxes.max(), p=np.inf, output_type="ndarray").T
        gaps = places[a] - places[b]
        overlap = ((boxes[a] + boxes[b]) / 2 - np.abs(gaps)).min(1, keepdims=True).clip(0)
        if overlap.max(initial=0) < 0.5:
            break
        push = 0.4 * overlap * gaps / np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), 1e-9)
        np.add.at(places, a, push)
        np.add.at(places, b, -push)
    return places


def map_figure(model: TopicModel) -> go.Figure:
    table, titles = topic_map(model), model.titles
    topics = table["topic"].tolist()
    few = len(topics) <= _MOST_NAMED
    sizes = np.maximum(np.sqrt(table["share"].to_numpy()) * (190 if few else 150), 20)
    names = [
        SEPARATOR.join(model.names[topic].split(SEPARATOR)[: 1 + (len(topics) <= 12)])[:24] if few else ""
        for topic in topics
    ]
    boxes = np.column_stack([np.maximum(sizes, [7 * han.width(x) for x in names]), sizes + 30 * few]) + 4
    places = table[["x", "y"]].to_numpy()
    places = _apart(places * (_PLANE / np.maximum(np.ptp(places, axis=0), 1e-9)).min(), boxes)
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
        textfont={"size": 13 if few else 9},
        hovertext=[f"{plain(titles[k])}<br>{model.shares[k]:.1%}" for k in topics],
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
    return figure(bubbles, height=440, xaxis=x, yaxis=y, annotations=labels, margin={"t": 8})


def tree_figure(model: TopicModel) -> go.Figure:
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
        yaxis=row_axis([titles[leaf.topics[0]] for leaf in leaves]),
    )
