"""The map itself, with a panel for whatever is clicked, found or lassoed."""

from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import clusters, panels
from textviz.analysis.maps import groups, neighbours
from textviz.analysis.maps.layout import Layout, plane
from textviz.fingerprint import fingerprint
from textviz.ingest.language import is_mixed
from textviz.models.lsi import LsiSpace
from textviz.models.space import DocumentSpace
from textviz.plots.maps.figure import WIDTH, map_figure, still_shown
from textviz.wording import say

# A narrow window scrolls the map sideways; squeezing it would push its labels together.
_LEAST_WIDTH = f"""<style>.st-key-map-canvas {{ overflow: auto hidden; }}
.st-key-map-canvas > [class*=st-key-figure] {{ min-width: {WIDTH}px; }}</style>"""
_events = st.components.v2.component(
    "textviz_map_events", js=Path(__file__).with_name("events.js").read_text(encoding="utf-8")
)


def draw(space: DocumentSpace) -> None:
    corpus = space.terms.corpus
    colours = ["label"] if corpus.label_rows else []
    colours += ["topic", "cluster"]
    if not np.isnat(corpus.dates).all():
        colours.append("date")
    colours.append("none")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layouts = ("plane", "neighbourhoods") if isinstance(space, LsiSpace) else ("neighbourhoods",)
        flat = controls.segmented("map.layout", layouts, _usual_layout(space)) == "plane"
        if flat:
            most, skip = max(2, space.n_dims), space.n_dims > 2
            x, y = (controls.number(f"map.{a}", 1, most, k + skip, width=85) for a, k in (("x", 1), ("y", 2)))
        shown = controls.select("map.show", ("both", "documents", "words"), width=140)
        colour = controls.select("map.colour", colours, "none" if len(corpus) < 20 else None, width=130)
        wanted = controls.text("map.find", placeholder=say("map.find_example"), icon=":material/search:")
        tool = controls.segmented("map.tool", ("click", "lasso"))
    if flat and isinstance(space, LsiSpace):
        layout = jobs.run(plane, space, (x - 1, y - 1))
    else:
        layout = jobs.result("neighbourhoods")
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
    key = fingerprint((layout, shown, colour, wanted, tool, show.is_dark()))
    rows = clicked = None
    with left, st.container(key="map-canvas"):
        if tool == "lasso":
            rows = _lassoed(chart, key, layout, colouring)
        else:
            chart.update_traces(selected_marker_size=15, unselected_marker_opacity=0.55)
            points = show.figure(chart, say("app.map"), select=key)["points"]
            clicked = next(
                (int(np.ravel(x["customdata"])[0]) for x in points[-1:] if "customdata" in x), None
            )
    with right:
        if rows is not None:
            panels.chosen(space, rows)
        elif clicked is not None and clicked >= 0:
            panels.focus(space, neighbours.document_focus(space, clicked))
        elif clicked is not None:
            panels.focus(space, neighbours.word_focus(space, -1 - clicked))
        elif found:
            panels.focus(space, found)
        else:
            panels.guide(layout)


def _lassoed(
    chart: go.Figure, key: str, layout: Layout, colouring: groups.Groups | str | None
) -> np.ndarray | None:
    """Draws the chart, and returns the chosen documents: those in the lasso that the legend does not hide."""
    session, picture = st.session_state, fingerprint((layout.docs, layout.space.terms.corpus.ids))

    def remember() -> None:
        selection = session[f"figure-{key}"].selection
        lines = [np.column_stack([line["x"], line["y"]]) for line in selection["lasso"]]
        lines += [
            np.column_stack([np.repeat(box["x"], 2), [*box["y"], *box["y"][::-1]]])
            for box in selection["box"]
        ]
        session["map-lasso"] = {picture: lines}

    def forget() -> None:
        session["map-lasso"] = {}

    outlines = session.get("map-lasso", {}).get(picture, [])
    hidden = list(session.get("map-events", {}).get("hidden") or [])
    # A new label makes a new chart, which is given the lasso and the legend of the one before. After that
    # the chart must stay the same, as any change resets it in the browser.
    if f"figure-{key}" not in session:
        session["map-chart"] = outlines, hidden
    first_outlines, first_hidden = session["map-chart"]
    chart.update_traces(visible="legendonly", selector=lambda trace: trace.legendgroup in first_hidden)
    for line in first_outlines:
        chart.add_selection(type="path", path="M" + "L".join(f"{x},{y}" for x, y in line) + "Z")
    show.figure(chart, say("app.map"), select=key, selection_mode=("lasso", "box"), on_select=remember)
    _events(
        key="map-events", data={"hidden": hidden}, on_hidden_change=lambda: None, on_cleared_change=forget
    )
    if not outlines:
        return None
    rows = np.unique(np.concatenate([layout.inside(line) for line in outlines]))
    return rows[still_shown(layout, colouring, hidden)[rows]]


def _usual_layout(space: DocumentSpace) -> str:
    """On two dimensions, very short texts or two languages make only spikes."""
    terms = space.terms
    spiky = (len(terms) > 2000 and np.median(terms.lengths) < 12) or is_mixed(terms.corpus.texts)
    return "neighbourhoods" if spiky and len(terms) >= 20 else "plane"


def _colouring(space: DocumentSpace, colour: str) -> groups.Groups | str | None:
    if colour == "label":
        return groups.by_label(space.terms.corpus, [x for x, _ in state.project().refinement.added_labels])
    if colour == "topic":
        return groups.by_topic(jobs.model())
    if colour == "cluster":
        found, table = clusters.current()
        return groups.Groups(found, [f"{row.cluster}. {row.words}" for row in table.itertuples()])
    return "date" if colour == "date" else None
