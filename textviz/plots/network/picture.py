"""A network with its places, sizes, colours and legend decided. The page, files and report draw this."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module
from typing import NamedTuple

import numpy as np
import pandas as pd

from textviz.analysis.network.graph import Network, facet_letter
from textviz.analysis.network.topic import SIDES, node_sides
from textviz.plots.greyscale import lightness
from textviz.plots.lettering import BOLD, ems
from textviz.plots.network.layout import Placement, lay_out
from textviz.plots.theme import MUTED, colour
from textviz.threads import in_turns
from textviz.wording import say

RED, BLUE, LINE = "#c8362f", "#5aa7e6", "#7d8fa3"
_SIDE_HUES = ("#0072B2", "#5d6b7a", "#D55E00")
FRAME = (850.0, 430.0)  # what the page has room for on a 1366x768 screen
LONGEST_LABEL = 28


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    shape: str  # box, pale (a box), line or dashes
    fill: str
    text: str


def _tint(fill: str) -> str:
    return "#" + "".join(f"{round(255 - (255 - part) * 0.3):02x}" for part in bytes.fromhex(fill[1:]))


def paint(hue: str, strong: bool) -> tuple[str, bool, str, str]:
    """A box's colours; its ink is whichever of white and black reads better by luminance."""
    fill = hue if strong else _tint(hue)
    return hue, not strong, fill, "#ffffff" if lightness(fill) < 120 else "#0b1520"


class Scheme(NamedTuple):
    hues: list[str]  # of the nodes
    strong: list[bool]
    badges: list[str]
    strokes: list[str]  # of the edges
    dashes: list[float]
    legend: list[Key]


def papers_scheme(network: Network) -> Scheme:
    top, n_edges = network.nodes["probability"].notna().tolist(), len(network.edges)
    legend = []
    if any(top):
        legend.append(Key("box", RED, say("network.key_top")))
    if not all(top):
        legend.append(Key("pale", BLUE, say("network.key_other")))
    if n_edges:
        legend.append(Key("line", LINE, say(f"network.key_{network.measure}")))
    hues = [RED if x else BLUE for x in top]
    return Scheme(hues, top, [""] * len(top), [LINE] * n_edges, [0.0] * n_edges, legend)


def facets_scheme(network: Network) -> Scheme:
    facets = network.facets
    return papers_scheme(network)._replace(
        hues=[colour(x) for x in facets],
        badges=[facet_letter(x) for x in facets.tolist()],
        strokes=[colour(x) if x == y else MUTED for x, y in facets[network.ends]],
        legend=[
            Key("box", colour(x), f"{facet_letter(x)} {' · '.join(words[:2])}")
            for x, words in enumerate(network.facet_words()[:10])
        ],
    )


def sides_scheme(network: Network, names: Sequence[str]) -> Scheme:
    nodes, edges = node_sides(network).tolist(), [SIDES.index(x) for x in network.edges["side"]]
    return Scheme(
        hues=[_SIDE_HUES[x] for x in nodes],
        strong=[x == 1 for x in nodes],
        badges=[""] * len(nodes),
        strokes=[LINE if x == 1 else _SIDE_HUES[x] for x in edges],
        dashes=[7.0 if x == 2 else 0.0 for x in edges],
        legend=[
            Key("line", _SIDE_HUES[0], say("network.key_left", name=names[0])),
            Key("box", _SIDE_HUES[1], say("network.key_both")),
            Key("dashes", _SIDE_HUES[2], say("network.key_right", name=names[1])),
        ],
    )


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


def place(network: Network, frame: tuple[float, float] = FRAME) -> Placement:
    """The slow part of `draw`, which can be cached."""
    sided = "side" in network.edges
    groups = node_sides(network) if sided else network.facets
    return lay_out(_labels(network)[3], network.ends, _scaled(network.weights), groups, frame, in_order=sided)


def _figure(measure: str, value: float) -> str:
    digits = max(0, 2 - math.floor(math.log10(value))) if value > 0 and measure != "count" else 0
    return f"{say(f'columns.{measure}')} {value:,.{digits}f}"


def _edge_figures(network: Network, sides: Sequence[str]) -> list[str]:
    """What each edge's tooltip says. In a comparison, each figure is named for its label."""
    if "side" not in network.edges:
        return [_figure(network.measure, weight) for weight in network.weights]
    return [
        "\n".join(f"{name}: {_figure('count', x)}" for name, x in zip(sides, both, strict=True))
        for both in network.edges[["count_first", "count_second"]].to_numpy()
    ]


def draw(
    network: Network,
    title: str = "",
    *,
    index: int = -1,
    by_facet: bool = False,
    sides: Sequence[str] = ("1", "2"),
    placed: Placement | None = None,
) -> Picture:
    """`index` is the place of its topic or label, for its colour; `sides` names the two of a comparison."""
    layout, words = placed or place(network), network.words
    counted = "count" in network.nodes  # co-word analysis, which is read by its communities
    if "side" in network.edges:
        scheme = sides_scheme(network, sides)
    else:
        scheme = facets_scheme(network) if by_facet or counted else papers_scheme(network)
    labels, top, sizes, extents = _labels(network)
    shapes = np.column_stack([layout.centres, extents, sizes]).round(1).tolist()
    boxes = []
    figure = "count" if counted else "probability"
    for i, (word, value) in enumerate(zip(words, network.nodes[figure], strict=True)):
        tip = f"{word}\n{_figure(figure, value)}" if top[i] else word
        (x, y, w, h, size), colours = shapes[i], paint(scheme.hues[i], scheme.strong[i])
        boxes.append(Box(word, labels[i], x, y, w, h, size, bool(top[i]), *colours, scheme.badges[i], tip))
    weights, figures, lines = network.weights, _edge_figures(network, sides), []
    thinning = min(1.0, 2.5 * len(words) / max(len(weights), 1))
    for i, ((a, b), x) in enumerate(zip(network.ends.tolist(), _scaled(weights).tolist(), strict=True)):
        tip = f"{words[a]} – {words[b]}\n{figures[i]}"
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
