"""The window study."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.parts import jobs, show, state
from pages.views.network import settings
from textviz.analysis.network.topic import by_window
from textviz.plots.network.windows import window_chart
from textviz.project.settings import NetworkSettings
from textviz.wording import say


def draw(chosen: NetworkSettings) -> None:
    pairs, names = settings.fit()
    label = settings.pick(pairs, names, width=520)
    title = say("network.view_windows")

    def shown(study: pd.DataFrame) -> pd.DataFrame:
        return study[study["label"].isin(list(names))]

    def chart(study: pd.DataFrame) -> go.Figure:
        return window_chart(shown(study), label, names[label], chosen.window)

    def preview(so_far: pd.DataFrame) -> None:
        st.plotly_chart(chart(so_far), config={"staticPlot": True}, key=state.unique("study"))

    study = jobs.result("window_study", preview)
    show.figure(chart(study), title)
    show.text(say("network.study_reading"), "caption")
    formats = {"pair_overlap": "percent", "word_coverage": "percent", "pair_kinds": "localized"}
    show.table(by_window(shown(study)).round(3), title, formats=formats, placeholder="–")
