"""Word orientation from seed words."""

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.classify import choices
from textviz.analysis.orientation import SIDES, default_seeds
from textviz.fingerprint import fingerprint
from textviz.plots.classify import both_ends, word_scores_figure
from textviz.text.terms import Terms
from textviz.wording import say


def _reset() -> None:
    state.adjust("orientation", positive=None, negative=None)


def draw(terms: Terms) -> None:
    with choices.row():
        for side in SIDES:
            controls.text(
                f"classify.{side}", ", ".join(default_seeds(terms, side)), field=f"orientation.{side}"
            )
        with st.popover(say("classify.more"), icon=":material/tune:"):
            controls.number("classify.space", field="orientation.n_topics", step=10)
            usual = int(np.clip(len(terms) // 500, 1, 50)) + 1 if len(terms) > 50 else 1
            least = controls.number("classify.least", 1, 100_000, usual)
            st.button(say("classify.reset"), on_click=_reset, icon=":material/restart_alt:")
    scored = jobs.result("word_orientation")
    show.notes(scored.notes)
    table = scored.words(min(least, int(scored.terms.doc_frequency.max())))
    ends = both_ends(table)
    words, title = ends["word"].tolist(), say("classify.word_scores")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        points = show.figure(word_scores_figure(ends), title, select=fingerprint(words)).points
        place = show.table(table, title, select=True)
    with right:
        word = table["word"].iloc[place] if place is not None else words[0]
        reader.word(words[points[0]["customdata"][0]] if points else word, key="oriented")
