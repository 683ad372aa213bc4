"""The Topics page."""

from importlib import import_module

import streamlit as st

from pages.parts import controls, show
from pages.views.corpus import batches
from pages.views.topics import settings, tone

# Each tab is a question, with the views that answer it. A view is a module with `draw(model, bar)`.
TABS = {
    "overview": ("overview", "codebook", "probe"),
    "tone": ("tone",),
    "changes": ("trends", "news", "evolution"),
    "groups": ("groups",),
    "documents": ("check", "correct", "table", "sweep", "quality"),
}
FITTING_VIEWS = ("overview", "sweep", "quality")  # the others ask about the topics as they are
LEVEL_VIEWS = ("overview", "tone", "trends", "news", "groups", "check")  # these can show themes
TONE_VIEWS = ("trends", "news", "groups")  # these can count complaints alone
REFITTING_VIEWS = ("evolution", "sweep", "quality")  # these say nothing of mentions
BY_MENTION = ("mentions", "codebook")

method = settings.in_use().method
with show.row(horizontal_alignment="distribute"):
    with st.container(width="content"):
        tab = controls.view("topics.view", [x for x in TABS if x != "tone" or tone.is_offered()])
    views = [x for x in TABS[tab] if x not in REFITTING_VIEWS or method not in BY_MENTION]
    view = controls.pills("tabs.answer", views, label_visibility="collapsed") if views[1:] else views[0]
bar = show.bar(key="topics-bar")
if view in FITTING_VIEWS:
    with bar, show.problems():
        settings.draw()
with st.container(key=f"topics-{view}"), show.problems():
    has_batches = view in ("overview", "news") and batches.standing()
    model = settings.model(explained=view == "overview" and not has_batches)
    if view in LEVEL_VIEWS:
        with bar:
            settings.level(model)
    if view in TONE_VIEWS:
        with bar:
            tone.switch()
    import_module(f"pages.views.topics.{view}").draw(model, bar)
if view != "overview":
    show.how(f"topics.how_{view}")
elif method in BY_MENTION:
    show.how("topics.how_codebook" if method == "codebook" else "topics.about_mentions")
else:
    show.how("topics.how_overview", f"topics.about_{method}")
