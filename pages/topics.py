"""The Topics page."""

from contextlib import suppress
from importlib import import_module

import streamlit as st

from pages.parts import controls, show
from pages.views.corpus import batches
from pages.views.topics import rows, settings
from textviz.errors import TextvizError

# Each tab is a question, with the views that answer it. A view is a module with `draw(model, bar)`.
TABS = {
    "overview": ("overview", "probe"),
    "changes": ("trends", "news", "evolution"),
    "groups": ("groups",),
    "documents": ("check", "correct", "table", "sweep", "quality"),
}
FITTING_VIEWS = ("overview", "sweep", "quality")  # the others ask about the topics as they are

st.html(rows.STYLE)
with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
    with st.container(width="content"):
        view, *others = TABS[tab := controls.view("topics.view", TABS)]
    if others:
        view = controls.pills("tabs.answer", TABS[tab], label_visibility="collapsed")
bar = st.container(horizontal=True, vertical_alignment="bottom", key="topics-bar")
if view in FITTING_VIEWS:
    with bar, show.problems():
        settings.draw()
with st.container(key=f"topics-{view}"), show.problems():
    has_batches = view in ("overview", "news") and batches.standing()
    model = settings.model(explained=view == "overview" and not has_batches)
    import_module(f"pages.views.topics.{view}").draw(model, bar)
about_method = []
if view == "overview":
    with suppress(TextvizError):  # it is shown above
        about_method = [f"topics.about_{settings.in_use().method}"]
show.how(f"topics.how_{view}", *about_method)
