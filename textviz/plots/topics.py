"""Figures of one topic model: its words and counts, its map and tree, and convergence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.spatial import KDTree

from textviz import han
from textviz.analysis.topics.compare import topic_map, topic_tree
from textviz.models.names import SEPARATOR
from textviz.models.topic_model import TopicModel
from textviz.plots.lettering import cut, row_axis
from textviz.plots.theme import ACCENT, MUTED, UNDIMMED, colour, figure, plain
from textviz.wording import say

FAINT = "rgba(140,150,162,0.28)"
_PLANE = np.array([520.0, 360.0])  # about the map's size on the page, in pixels
_MOST_NAMED = 25  # bubbles


def word_bars(words: pd.DataFrame, topic: int, height: int = 440) -> go.Figure:
    """`words` is a `word_table`. Points carry [position]."""
    shared = {
        "y": list(range(len(words))),
        "orientation": "h",
        "customdata": [[place] for place in range(len(words))],
        "hovertext": [
            say("topics.word_uses", word=plain(word), in_topic=in_topic, count=count)
            for word, in_topic, count in zip(words["word"], words["in_topic"], words["count"], strict=True)
        ],
        "hoverinfo": "text",
        "unselected": UNDIMMED,
    }
    return figure(
        go.Bar(x=words["count"].tolist(), name=say("topics.in_corpus"), marker_color=FAINT, **shared),
        go.Bar(
            x=words["in_topic"].tolist(), name=say("topics.in_topic"), marker_color=colour(topic), **shared
        ),
        height=height,
        data=words,
        barmode="overlay",
        bargap=0.32,
        margin={"t": 0, "b": 0, "l": 0, "r": 0},
        legend={
            "orientation": "h",
            "yref": "container",
            "y": 0,
            "x": 0,
            "xref": "container",
            "itemclick": False,
        },
        xaxis={"fixedrange": True, "nticks": 4, "zeroline": False},
        yaxis=row_axis(words["word"].tolist(), 22) | {"tickfont": {"size": 14}},
    )


def marked_titles(model: TopicModel) -> list[str]:
    """The topics' titles, with those of hidden topics marked as such."""
    return [say("topics.hidden", topic=x) if k in model.hidden else x for k, x in enumerate(model.titles)]


def share_bars(model: TopicModel, topics: Sequence[int], shares: Sequence[float] | np.ndarray) -> go.Figure:
    """Points carry [topic]."""
    bars = go.Bar(
        x=list(map(float, shares)),
        y=list(range(len(topics))),
        orientation="h",
        marker_color=[colour(topic) for topic in topics],
        customdata=[[int(topic)] for topic in topics],
        texttemplate="%{x:.0%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="none",
        unselected=UNDIMMED,
    )
    titles = marked_titles(model)
    return figure(
        bars,
        height=40 + 32 * len(topics),
        data=pd.DataFrame({"topic": [titles[topic] for topic in topics], "share": shares}),
        barcornerradius=3,
        margin={"t": 4, "r": 44},
        xaxis={"visible": False, "fixedrange": True, "range": [0, 1]},
        yaxis=row_axis([titles[topic] for topic in topics]),
    )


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
        yaxis=row_axis([titles[leaf.topics[0]] for leaf in leaves]),
    )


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
