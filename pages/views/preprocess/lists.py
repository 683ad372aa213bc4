"""The user's word lists, beside what the corpus suggests for them."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz.analysis.words.suggest import suggest_phrases, suggest_stop_words
from textviz.errors import TextvizError
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.text.terms import Terms
from textviz.text.wordlists import decoded, format_synonyms, parse_list
from textviz.wording import say

LISTS = ("stop_words", "user_words", "synonyms", "keep_words")
SUGGESTERS: dict[str, Callable[[Terms], pd.DataFrame]] = {
    "stop_words": suggest_stop_words,
    "user_words": suggest_phrases,
}
PROBLEM = "preprocess-list-problem"


def _entries(name: str) -> tuple[Any, ...]:
    return getattr(state.project().text, name)


def _store(name: str, text: Callable[[], str], *, add: bool) -> None:
    try:
        entries = parse_list(name, text())
    except TextvizError as error:
        st.session_state[PROBLEM] = error.note
    else:
        state.adjust("text", **{name: tuple(dict.fromkeys([*(_entries(name) if add else ()), *entries]))})


def _editor(name: str) -> None:
    entries = _entries(name)
    text = format_synonyms(entries) if name == "synonyms" else "\n".join(entries)
    # Keyed by content, so that a list changed elsewhere shows anew.
    key = f"preprocess-{name}-{fingerprint((text, state.workspace().id))}"

    def upload() -> None:
        if file := st.session_state[f"{key}-file"]:
            _store(name, lambda: decoded(file.getvalue()), add=True)

    with st.form(f"{key}-form", border=False):
        st.text_area(
            say(f"preprocess.{name}_hint"), text, height=210, key=key, help=say(f"preprocess.{name}_help")
        )
        st.form_submit_button(
            say("preprocess.apply"),
            type="primary",
            on_click=lambda: _store(name, lambda: st.session_state[key], add=False),
        )
    if problem := st.session_state.pop(PROBLEM, None):
        show.text(problem, "problem")
    st.file_uploader(say("preprocess.upload"), key=f"{key}-file", on_change=upload, max_upload_size=50)
    with st.container(horizontal=True):
        show.download(
            say("preprocess.download_list"), f"{name}.txt", lambda: text + "\n", disabled=not entries
        )
        if name == "stop_words":
            built_in = say("preprocess.download_defaults")
            show.download(built_in, "default_stop_words.txt", lambda: "\n".join(jobs.terms().stop_words))


def _suggestions(name: str) -> None:
    show.text(say(f"preprocess.{name}_suggested"), "heading")
    table = jobs.run(SUGGESTERS[name], jobs.terms())
    if not len(table):
        show.text(say("preprocess.no_suggestions"), "caption")
        return
    numbers = {
        say(f"columns.{x}"): st.column_config.NumberColumn(
            format="percent" if x == "share" else "%.2f", step=0.001
        )
        for x in table.select_dtypes("floating")
    }
    shown = worded(table)
    rows = st.dataframe(
        shown.round(3),
        height=335,
        hide_index=True,
        column_config=numbers,
        on_select="rerun",
        key=f"preprocess-suggested-{fingerprint(list(table['word']))}",
    ).selection.rows
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, words in (("add_ticked", table["word"].iloc[rows]), ("add_all", table["word"])):
            st.button(
                say(f"preprocess.{label}", count=len(words)),
                disabled=not len(words),
                on_click=_store,
                args=(name, lambda words=words: "\n".join(words)),
                kwargs={"add": True},
            )
        show.download("CSV", f"{name}_suggested.csv", lambda: csv_bytes(shown))


def draw() -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        name = controls.segmented("preprocess.list", LISTS, label_visibility="collapsed")
        _editor(name)
    with right:
        if name in SUGGESTERS:
            _suggestions(name)
        else:
            show.text(say(f"preprocess.{name}_help"), "note")
        show.text(jobs.terms().summary()[0], "caption")
