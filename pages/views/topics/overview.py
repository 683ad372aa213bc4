"""The topics and, for the chosen one, its words and the sentences behind it."""

from html import escape

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, show, state, words
from pages.views.topics import edit, evidence, rows
from textviz.analysis.topics.tables import marked_words, word_table
from textviz.export.tables import csv_bytes, worded
from textviz.ingest.language import LANGUAGES, is_mixed
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import word_bars
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    topic = evidence.chosen_topic(model)
    with bar:
        edit.draw(model, topic)
        st.space("stretch")
        relevance = controls.slider(
            "topics.relevance", field="tables.relevance", step=0.1, width=250, format="%.1f"
        )
        table = word_table(model, topic, relevance=relevance)
        top = table["word"].tolist()
        word = controls.select(
            "topics.with_word", ["", *top], names=lambda x: x or say("topics.any_word"), width=170
        )
    _languages(model)
    left, right = st.columns([35, 65], gap="medium")
    with left:
        _topics(model, topic, relevance)
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            _heading(model, topic)
            if word:
                words.editor(word)
        bars, sentences = st.columns([32, 68])
        with bars:
            title = say("topics.words_of", topic=model.titles[topic])
            evidence.figure(
                word_bars(table, topic), title, lambda i: state.set_option("topics.with_word", top[i])
            )
        with sentences:
            if word:
                holding = model.terms.counts[:, model.terms.word_ids[word]].nonzero()[0]
                evidence.documents(model, topic, holding, [word])
            else:
                evidence.documents(model, topic, marked=marked_words(model, topic, relevance))


def _languages(model: TopicModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="stage-languages"):
        if is_mixed(model.terms.corpus.texts):
            show.text(say("topics.mixed_languages"), "note")
            for code in LANGUAGES:
                only = {"language": code}
                st.button(
                    say(f"topics.only_{code}"), on_click=state.adjust, args=("refinement",), kwargs=only
                )


def _heading(model: TopicModel, topic: int) -> None:
    facts = say("topics.facts", share=model.shares[topic], n=int((model.leading == topic).sum()))
    st.html(
        f'<div class="tv-topic">{rows.badge(topic + 1, topic)}<h2>{escape(model.names[topic])}</h2>'
        f'<span class="tv-caption">{escape(facts)}</span></div>'
    )


def _topics(model: TopicModel, chosen: int, relevance: float) -> None:
    shown, title = model.shown, say("app.topics")
    parts = [len(model.parts_of(topic)) for topic in range(model.n_topics)]
    listed = [
        (
            topic,
            rows.badge(topic + 1, topic)
            + rows.about(model.names[topic], model.top_words(topic, 10, relevance=relevance))
            + (rows.tag(say("topics.merged_from", n=parts[topic])) if parts[topic] > 1 else "")
            + rows.amount(f"{model.shares[topic]:.1%}", model.shares[topic] / model.shares.max()),
        )
        for topic in shown
    ]
    rows.pick("topic-list", title, listed, shown.index(chosen), lambda place: evidence.choose(shown[place]))
    if wordless := int(np.count_nonzero((model.leading < 0) & ~model.terms.corpus.no_answer)):
        show.text(say("topics.wordless", n=wordless), "caption")
    with show.actions():
        project = state.project()
        show.download("CSV", "topics.csv", lambda: csv_bytes(worded(project.result("topic_table"))))
