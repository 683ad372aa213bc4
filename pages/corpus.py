"""Bring documents in, see what they are, and choose which of them to study."""

import streamlit as st

from pages.parts import controls, jobs, show
from pages.views.corpus import changes, documents, intake, report, tidy
from textviz.wording import say

VIEWS = {"documents": documents.draw, "report": report.draw, "tidy": tidy.draw}

intake.draw()
with st.container(horizontal=True, vertical_alignment="center"):
    view = controls.view("corpus.view", VIEWS)
    if st.button(
        say("corpus.on_to_topics"), type="primary", icon=":material/arrow_forward:", icon_position="right"
    ):
        st.switch_page("pages/topics.py")
changes.draw()
with show.problems():
    VIEWS[view]()
    if view == "documents":
        jobs.work_ahead()
show.how("corpus.how")
