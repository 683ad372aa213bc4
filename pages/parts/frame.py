"""What stands around every page: its style and heading, the word editor, Undo and the language switch."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.runtime.state import get_session_state

from pages.parts import show, state, words
from pages.parts.workspace import Workspace
from textviz.paths import DATA
from textviz.wording import LANGUAGES, catalogue, say, spoken

_SHEETS = (DATA / "text.css", Path(__file__).with_name("style.css"))
_STYLE = "".join(sheet.read_text(encoding="utf-8") for sheet in _SHEETS)


def _switch_language(code: str) -> None:
    st.session_state["language"] = code


def _undo() -> None:
    project = state.project()
    if project.history:
        changed = f"undone.{next(iter(project.differences(project.history[-1])), '')}"
        if project.loaded.origin.batches != project.history[-1].loaded.origin.batches:
            changed = "undone.batches"
        show.announce(changed if changed in catalogue() else "undone.settings")
        state.workspace().undo()


def _resumed(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show.text(say("app.resumed"), "note")
        st.button(say("app.afresh"), on_click=state.start_afresh, help=say("app.afresh_help"))
        st.button(say("app.go_on"), on_click=setattr, args=(workspace, "afresh", None), type="primary")


def _save_again() -> None:
    state.workspace().save_soon()
    state.workspace().wait(5)


def _title(title: str) -> str:
    project = state.project()
    about, used = project.title, len(project.results.get("corpus", project.loaded))
    if used != len(project.loaded):
        key = "app.in_use" if project.refinement.split == "none" else "app.in_pieces"
        about = say(key, name=about, used=used, loaded=len(project.loaded))
    return f'<h1 class="tv-title">{escape(title)}<small>{escape(about)}</small></h1>'


@st.fragment(run_every=24 * 3600)
def _rerun_on_return() -> None:
    """A browser that has a timer runs its page again as soon as a restarted server is back.

    That run has the address, which names the project. A click on the menu would come without it.
    """


def _forget_old_widgets() -> None:
    """Streamlit keeps the callback of every widget that it ever drew, and so the models that those hold."""
    session = get_session_state()._state
    widgets = session._new_widget_state
    for gone in widgets.widget_metadata.keys() - widgets.states.keys() - session._old_state.keys():
        del widgets.widget_metadata[gone]


@contextmanager
def around(title: str) -> Iterator[None]:
    # Streamlit's uploader has no wording of its own to set, so the style sheet puts ours in its place.
    wording = "".join(f'--{x}: "{say(f"corpus.{x}")}";' for x in ("drop", "formats", "browse"))
    st.html(f"<style>:root {{ {wording} }}{_STYLE}</style>")
    _forget_old_widgets()
    state.end_trial()
    workspace = state.workspace()
    if "lang" in st.query_params:
        st.session_state.setdefault("language", spoken())
    address = {"project": workspace.id, "tab": state.tab(), "lang": st.session_state.get("language")}
    for name, value in address.items():
        if value and st.query_params.get(name) != value:
            st.query_params[name] = value
    with st.container(horizontal=True, vertical_alignment="center", key="header", gap="medium"):
        heading = st.html(_title(title))
        st.session_state["how"] = st.container(width="content")
        words.editor()
        st.button(
            say("app.undo"),
            on_click=_undo,
            disabled=not workspace.project.history,
            type="tertiary",
            icon=":material/undo:",
        )
        other = next(code for code in LANGUAGES if code != spoken())
        st.button(
            LANGUAGES[other],
            on_click=_switch_language,
            args=(other,),
            type="tertiary",
            icon=":material/translate:",
        )
    with st.container(key="stage-saving"):
        _rerun_on_return()
        if announcement := st.session_state.pop("announcement", None):
            st.toast(say(announcement))
        if workspace.afresh:
            _resumed(workspace)
        if workspace.problem:
            show.text(workspace.problem, "problem")
            st.button(say("app.save_again"), on_click=_save_again)
    with show.problems():
        yield
    heading.html(_title(title))  # the page may have made the filtered corpus meanwhile
