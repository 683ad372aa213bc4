"""What stands around every page: its heading, the word editor, Undo and the language switch."""

from html import escape

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.parts import show, state, words
from textviz.wording import LANGUAGES, say


def visitor_language() -> str:
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    from_browser = "zh" if (st.context.locale or "").startswith("zh") else "en"
    chosen = st.session_state.get("language") or st.query_params.get("lang")
    return chosen if chosen in LANGUAGES else from_browser


def _switch_language(code: str) -> None:
    st.session_state["language"] = code


def _save_again() -> None:
    state.workspace().save_soon()
    state.workspace().wait(5)


def header(title: str) -> None:
    workspace = state.workspace()
    if "lang" in st.query_params:
        st.session_state.setdefault("language", visitor_language())
    for name, value in (("project", workspace.id), ("lang", st.session_state.get("language"))):
        if value and st.query_params.get(name) != value:
            st.query_params[name] = value
    with st.container(horizontal=True, vertical_alignment="center", key="header", gap="medium"):
        st.html(
            f'<h1 class="tv-title">{escape(title)}<small>{escape(workspace.project.loaded.name)}</small></h1>'
        )
        words.editor()
        st.button(
            say("app.undo"),
            on_click=workspace.undo,
            disabled=not workspace.history,
            type="tertiary",
            icon=":material/undo:",
        )
        other = next(code for code in LANGUAGES if code != visitor_language())
        st.button(
            LANGUAGES[other],
            on_click=_switch_language,
            args=(other,),
            type="tertiary",
            icon=":material/translate:",
        )
    with st.container(key="stage-saving"):
        if workspace.problem:
            show.text(workspace.problem, "problem")
            st.button(say("app.save_again"), on_click=_save_again)
