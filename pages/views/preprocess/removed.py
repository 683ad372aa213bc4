"""What the models do not see, and why."""

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.words.fate import Fate, word_fate
from textviz.analysis.words.frequency import boilerplate_table, removed_totals
from textviz.text.terms import Terms
from textviz.wording import say

ASKED = "preprocess.ask"


def _in_words(table: pd.DataFrame, column: str, prefix: str) -> pd.DataFrame:
    names = {x: say(f"preprocess.{prefix}_{x}") for x in table[column].unique()}
    return table.assign(**{column: table[column].map(names)})


def _keep(terms: Terms, fate: Fate) -> None:
    state.edit(lambda old: {"text": fate.remedy(terms, old.text)})
    state.set_option(ASKED, fate.word)  # so that its new fate shows


def _fate(terms: Terms, word: str) -> None:
    fate = jobs.run(word_fate, terms, word)
    show.text(fate, "note")
    if jobs.run(Fate.can_be_kept, fate, terms):
        controls.button("preprocess.keep", _keep, terms, fate, icon="add")
    elif fate.reason in ("inside", "pieces"):
        show.text(say("text.fate_cannot_keep"), "caption")


def _words(terms: Terms, words: pd.DataFrame) -> None:
    asked = controls.text(ASKED, placeholder=say("preprocess.ask_placeholder")).strip()
    answer = st.container()
    with show.row():
        show.text(say("preprocess.removed_words"), "heading")
        reason = controls.select(
            "preprocess.reason", ["any", *words["reason"].unique()], label_visibility="collapsed", width=220
        )
    some = words if reason == "any" else words[words["reason"] == reason]
    title = say("preprocess.removed_words")
    row = show.table(
        _in_words(some, "reason", "reason"), title, select=True, find=False, key=asked, height=260
    )
    with answer:
        if word := asked if row is None else some["word"].iloc[row]:
            _fate(terms, word)


def draw() -> None:
    terms = jobs.terms()
    if not terms.removed:
        return
    words = jobs.result("removed_words")
    left, right = st.columns([3, 2], gap="medium")
    with left:
        show.text(
            say("preprocess.thresholds", least=terms.removed.min_docs, share=terms.removed.max_share),
            "caption",
        )
        share = show.bars(digits="percent", step=0.001)
        totals = _in_words(removed_totals(terms, words), "reason", "reason")
        show.table(totals, say("preprocess.view_removed"), column_config={"share": share}, row_height=28)
        title, repeated = say("preprocess.reason_boilerplate"), jobs.run(boilerplate_table, terms)
        show.text(title, "heading")
        if len(repeated):
            shown = _in_words(repeated.drop(columns="doc"), "boilerplate_kind", "kind")
            row = show.table(shown, title, select=True, quotes=True, widths={"first_example": "large"})
            if row is not None:
                reader.document(int(repeated["doc"].iloc[row]), key="preprocess-boilerplate")
        else:
            show.text(
                say(f"preprocess.boilerplate_{'none' if terms.settings.drop_boilerplate else 'off'}"),
                "caption",
            )
    with right:
        _words(terms, words)
    show.notes(terms.notes)
