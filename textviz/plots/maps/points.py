"""The points of a map. Each group also has a shape and is named on hover, so colour is not all.

They are SVG, not WebGL: a sample of this size draws twice as fast without a graphics card, and prints sharp.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from textviz.analysis.maps.groups import Groups, main_groups
from textviz.analysis.maps.layout import Layout
from textviz.analysis.maps.neighbours import Focus, nearest_documents
from textviz.plots.lettering import shortened
from textviz.plots.theme import DOCUMENTS, SYMBOLS, WORDS, colour, plain
from textviz.wording import say

_TRACES = 16
_TIME = ["#6A4FC8", "#2A9D9F", "#E9A820"]  # seen on a light and on a dark page


def _documents(layout: Layout, rows: np.ndarray, quotes: bool, **style: Any) -> Any:
    corpus, texts = layout.space.terms.corpus, []
    for row in rows:
        heading = plain(" · ".join([f"#{corpus.ids[row]}", *corpus.labels[row][:3]]), 60)
        opening = plain(" ".join(corpus.texts[row][:120].split()), 48)
        texts.append(f"{heading}<br>{opening}" if quotes else heading)
    x, y = layout.docs[rows].T
    style = {"mode": "markers", "hoverinfo": "text", "unselected": {"marker": {"opacity": 0.35}}, **style}
    return go.Scatter(x=x, y=y, customdata=rows.tolist(), hovertext=np.array(texts, object), **style)


def document_traces(layout: Layout, colouring: Groups | str | None, quotes: bool) -> list[Any]:
    corpus, rows = layout.space.terms.corpus, layout.drawn
    size, opacity = (10, 0.9) if len(rows) < 60 else (7, 0.8) if len(rows) < 1500 else (4.5, 0.7)

    def trace(part: np.ndarray, name: str, **marker: object) -> Any:
        marker = {"size": size, "opacity": opacity, **marker}
        info = "text+name" if isinstance(colouring, Groups) else "text"
        return _documents(
            layout, part, quotes, name=name, showlegend=bool(name), marker=marker, hoverinfo=info
        )

    if colouring is None:
        return [trace(rows, say("map.documents"), color=DOCUMENTS)]
    if isinstance(colouring, Groups):
        shown, of = np.sort(main_groups(colouring)), colouring.of[rows]
        rest = rows[~np.isin(of, shown)]
        legend = dict(zip(shown, map(plain, shortened([colouring.names[k] for k in shown], 24)), strict=True))
        # Groups take turns in layers, or the last one drawn would seem to fill the map.
        layers = 1 + min(len(rows) // 200, _TRACES // max(len(shown), 1))
        traces = [
            trace(
                rows[of == k][layer::layers], name, color=colour(k), symbol=SYMBOLS[k % len(SYMBOLS)]
            ).update(legendgroup=str(k), showlegend=not layer)
            for layer in range(layers)
            for k, name in legend.items()
        ]
    else:
        undated = np.isnat(corpus.dates[rows])
        rest, days = rows[undated], corpus.dates[rows[~undated]].astype(int)
        ticks = np.unique(np.linspace(days.min(), days.max(), 5).astype(int)) if len(days) else days
        names = np.datetime_as_string(ticks.astype("datetime64[D]"))
        bar = {"tickvals": ticks, "ticktext": names, "thickness": 12, "len": 0.7, "y": 0.4, "outlinewidth": 0}
        traces = [trace(rows[~undated], "", color=days, colorscale=_TIME, colorbar=bar)]
    other = trace(rest, say("map.other"), color=colour(-1))
    return [other.update(legendrank=2000), *traces] if len(rest) else traces


def word_trace(layout: Layout, columns: np.ndarray) -> Any:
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


def focus_traces(layout: Layout, focus: Focus, documents: bool, quotes: bool) -> list[Any]:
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
