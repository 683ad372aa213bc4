"""The topics with their counts and, for the chosen one, its documents and words."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, reader, show, state, words
from pages.views.topics import annotated, edit, evidence, exhibit, listing
from textviz.analysis.topics.tables import (
    leading_documents,
    marked_words,
    sentence_of,
    typical_documents,
    unclear_documents,
    word_table,
)
from textviz.export.tables import csv_bytes, worded
from textviz.ingest.language import LANGUAGES
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.plots.topics import word_bars
from textviz.wording import say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    topic = listing.chosen(model)
    with bar:
        edit.draw(model, evidence.chosen_topic(model))
        st.space("stretch")
        annotated.button()
    _languages(model)
    left, right = st.columns([35, 65], gap="medium")
    with left:
        listing.draw(model)
        with show.actions():
            project = state.project()
            show.download("CSV", "topics.csv", lambda: csv_bytes(worded(project.result("topic_table"))))
    with right:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            listing.heading(model, topic)
            sides = ("documents", "chart") if topic == listing.UNCLEAR else ("documents", "words", "chart")
            side = controls.segmented("topics.aspect", sides, label_visibility="collapsed")
        if side == "chart":
            evidence.figure(exhibit.made("topics").figure(), say("topics.sizes_title"), listing.choose)
        elif topic == listing.UNCLEAR:
            _unclear(model)
        elif side == "words":
            _words(model, topic)
        else:
            _documents(model, topic)


def _languages(model: TopicModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="stage-languages"):
        if model.vectors is None and model.terms.corpus.is_mixed:
            show.text(say("topics.mixed_languages"), "note")
            for code in LANGUAGES:
                only = {"language": code}
                st.button(
                    say(f"topics.only_{code}"), on_click=state.adjust, args=("refinement",), kwargs=only
                )


def _documents(model: TopicModel, topic: int) -> None:
    if not model.sizes[topic]:
        evidence.documents(model, topic)
        return
    st.html(f'<div class="tv-quote" style="--c:{colour(topic)}">{escape(sentence_of(model, topic))}</div>')
    lists = {
        "typical": typical_documents(model, topic, None),
        "best": leading_documents(model, topic, None, rows=model.members[:, topic]),
    }
    for column, (name, found) in zip(st.columns(2), lists.items(), strict=True):
        with column:
            show.text(say(f"topics.{name}"), "caption")
            evidence.cards(model, topic, found["doc"].to_numpy(), width=140)


def _unclear(model: TopicModel) -> None:
    docs = unclear_documents(model, None)["doc"].to_numpy()
    show.text(say("topics.unclear_long"), "caption")
    reader.documents(
        docs, key="unclear", caption_of=lambda i: evidence.torn_between(model, docs[i]), per_page=4
    )


def _words(model: TopicModel, topic: int) -> None:
    bars, sentences = st.columns([36, 64])
    with bars:
        relevance = controls.slider("topics.relevance", field="tables.relevance", step=0.1, format="%.1f")
        table = word_table(model, topic, relevance=relevance)
        top, title = table["word"].tolist(), say("topics.words_of", topic=model.titles[topic])
        evidence.figure(
            word_bars(table, topic, 380), title, lambda i: state.set_option("topics.with_word", top[i])
        )
    with sentences:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            word = controls.select(
                "topics.with_word", ["", *top], names=lambda x: x or say("topics.any_word"), width=200
            )
            if word:
                words.editor(word)
        if word:
            holding = model.terms.counts[:, model.terms.word_ids[word]].nonzero()[0]
            evidence.documents(model, topic, holding, [word])
        else:
            evidence.documents(model, topic, marked=marked_words(model, topic, relevance))
