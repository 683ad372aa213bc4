"""The Topics page."""

from importlib import import_module

import streamlit as st

from pages.parts import controls, show, state
from pages.views.topics import learn, rows, settings

VIEWS = (
    "overview",
    "related",
    "documents",
    "trends",
    "groups",
    "quality",
    "sweep",
    "compare",
    "probe",
    "learn",
)

st.html(rows.STYLE)
view = controls.view("topics.view", VIEWS)
if view == "learn":
    with st.container(key="topics-learn"):
        learn.draw()
else:
    bar = st.container(horizontal=True, vertical_alignment="bottom", key="topics-bar")
    with st.container(key=f"topics-{view}"), show.problems():
        with bar:
            settings.draw()
        import_module(f"pages.views.topics.{view}").draw(settings.model(), bar)
about_method = [f"topics.about_{state.project().topics.method}"] if view == "overview" else []
show.how(f"topics.how_{view}", *about_method)
