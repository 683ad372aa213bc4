"""The map, with documents as points and each region named in its own colour; and the scree plot."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import scipy
from PIL import Image
from plotly.colors import hex_to_rgb

from textviz.analysis.maps.groups import Groups, by_topic, main_groups, regions
from textviz.analysis.maps.layout import MapLayout, neighbourhoods
from textviz.analysis.maps.neighbours import Focus, nearest_documents, nearest_words
from textviz.arrays import largest
from textviz.checks import require_type
from textviz.models.lsi import LsiSpace, lsi
from textviz.models.topic_model import TopicModel
from textviz.plots.lettering import ANY_FONT, cut, ems
from textviz.plots.placing import Sheet
from textviz.plots.theme import ACCENT, DOCUMENTS, PALETTE, colour, figure, plain
from textviz.wording import say

WIDTH, HEIGHT = 880, 480
_FEW = 40  # documents that can each carry their id
VECTOR_POINTS = 3000  # SVG prints sharp, and needs no graphics card; more points pan smoothly only in WebGL
_HOVERED = 20_000  # documents whose openings can be sent to the browser without delay
_LONGEST_NAME = 36  # ems, on two lines
_NAMED_ON_PLANE = 12  # two dimensions part few groups; the names of the others would crowd out the words
_TIME = ["#6A4FC8", "#2A9D9F", "#E9A820"]  # seen on a light and on a dark page


def topic_map(model: TopicModel, layout: MapLayout | None = None, *, quotes: bool = True) -> go.Figure:
    """A finished map of the documents of `model`, on `layout` or by t-SNE.

    Without `quotes` it holds no source text.
    """
    require_type("model", model, TopicModel)
    return map_figure(layout or neighbourhoods(lsi(model.terms)), by_topic(model), words=False, quotes=quotes)


def map_figure(
    layout: MapLayout,
    colouring: Groups | str | None = None,
    *,
    named: Groups | None = None,
    documents: bool = True,
    words: bool = True,
    focus: Focus | None = None,
    quotes: bool | None = True,
    dark: bool = False,
    width: int = WIDTH,
    ranges: Sequence[Sequence[float]] | None = None,
    tags: Sequence[tuple[str, Sequence[float]]] = (),
) -> go.Figure:
    """Draws a map. A point's customdata is a document's row, or -1 less a word's column.

    Args:
        layout: From `plane` or `neighbourhoods`.
        colouring: Groups, "date" or None.
        named: The groups whose regions carry their names; by default, those of the colouring.
        documents: Whether to draw the documents.
        words: Whether to draw the leading words.
        focus: What to mark with a star, from `find`.
        quotes: Whether a point shows the opening of its text on hover. With None it shows nothing.
        dark: For a dark page.
        width: The least width in pixels at which it will be shown. Labels stay apart from there up.
        ranges: The part to show, as the limits of x and of y; by default all.
        tags: More labels, each with its place.
    """
    require_type("layout", layout, MapLayout)
    groups = colouring if documents and isinstance(colouring, Groups) else None
    named = (named or groups) if documents else None
    columns = _words(layout, focus, (40 if documents else 250) if words else 0)
    word_places = layout.words(columns) if len(columns) else np.zeros((0, 2))
    traces = _document_traces(layout, colouring, quotes) if documents else []
    if len(columns):
        traces.append(_word_trace(layout, columns, word_places, dark))
    if focus:
        traces += _focus_traces(layout, focus, documents, quotes)

    points = np.vstack([np.zeros((0, 2)), *(np.column_stack([trace.x, trace.y]) for trace in traces)])
    low, high = points.min(0), points.max(0)
    room = np.where(high - low > 1e-5, (0.08 if named else 0.05, 0.06) * (high - low), 1)
    margin = {"l": 44, "r": 4, "t": 4, "b": 40} if layout.dims else dict.fromkeys("lrtb", 4)
    sampled = documents and len(layout.drawn) < len(layout.placed)
    if sampled:  # the title says so
        margin["t"] = 24
    pixels = (width - margin["l"] - margin["r"], HEIGHT - margin["t"] - margin["b"])
    low, high = np.array(ranges).T if ranges else (low - room, high + room)
    sheet = Sheet(low, high, pixels, points)

    labels = []  # the most important first
    if focus:
        labels.append(sheet.tag(points[-1], cut(focus.name, 15), _font(14, dark, weight=700), gap=11))
    if named:
        labels += _region_names(sheet, layout, named, named is groups, dark)
    with_ids = layout.drawn if documents and len(layout.drawn) <= _FEW else layout.drawn[:0]
    few, terms = len(columns) + len(with_ids) <= _FEW, layout.space.terms
    font = _font(15 if few and not named else 13, dark)
    for place, column in zip(word_places, columns, strict=True):
        labels.append(sheet.tag(place, cut(terms.lexicon[column], 15), font, needed=few))
    for row in with_ids:
        name, font = cut(f"#{terms.corpus.ids[row]}", 8.5), _font(14, dark, DOCUMENTS)
        labels.append(sheet.tag(layout.docs[row], name, font, needed=few))
    labels += [sheet.tag(np.array(place), text, _font(13, dark)) for text, place in tags]

    same: dict[str, Any] = {"named": named, "documents": documents, "words": words, "focus": focus}
    same |= {"ranges": ranges, "tags": tags}
    title = say("map.drawn_sample", drawn=len(layout.drawn), total=len(layout.placed)) if sampled else ""
    return figure(
        *traces,
        height=HEIGHT,
        data=_places(layout, groups),
        redraw=lambda width: map_figure(layout, colouring, **same, quotes=None, width=width),
        margin=margin,
        title={"text": title, "font": {"size": 12, "weight": 400}, "x": 0.01, "xanchor": "left"},
        annotations=[label for label in labels if label],
        images=[_glow(sheet, layout, groups)] if groups and len(layout.drawn) > _FEW else [],
        showlegend=False,
        xaxis=_axis(layout, sheet, 0),
        yaxis=_axis(layout, sheet, 1),
    )


def _places(layout: MapLayout, groups: Groups | None) -> pd.DataFrame:
    rows = layout.placed
    table = pd.DataFrame(layout.docs[rows], columns=["x", "y"])
    table.insert(0, "id", np.array(layout.space.terms.corpus.ids, object)[rows])
    return table.assign(group=np.array([*groups.names, ""], object)[groups.of[rows]]) if groups else table


def ink_and_paper(dark: bool) -> tuple[str, str]:
    return ("#F2F5F8", "#12171E") if dark else ("#141B23", "#FFFFFF")


def _font(size: int, dark: bool, hue: str | None = None, weight: int = 400) -> dict[str, Any]:
    """Type with a halo, so that it can be read on points without a box to hide them."""
    ink, paper = ink_and_paper(dark)
    mixed = 0.55 * np.array(hex_to_rgb(hue or ink)) + 0.45 * np.array(hex_to_rgb(ink))
    halo = ", ".join(f"{x}px {y}px 1px {paper}" for x in (-1, 1) for y in (-1, 1))
    return {
        "size": size,
        "weight": weight,
        "color": "rgb({:.0f},{:.0f},{:.0f})".format(*mixed),
        "shadow": halo,
    }


def _region_names(
    sheet: Sheet, layout: MapLayout, groups: Groups, coloured: bool, dark: bool
) -> list[dict[str, Any] | None]:
    found = regions(layout, groups)[: _NAMED_ON_PLANE if layout.dims else None]
    each = sheet.pixels.prod() / max(len(found), 1)  # the area that one region and its name have
    size, room = (15, 14) if each > 34_000 else (13, 11) if each > 17_000 else (12, 9)
    return [
        sheet.name(
            point,
            cut(groups.names[group], _LONGEST_NAME),
            _font(size, dark, colour(group) if coloured else None, 600),
            room,
        )
        for group, point in found
        if ((sheet.low <= point) & (point <= sheet.high)).all()
    ]


def _glow(
    sheet: Sheet, layout: MapLayout, groups: Groups, cells: tuple[int, int] = (200, 110)
) -> dict[str, Any]:
    """A faint picture behind the points, which gives each region the colour of its commonest group."""
    (x, y), of = layout.docs[layout.drawn].T, groups.of[layout.drawn]
    extent = np.column_stack([sheet.low, sheet.high])
    colours, total, most = np.zeros((*cells, 3)), np.zeros(cells), np.zeros(cells)
    for group in main_groups(groups):
        density = scipy.ndimage.gaussian_filter(
            np.histogram2d(x[of == group], y[of == group], cells, extent)[0], 3
        )
        colours += density[..., None] ** 3 * hex_to_rgb(colour(group))
        total += density**3
        most = np.maximum(most, density)
    strength = np.minimum(most / np.maximum(np.quantile(most, 0.9), 1e-9), 1)
    pixels = np.dstack([colours / np.maximum(total, 1e-300)[..., None], 50 * strength]).round()
    Image.fromarray(np.rot90(pixels).astype(np.uint8)).save(png := io.BytesIO(), "PNG")
    width, height = (sheet.high - sheet.low).tolist()
    return {
        "source": f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}",
        **{"x": float(sheet.low[0]), "y": float(sheet.high[1]), "sizex": width, "sizey": height},
        **{"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"},
    }


def _words(layout: MapLayout, focus: Focus | None, n: int) -> np.ndarray:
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


def _axis_title(layout: MapLayout, dim: int, room: float) -> str:
    """The dimension's name between the words at its two ends, as many as fit in so many ems."""
    name, space = say("map.axis", n=dim + 1), layout.space
    if not isinstance(space, LsiSpace) or dim >= space.n_dims:
        return name
    low, high = (space.end(dim, sign, 5)[0].word for sign in (-1, 1))
    for n in range(5, 0, -1):
        before = f"← {' · '.join(low[:n])}\u2003\u2003" if len(low) else ""
        after = f"\u2003\u2003{' · '.join(high[:n])} →" if len(high) else ""
        if ems(title := before + name + after, ANY_FONT) <= room:
            return title
    return name


def _axis(layout: MapLayout, sheet: Sheet, place: int) -> dict[str, Any]:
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
    text = _axis_title(layout, layout.dims[place], sheet.pixels[place] / 12)
    title = {"text": plain(text), "font": {"size": 12}, "standoff": 8}
    return {
        **axis,
        "title": title,
        "zeroline": True,
        "zerolinecolor": "rgba(128,128,128,.35)",
        "tickfont_size": 11,
    }


def _documents(
    layout: MapLayout, rows: np.ndarray, quotes: bool | None, groups: Groups | None = None, **marker: Any
) -> Any:
    corpus, (x, y) = layout.space.terms.corpus, layout.docs[rows].T
    kind = go.Scatter if len(layout.drawn) <= VECTOR_POINTS else go.Scattergl
    trace = kind(x=x, y=y, customdata=rows.astype(np.int32), mode="markers", marker=marker, hoverinfo="none")
    if quotes is None or len(rows) > _HOVERED:
        return trace
    names, texts = [*groups.names, say("map.other")] if groups else [], []
    for row in rows.tolist():
        about = [names[groups.of[row]]] if groups else corpus.labels[row][:3]
        heading = plain(" · ".join([f"#{corpus.ids[row]}", *about]), 60)
        opening = plain(" ".join(corpus.texts[row][:120].split()), 48)
        texts.append(f"{heading}<br>{opening}" if quotes else heading)
    return trace.update(hovertext=np.array(texts, object), hoverinfo="text")


def _document_traces(layout: MapLayout, colouring: Groups | str | None, quotes: bool | None) -> list[Any]:
    # In a random order, or the group that is drawn last would seem to fill the map.
    rows = np.random.default_rng(0).permutation(layout.drawn)
    size = float(np.clip(36 / len(rows) ** 0.25, 2, 10))
    marker: dict[str, Any] = {"size": size, "opacity": 0.8, "color": DOCUMENTS}
    if colouring is None:
        return [_documents(layout, rows, quotes, **marker)]
    groups = colouring if isinstance(colouring, Groups) else None
    if groups:
        known = groups.of[rows] >= 0
        scale = {"colorscale": list(PALETTE), "cmin": 0, "cmax": len(PALETTE) - 1}
        colours = {"color": (groups.of[rows[known]] % len(PALETTE)).astype(np.int8), **scale}
    else:
        dates = layout.space.terms.corpus.dates[rows]
        known = ~np.isnat(dates)
        days = dates[known].astype(int)
        ticks = np.unique(np.linspace(days.min(), days.max(), 5).astype(int)) if len(days) else days
        names = np.datetime_as_string(ticks.astype("datetime64[D]"))
        bar = {"tickvals": ticks, "ticktext": names, "thickness": 12, "len": 0.7, "outlinewidth": 0}
        colours = {"color": days, "colorscale": _TIME, "colorbar": bar}
    parts = [(rows[~known], {"color": colour(-1), "opacity": 0.45}), (rows[known], colours)]
    traces = [_documents(layout, part, quotes, groups, **marker | own) for part, own in parts if len(part)]
    if groups and len(groups.names) <= len(PALETTE):  # for the legend of the greyscale form
        traces[-1].meta = [plain(name) for name in groups.names]
    return traces


def _word_trace(layout: MapLayout, columns: np.ndarray, places: np.ndarray, dark: bool) -> Any:
    return go.Scatter(
        x=places[:, 0],
        y=places[:, 1],
        customdata=(-1 - columns).astype(np.int32),
        hovertext=[plain(layout.space.terms.lexicon[i]) for i in columns],
        hoverinfo="text",
        mode="markers",
        marker={"color": ink_and_paper(dark)[0], "size": 9 if len(columns) < 30 else 6, "symbol": "diamond"},
    )


def _focus_traces(layout: MapLayout, focus: Focus, documents: bool, quotes: bool | None) -> list[Any]:
    """Its nearest documents, whether or not they are in the drawn sample, and then its own star."""
    if focus.row is not None:
        at = layout.docs[[focus.row]]
    elif focus.column is not None:
        at = layout.words(np.array([focus.column]))
    else:
        at = layout.place(focus.point[None])
    marker: dict[str, Any] = {"size": 10, "color": "#FFD633", "line": {"color": "#1C2530", "width": 1.5}}
    kind = go.Scatter if len(layout.drawn) <= VECTOR_POINTS else go.Scattergl  # WebGL covers SVG
    star = kind(x=at[:, 0], y=at[:, 1], mode="markers", hoverinfo="skip")
    star.marker = {**marker, "size": 20, "symbol": "star"}
    if not documents:
        return [star]
    return [_documents(layout, nearest_documents(layout.space, focus).doc.to_numpy(), quotes, **marker), star]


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
