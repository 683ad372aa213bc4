"""Co-word analysis: the network of a keyword column or of the text's words, its tables and its documents."""

import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.network import canvas, evidence
from pages.views.network.topic import find
from textviz.analysis.network.coword import MEASURES, Coword
from textviz.analysis.network.keywords import listing_columns
from textviz.export.networks import matrix_table
from textviz.fingerprint import fingerprint
from textviz.ingest.origin import column_title
from textviz.project.settings import NetworkSettings
from textviz.wording import say


def draw(chosen: NetworkSettings) -> None:
    left, right = st.columns([2.15, 1])
    with left, show.bar():
        columns = [*jobs.run(listing_columns, jobs.corpus()), ""]
        if len(columns) > 1:
            controls.select(
                "network.keywords",
                columns,
                chosen.keywords,
                names=lambda name: column_title(name) or say("network.text_words"),
                field="network.keywords",
            )
        network = jobs.result("coword")
        controls.select("network.measure", MEASURES, network.measure, field="network.measure", width=220)
        slot = st.container(width=170)
    pick = evidence.pick_in("coword", network)
    with right:
        listed = controls.segmented("network.listed", ("words", "pairs"), label_visibility="collapsed")
        if listed == "words":
            pick.table(network.centralities(), say("network.centrality_table", name=network.title), 176)
        else:
            pick.table(network.edges, say("network.pair_table", name=network.title), 176)
    with slot:
        find(pick, network.words, pick.words[0] if len(pick.words) == 1 else None)
    with left:
        canvas.draw(network, network.title, pick, "corpus")
        show.text(" ".join(map(str, [*network.notes, network.scope])), "caption")
    with right:
        picked = pick.words or evidence.strongest(network.edges) or tuple(network.words[:1])
        if network.window:
            evidence.sentences(picked, network.window, None, 290)
        else:
            _documents(network, picked)
    with st.expander(say("network.full_tables"), key="coword-tables", on_change="rerun") as fold:
        if fold.open:
            show.table(network.centralities(), say("network.centrality_table", name=network.title))
            measure = controls.segmented("network.matrix", ("count", "strength"))
            show.table(matrix_table(network, measure), f"{network.title}: {say(f'network.matrix_{measure}')}")


def _documents(network: Coword, picked: tuple[str, ...]) -> None:
    rows, terms = network.rows(picked), jobs.terms()
    marked = [span.word for word in picked for span in terms.analyse(word)]
    key = f"network-{fingerprint((picked, rows))[:8]}"
    with st.container(gap="xsmall", key="network-sentences"):
        show.text(say("network.holders", words=" – ".join(picked), documents=len(rows)), "heading")
        with st.container(height=290, border=False, key=f"{key}-list"):
            reader.documents(rows, marked, key=key)
