"""The user's word lists, beside what the corpus suggests for them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz.analysis.words.suggest import new_words, suggest_phrases, suggest_stop_words
from textviz.export.tables import worded
from textviz.fingerprint import fingerprint
from textviz.project.project import Project
from textviz.text.terms import Terms
from textviz.text.wordlists import decoded, format_synonyms, parse_list, without_conflicts
from textviz.wording import say

LISTS = ("stop_words", "user_words", "synonyms", "keep_words", "refused_words")
SUGGESTERS: dict[str, Callable[[Terms], pd.DataFrame]] = {
    "stop_words": suggest_stop_words,
    "user_words": suggest_phrases,
    "refused_words": new_words,
}


def _as_text(name: str, entries: tuple[Any, ...]) -> str:
    return format_synonyms(entries) if name == "synonyms" else "\n".join(entries)


def _box(name: str) -> str:
    """The key of a list's text box. Under `{key}-from` are the entries that it was last filled with."""
    return f"preprocess-{name}-{state.workspace().id}"


def _apply(name: str, more: Callable[[], str] = str) -> None:
    """Adds and removes what the user has in the box, and adds `more`. Another tab's changes stay."""
    key = _box(name)
    typed, uploaded = (parse_list(name, text) for text in (st.session_state[key], more()))
    if name == "synonyms":
        without_conflicts([*typed, *uploaded])
    before = set(st.session_state.pop(f"{key}-from", ()))
    removed, added = before - set(typed), [entry for entry in typed if entry not in before] + list(uploaded)

    def changed(old: Project) -> dict[str, Any]:
        entries = [*(entry for entry in getattr(old.text, name) if entry not in removed), *added]
        return {"text": {name: dict(entries) if name == "synonyms" else list(dict.fromkeys(entries))}}

    state.edit(changed)


def _editor(name: str) -> None:
    entries, key = getattr(state.project().text, name), _box(name)
    text, before = _as_text(name, entries), st.session_state.get(f"{key}-from")
    # The box follows the list, unless it holds typing that has not been applied.
    if before is None or st.session_state.get(key) in (None, _as_text(name, before)):
        st.session_state[f"{key}-from"] = entries
        if st.session_state.get(key) != text:
            st.session_state[key] = text
    uploader = f"{key}-file-{fingerprint(text)}"

    @state.refusable()
    def upload() -> None:
        if file := st.session_state[uploader]:
            _apply(name, lambda: decoded(file.getvalue()))

    label, hint = say(f"preprocess.{name}_hint"), say(f"preprocess.{name}_help")
    st.text_area(label, height=210, key=key, help=hint, persist_state="session")
    controls.button("preprocess.apply", _apply, name, type="primary")
    show.refusal()
    st.file_uploader(say("preprocess.upload"), key=uploader, on_change=upload, max_upload_size=50)
    with st.container(horizontal=True):
        show.download(
            say("preprocess.download_list"), f"{name}.txt", lambda: text + "\n", disabled=not entries
        )
        if name == "stop_words":
            label, project = say("preprocess.download_defaults"), state.project()
            show.download(label, "stop_words_in_use.txt", lambda: "\n".join(project.terms.stop_words) + "\n")


def _suggestions(name: str) -> None:
    show.text(say(f"preprocess.{name}_suggested"), "heading")
    table, refusing = jobs.run(SUGGESTERS[name], jobs.terms()), name == "refused_words"
    if not len(table):
        show.text(say("preprocess.no_new_words" if refusing else "preprocess.no_suggestions"), "caption")
        return
    if refusing:
        table = table.assign(origin=[say(f"preprocess.origin_{x}") for x in table["origin"]])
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
    with show.row():
        for label, words in (("ticked", table["word"].iloc[rows]), ("all", table["word"])):
            worded_label = say(f"preprocess.{'refuse' if refusing else 'add'}_{label}", count=len(words))
            add = state.refusable()(partial(_apply, name, partial("\n".join, words)))
            st.button(worded_label, on_click=add, disabled=not len(words))
        show.csv(f"{name}_suggested", lambda: table)


def draw() -> None:
    left, right = st.columns([6, 5], gap="medium")
    with left:
        name = controls.segmented("preprocess.list", LISTS, label_visibility="collapsed")
        _editor(name)
    with right:
        if name in SUGGESTERS:
            _suggestions(name)
        else:
            show.text(say(f"preprocess.{name}_help"), "note")
        show.text(jobs.terms().summary()[0], "caption")
        show.notes(note for note in jobs.terms().notes if note.key == "text.unmatched")
