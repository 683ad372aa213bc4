"""What stands around every page: its style and heading, the word editor, Undo and the language switch."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.runtime.state import get_session_state

from pages.parts import controls, show, state, words
from pages.parts.workspace import Workspace
from textviz.paths import DATA
from textviz.wording import LANGUAGES, catalogue, say, spoken

_SHEETS = (DATA / "text.css", *sorted(Path(__file__).parents[1].rglob("*.css")))
_STYLE = "".join(sheet.read_text(encoding="utf-8") for sheet in _SHEETS)


def _undo() -> None:
    project = state.project()
    if project.history:
        changed = f"undone.{next(iter(project.differences(project.history[-1])), '')}"
        if project.loaded.origin.batches != project.history[-1].loaded.origin.batches:
            changed = "undone.batches"
        elif project.topics.codes != project.history[-1].topics.codes:
            changed = "undone.codes"
        show.announce(changed if changed in catalogue() else "undone.settings")
        state.workspace().undo()


def _resumed(workspace: Workspace) -> None:
    with show.row():
        show.text(say("app.resumed"), "note")
        controls.button("app.afresh", state.start_afresh)
        controls.button("app.go_on", setattr, workspace, "afresh", None, type="primary")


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
    """Streamlit keeps the callback of every widget that it ever drew, and so the models that those hold.

    It has no public way to let them go.
    """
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
    with show.row(key="header", gap="medium"):
        heading = st.html(_title(title))
        st.session_state["how"] = st.container(width="content")
        words.editor()
        controls.button(
            "app.undo", _undo, icon="undo", disabled=not workspace.project.history, type="tertiary"
        )
        other = next(code for code in LANGUAGES if code != spoken())
        switch = partial(st.session_state.update, language=other)
        st.button(LANGUAGES[other], on_click=switch, type="tertiary", icon=":material/translate:")
    with (messages := st.container(key="stage-saving")):
        _rerun_on_return()
        if announcement := st.session_state.pop("announcement", None):
            st.toast(say(announcement))
        if workspace.afresh:
            _resumed(workspace)
        if workspace.problem:
            show.text(workspace.problem, "problem")
            controls.button("app.save_again", _save_again)
    with show.problems():
        yield
    with messages:
        show.refusal()
    heading.html(_title(title))  # the page may have made the filtered corpus meanwhile
