"""Documents as coloured points. Each group also has a shape and is named on hover, so colour is not all."""

import numpy as np
import plotly.graph_objects as go

from textviz.analysis.maps.groups import Groups, largest
from textviz.analysis.maps.layout import Layout
from textviz.ingest.corpus import Corpus
from textviz.plots.theme import DOCUMENTS, colour, plain
from textviz.wording import say

SHAPES = ("circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x")


def hover(corpus: Corpus, row: int, quotes: bool) -> str:
    heading = plain(" · ".join([f"#{corpus.ids[row]}", *corpus.labels[row][:3]]), 60)
    return f"{heading}<br>{plain(' '.join(corpus.texts[row][:120].split()), 56)}" if quotes else heading


def document_traces(layout: Layout, colouring: Groups | str | None, quotes: bool) -> list[object]:
    """`colouring` is groups, "date" or None. A point's customdata is its row."""
    corpus, rows = layout.space.terms.corpus, layout.drawn
    size, opacity = (10, 0.9) if len(rows) < 60 else (7, 0.8) if len(rows) < 1500 else (4.5, 0.7)
    kind = go.Scatter if len(rows) < 1500 else go.Scattergl

    def trace(part: np.ndarray, name: str, legend: bool = True, **marker: object) -> object:
        return kind(
            x=layout.docs[part, 0],
            y=layout.docs[part, 1],
            customdata=part.tolist(),
            hovertext=np.array([hover(corpus, row, quotes) for row in part], object),
            hoverinfo="text+name" if isinstance(colouring, Groups) else "text",
            mode="markers",
            name=name,
            showlegend=legend,
            marker={"size": size, "opacity": opacity, **marker},
            unselected={"marker": {"opacity": 0.35}},
        )

    if colouring is None:
        return [trace(rows, say("map.documents"), color=DOCUMENTS)]
    if isinstance(colouring, Groups):
        shown, of = np.sort(largest(colouring)), colouring.of[rows]
        rest = rows[~np.isin(of, shown)]
        traces = [
            trace(
                rows[of == k], short(colouring.names[k], 22), color=colour(k), symbol=SHAPES[k % len(SHAPES)]
            )
            for k in shown
        ]
    else:
        undated = np.isnat(corpus.dates[rows])
        rest, days = rows[undated], corpus.dates[rows[~undated]].astype(int)
        ticks = np.unique(np.linspace(days.min(), days.max(), 5).astype(int)) if len(days) else days
        names = np.datetime_as_string(ticks.astype("datetime64[D]"))
        bar = {"tickvals": ticks, "ticktext": names, "thickness": 12, "len": 0.7, "y": 0.4, "outlinewidth": 0}
        traces = [trace(rows[~undated], "", False, color=days, colorscale="Viridis", colorbar=bar)]
    other = trace(rest, say("map.other"), color=colour(-1))
    return [other.update(legendrank=2000), *traces] if len(rest) else traces  # type: ignore[attr-defined]


def cut(text: str, width: int) -> str:
    """As much as fits in the width of so many Latin letters."""
    widths = np.cumsum([1 if x.isascii() or x == "·" else 1.9 for x in text[: width + 1]])
    return (
        text
        if not len(widths) or widths[-1] <= width
        else text[: int((widths < width).sum())].rstrip(" ·") + "…"
    )


def short(text: str, width: int) -> str:
    return plain(cut(text, width))
