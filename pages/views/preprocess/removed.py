"""What the models do not see, and why."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.words.frequency import boilerplate_table, removed_totals, removed_words
from textviz.wording import say

SHOWN = 2000


def _in_words(table: pd.DataFrame, column: str, prefix: str) -> pd.DataFrame:
    names = {x: say(f"preprocess.{prefix}_{x}") for x in table[column].unique()}
    return table.assign(**{column: table[column].map(names)})


def _keep(word: str) -> None:
    text, typed = state.project().text, jobs.terms().analyser.rules.typed
    state.adjust(
        "text",
        stop_words=tuple(entry for entry in text.stop_words if typed.get(entry) != word),
        keep_words=tuple(dict.fromkeys([*text.keep_words, word])),
    )


def _words(words: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show.text(say("preprocess.removed_words"), "heading")
        reason = controls.select(
            "preprocess.reason", ["any", *words["reason"].unique()], label_visibility="collapsed", width=220
        )
    some, title = (
        words if reason == "any" else words[words["reason"] == reason],
        say("preprocess.removed_words"),
    )
    row = show.table(
        _in_words(some.head(SHOWN), "reason", "reason"),
        title,
        select=True,
        whole=lambda: _in_words(some, "reason", "reason"),
        height=370,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if row is None:
            show.text(say("preprocess.click_to_keep"), "caption")
        elif some["reason"].iloc[row] == "boilerplate":
            show.text(say("preprocess.keep_boilerplate"), "caption")
        else:
            show.text(some["word"].iloc[row], "heading")
            st.button(
                say("preprocess.keep"), on_click=_keep, args=(some["word"].iloc[row],), icon=":material/add:"
            )


def draw() -> None:
    terms = jobs.terms()
    if not terms.removed:
        return
    words = jobs.run(removed_words, terms)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show.text(
            say("preprocess.thresholds", least=terms.removed.min_docs, share=terms.removed.max_share),
            "caption",
        )
        share = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, step=0.001)
        totals = _in_words(removed_totals(terms, words), "reason", "reason")
        show.table(totals, say("preprocess.view_removed"), column_config={"share": share}, row_height=28)
        title, repeated = say("preprocess.reason_boilerplate"), jobs.run(boilerplate_table, terms)
        show.text(title, "heading")
        if len(repeated):
            shown = _in_words(repeated.drop(columns="doc"), "boilerplate_kind", "kind")
            wide = {"first_example": st.column_config.TextColumn(width="large")}
            row = show.table(shown, title, select=True, quotes=True, column_config=wide)
            if row is not None:
                reader.document(int(repeated["doc"].iloc[row]), key="preprocess-boilerplate")
        else:
            show.text(
                say(f"preprocess.boilerplate_{'none' if terms.settings.drop_boilerplate else 'off'}"),
                "caption",
            )
    with right:
        _words(words)
    show.notes(terms.notes)
