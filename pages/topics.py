"""The Topics page."""

from importlib import import_module

import streamlit as st

from pages.parts import controls, show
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
bar = st.container(horizontal=True, vertical_alignment="bottom", key="topics-bar")
with st.container(key=f"topics-{view}"), show.problems():
    if view == "learn":
        learn.draw(bar)
    else:
        with bar:
            settings.draw()
        import_module(f"pages.views.topics.{view}").draw(settings.model(), bar)
show.how(f"topics.how_{view}")
