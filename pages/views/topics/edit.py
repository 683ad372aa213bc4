"""Renames, groups, merges, splits and hides topics, says what moved, and lists edits to take back."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import evidence, listing
from textviz.fingerprint import fingerprint
from textviz.models.steering import dependents, edited_parts, take_back
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import say

_LISTED = 6  # edits on a page
_COUNTS = 4  # changed counts that a message gives


@state.refusable()
def keep(model: TopicModel, action: str, topics: Any = (), name: str = "", **keywords: Any) -> None:
    """Adds an edit to the project, as `TopicEdit.of` makes it. The next `outcome` says what it did."""
    edit = TopicEdit.of(model, action, topics, name, **keywords)
    state.edit(lambda project: {"edits": (*project.edits, edit)})
    st.session_state["topics.outcome"] = model if edit.documents else None


def _moved(before: TopicModel, after: TopicModel) -> tuple[np.ndarray, list[str]]:
    """The rows whose topics changed, and how the counts did, the largest change first."""
    was, old_sizes = np.zeros_like(after.members), np.zeros_like(after.sizes)
    for topic, own in enumerate(after.topics):
        if (old := before.number_of(own.id)) is not None:
            was[:, topic], old_sizes[topic] = before.members[:, old], before.sizes[old]
    differs = was != after.members
    topics = sorted(np.flatnonzero(differs.any(0)), key=lambda k: -abs(after.sizes[k] - old_sizes[k]))
    return differs.nonzero()[0], [f"{after.names[k]}: {old_sizes[k]:,} → {after.sizes[k]:,}" for k in topics]


def outcome(model: TopicModel) -> bool:
    """Says, once, what the last edit moved or why it was refused. False if there is nothing to say."""
    last = st.session_state.pop("topics.outcome", None)
    if last and len(last.terms) == len(model.terms):
        rows, counts = _moved(last, model)
        listed = "; ".join([*counts[:_COUNTS], "…"] if counts[_COUNTS:] else counts)
        key = "topics.moved" if counts else "topics.none_moved"
        show.text(say(key, n=evidence.n_documents(model, rows), counts=listed), "note")
    return show.refusal() or bool(last)


def _take_back(edit: TopicEdit, has_dependents: bool) -> None:
    def without(project: Project) -> dict[str, Any]:
        place = next((place for place, other in enumerate(project.edits) if other is edit), None)
        if place is None:  # another tab has taken it back
            return {}
        return {"edits": take_back(project.result("fitted"), project.edits, place)}

    state.edit(without)
    show.announce("topics.taken_back_with" if has_dependents else "topics.taken_back")


def _described(edit: TopicEdit) -> str:
    action = f"un{edit.action}" if edit.action in ("rename", "theme") and not edit.name else edit.action
    many = "topics.n_passages" if edit.places else "topics.n_documents"
    ids = [f"#{key.partition(':')[2]}" for key in edit.documents[:4]]
    documents = ", ".join(ids) if len(ids) < 4 else say(many, n=len(edit.documents))
    return say(f"topics.did_{action}", name=edit.name, words=edit.topic_words, documents=documents)


def _edit_list(key: str) -> None:
    """The latest first."""
    project = state.project()
    edits, parts = project.edits, jobs.run(edited_parts, project.result("fitted"), project.edits)
    show.text(say("topics.edits"), "heading")
    listed = st.container()
    for age in controls.page_of(len(edits), _LISTED, key):
        place = len(edits) - 1 - age
        later = [_described(edits[x]) for x in dependents(edits, parts, place)]
        with listed.container(
            horizontal=True, vertical_alignment="center", wrap=False, key=f"{key}-row-{place}"
        ):
            with st.container(gap=None):
                show.text(_described(edits[place]))
                if not parts[place]:
                    show.text(say("topics.set_aside"), "caption")
                if later:
                    show.text(say("topics.goes_with", edits="; ".join(later)), "caption")
            arguments = edits[place], bool(later)
            controls.button("topics.take_back", _take_back, *arguments, key=f"{key}-{place}")


def _form(key: str, label: str, submit: Callable[[Any], None]) -> Any:
    """A row for one box, whose key is `key`, and then its button."""
    row = st.form(f"{key}-form", border=False).container(horizontal=True, vertical_alignment="bottom")
    box = row.container(width=290)
    row.form_submit_button(label, on_click=lambda: submit(st.session_state[key]))
    return box


def _topic_forms(model: TopicModel, topic: int, key: str) -> None:
    own, titles = model.topics[topic], model.titles

    def rename(typed: str) -> None:
        if (name := " ".join(typed.split())) != own.name:
            keep(model, "rename", topic, name)
        else:
            show.announce("topics.same_name" if name else "topics.no_name")

    def merge(others: list[int]) -> None:
        if others:
            evidence.choose(own.id)
            keep(model, "merge", [topic, *others])
        else:
            show.announce("topics.no_other")

    with _form(f"{key}-name", say("topics.rename"), rename):
        st.text_input(say("topics.name"), own.name, 80, f"{key}-name", help=say("topics.name_help"))
    themes = list(dict.fromkeys(x.theme for x in model.topics if x.theme))
    controls.bound(
        st.selectbox,
        "topics.theme",
        own.theme,
        lambda theme: keep(model, "theme", topic, theme),
        (key, themes),
        options=["", *themes],
        format_func=lambda theme: theme or say("topics.no_theme"),
        accept_new_options=True,
        width=290,
    )
    with _form(f"{key}-others", say("topics.merge"), merge):
        controls.multiselect(
            say("topics.merge_with"),
            [other for other in model.shown if other != topic],
            format_func=titles.__getitem__,
            key=f"{key}-others",
            help=say("topics.merge_help"),
        )
    with st.container(horizontal=True):
        for action, icon in (("split", "call_split"), ("hide", "visibility_off")):
            is_last = action == "hide" and len(model.shown) < 2
            controls.button(f"topics.{action}", keep, model, action, topic, icon=icon, disabled=is_last)


def _theme_forms(model: TopicModel, theme: str, key: str) -> None:
    members = listing.under_theme(theme)

    def rename(typed: str) -> None:
        if typed.split():
            keep(model, "theme", members, typed)

    def regroup(chosen: list[int]) -> None:
        groups = {theme: {*chosen} - {*members}, "": {*members} - {*chosen}}
        edits = [TopicEdit.of(model, "theme", topics, name) for name, topics in groups.items() if topics]
        state.edit(lambda project: {"edits": (*project.edits, *edits)})

    with _form(f"{key}-name", say("topics.rename"), rename):
        st.text_input(say("topics.name"), theme, 80, f"{key}-name")
    with _form(f"{key}-members", say("words.apply"), regroup):
        controls.multiselect(
            say("topics.theme_topics"), model.shown, members, model.titles.__getitem__, f"{key}-members"
        )


def draw(shown: TopicModel, topic: int) -> None:
    """The button that edits `topic` of `shown`, which is the project's model or its themes."""
    project, is_theme = state.project(), listing.is_theme(shown, topic)
    model, own = project.model, shown.topics[topic]
    # A new key closes the form after an edit.
    key = f"edit-{fingerprint((shown.titles, topic, len(project.edits)))[:8]}"
    label = "topics.edit_theme" if is_theme else "topics.edit"
    with controls.menu(label, icon="edit_note", key=key), st.container(width=440):
        show.text(shown.titles[topic], "heading")
        if is_theme:
            _theme_forms(model, own.name, key)
        else:
            _topic_forms(model, model.number_of(own.id) or 0, key)
        if project.edits:
            _edit_list(key)
