"""A network with its places, sizes and colours decided. The page, the files and the report draw this."""

import json
import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module

import numpy as np
import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.layout import lay_out
from textviz.analysis.network.topic import SIDES, node_sides
from textviz.plots.theme import MUTED, colour
from textviz.wording import say

FRAME = (850.0, 430.0)  # what the page has room for on a 1366x768 screen
FONT = "Arial, Helvetica, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
RED, BLUE, LINE = "#c8362f", "#5aa7e6", "#7d8fa3"
LONGEST_LABEL = 28
# Arial's widths in ems, to the nearest class. Text is fitted to the width reckoned here, whatever the font.
_CLASSES = {"ijl'": 0.23, "ftI .,:;/!": 0.28, "r-()": 0.33, "cksvxyzJ": 0.5, "ABEFKPSTVXYZ": 0.66}
_CLASSES |= {"wCDGHNOQRU": 0.74, "mM": 0.83, "W…@%": 0.96}
_WIDTHS = {letter: width for letters, width in _CLASSES.items() for letter in letters}
_SIDE_COLOURS, _SIDE_DASHES = ("#0072B2", "#5d6b7a", "#D55E00"), (0.0, 0.0, 7.0)


@dataclass(frozen=True)
class Box:
    word: str
    label: str  # the word, cut short if it is very long
    x: float
    y: float
    width: float
    height: float
    size: float  # of its type
    bold: bool
    hue: str
    pale: bool  # whether `fill` is a tint of `hue`
    fill: str
    ink: str
    badge: str  # its facet's letter
    tip: str


@dataclass(frozen=True)
class Line:
    a: int
    b: int
    width: float
    opacity: float
    dash: float
    stroke: str
    tip: str


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    shape: str  # box, line or dashes
    fill: str
    text: str


@dataclass(frozen=True)
class Picture:
    title: str
    colour: str  # of its topic or label
    width: float
    height: float
    boxes: tuple[Box, ...]
    lines: tuple[Line, ...]
    legend: tuple[Key, ...]

    def moved(self, places: Mapping[str, Sequence[float]]) -> "Picture":
        """With some words where the user dragged them."""
        found = {word: {"x": float(x), "y": float(y)} for word, (x, y) in places.items()}
        return replace(self, boxes=tuple(replace(box, **found.get(box.word, {})) for box in self.boxes))  # type: ignore[arg-type]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


def text_width(text: str, size: float, bold: bool = False) -> float:
    wide = [unicodedata.east_asian_width(letter) in "WF" for letter in text]
    ems = (1 if w else _WIDTHS.get(x, 0.56) + 0.045 * bold for x, w in zip(text, wide, strict=True))
    return size * sum(ems)


def _scaled(values: np.ndarray) -> np.ndarray:
    """From 0 to 1, by square roots so that the leaders do not dwarf the rest."""
    roots = np.sqrt(values)
    return (roots - roots.min()) / np.ptp(roots) if len(roots) and np.ptp(roots) > 0 else roots * 0 + 0.4


def _labels(network: Network) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """Each node's text, whether it is a top word, its type size, and its box's width and height."""
    labels = [x if len(x) <= LONGEST_LABEL else x[: LONGEST_LABEL - 1] + "…" for x in network.words]
    chances = network.nodes["probability"].to_numpy(float)
    top = ~np.isnan(chances)
    sizes = np.full(len(labels), 13.0 if top.any() else 14.0)
    sizes[top] = 14 + 9 * _scaled(chances[top])
    widths = [text_width(*x) + 0.9 * x[1] for x in zip(labels, sizes, top, strict=True)]
    return labels, top, sizes, np.stack([np.array(widths), 1.5 * sizes], 1)


def place(network: Network, frame: tuple[float, float] = FRAME) -> tuple[np.ndarray, tuple[float, float]]:
    """The nodes' centres and their frame: the slow part of `draw`, which can be cached."""
    sided = "side" in network.edges
    groups = node_sides(network) if sided else network.facets
    return lay_out(_labels(network)[3], network.ends, _scaled(network.weights), groups, frame, in_order=sided)


def _tint(fill: str) -> str:
    return "#" + "".join(f"{round(255 - (255 - part) * 0.3):02x}" for part in bytes.fromhex(fill[1:]))


def _paint(hue: str, strong: bool) -> tuple[str, bool, str, str]:
    """A box's colours; its ink is whichever of white and black reads better by luminance."""
    fill = hue if strong else _tint(hue)
    light = np.dot((np.array(list(bytes.fromhex(fill[1:]))) / 255) ** 2.2, [0.2126, 0.7152, 0.0722])
    return hue, not strong, fill, "#ffffff" if light < 0.19 else "#0b1520"


def facet_letter(facet: int) -> str:
    """A to Z, then AA; letters, since numbers belong to topics."""
    return "" if facet < 0 else facet_letter(facet // 26 - 1) + chr(ord("A") + facet % 26)


def _figure(measure: str, value: float) -> str:
    digits = max(0, 2 - math.floor(math.log10(value))) if value > 0 and measure != "count" else 0
    return f"{say(f'columns.{measure}')} {value:,.{digits}f}"


def draw(
    network: Network,
    title: str = "",
    *,
    index: int = -1,
    by_facet: bool = False,
    sides: Sequence[str] = ("1", "2"),
    placed: tuple[np.ndarray, tuple[float, float]] | None = None,
) -> Picture:
    """`index` is the number of its topic or label, for its colour; `sides` names the two of a comparison."""
    centres, (width, height) = placed or place(network)
    labels, top, sizes, extents = _labels(network)
    words, (a, b), n_edges = network.words, network.ends.T, len(network.edges)
    paints = [_paint(RED if x else BLUE, bool(x)) for x in top]
    badges, strokes, dashes = [""] * len(words), [LINE] * n_edges, [0.0] * n_edges
    legend = [Key("box", RED, say("network.key_top"))] * bool(top.any())
    legend += [Key("box", _tint(BLUE), say("network.key_other"))] * (not top.all())
    legend += [Key("line", LINE, say(f"network.key_{network.measure}"))] * bool(n_edges)
    if "side" in network.edges:
        paints = [_paint(_SIDE_COLOURS[x], x == 1) for x in node_sides(network).tolist()]
        places = [SIDES.index(x) for x in network.edges["side"]]
        strokes, dashes = (
            [(_SIDE_COLOURS[0], LINE, _SIDE_COLOURS[2])[x] for x in places],
            [_SIDE_DASHES[x] for x in places],
        )
        legend = [
            Key("line", _SIDE_COLOURS[0], say("network.key_left", name=sides[0])),
            Key("box", _SIDE_COLOURS[1], say("network.key_both")),
            Key("dashes", _SIDE_COLOURS[2], say("network.key_right", name=sides[1])),
        ]
    elif by_facet:
        facets = network.facets
        paints = [_paint(colour(x), strong) for x, strong in zip(facets, top.tolist(), strict=True)]
        badges = [facet_letter(x) for x in facets.tolist()]
        strokes = [colour(x) if x == y else MUTED for x, y in zip(facets[a], facets[b], strict=True)]
        legend = [
            Key("box", colour(x), f"{facet_letter(x)} {' · '.join(w[:LONGEST_LABEL] for w in found[:2])}")
            for x, found in enumerate(network.facet_words()[:10])
        ]
    tips = [
        f"{word}\n{_figure('probability', x)}" if x >= 0 else word
        for word, x in zip(words, network.nodes["probability"], strict=True)
    ]
    shapes = np.column_stack([centres, extents, sizes]).round(1).tolist()
    boxes = [
        Box(words[i], labels[i], x, y, w, h, size, bool(top[i]), *paints[i], badges[i], tips[i])
        for i, (x, y, w, h, size) in enumerate(shapes)
    ]
    thin = min(1.0, math.sqrt(2.5 * len(words) / max(n_edges, 1)))
    lines = [
        Line(
            i,
            j,
            round(1 + 6 * thin * x, 2),
            round(0.55 + 0.4 * x, 2),
            dash,
            stroke,
            f"{words[i]} – {words[j]}\n{_figure(network.measure, weight)}",
        )
        for i, j, x, weight, stroke, dash in zip(
            a.tolist(),
            b.tolist(),
            _scaled(network.weights).tolist(),
            network.weights,
            strokes,
            dashes,
            strict=True,
        )
    ]
    return Picture(
        title, colour(index), float(width), float(height), tuple(boxes), tuple(lines), tuple(legend)
    )


def warm() -> None:
    """Compiles the layout and loads its libraries before they are wanted."""
    edges = pd.DataFrame({"word_a": ["a"], "word_b": ["b"], "probability": [1.0]})
    place(Network.of(pd.DataFrame({"word": ["a"], "probability": [1.0]}), edges))
    import_module("pyvis")
