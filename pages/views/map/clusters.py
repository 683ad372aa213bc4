"""Clusters of documents."""

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import panels
from textviz.analysis.maps.clusters import usual_clusters
from textviz.models.space import DocumentSpace
from textviz.wording import say

LOOSE = 0.4


def _see_on_map() -> None:
    state.set_option("map.colour", "cluster")
    state.set_option("map.view", "explore")


def draw(space: DocumentSpace) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        with show.bar():
            asked = controls.number(
                "map.n_clusters", default=usual_clusters(space), field="map.n_clusters", width=170
            )
            controls.button("map.see_on_map", _see_on_map, icon="scatter_plot")
        found, table = jobs.result("clusters"), jobs.result("cluster_table")
        if len(table) < asked:
            show.text(say("map.fewer_clusters", n=len(table)), "note")
        config = {"covered": st.column_config.NumberColumn(format="percent", help=say("map.covered_help"))}
        picked = show.table(table, say("map.view_clusters"), select=True, column_config=config) or 0
    with right:
        show.text(say("map.cluster_hint", n=picked + 1), "caption")
        if (covered := table["covered"][picked]) < LOOSE:
            show.text(say("map.loose_cluster", share=covered), "note")
        panels.chosen(space, np.flatnonzero(found == picked), per_page=3)
