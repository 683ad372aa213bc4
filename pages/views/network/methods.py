"""Labeled LDA's words, PL-LDA's pairs and the PMI baseline, side by side."""

import streamlit as st

from pages.parts import controls, jobs, show
from pages.views.network import canvas, evidence, settings
from textviz.analysis.network.cooccurrence import PMI_WINDOW, pmi_network
from textviz.analysis.network.topic import topic_network
from textviz.project.settings import NetworkSettings
from textviz.wording import say

WIDTHS = {"words": 215.0, "pairs": 640.0, "pmi": 370.0}


def draw(chosen: NetworkSettings) -> None:
    pairs, names = settings.fit()
    with show.bar():
        label = settings.pick(pairs, names, width=520)
        as_tables = (
            controls.segmented("network.form", ("networks", "tables"), label_visibility="collapsed")
            == "tables"
        )
    networks = {
        "words": topic_network(pairs, label, n_words=chosen.n_words, n_pairs=0),
        "pairs": topic_network(pairs, label, n_words=chosen.n_words, n_pairs=chosen.n_pairs),
        "pmi": jobs.run(pmi_network, pairs.terms, pairs.top_words(label, chosen.n_words)),
    }
    pick = evidence.pick_in("methods", pairs.terms, chosen, names[label])
    columns = st.columns(3 if as_tables else [width + 25 for width in WIDTHS.values()])
    for column, (method, network) in zip(columns, networks.items(), strict=True):
        title = f"{say(f'network.method_{method}')}: {names[label]}"
        with column:
            if as_tables:
                show.text(say(f"network.method_{method}"), "heading")
                pick.table(network.nodes if method == "words" else network.edges, title, 316, origin=method)
            else:
                canvas.draw(network, title, pick, method, (WIDTHS[method], 430.0), index=label)
            show.text(say(f"network.method_{method}_about"), "caption")
    # PMI knows no labels, and has a window of its own.
    window, rows = (PMI_WINDOW, None) if pick.origin == "pmi" else (pairs.window, pairs.documents(label))
    evidence.sentences(pick.words or evidence.strongest(networks["pairs"].edges), window, rows, 280)
