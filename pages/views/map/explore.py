"""The map itself, with a panel for whatever is clicked, found or lassoed."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import panels
from textviz.analysis.maps import groups, neighbours
from textviz.analysis.maps.layout import MapLayout, plane
from textviz.fingerprint import fingerprint
from textviz.models.lsi import LsiSpace
from textviz.models.space import DocumentSpace
from textviz.plots.maps.figure import VECTOR_POINTS, WIDTH, ink_and_paper, map_figure
from textviz.wording import say

SMALL = 60  # documents; fewer make no regions, and are read better on the plane
PANEL_WIDTH = 400
# A narrow window scrolls the map sideways; squeezing it would push its labels together.
# The guide shares its line with the figure's buttons.
_STYLE = f"""<style>.st-key-map-guide {{ margin-top: -3.6rem; width: calc(100% - 11rem); gap: 0; }}
.st-key-map-canvas {{ overflow: auto hidden; }}
.st-key-map-canvas > [class*=st-key-figure] {{ min-width: {WIDTH}px; }}</style>"""
_events = st.components.v2.component(
    "textviz_map_events", js=Path(__file__).with_name("events.js").read_text(encoding="utf-8")
)


def draw(space: DocumentSpace) -> None:
    corpus = space.terms.corpus
    colours = ["topic", "label", "cluster"] if corpus.label_rows else ["topic", "cluster"]
    if not np.isnat(corpus.dates).all():
        colours.append("date")
    colours.append("none")
    with show.bar():
        usual = "plane" if len(corpus) < SMALL else "neighbourhoods"
        flat = controls.segmented("map.layout", ("neighbourhoods", "plane"), usual) == "plane"
        if flat:
            space = jobs.result("space")
            most, skip = max(2, space.n_dims), space.n_dims > 2
            x, y = (controls.number(f"map.{a}", 1, most, k + skip, width=85) for a, k in (("x", 1), ("y", 2)))
        usual = "both" if flat else "documents"
        kinds = ("documents",) if space.word_points is None else ("both", "documents", "words")
        shown = controls.select("map.show", kinds, usual, width=140)
        colour = controls.select("map.colour", colours, "none" if len(corpus) < 20 else None, width=130)
        wanted = controls.text("map.find", placeholder=say("map.find_example"), icon=":material/search:")
        tool = controls.segmented("map.tool", ("click", "lasso"))
    if flat and isinstance(space, LsiSpace):
        layout = jobs.run(plane, space, (x - 1, y - 1))
    else:
        layout = jobs.result("neighbourhoods")
    colouring = _colouring(space, colour)
    ungrouped = not flat and not isinstance(colouring, groups.Groups)
    found = None
    if wanted.strip():
        with st.container(key="stage-map-find"), show.problems():
            found = neighbours.find(jobs.result("index" if flat else "map_index"), wanted)
    no_webgl = st.session_state.get("map-no-webgl", False)
    drawn = partial(
        map_figure,
        replace(layout, most_drawn=VECTOR_POINTS) if no_webgl else layout,
        colouring,
        named=groups.by_topic(jobs.model()) if ungrouped else None,
        documents=shown != "words",
        words=shown != "documents",
        focus=found,
        dark=show.is_dark(),
    )
    chart = drawn().update_layout(dragmode="pan")

    picture = fingerprint((layout.docs, corpus.ids, wanted))
    chosen = st.session_state.get("map-chosen", {}).get(picture, {})
    st.html(_STYLE)
    with st.container(horizontal=True, wrap=False, key="map-row"):
        with st.container(key="map-canvas"):
            saved = partial(drawn, **seen) if (seen := _seen()) else None
            show.figure(chart, say("app.map"), scroll_zoom=True, saved=saved, key=f"figure-map-{no_webgl}")
            _listen(layout, picture, chosen, tool, finer=shown != "words")
            with st.container(key="map-guide"):
                show.text(" ".join([say("map.guide"), *map(str, layout.notes)]), "caption")
        if chosen or found:
            with st.container(width=PANEL_WIDTH, key="map-panel"):
                _panel(layout, chosen, found)


def _listen(layout: MapLayout, picture: str, chosen: dict[str, Any], tool: str, *, finer: bool) -> None:
    """Keeps what is clicked or lassoed for as long as the picture stays, and marks it."""

    def remember() -> None:
        st.session_state["map-chosen"] = {picture: st.session_state["map-events"]["chosen"]}

    def do_without_webgl() -> None:
        st.session_state["map-no-webgl"] = True

    marked = chosen.get("outlines", [])
    if (point := chosen.get("point")) is not None:
        marked = [(layout.docs[[point]] if point >= 0 else layout.words(np.array([-1 - point]))).tolist()]
    ink, paper = ink_and_paper(show.is_dark())
    labels = jobs.run(groups.local_words, layout) if finer else []
    data = {"labels": labels, "marked": marked, "ink": ink, "paper": paper, "lasso": tool == "lasso"}
    data["webgl"] = len(layout.drawn) > VECTOR_POINTS and "map-no-webgl" not in st.session_state
    events: dict[str, Any] = {
        "on_chosen_change": remember,
        "on_plain_change": do_without_webgl,
        "on_seen_change": lambda: None,
    }
    _events(key="map-events", data=data | {"seen": _seen()}, **events)


def _seen() -> dict[str, Any] | None:
    """The ranges and finer labels of the map, if it is zoomed."""
    return st.session_state.get("map-events", {}).get("seen")


def _close() -> None:
    st.session_state["map-chosen"] = {}
    state.set_option("map.find", "")


def _panel(layout: MapLayout, chosen: dict[str, Any], found: neighbours.Focus | None) -> None:
    space, point = layout.space, chosen.get("point")
    controls.button("map.close", _close, icon="close", type="tertiary", key="map-close")
    if "outlines" in chosen:
        panels.chosen(
            space, np.unique(np.concatenate([layout.inside(np.array(x)) for x in chosen["outlines"]]))
        )
    elif point is not None and point >= 0:
        panels.focus(space, neighbours.document_focus(space, point))
    elif point is not None:
        panels.focus(space, neighbours.word_focus(space, -1 - point))
    elif found:
        panels.focus(space, found)


def _colouring(space: DocumentSpace, colour: str) -> groups.Groups | str | None:
    if colour == "label":
        return groups.by_label(space.terms.corpus, [x for x, _ in state.project().refinement.added_labels])
    if colour == "topic":
        return groups.by_topic(jobs.model())
    if colour == "cluster":
        names = (" · ".join(words.split(" · ")[:3]) for words in jobs.result("cluster_table")["words"])
        return groups.Groups(
            jobs.result("clusters"), [f"{number}. {name}" for number, name in enumerate(names, 1)]
        )
    return "date" if colour == "date" else None
