"""The co-occurrence network of the whole corpus."""

import streamlit as st

from pages.parts import controls, jobs
from pages.views.network import canvas, evidence
from pages.views.network.topic import find
from textviz.analysis.network.cooccurrence import MEASURES
from textviz.project.settings import NetworkSettings
from textviz.wording import say


def draw(chosen: NetworkSettings) -> None:
    left, right = st.columns([2.15, 1])
    with left, st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select("network.measure", MEASURES, field="network.measure")
        slot = st.container(width=170)
        by_facet = controls.toggle("network.facets", field="network.facets")
    network = jobs.result("corpus_network")
    pick, title = evidence.Pick("corpus", network), say("network.whole")
    with right:
        pick.table(network.edges, say("network.pair_table", name=title), 176)
    with slot:
        find(pick, network.words, pick.words[0] if len(pick.words) == 1 else None)
    with left:
        canvas.draw(
            network, title, key="network-corpus", picked=pick.words, on_pick=pick.set, by_facet=by_facet
        )
    with right:
        evidence.sentences(pick.words or evidence.strongest(network.edges), chosen.window, None, 335)
