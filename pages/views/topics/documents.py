"""The document-topic table."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, reader, show
from textviz.analysis.topics.tables import document_table, marked_words
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.wording import say

PAGE_ROWS = 200


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    titles, n_docs = model.titles, len(model.doc_topic)
    with bar:
        by = controls.select(
            "topics.order",
            [-1, *model.shown],
            names=lambda k: titles[k] if k >= 0 else say("topics.as_loaded"),
            width=280,
        )
        page = controls.number("topics.page", 1, -(-n_docs // PAGE_ROWS), 1, width=130)
    order = np.arange(n_docs) if by < 0 else np.argsort(-model.doc_topic[:, by], kind="stable")
    rows = order[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    bars = {
        titles[k]: st.column_config.ProgressColumn(
            format="%.2f", min_value=0, max_value=1, color=colour(k), width=112
        )
        for k in model.shown
    }
    table = document_table(model, rows).drop(columns=[titles[k] for k in model.hidden])
    if not model.terms.corpus.label_rows:
        table = table.drop(columns="labels")
    config = {
        "opening": st.column_config.TextColumn(width=260),
        "labels": st.column_config.TextColumn(width=100),
        "date": st.column_config.TextColumn(width=90),
    }
    height = min(300, 35 * len(rows) + 38)
    place = show.table(
        table,
        say("topics.view_documents"),
        select=True,
        quotes=True,
        whole=lambda: document_table(model),
        column_config=bars | config,
        height=height,
    )
    row = int(rows[place or 0])
    reader.mixture(model, model.doc_topic[row])
    reader.document(row, marked_words(model, model.leading[row]) if model.leading[row] >= 0 else ())
