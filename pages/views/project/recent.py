"""The visitor's saved projects, to reopen or delete."""

import streamlit as st

from pages.parts import controls, show, state
from textviz.launch import launch
from textviz.wording import say


@state.refusable()
def _open_upload() -> None:
    if upload := st.session_state["project-upload"]:
        state.open_file(upload.name, upload.getvalue())


def _name(typed: str) -> None:
    state.change(name=" ".join(typed.split()))


def draw() -> None:
    current = state.workspace()
    current.wait(0.3)  # so that a project just begun is in the list
    listing, side = st.columns([2, 1], gap="large")
    with side:
        name, usual = current.project.name, current.project.loaded.name
        controls.bound(st.text_input, "project.name", name, _name, max_chars=80, placeholder=usual)
        st.file_uploader(
            say("project.open_file"), type="textviz", key="project-upload", on_change=_open_upload
        )
        if launch.project:
            controls.button(
                "project.lesson_again" if launch.for_class else "project.files_again", state.launch_again
            )
    with listing:
        projects = state.autosave().recent()
        show.text(say("project.saved" if projects else "project.none_saved"), "caption")
        for saved in projects:
            with show.row(border=True, key=state.unique("card")):
                show.text(say("project.entry", name=saved.name, documents=saved.documents, when=saved.when))
                is_open = saved.id == current.id
                label = "project.is_open" if is_open else "project.open"
                controls.button(label, state.reopen, saved.id, disabled=is_open, key=f"open-{saved.id}")
                with controls.menu("project.delete", key=f"delete-{saved.id}"):
                    key = f"confirm-{saved.id}"
                    controls.button(
                        "project.delete_for_good", state.delete, saved.id, type="primary", key=key
                    )
