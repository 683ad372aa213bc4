"""The co-occurrence network of the whole corpus."""

import streamlit as st

from pages.parts import controls, jobs
from pages.views.network import canvas, evidence, settings
from pages.views.network.topic import find
from textviz.analysis.network.cooccurrence import MEASURES, corpus_network
from textviz.wording import say


def draw(chosen: settings.Settings) -> None:
    terms = jobs.terms()
    left, right = st.columns([2.15, 1])
    with left, st.container(horizontal=True, vertical_alignment="bottom"):
        measure = controls.select("network.measure", MEASURES)
        slot = st.container(width=170)
        by_facet = controls.toggle("network.facets")
    sizes = {"n_words": chosen.n_words, "n_pairs": chosen.n_pairs}
    network = jobs.run(corpus_network, terms, window=chosen.window, measure=measure, **sizes)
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
