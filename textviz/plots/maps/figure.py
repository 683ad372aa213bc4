"""The map, with documents as points, words in red and regions named by their topic; and the scree plot.

Each group also has a shape and is named on hover, so colour is not all. The points are SVG, not WebGL:
a sample of this size draws twice as fast without a graphics card, and prints sharp.
"""

from collections.abc import Collection
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.analysis.maps.groups import Groups, by_topic, main_groups, regions
from textviz.analysis.maps.layout import Layout, neighbourhoods
from textviz.analysis.maps.neighbours import Focus, nearest_documents, nearest_words
from textviz.arrays import largest
from textviz.checks import require_type
from textviz.models.lsi import LsiSpace, lsi
from textviz.models.topic_model import TopicModel
from textviz.plots.lettering import Label, Sheet, cut, shortened
from textviz.plots.theme import ACCENT, DOCUMENTS, MUTED, PALETTE, SYMBOLS, WORDS, colour, figure, plain
from textviz.wording import say

WIDTH, HEIGHT = 800, 490  # labels stay apart at this width and any greater one
_MARGIN = {"l": 44, "r": 180, "t": 26, "b": 40}
_SPARSE = 300  # points that labels can keep clear of
_FEW = 40  # documents that can each carry their id
_TRACES = 16
_TIME = ["#6A4FC8", "#2A9D9F", "#E9A820"]  # seen on a light and on a dark page
_REST = "rest"  # the legend's entry for the documents of no group


def topic_map(model: TopicModel, layout: Layout | None = None, *, quotes: bool = True) -> go.Figure:
    """A finished map of the documents of `model`, on `layout` or by t-SNE.

    Without `quotes` it holds no source text.
    """
    require_type("model", model, TopicModel)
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
    """Draws a map. A point's customdata is a document's row, or -1 less a word's column.

    Args:
        layout: From `plane` or `neighbourhoods`.
        colouring: Groups, "date" or None.
        named: The groups whose regions carry their names.
        documents: Whether to draw the documents.
        words: Whether to draw the leading words.
        focus: What to mark with a star, from `find`.
        quotes: Whether a point shows the opening of its text on hover.
        dark: For a dark page.
    """
    require_type("layout", layout, Layout)
    terms, (ink, red) = layout.space.terms, ("#E6EBF0", "#FF8A80") if dark else ("#1C2530", WORDS)
    traces = _document_traces(layout, colouring, quotes) if documents else []
    labels = []  # the most important first
    if named and documents:
        gap = 8 if len(layout.drawn) < _SPARSE else 0  # on its point, a name would hide a small region
        for k, point in regions(layout, named):
            labels.append(
                Label(point, cut(named.names[k], 16), ink, colour(k) if colouring is named else MUTED, gap)
            )
    n_words = 250 if not documents else 30 if named else 60
    if len(columns := _words(layout, focus, n_words if words else 0)):
        traces.append(_word_trace(layout, columns))
        points = np.column_stack([traces[-1].x, traces[-1].y])
        labels += [Label(x, cut(terms.lexicon[i], 15), red) for x, i in zip(points, columns, strict=True)]
    if focus:
        traces += _focus_traces(layout, focus, documents, quotes)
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
    space, points = layout.space, layout.space.word_points
    if points is None:
        return np.zeros(0, int)
    dims = [k for k in layout.dims or range(min(1, space.n_dims - 1), space.n_dims) if k < space.n_dims]
    reach = np.linalg.norm(points[:, dims], axis=1)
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


def _documents(layout: Layout, rows: np.ndarray, quotes: bool, **style: Any) -> Any:
    corpus, texts = layout.space.terms.corpus, []
    for row in rows:
        heading = plain(" · ".join([f"#{corpus.ids[row]}", *corpus.labels[row][:3]]), 60)
        opening = plain(" ".join(corpus.texts[row][:120].split()), 48)
        texts.append(f"{heading}<br>{opening}" if quotes else heading)
    x, y = layout.docs[rows].T
    style = {"mode": "markers", "hoverinfo": "text", "unselected": {"marker": {"opacity": 0.35}}, **style}
    return go.Scatter(x=x, y=y, customdata=rows.tolist(), hovertext=np.array(texts, object), **style)


def _document_traces(layout: Layout, colouring: Groups | str | None, quotes: bool) -> list[Any]:
    corpus, rows = layout.space.terms.corpus, layout.drawn
    size, opacity = (10, 0.9) if len(rows) < 60 else (7, 0.8) if len(rows) < 1500 else (4.5, 0.7)

    def trace(part: np.ndarray, name: str, entry: str | None, **marker: object) -> Any:
        marker = {"size": size, "opacity": opacity, **marker}
        info = "text+name" if isinstance(colouring, Groups) else "text"
        legend = {"name": name, "showlegend": bool(name), "legendgroup": entry}
        return _documents(layout, part, quotes, marker=marker, hoverinfo=info, **legend)

    if colouring is None:
        return [trace(rows, say("map.documents"), _REST, color=DOCUMENTS)]
    if isinstance(colouring, Groups):
        shown, of = np.sort(main_groups(colouring)), colouring.of[rows]
        rest = rows[~np.isin(of, shown)]
        legend = dict(zip(shown, map(plain, shortened([colouring.names[k] for k in shown], 24)), strict=True))
        # Groups take turns in layers, or the last one drawn would seem to fill the map.
        layers = 1 + min(len(rows) // 200, _TRACES // max(len(shown), 1))
        traces = [
            trace(
                rows[of == k][layer::layers],
                name,
                _entry(colouring, k),
                color=colour(k),
                symbol=SYMBOLS[k % len(SYMBOLS)],
            ).update(showlegend=not layer)
            for layer in range(layers)
            for k, name in legend.items()
        ]
    else:
        undated = np.isnat(corpus.dates[rows])
        rest, days = rows[undated], corpus.dates[rows[~undated]].astype(int)
        ticks = np.unique(np.linspace(days.min(), days.max(), 5).astype(int)) if len(days) else days
        names = np.datetime_as_string(ticks.astype("datetime64[D]"))
        bar = {"tickvals": ticks, "ticktext": names, "thickness": 12, "len": 0.7, "y": 0.4, "outlinewidth": 0}
        traces = [trace(rows[~undated], "", None, color=days, colorscale=_TIME, colorbar=bar)]
    other = trace(rest, say("map.other"), _REST, color=colour(-1))
    return [other.update(legendrank=2000), *traces] if len(rest) else traces


def _word_trace(layout: Layout, columns: np.ndarray) -> Any:
    x, y = layout.words(columns).T
    return go.Scatter(
        x=x,
        y=y,
        customdata=(-1 - columns).tolist(),
        hovertext=[plain(layout.space.terms.lexicon[i]) for i in columns],
        hoverinfo="text",
        mode="markers",
        marker={"color": WORDS, "size": 10 if len(columns) < 30 else 7, "symbol": "star-diamond"},
        name=say("map.words"),
        legendrank=1,
    )


def _focus_traces(layout: Layout, focus: Focus, documents: bool, quotes: bool) -> list[Any]:
    """Its nearest documents, whether or not they are in the drawn sample, and then its own star."""
    if focus.row is not None:
        at = layout.docs[[focus.row]]
    elif focus.column is not None:
        at = layout.words(np.array([focus.column]))
    else:
        at = layout.place(focus.point[None])
    edge = {"color": "#1C2530", "width": 1.5}
    marker = {"size": 10, "color": "#FFD633", "line": edge}
    star = go.Scatter(x=at[:, 0], y=at[:, 1], mode="markers", hoverinfo="skip", showlegend=False)
    star.marker = {**marker, "size": 20, "symbol": "star"}
    if not documents:
        return [star]
    rows = nearest_documents(layout.space, focus).doc.to_numpy()
    return [_documents(layout, rows, quotes, name=say("map.nearest"), marker=marker, legendrank=0), star]


def _entry(groups: Groups, group: int) -> str:
    """A group's `legendgroup`. It goes by name, as numbers change when a label is added."""
    return f"group {plain(groups.names[group])}"


def still_shown(layout: Layout, colouring: Groups | str | None, hidden: Collection[str]) -> np.ndarray:
    """A mask of the documents, drawn or not, whose `legendgroup` in `map_figure` is not among `hidden`."""
    shown = np.full(len(layout.docs), _REST not in hidden)
    if isinstance(colouring, Groups):
        for group in main_groups(colouring):
            shown[colouring.of == group] = _entry(colouring, group) not in hidden
    elif colouring == "date":
        shown |= ~np.isnat(layout.space.terms.corpus.dates)
    return shown


def scree_figure(space: LsiSpace, marked: int | None = None) -> go.Figure:
    """The singular value of each dimension of `space` (Cattell 1966); `marked` counts from 0."""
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
