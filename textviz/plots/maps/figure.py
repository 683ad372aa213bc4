"""The map: documents as points, words in red, and regions named by their topic."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.analysis.maps.groups import Groups, by_topic, regions
from textviz.analysis.maps.layout import Layout, neighbourhoods
from textviz.analysis.maps.neighbours import Focus, nearest_documents, nearest_words
from textviz.analysis.search.scores import best
from textviz.models.lsi import lsi
from textviz.models.topic_model import TopicModel
from textviz.plots.maps.labels import Sheet, text_width
from textviz.plots.maps.points import cut, document_traces, hover
from textviz.plots.theme import DOCUMENTS, MUTED, WORDS, colour, figure, plain
from textviz.wording import say

WIDTH, HEIGHT = 800, 490  # labels stay apart at this width and any greater one
_MARGIN = {"l": 44, "r": 175, "t": 26, "b": 40}
_INK, _PAPER = "#1c2530", "rgba(255,255,255,0.88)"


def topic_map(model: TopicModel, *, quotes: bool = True) -> go.Figure:
    """A finished map of a model's documents. Without `quotes` it holds no source text."""
    groups = by_topic(model)
    layout = neighbourhoods(lsi(model.terms))
    chart = map_figure(layout, groups, named=groups, words=False, quotes=quotes)
    if len(layout.drawn) < len(layout.placed):
        sampled = say("map.drawn_sample", drawn=len(layout.drawn), total=len(layout.placed))
        chart.update_xaxes(title={"text": sampled, "font": {"size": 12}})
    return chart


def map_figure(
    layout: Layout,
    colouring: Groups | str | None = None,
    *,
    named: Groups | None = None,
    documents: bool = True,
    words: bool = True,
    focus: Focus | None = None,
    quotes: bool = True,
) -> go.Figure:
    """`colouring` is groups, "date" or None; `named` are the groups whose regions carry their names.

    A point's customdata is a document's row, or -1 less a word's column.
    """
    space, terms = layout.space, layout.space.terms
    traces = document_traces(layout, colouring, quotes) if documents else []
    spots, columns = (
        [layout.docs[layout.drawn]] if documents else [],
        _telling_words(layout, words, documents),
    )
    wishes: list[tuple[np.ndarray, str, dict[str, Any]]] = []  # labels, the most important first
    if focus:
        near = [terms.word_ids[word] for word in nearest_words(space, focus, 8).word]
        columns = np.array([*near, *(x for x in columns if x not in near)], int)
        columns = columns[columns != focus.column]
        marks, at = _focus_traces(layout, focus, documents, quotes)
        spots += [np.column_stack([mark.x, mark.y]) for mark in marks]
        wishes.append((at, cut(focus.name, 24), _boxed(_INK)))
    for group, point in regions(layout, named) if named and documents else []:
        assert named
        wishes.append(
            (point, cut(named.names[group], 26), _boxed(colour(group) if colouring is named else MUTED))
        )
    if len(columns):
        points, names = layout.words(columns), [terms.lexicon[i] for i in columns]
        spots.append(points)
        wishes += [
            (x, cut(name, 24), {"font": {"color": WORDS, "size": 12}})
            for x, name in zip(points, names, strict=True)
        ]
        marker = {"color": WORDS, "size": 9 if len(columns) < 30 else 6, "symbol": "star-diamond"}
        kind = type(traces[0]) if traces else go.Scatter
        traces.append(
            kind(x=points[:, 0], y=points[:, 1], mode="markers", marker=marker, name=say("map.words"), legendrank=1)
            .update(customdata=(-1 - columns).tolist(), hovertext=[plain(x) for x in names], hoverinfo="text")
        )  # fmt: skip
    if documents and len(layout.drawn) <= 40:
        style = {"font": {"color": DOCUMENTS, "size": 12}}
        wishes += [(layout.docs[row], cut(f"#{terms.corpus.ids[row]}", 14), style) for row in layout.drawn]
    low, high = np.vstack(spots).min(0), np.vstack(spots).max(0)
    room = np.where(high - low > 1e-5, 0.07 * (high - low), 1)
    pixels = (WIDTH - _MARGIN["l"] - _MARGIN["r"], HEIGHT - _MARGIN["t"] - _MARGIN["b"])
    sheet = Sheet(low - room, high + room, pixels)
    return figure(
        *traces,
        *(marks if focus else []),
        height=HEIGHT,
        margin={**_MARGIN, "autoexpand": False},
        annotations=_annotations(sheet, wishes),
        legend={"font": {"size": 11}, "itemsizing": "constant", "x": 1.005},
        showlegend=True,
        hoverlabel={"namelength": -1},
        **{f"{name}axis": _axis(layout, sheet, place) for place, name in enumerate("xy")},
    )


def _telling_words(layout: Layout, wanted: bool, among_documents: bool) -> np.ndarray:
    """The words that reach furthest on the plane or, on a neighbourhood map, in the whole space."""
    space = layout.space
    dims = [k for k in layout.dims or range(min(1, space.n_dims - 1), space.n_dims) if k < space.n_dims]
    if not wanted:
        return np.zeros(0, int)
    reach = np.linalg.norm(space.word_vectors[:, dims] * space.singular_values[dims], axis=1)
    return best(reach, 70 if among_documents else 250)


def _focus_traces(
    layout: Layout, focus: Focus, documents: bool, quotes: bool
) -> tuple[list[go.Scatter], np.ndarray]:
    if focus.row is not None:
        at = layout.docs[focus.row]
    else:
        at = (
            layout.place(focus.point[None])[0]
            if focus.column is None
            else layout.words(np.array([focus.column]))[0]
        )
    rows = nearest_documents(layout.space, focus).doc.to_numpy()[: None if documents else 0]
    edge = {"color": "white", "width": 1.5}
    kind = go.Scatter if len(layout.drawn) < 1500 or not documents else go.Scattergl
    ring = kind(
        x=layout.docs[rows, 0],
        y=layout.docs[rows, 1],
        customdata=rows.tolist(),
        hovertext=[hover(layout.space.terms.corpus, row, quotes) for row in rows],
        hoverinfo="text",
        marker={"size": 10, "color": _INK, "line": edge},
        name=say("map.nearest"),
    )
    star = kind(x=at[:1], y=at[1:], hoverinfo="skip", showlegend=False)
    star.marker = {"size": 20, "symbol": "star", "color": "#F2C200", "line": {"color": _INK, "width": 1.5}}
    return [mark.update(mode="markers", legendrank=0) for mark in (ring, star)], at


def _boxed(border: str) -> dict[str, Any]:
    return {
        "font": {"color": _INK, "size": 11.5},
        "bgcolor": _PAPER,
        "bordercolor": border,
        "borderwidth": 1.5,
    }


def _annotations(sheet: Sheet, wishes: list[tuple[np.ndarray, str, dict[str, Any]]]) -> list[dict[str, Any]]:
    placed = []
    for point, text, style in wishes:
        size, boxed = style["font"]["size"], "bgcolor" in style
        frame, centred = 6 if boxed else 2, boxed and style["bordercolor"] != _INK
        tall = 1.3 * size + frame + (12 if boxed and not centred else 0)  # clear of the star
        if shift := sheet.place(point, text_width(text, size) + frame, tall, centred=centred):
            at = {"x": float(point[0]), "y": float(point[1]), "xshift": shift[0], "yshift": shift[1]}
            placed.append({**at, **style, "text": plain(text), "showarrow": False, "borderpad": 0.5})
    return placed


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
    title = {"text": say("map.axis", n=layout.dims[place] + 1), "font": {"size": 12}, "standoff": 4}
    return {
        **axis,
        "title": title,
        "zeroline": True,
        "zerolinecolor": "rgba(128,128,128,0.35)",
        "tickfont": {"size": 10},
    }
