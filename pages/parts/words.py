"""Stops a word or merges it with another, from any page."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from pages.parts import controls, show, state
from textviz.analysis.words.fate import word_fate
from textviz.project.project import Project
from textviz.text.terms import Terms
from textviz.wording import say


def stop(words: Iterable[str]) -> None:
    state.edit(lambda old: {"text": {"stop_words": list(dict.fromkeys([*old.text.stop_words, *words]))}})


def merge(words: Iterable[str], into: str) -> None:
    def merged(old: Project) -> dict[str, Any]:
        rules = dict(old.text.synonyms) | dict.fromkeys(words, into)
        rules.pop(into, None)
        return {"text": {"synonyms": rules}}

    state.edit(merged)


def _is_absent(terms: Terms, word: str) -> bool:
    return not any(form in terms.word_ids for form in (word, *(span.word for span in terms.analyse(word))))


def _form(word: str) -> None:
    with st.form("words", border=False):
        word = st.text_input(say("words.word"), word).strip()
        into = st.text_input(say("words.into"), placeholder=say("words.into_blank")).strip()
        if not st.form_submit_button(say("words.apply"), type="primary"):
            return
    if not word:
        show.text(say("text.no_word_given"), "problem")
        return
    if (terms := state.project().results.get("terms")) and terms.removed and _is_absent(terms, word):
        with show.problems():
            show.text(word_fate(terms, word), "problem")
        return
    if into:
        merge([word], into)
    else:
        stop([word])
    show.announce("words.merged" if into else "words.stopped")
    st.rerun()


def editor(word: str = "") -> None:
    """A button that opens a form for `word`, or for any word that the user types."""
    if controls.button(
        "words.edit_this" if word else "words.edit", icon="edit", type="tertiary", key=state.unique("words")
    ):
        st.dialog(say("words.edit"))(_form)(word)
