"""The sweep over the number of topics, drawn as it runs."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, jobs, show, state
from pages.views.topics import evidence
from textviz.models.settings import MOST_TOPICS
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import sweep_figure
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    now, title = state.project().topics, say("topics.view_sweep")
    with bar:
        st.space("stretch")
        low = controls.number("topics.from", field="sweep.first", width=130)
        high = controls.number("topics.to", low + 1, MOST_TOPICS, field="sweep.last", width=130)
        controls.number("topics.step", field="sweep.step", width=130)
    method = jobs.result("swept").method
    if method != now.method:
        show.text(say("topics.sweeps_lda"), "note")

    def use(n_topics: int) -> None:
        state.adjust("topics", method=method, n_topics=n_topics)
        state.set_option("topics.view", "overview")

    def so_far(table: pd.DataFrame) -> None:
        show.figure(sweep_figure(table, last=high), title)

    sweep = jobs.result("topic_sweep", so_far)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.text(sweep.reason, "note")
        if not sweep.is_chance:
            st.button(say("topics.use_best", n=sweep.best), type="primary", on_click=use, args=(sweep.best,))
        if sweep.finest > sweep.best:
            label, about = say("topics.use_finest", n=sweep.finest), say("topics.use_finest_help")
            st.button(label, help=about, on_click=use, args=(sweep.finest,))
    evidence.figure(sweep_figure(sweep.table, None if sweep.is_chance else sweep.best), title, use)
    with st.expander(say("topics.numbers")):
        show.table(sweep.summary()[1], title)
