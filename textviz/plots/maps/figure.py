"""The map: documents as points, words in red, and regions named by their topic.

The scree plot (Cattell 1966).
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.analysis.maps.groups import Groups, by_topic, regions
from textviz.analysis.maps.layout import Layout, neighbourhoods
from textviz.analysis.maps.neighbours import Focus, nearest_words
from textviz.arrays import largest
from textviz.models.lsi import LsiSpace, lsi
from textviz.models.topic_model import TopicModel
from textviz.plots.lettering import cut
from textviz.plots.maps.labels import Label, Sheet
from textviz.plots.maps.points import document_traces, focus_traces, word_trace
from textviz.plots.theme import ACCENT, DOCUMENTS, MUTED, PALETTE, WORDS, colour, figure
from textviz.wording import say

WIDTH, HEIGHT = 800, 490  # labels stay apart at this width and any greater one
_MARGIN = {"l": 44, "r": 180, "t": 26, "b": 40}
_SPARSE = 300  # points that labels can keep clear of
_FEW = 40  # documents that can each carry their id


def topic_map(model: TopicModel, layout: Layout | None = None, *, quotes: bool = True) -> go.Figure:
    """A finished map of a model's documents. Without `quotes` it holds no source text."""
    groups = by_topic(model)
    return map_figure(
        layout or neighbourhoods(lsi(model.terms)), groups, named=groups, words=False, quotes=quotes
    )


def map_figure(
    layout: Layout,
    colouring: Groups | str | None = None,
    *,
    named: Groups | None = None,
    documents: bool = True,
    words: bool = True,
    focus: Focus | None = None,
    quotes: bool = True,
    dark: bool = False,
) -> go.Figure:
    """`colouring` is groups, "date" or None; `named` are the groups whose regions carry their names.

    A point's customdata is a document's row, or -1 less a word's column.
    """
    terms, (ink, red) = layout.space.terms, ("#E6EBF0", "#FF8A80") if dark else ("#1C2530", WORDS)
    traces = document_traces(layout, colouring, quotes) if documents else []
    labels = []  # the most important first
    if named and documents:
        gap = 8 * (len(layout.drawn) < _SPARSE)  # on its point, a name would hide a small region whole
        for k, point in regions(layout, named):
            labels.append(
                Label(point, cut(named.names[k], 16), ink, colour(k) if colouring is named else MUTED, gap)
            )
    if len(columns := _words(layout, focus, (250 if not documents else 30 if named else 60) * words)):
        traces.append(word_trace(layout, columns))
        points = np.column_stack([traces[-1].x, traces[-1].y])
        labels += [Label(x, cut(terms.lexicon[i], 15), red) for x, i in zip(points, columns, strict=True)]
    if focus:
        traces += focus_traces(layout, focus, documents, quotes)
        labels.insert(
            0, Label(np.array([*traces[-1].x, *traces[-1].y]), cut(focus.name, 15), ink, ink, gap=11)
        )
    if documents and len(layout.drawn) <= _FEW:
        labels += [
            Label(layout.docs[x], cut(f"#{terms.corpus.ids[x]}", 8.5), DOCUMENTS) for x in layout.drawn
        ]
    few = len(labels) <= _FEW
    points = np.vstack([np.column_stack([trace.x, trace.y]) for trace in traces])
    low, high = points.min(0), points.max(0)
    room = np.where(high - low > 1e-5, 0.07 * (high - low), 1)
    pixels = (WIDTH - _MARGIN["l"] - _MARGIN["r"], HEIGHT - _MARGIN["t"] - _MARGIN["b"])
    sheet = Sheet(low - room, high + room, pixels, points if len(points) < _SPARSE else points[:0], few)
    sampled = documents and len(layout.drawn) < len(layout.placed)
    title = say("map.drawn_sample", drawn=len(layout.drawn), total=len(layout.placed)) if sampled else ""
    return figure(
        *traces,
        height=HEIGHT,
        margin={**_MARGIN, "autoexpand": False},
        title={"text": title, "font": {"size": 12, "weight": 400}, "x": 0.01, "xanchor": "left"},
        annotations=sheet.annotations(labels, "18,23,30" if dark else "255,255,255", 15 if few else 12),
        legend={"font": {"size": 11}, "itemsizing": "constant", "x": 1.005, "tracegroupgap": 0},
        showlegend=True,
        hoverlabel={"namelength": -1},
        xaxis=_axis(layout, sheet, 0),
        yaxis=_axis(layout, sheet, 1),
    )


def _words(layout: Layout, focus: Focus | None, n: int) -> np.ndarray:
    """Those nearest to the focus, and the `n` that reach furthest on the plane or else in the whole space."""
    space = layout.space
    dims = [k for k in layout.dims or range(min(1, space.n_dims - 1), space.n_dims) if k < space.n_dims]
    reach = np.linalg.norm(space.word_vectors[:, dims] * space.singular_values[dims], axis=1)
    if not layout.dims:  # a word that is everywhere has no neighbourhood
        reach *= np.log1p(len(space.terms) / np.maximum(space.terms.doc_frequency, 1))
    near = [space.terms.word_ids[word] for word in nearest_words(space, focus, 8).word] if focus else []
    columns = np.array(list(dict.fromkeys([*near, *largest(reach, n)])), int)
    return columns[columns != focus.column] if focus else columns


def _axis(layout: Layout, sheet: Sheet, place: int) -> dict[str, Any]:
    low, high = float(sheet.low[place]), float(sheet.high[place])
    # Zooming out beyond the whole map would push the labels together.
    axis = {
        "range": [low, high],
        "minallowed": low,
        "maxallowed": high,
        "showgrid": False,
        "automargin": False,
    }
    if not layout.dims:
        return {**axis, "showticklabels": False, "zeroline": False}
    title = {"text": say("map.axis", n=layout.dims[place] + 1), "font": {"size": 12}, "standoff": 8}
    return {
        **axis,
        "title": title,
        "zeroline": True,
        "zerolinecolor": "rgba(128,128,128,.35)",
        "tickfont_size": 10,
    }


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
