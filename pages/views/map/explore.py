"""The map itself, with a panel for whatever is clicked, found or lassoed."""

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import clusters, panels
from textviz.analysis.maps import groups, neighbours
from textviz.analysis.maps.layout import Layout, plane
from textviz.fingerprint import fingerprint
from textviz.ingest.language import is_mixed
from textviz.models.lsi import LsiSpace
from textviz.plots.maps.figure import WIDTH, map_figure
from textviz.wording import say

# A narrow window scrolls the map sideways; squeezing it would push its labels together.
_LEAST_WIDTH = f"""<style>.st-key-map-canvas {{ overflow: auto hidden; }}
.st-key-map-canvas > [class*=st-key-figure] {{ min-width: {WIDTH}px; }}</style>"""


def draw(space: LsiSpace) -> None:
    corpus = space.terms.corpus
    colours = ["label"] * bool(corpus.label_rows) + ["topic", "cluster"]
    colours += ["date"] * (not np.isnat(corpus.dates).all()) + ["none"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        flat = controls.segmented("map.layout", ("plane", "neighbourhoods"), _usual_layout(space)) == "plane"
        if flat:
            most, skip = max(2, space.n_dims), space.n_dims > 2
            x, y = (controls.number(f"map.{a}", 1, most, k + skip, width=85) for a, k in (("x", 1), ("y", 2)))
        shown = controls.select("map.show", ("both", "documents", "words"), width=140)
        colour = controls.select("map.colour", colours, "none" if len(corpus) < 20 else None, width=130)
        wanted = controls.text("map.find", placeholder=say("map.find_example"), icon=":material/search:")
        tool = controls.segmented("map.tool", ("click", "lasso"))
    layout = jobs.run(plane, space, (x - 1, y - 1)) if flat else jobs.result("neighbourhoods")
    named = None if flat or shown == "words" else groups.by_topic(jobs.model())
    colouring = named if named and colour == "topic" else _colouring(space, colour)
    st.html(_LEAST_WIDTH)
    left, right = st.columns([2, 1], gap="small")
    found = None
    if wanted.strip():
        with right, show.problems():
            found = neighbours.find(jobs.result("index"), wanted)
    chart = map_figure(
        layout,
        colouring,
        named=named,
        documents=shown != "words",
        words=shown != "documents",
        focus=found,
        dark=show.is_dark(),
    )
    chart.update_layout(dragmode="lasso" if tool == "lasso" else "pan")
    if tool == "click":
        chart.update_traces(selected_marker_size=15, unselected_marker_opacity=0.55)
    with left, st.container(key="map-canvas"):
        key = fingerprint((layout, shown, colour, wanted, tool))
        modes = ("lasso", "box") if tool == "lasso" else ("points",)
        selection = show.figure(chart, say("app.map"), select=key, selection_mode=modes)
    with right:
        _panel(layout, selection, found)


def _usual_layout(space: LsiSpace) -> str:
    """On two dimensions, very short texts or two languages make only spikes."""
    terms = space.terms
    spiky = (len(terms) > 2000 and np.median(terms.lengths) < 12) or is_mixed(terms.corpus.texts)
    return "neighbourhoods" if spiky and len(terms) >= 20 else "plane"


def _colouring(space: LsiSpace, colour: str) -> groups.Groups | str | None:
    if colour == "label":
        return groups.by_label(space.terms.corpus, [x for x, _ in state.project().refinement.added_labels])
    if colour == "topic":
        return groups.by_topic(jobs.model())
    if colour == "cluster":
        found, table = clusters.current()
        return groups.Groups(found, [f"{row.cluster}. {row.words}" for row in table.itertuples()])
    return "date" if colour == "date" else None


def _panel(layout: Layout, selection: dict, found: neighbours.Focus | None) -> None:
    space = layout.space
    outlines = [np.column_stack([line["x"], line["y"]]) for line in selection["lasso"]]
    outlines += [
        np.column_stack([np.repeat(box["x"], 2), [*box["y"], *box["y"][::-1]]]) for box in selection["box"]
    ]
    clicked = [int(np.ravel(x["customdata"])[0]) for x in selection["points"][-1:] if "customdata" in x]
    if outlines:
        panels.chosen(space, np.unique(np.concatenate([layout.inside(line) for line in outlines])))
    elif clicked and clicked[0] >= 0:
        panels.focus(space, neighbours.document_focus(space, clicked[0]))
    elif clicked:
        panels.focus(space, neighbours.word_focus(space, -1 - clicked[0]))
    elif found:
        panels.focus(space, found)
    else:
        panels.guide(layout)
