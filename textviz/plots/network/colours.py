"""A network's colours and legend: the paper's, by facet, or by the side of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textviz.analysis.network.graph import Network
from textviz.analysis.network.topic import SIDES, node_sides
from textviz.plots.theme import MUTED, colour
from textviz.wording import say

RED, BLUE, LINE = "#c8362f", "#5aa7e6", "#7d8fa3"
_SIDE_HUES = ("#0072B2", "#5d6b7a", "#D55E00")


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
    light = np.dot((np.array(list(bytes.fromhex(fill[1:]))) / 255) ** 2.2, [0.2126, 0.7152, 0.0722])
    return hue, not strong, fill, "#ffffff" if light < 0.19 else "#0b1520"


def facet_letter(facet: int) -> str:
    """A to Z, then AA; letters, since numbers belong to topics."""
    return "" if facet < 0 else facet_letter(facet // 26 - 1) + chr(ord("A") + facet % 26)


class Scheme(NamedTuple):
    hues: list[str]  # of the nodes
    strong: list[bool]
    badges: list[str]
    strokes: list[str]  # of the edges
    dashes: list[float]
    legend: list[Key]


def papers_scheme(network: Network) -> Scheme:
    top, n_edges = network.nodes["probability"].notna().tolist(), len(network.edges)
    legend = [Key("box", RED, say("network.key_top"))] * any(top)
    legend += [Key("pale", BLUE, say("network.key_other"))] * (not all(top))
    legend += [Key("line", LINE, say(f"network.key_{network.measure}"))] * bool(n_edges)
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
        dashes=[7.0 * (x == 2) for x in edges],
        legend=[
            Key("line", _SIDE_HUES[0], say("network.key_left", name=names[0])),
            Key("box", _SIDE_HUES[1], say("network.key_both")),
            Key("dashes", _SIDE_HUES[2], say("network.key_right", name=names[1])),
        ],
    )
