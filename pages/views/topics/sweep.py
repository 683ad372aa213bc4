"""The sweep over the number of topics, drawn as it runs."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import exhibit
from textviz.exhibits.sweep import MEASURES, Sweep
from textviz.models.settings import MOST_TOPICS
from textviz.models.topic_model import TopicModel
from textviz.wording import say

HEIGHT = 200  # two rows of curves fit a small screen


def draw(model: TopicModel, bar: show.Container) -> None:
    with bar:
        st.space("stretch")
        low = controls.number("topics.from", field="sweep.first", width=130)
        controls.number("topics.to", low + 1, MOST_TOPICS, field="sweep.last", width=130)
        controls.number("topics.step", field="sweep.step", width=130)
    method = jobs.result("swept").method
    if method != model.settings.method:
        show.text(say("topics.sweeps_lda"), "note")

    def use(n_topics: int) -> None:
        same = method == model.settings.method  # then a method that was chosen automatically stays so
        state.adjust("topics", method=state.project().topics.method if same else method, n_topics=n_topics)
        state.set_option("topics.view", "overview")

    def so_far(table: pd.DataFrame) -> None:
        for cell, measure in zip(_cells()[1:], MEASURES[1:], strict=True):
            chart = Sweep(table=table, measure=measure).figure(room=300, height=HEIGHT)
            cell.plotly_chart(chart, config={"staticPlot": True}, key=state.unique("sweep"))

    sweep = jobs.result("topic_sweep", so_far)
    with show.row(wrap=False):
        show.text(sweep.summary()[0], "note")
        if not sweep.is_chance:
            st.button(say("topics.use_best", n=sweep.best), type="primary", on_click=use, args=(sweep.best,))
        if sweep.finest > sweep.best:
            label, about = say("topics.use_finest", n=sweep.finest), say("topics.use_finest_help")
            st.button(label, help=about, on_click=use, args=(sweep.finest,))
    made = exhibit.made("sweep")
    for cell, measure in zip(_cells(), MEASURES, strict=True):
        with cell:
            curve = replace(made, measure=measure)
            chart = curve.figure(room=300, height=HEIGHT)
            show.figure(chart, curve.title, lambda point: use(int(made.table["n_topics"][point])))
    show.text(say("topics.curves"), "caption")
    exhibit.numbers(made)


def _cells() -> list[show.Container]:
    return [*st.columns(3), *st.columns(3)]
