"""The sweep over the number of topics, drawn as it runs."""

from dataclasses import replace

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, jobs, show, state
from pages.views.topics import evidence
from textviz.analysis.topics.sweep import SWEEPABLE, choose_topics
from textviz.models.settings import MOST_TOPICS, TopicSettings
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import sweep_figure
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    now, title = state.project().topics, say("topics.view_sweep")
    with bar:
        st.space("stretch")
        low = controls.number("topics.from", 2, MOST_TOPICS - 1, 2, width=130)
        high = controls.number("topics.to", low + 1, MOST_TOPICS, 20, width=130)
        step = controls.number("topics.step", 1, 100, 1, width=130)
    # The sweep does not depend on the present number, so taking its advice does not start it again.
    method = now.method if now.method in SWEEPABLE else "lda"
    settings = replace(now, method=method, n_topics=TopicSettings().n_topics).in_effect()
    if method != now.method:
        show.text(say("topics.sweeps_lda"), "note")

    def use(n_topics: int) -> None:
        state.adjust("topics", method=method, n_topics=n_topics)
        state.set_option("topics.view", "overview")

    def so_far(table: pd.DataFrame) -> None:
        show.figure(sweep_figure(table, last=high), title)

    sweep = jobs.watch(so_far, choose_topics, model.terms, range(low, high + 1, step), settings)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.text(sweep.reason, "note")
        st.button(say("topics.use_best", n=sweep.best), type="primary", on_click=use, args=(sweep.best,))
        if sweep.finest > sweep.best:
            label, about = say("topics.use_finest", n=sweep.finest), say("topics.use_finest_help")
            st.button(label, help=about, on_click=use, args=(sweep.finest,))
    evidence.figure(sweep_figure(sweep.table, sweep.best), title, use)
    with st.expander(say("topics.numbers")):
        show.table(sweep.table, title)
