"""Stops a word or merges it with another, from any page."""

from collections.abc import Iterable

import streamlit as st

from pages.parts import state
from textviz.wording import say


def stop(words: Iterable[str]) -> None:
    state.adjust("text", stop_words=tuple(dict.fromkeys([*state.project().text.stop_words, *words])))


def merge(words: Iterable[str], into: str) -> None:
    rules = dict(state.project().text.synonyms) | dict.fromkeys(words, into)
    rules.pop(into, None)
    state.adjust("text", synonyms=tuple(rules.items()))


def editor(word: str = "") -> None:
    """A small form for `word`, or for any word that the user types."""
    key = state.unique("words")

    def apply(merging: bool) -> None:
        chosen, into = (
            word or st.session_state[f"{key}-word"].strip(),
            st.session_state[f"{key}-into"].strip(),
        )
        if chosen and merging and into:
            merge([chosen], into)
        elif chosen and not merging:
            stop([chosen])

    with (
        st.popover(say("words.edit_this" if word else "words.edit"), icon=":material/edit:", type="tertiary"),
        st.form(key, border=False, clear_on_submit=True, enter_to_submit=False),
    ):
        if not word:
            st.text_input(say("words.word"), key=f"{key}-word")
        st.form_submit_button(say("words.stop"), on_click=apply, args=(False,), icon=":material/block:")
        st.text_input(say("words.into"), key=f"{key}-into")
        st.form_submit_button(say("words.merge"), on_click=apply, args=(True,), icon=":material/merge:")
