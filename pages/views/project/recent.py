"""The visitor's saved projects, to reopen or delete."""

import streamlit as st

from pages.parts import controls, show, state
from textviz.launch import launch
from textviz.wording import say


def _open_upload() -> None:
    if upload := st.session_state["project-upload"]:
        with show.problems():
            state.open_file(upload.name, upload.getvalue())


def _reopen(project_id: str) -> None:
    with show.problems():
        state.reopen(project_id)


def _delete(project_id: str) -> None:
    with show.problems():
        state.delete(project_id)


def _name(typed: str) -> None:
    state.change(name=" ".join(typed.split()))


def draw() -> None:
    current = state.workspace()
    current.wait(0.3)  # so that a project just begun is in the list
    listing, side = st.columns([2, 1], gap="large")
    with side:
        name, usual = current.project.name, current.project.loaded.name
        controls.bound(st.text_input, "project.name", name, _name, max_chars=80, placeholder=usual)
    side.file_uploader(say("project.open_file"), type="textviz", key="project-upload", on_change=_open_upload)
    if launch.project:
        side.button(
            say("project.lesson_again" if launch.for_class else "project.files_again"),
            on_click=state.launch_again,
        )
    with listing:
        projects = state.autosave().recent()
        show.text(say("project.saved" if projects else "project.none_saved"), "caption")
        for saved in projects:
            with st.container(
                border=True, horizontal=True, vertical_alignment="center", key=state.unique("card")
            ):
                show.text(say("project.entry", name=saved.name, documents=saved.documents, when=saved.when))
                is_open = saved.id == current.id
                label = say("project.is_open" if is_open else "project.open")
                st.button(label, disabled=is_open, on_click=_reopen, args=(saved.id,), key=f"open-{saved.id}")
                with st.popover(say("project.delete"), key=f"delete-{saved.id}"):
                    st.button(
                        say("project.delete_for_good"),
                        type="primary",
                        on_click=_delete,
                        args=(saved.id,),
                        key=f"confirm-{saved.id}",
                    )
