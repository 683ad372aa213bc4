"""A network with its places, sizes and colours decided. The page, the files and the report draw this."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module

import numpy as np
import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.layout import Layout, lay_out
from textviz.analysis.network.topic import node_sides
from textviz.plots.lettering import BOLD, ems
from textviz.plots.network.colours import Key, facets_scheme, paint, papers_scheme, sides_scheme
from textviz.plots.theme import colour
from textviz.threads import in_turns
from textviz.wording import say

FRAME = (850.0, 430.0)  # what the page has room for on a 1366x768 screen
FONT = "Arial, Helvetica, 'Liberation Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
LONGEST_LABEL = 28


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
    bend: float
    width: float
    opacity: float
    dash: float
    stroke: str
    tip: str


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
    # Text is fitted to the width reckoned here, whatever the font.
    widths = sizes * [0.9 + ems(x, BOLD if bold else 1) for x, bold in zip(labels, top, strict=True)]
    return labels, top, sizes, np.stack([widths, 1.5 * sizes], 1)


def place(network: Network, frame: tuple[float, float] = FRAME) -> Layout:
    """The slow part of `draw`, which can be cached."""
    sided = "side" in network.edges
    groups = node_sides(network) if sided else network.facets
    return lay_out(_labels(network)[3], network.ends, _scaled(network.weights), groups, frame, in_order=sided)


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
    placed: Layout | None = None,
) -> Picture:
    """`index` is the place of its topic or label, for its colour; `sides` names the two of a comparison."""
    layout, words = placed or place(network), network.words
    if "side" in network.edges:
        scheme = sides_scheme(network, sides)
    else:
        scheme = facets_scheme(network) if by_facet else papers_scheme(network)
    labels, top, sizes, extents = _labels(network)
    shapes = np.column_stack([layout.centres, extents, sizes]).round(1).tolist()
    boxes = []
    for i, (word, chance) in enumerate(zip(words, network.nodes["probability"], strict=True)):
        tip = f"{word}\n{_figure('probability', chance)}" if top[i] else word
        (x, y, w, h, size), colours = shapes[i], paint(scheme.hues[i], scheme.strong[i])
        boxes.append(Box(word, labels[i], x, y, w, h, size, bool(top[i]), *colours, scheme.badges[i], tip))
    weights, lines = network.weights, []
    thinning = min(1.0, 2.5 * len(words) / max(len(weights), 1))
    for i, ((a, b), x) in enumerate(zip(network.ends.tolist(), _scaled(weights).tolist(), strict=True)):
        tip = f"{words[a]} – {words[b]}\n{_figure(network.measure, weights[i])}"
        width, opacity = round(1 + 6 * thinning * x, 2), round(0.55 * thinning + 0.4 * x, 2)
        bend = float(layout.bends[i])
        lines.append(Line(a, b, bend, width, opacity, scheme.dashes[i], scheme.strokes[i], tip))
    width, height = map(float, layout.frame)
    return Picture(title, colour(index), width, height, tuple(boxes), tuple(lines), tuple(scheme.legend))


def draw_all(networks: Mapping[int, tuple[str, Network]], *, by_facet: bool = False) -> list[Picture]:
    """Titled networks, by the place of their label or topic, laid out on all cores."""
    layouts = in_turns(place, [network for _, network in networks.values()])
    return [
        draw(network, title, index=index, by_facet=by_facet, placed=layout)
        for (index, (title, network)), layout in zip(networks.items(), layouts, strict=True)
    ]


def warm() -> None:
    """Compiles the layout and loads its libraries before they are wanted."""
    edges = pd.DataFrame({"word_a": ["a"], "word_b": ["b"], "probability": [1.0]})
    place(Network.of(pd.DataFrame({"word": ["a"], "probability": [1.0]}), edges))
    import_module("pyvis")
