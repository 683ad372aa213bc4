"""Bring documents in, see what they are, and choose which of them to study."""

import streamlit as st

from pages.parts import controls, jobs, show
from pages.views.corpus import batches, changes, documents, intake, report, tidy

VIEWS = {"documents": documents.draw, "report": report.draw, "tidy": tidy.draw}

intake.draw()
# While a dropped file waits for an answer, the open project's columns and topics would pass for its own.
if not batches.is_asking():
    with show.row():
        view = controls.view("corpus.view", VIEWS)
        if controls.button(
            "corpus.on_to_topics", icon="arrow_forward", type="primary", icon_position="right"
        ):
            st.switch_page("pages/topics.py")
    changes.draw()
    with show.problems():
        VIEWS[view]()
        if view == "documents":
            jobs.work_ahead()
show.how("corpus.how")
