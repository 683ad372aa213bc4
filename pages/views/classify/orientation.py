"""Word orientation from seed words."""

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.orientation import SIDES, default_seeds
from textviz.plots.classify import both_ends, word_scores_figure
from textviz.text.terms import Terms
from textviz.wording import say


def draw(terms: Terms) -> None:
    with show.bar():
        for side in SIDES:
            controls.text(
                f"classify.{side}", ", ".join(default_seeds(terms, side)), field=f"orientation.{side}"
            )
        with controls.menu("classify.more", icon="tune"):
            controls.number("classify.space", field="orientation.n_topics", step=10)
            usual = int(np.clip(len(terms) // 500, 1, 50)) + 1 if len(terms) > 50 else 1
            least = controls.number("classify.least", 1, 100_000, usual)
            controls.button(
                "classify.reset",
                lambda: state.adjust("orientation", positive=None, negative=None),
                icon="restart_alt",
            )
    scored = jobs.result("word_orientation")
    show.notes(scored.notes)
    table = scored.words(min(least, int(scored.terms.doc_frequency.max())))
    ends = both_ends(table)
    words, title = ends["word"].tolist(), say("classify.word_scores")
    left, right = st.columns([9, 11], gap="medium")
    with left:
        show.figure(word_scores_figure(ends), title, lambda i: state.set_option("classify.word", words[i]))
        show.table(table, title, select=lambda i: state.set_option("classify.word", table["word"].iloc[i]))
    with right:
        word = state.option("classify.word")
        reader.word(word if word in table["word"].tolist() else words[0], key="oriented")
