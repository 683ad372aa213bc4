"""The document-topic table."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import jobs, reader, show
from pages.views.topics import evidence
from textviz.analysis.topics.tables import marked_words
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.wording import say


def draw(model: TopicModel, _: DeltaGenerator) -> None:
    titles, whole = model.titles, jobs.result("document_table")
    bars = {
        titles[k]: st.column_config.ProgressColumn(
            format="%.2f", min_value=0, max_value=1, color=colour(k), width=112
        )
        for k in model.shown
    }
    table = whole.drop(columns=[titles[k] for k in model.hidden])
    if not model.terms.corpus.label_rows:
        table = table.drop(columns="labels")
    config = {
        "opening": st.column_config.TextColumn(width=260),
        "labels": st.column_config.TextColumn(width=100),
        "date": st.column_config.TextColumn(width=90),
    }
    height = min(300, 35 * len(table) + 38)
    clicked = show.table(
        table,
        say("topics.view_documents"),
        select=True,
        quotes=True,
        whole=lambda: whole,
        column_config=bars | config,
        height=height,
    )
    row = clicked or 0
    evidence.mixture(model, model.doc_topic[row])
    reader.document(row, marked_words(model, model.leading[row]) if model.leading[row] >= 0 else ())
