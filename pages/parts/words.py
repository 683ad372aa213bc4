"""Stops a word or merges it with another, from any page."""

from collections.abc import Iterable

import streamlit as st

from pages.parts import show, state
from textviz.wording import say


def stop(words: Iterable[str]) -> None:
    state.adjust("text", stop_words=tuple(dict.fromkeys([*state.project().text.stop_words, *words])))


def merge(words: Iterable[str], into: str) -> None:
    rules = dict(state.project().text.synonyms) | dict.fromkeys(words, into)
    rules.pop(into, None)
    state.adjust("text", synonyms=tuple(rules.items()))


def _is_absent(word: str) -> bool:
    terms = state.project().results.get("terms")
    if terms is None:
        return False
    return not any(form in terms.word_ids for form in (word, *(span.word for span in terms.analyse(word))))


def _form(word: str) -> None:
    with st.form("words", border=False):
        word = st.text_input(say("words.word"), word).strip()
        into = st.text_input(say("words.into"), placeholder=say("words.into_blank")).strip()
        if not (st.form_submit_button(say("words.apply"), type="primary") and word):
            return
    if _is_absent(word):
        show.text(say("words.absent", word=word), "problem")
        return
    if into:
        merge([word], into)
    else:
        stop([word])
    show.announce("words.merged" if into else "words.stopped")
    st.rerun()


def editor(word: str = "") -> None:
    """A button that opens a form for `word`, or for any word that the user types."""
    label = say("words.edit_this" if word else "words.edit")
    if st.button(label, icon=":material/edit:", type="tertiary", key=state.unique("words")):
        st.dialog(say("words.edit"))(_form)(word)
