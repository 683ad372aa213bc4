"""Preprocess: the words that the models see, what was removed, and the settings and lists that decide it."""

import streamlit as st

from pages.parts import controls, show
from pages.views.preprocess import keywords, lists, overview, removed, settings

VIEWS = {"overview": overview, "removed": removed, "lists": lists, "keywords": keywords}

view = controls.view("preprocess.view", VIEWS)
settings.draw()
with st.container(key=f"preprocess-{view}"), show.problems():
    VIEWS[view].draw()
show.how(f"preprocess.how_{view}")
