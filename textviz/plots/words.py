"""A word cloud. Only the places are worked out here; the browser draws the words, so no font is needed.

Tokens as a row of chips in HTML, in which users' text stays text.
"""

from collections.abc import Iterable
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.plots.lettering import ANY_FONT, ems
from textviz.plots.placing import separated
from textviz.plots.theme import colour, figure, plain

WIDTH, HEIGHT = 680, 420  # pixels; fixed, since the letters do not scale with the axes
_SMALLEST, _LARGEST, _LETTERS = 12, 58, 24
_COLOURS = (0, 5, 2, 6, 9)  # those of the palette that read well as text on a light and a dark page


def layout(words: list[str], weights: np.ndarray, width: int = WIDTH) -> pd.DataFrame:
    """Each word, largest first, takes the free place nearest the middle; one that finds none is left out."""
    roots, room = np.sqrt(np.asarray(weights, float)), np.array([width, HEIGHT])
    scales = (roots - roots.min()) / np.ptp(roots) if len(set(roots)) > 1 else np.full(len(roots), 0.3)
    lengths = np.array([max(ems(word[:_LETTERS], ANY_FONT), 1) for word in words])
    sizes = _SMALLEST + (_LARGEST - _SMALLEST) * (width / WIDTH) ** 0.5 * scales
    sizes = np.minimum(sizes, 0.9 * width / lengths)
    boxes = np.column_stack([sizes * lengths + 6, 1.16 * sizes])
    x, y = (separated(np.full(boxes.shape, room / 2), boxes, room) - room / 2).T
    half_width, half_height = boxes.T / 2
    table = pd.DataFrame(
        {"x": x, "y": y, "size": sizes, "half_width": half_width, "half_height": half_height}
    )
    return table[y + half_height <= HEIGHT / 2]


def word_cloud(frequencies: pd.DataFrame, n: int = 110, width: int = WIDTH) -> go.Figure:
    """From `frequency_table`. A point's `customdata` is its row in that table."""
    top = frequencies.head(n)
    words, counts = list(top["word"]), top["count"].to_numpy()
    places = layout(words, counts, width)
    labels, points = [], []
    for i, x, y, size, half_width, _ in places.itertuples():
        font = {"size": size, "color": colour(_COLOURS[i % len(_COLOURS)])}
        labels.append({"x": x, "y": y, "text": plain(words[i], _LETTERS), "font": font, "showarrow": False})
        # A click goes to the nearest point, so unseen points cover the word from end to end.
        along = np.linspace(x - half_width + 6, x + half_width - 6, int(half_width / 7) + 1).round()
        for rise in (-size / 3, size / 3) if size > 24 else (0,):
            points += [(at, round(y + rise), i, f"{plain(words[i])}: {counts[i]:,}") for at in along]
    table = pd.DataFrame(points, columns=["x", "y", "customdata", "hovertext"])
    unseen = {"color": "rgba(0,0,0,0)", "line": {"width": 0}}
    trace = go.Scatter(table.to_dict("list"), mode="markers", marker=unseen, hoverinfo="text")
    hidden = {"visible": False, "fixedrange": True, "automargin": False}
    return figure(
        trace,
        height=HEIGHT,
        width=width,
        data=top.iloc[places.index],
        redraw=lambda pixels: word_cloud(frequencies, n, min(pixels, WIDTH)),
        margin=dict.fromkeys("lrtb", 0),
        annotations=labels,
        xaxis={**hidden, "range": [-width / 2, width / 2]},
        yaxis={**hidden, "range": [-HEIGHT / 2, HEIGHT / 2]},
    )


def chips(words: Iterable[str], captions: Iterable[str], struck: Iterable[bool]) -> str:
    """Each word with its caption below it, if it has one, and struck through if it was removed."""
    found = []
    for word, caption, gone in zip(words, captions, struck, strict=True):
        shown = f"<s>{escape(word[:60])}</s>" if gone else escape(word[:60])
        below = f"<small>{escape(caption)}</small>" if caption else ""
        found.append(f'<span class="tv-chip">{shown}{below}</span>')
    return "".join(found)
