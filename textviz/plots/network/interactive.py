"""A network as pyvis's nodes and edges, for the vis-network script that pyvis ships."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from textviz.fingerprint import fingerprint
from textviz.paths import DATA
from textviz.plots.network.picture import Picture
from textviz.plots.theme import PRINT_FONT
from textviz.wording import say, spoken


@cache
def library() -> str:
    return (files("pyvis") / "templates/lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")


def asset(name: str) -> str:
    return (DATA / "network" / name).read_text("utf-8")


def viewer_data(picture: Picture) -> dict[str, Any]:
    """What data/network/viewer.js shows.

    Nodes go by number, since pyvis takes "007" for 7, and have no `title`, which it may treat as HTML.
    """
    from pyvis.edge import Edge
    from pyvis.node import Node

    nodes = [Node(i, "custom", "", x=box.x, y=box.y, box=vars(box)) for i, box in enumerate(picture.boxes)]
    edges = [
        Edge(
            line.a,
            line.b,
            id=i,
            width=line.width,
            color={"color": line.stroke, "opacity": line.opacity},
            dashes=[line.dash, line.dash] if line.dash else False,
            smooth=bool(line.bend)
            and {"type": "curvedCW" if line.bend > 0 else "curvedCCW", "roundness": abs(line.bend)},
            bend=line.bend,
            tip=line.tip,
        )
        for i, line in enumerate(picture.lines)
    ]
    sizes = {"words": len(nodes), "pairs": len(edges)}
    return {
        "nodes": [node.options for node in nodes],
        "edges": [edge.options for edge in edges],
        "legend": [vars(key) for key in picture.legend],
        "layout": fingerprint(repr([(box.word, box.x, box.y) for box in picture.boxes])),
        "remark": say("network.size", **sizes),
        "described": say("network.described", **sizes),
        "wording": {x: say(f"network.{x}") for x in ("zoom_in", "zoom_out", "reset", "full_screen")},
        "font": PRINT_FONT,
        **{name: getattr(picture, name) for name in ("title", "colour", "width", "height")},
    }


def to_html(pictures: Sequence[Picture], title: str) -> str:
    """One page that works offline, with a menu of the networks. It holds their words and no source text."""
    from jinja2 import Template

    return Template(asset("page.html"), autoescape=True).render(
        title=title,
        language=spoken(),
        style=asset("viewer.css"),
        library=library(),
        viewer=asset("viewer.js"),
        networks=[viewer_data(picture) for picture in pictures],
    )
