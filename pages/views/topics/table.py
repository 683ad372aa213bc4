"""Lists every document's topics."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import jobs, reader, show, state
from pages.views.topics import edit, evidence
from textviz.analysis.topics.tables import marked_words, topic_labels
from textviz.models.steering import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.wording import say


def _counting(model: TopicModel) -> None:
    def by_sentences() -> None:
        if st.session_state["by-sentences"]:
            edit.keep(TopicEdit.of(model, "sentences"))
        else:
            state.workspace().change(lambda x: {"edits": [e for e in x.edits if e.action != "sentences"]})

    def to_labels() -> None:
        labels = dict(state.project().refinement.added_labels) | topic_labels(model)
        state.adjust("refinement", added_labels=labels)
        show.announce("topics.labelled")

    with st.popover(say("topics.counting"), icon=":material/functions:"), st.container(width=360):
        st.session_state["by-sentences"] = model.also is not None
        st.toggle(say("topics.by_sentences"), model.also is not None, "by-sentences", on_change=by_sentences)
        show.text(say("topics.by_sentences_hint"), "caption")
        st.button(say("topics.to_labels"), on_click=to_labels, icon=":material/sell:")
        show.text(say("topics.to_labels_hint"), "caption")


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    with bar:
        _counting(model)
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
        say("tabs.answer_table"),
        select=True,
        quotes=True,
        whole=lambda: whole,
        column_config=bars | config,
        height=height,
    )
    row = clicked or 0
    evidence.mixture(model, model.doc_topic[row])
    reader.document(row, marked_words(model, model.leading[row]) if model.leading[row] >= 0 else ())
