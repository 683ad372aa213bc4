"""Renames, merges and hides topics. The page's Undo takes each back."""

import numpy as np
import streamlit as st

from pages.parts import controls, show, state
from pages.views.topics import evidence
from textviz.fingerprint import fingerprint
from textviz.models.steering import TopicEdit, unmatched
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def _add(model: TopicModel, action: str, topics: int | list[int], name: str = "") -> None:
    state.change(edits=(*state.project().edits, TopicEdit.of(model, action, topics, name)))


def _forget_unmatched() -> None:
    project = state.project()
    missed = unmatched(project.result("fitted"), project.edits)
    state.change(edits=tuple(edit for edit in project.edits if not any(edit is x for x in missed)))


def draw(model: TopicModel, topic: int) -> None:
    titles = model.titles
    key = f"edit-{fingerprint((titles, topic, model.hidden))[:8]}"  # a new key closes the form after an edit

    def merge() -> None:
        if others := st.session_state[f"{key}-others"]:
            merged = [topic, *others]
            _add(model, "merge", merged)
            evidence.choose(int((np.delete(model.shares, merged) > model.shares[merged].sum()).sum()))

    with st.popover(say("topics.edit"), icon=":material/edit_note:", key=key):
        show.text(titles[topic], "heading")
        with (
            st.form(f"{key}-rename", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            given = model.given_names[topic] if model.given_names else ""
            st.text_input(
                say("topics.name"), given, 80, f"{key}-name", help=say("topics.name_help"), width=280
            )
            st.form_submit_button(
                say("topics.rename"),
                on_click=lambda: _add(model, "rename", topic, st.session_state[f"{key}-name"]),
            )
        with (
            st.form(f"{key}-merge", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            controls.multiselect(
                say("topics.merge_with"),
                [other for other in model.shown if other != topic],
                format_func=titles.__getitem__,
                key=f"{key}-others",
                help=say("topics.merge_help"),
                width=280,
            )
            st.form_submit_button(say("topics.merge"), on_click=merge)
        st.button(
            say("topics.hide"),
            on_click=_add,
            args=(model, "hide", topic),
            icon=":material/visibility_off:",
            disabled=len(model.shown) < 2,
        )
        for hidden in model.hidden:
            with st.container(horizontal=True, vertical_alignment="center"):
                show.text(say("topics.hidden", topic=titles[hidden]), "caption")
                st.button(say("topics.show"), f"{key}-{hidden}", on_click=_add, args=(model, "show", hidden))
        if any(note.key == "topics.unmatched" for note in model.notes):
            st.button(say("topics.forget"), on_click=_forget_unmatched, icon=":material/delete:")
