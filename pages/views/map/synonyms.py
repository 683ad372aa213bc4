"""Groups of near-synonyms, each of which one click turns into synonym rules."""

import streamlit as st

from pages.parts import controls, jobs, show, words
from textviz.analysis.maps.synonyms import synonym_table
from textviz.fingerprint import fingerprint
from textviz.models.space import DocumentSpace
from textviz.wording import say

PER_PAGE = 16


def _merge(key: str) -> None:
    first, *others = st.session_state[key]
    words.merge(others, first)
    st.toast(say("map.merged", n=len(others) + 1))


def draw(space: DocumentSpace) -> None:
    with show.row(gap="large"):
        controls.slider("map.similarity", field="map.similarity", width=260)
        groups = jobs.result("synonyms")
        show.text(say("map.synonym_hint", n=len(groups)) if groups else say("map.no_synonyms"), "caption")
        show.csv("near-synonyms", lambda: synonym_table(groups))
    columns = st.columns(2, gap="large")
    for place in controls.page_of(len(groups), PER_PAGE, "synonyms"):
        group = groups[place]
        key = f"synonyms-{fingerprint(group)}"
        with columns[place % 2].container(horizontal=True, vertical_alignment="center"):
            label = say("columns.words")
            kept = controls.multiselect(label, group, group, key=key, wrap=True, label_visibility="collapsed")
            controls.button("words.merge", _merge, key, key=f"{key}-merge", disabled=len(kept) < 2)
