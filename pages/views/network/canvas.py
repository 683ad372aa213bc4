"""The interactive network as a Streamlit component, with its downloads."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.parts import jobs, show
from pages.views.network.evidence import Pick
from textviz.analysis.network.graph import Network
from textviz.export.networks import graphml_bytes
from textviz.plots.network import picture
from textviz.plots.network.interactive import asset, library, to_html, viewer_data
from textviz.plots.network.svg import network_figure
from textviz.wording import say

HEIGHT = 500
# vis-network is a component of its own, so that it is sent and parsed once and not with every picture.
_library = st.components.v2.component(
    "vis_network", js=library() + '\ndispatchEvent(new Event("vis-loaded"));\nexport default () => {};'
)
_viewer = st.components.v2.component(
    "word_network",
    js=asset("viewer.js") + (Path(__file__).parent / "component.js").read_text("utf-8"),
    css=asset("viewer.css"),
    isolate_styles=False,
)


def load_library() -> None:
    with st.container(key="stage-vis"):  # a "stage" takes no room
        _library()


def draw(
    network: Network,
    title: str,
    pick: Pick,
    origin: str,
    frame: tuple[float, float] = picture.FRAME,
    **style: Any,
) -> None:
    """`origin` tells it from the page's other networks. `style` goes to `picture.draw`."""
    key = f"network-{origin}"
    drawn = picture.draw(network, title, placed=jobs.run(picture.place, network, frame), **style)
    data = viewer_data(drawn)
    data["remark"] += f" · {say('network.hint')}"
    dragged = st.session_state.setdefault("network-dragged", {})

    def picked() -> None:
        if event := st.session_state[key].get("pick"):
            pick.set(tuple(event["words"]), origin)

    def move() -> None:
        if event := st.session_state[key].get("move"):
            dragged[data["layout"]] = dict(event["places"])

    moved = dragged.get(data["layout"], {})
    _viewer(
        key=key,
        data={"network": data, "picked": list(pick.words), "moved": list(moved.items()), "pixels": HEIGHT},
        height=HEIGHT,
        on_pick_change=picked,
        on_move_change=move,
    )
    arranged, name = drawn.moved(moved), title[:80]
    with show.actions():
        show.download("HTML", f"{name}.html", lambda: to_html([arranged], title))
        show.save(lambda: network_figure(arranged, network.edges), title)
        if len(network.edges):
            show.download("GraphML", f"{name}.graphml", lambda: graphml_bytes(network, arranged))
        show.pin("network", title, arranged.to_json)
