"""Clusters of documents."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import panels
from textviz.analysis.maps.clusters import usual_clusters
from textviz.models.space import DocumentSpace
from textviz.wording import say

LOOSE = 0.4


def current() -> tuple[np.ndarray, pd.DataFrame]:
    return jobs.result("clusters"), jobs.result("cluster_table")


def _see_on_map() -> None:
    state.set_option("map.colour", "cluster")
    state.set_option("map.view", "explore")


def draw(space: DocumentSpace) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            asked = controls.number(
                "map.n_clusters", default=usual_clusters(space), field="map.n_clusters", width=170
            )
            st.button(say("map.see_on_map"), icon=":material/scatter_plot:", on_click=_see_on_map)
        found, table = current()
        if len(table) < asked:
            show.text(say("map.fewer_clusters", n=len(table)), "note")
        config = {"covered": st.column_config.NumberColumn(format="percent", help=say("map.covered_help"))}
        picked = show.table(table, say("map.view_clusters"), select=True, column_config=config) or 0
    with right:
        show.text(say("map.cluster_hint", n=picked + 1), "caption")
        if (covered := table["covered"][picked]) < LOOSE:
            show.text(say("map.loose_cluster", share=covered), "note")
        panels.chosen(space, np.flatnonzero(found == picked), per_page=3)
