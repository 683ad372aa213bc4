"""The topics with their counts and, for the chosen one, its mentions or documents, and its words."""

from functools import partial
from html import escape

import numpy as np
import streamlit as st

from pages.parts import controls, reader, show, state, words
from pages.views.topics import annotated, edit, evidence, exhibit, listing
from textviz.analysis.topics.mentions import with_word
from textviz.analysis.topics.tables import (
    leading_documents,
    marked_words,
    sentence_of,
    typical_documents,
    word_table,
)
from textviz.models.passages import RULE
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.plots.topics import word_bars
from textviz.wording import say

_WORDS = 30  # of those that a topic counts


def draw(model: TopicModel, bar: show.Container) -> None:
    with bar:
        st.space("stretch")
        annotated.button()
    model = model.by_theme if state.project().tables.level == "themes" else model
    with listing.beside(model, _download) as topic:
        with show.row(wrap=False):
            listing.heading(model, topic)
            if topic >= 0:
                sides = ["mentions" if model.is_of_mentions else "documents", "words", "chart"]
                side = controls.segmented("topics.aspect", sides, label_visibility="collapsed")
                edit.draw(model, topic)
        with st.container(key="stage-outcome"):
            edit.outcome(state.project().model)
        if topic < 0:
            _rest(model, topic)
        elif side == "chart":
            chart = exhibit.made("topics").figure()
            show.figure(chart, say("topics.sizes_title"), partial(listing.choose, model))
        elif side == "words":
            _words(model, topic)
        elif model.is_of_mentions:
            _mentions(model, topic)
        else:
            _documents(model, topic)


def _download() -> None:
    project = state.project()
    with show.actions():
        show.csv("topics", lambda: project.result("topic_table"))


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


def _mentions(model: TopicModel, topic: int) -> None:
    own, listed = model.passages, listing.words_of(model, topic)
    by_rule = (own.found_by[own.topics == topic] == RULE).all() and not any(
        x.documents for x in state.project().edits
    )
    key = (
        "topics.theme_of"
        if listing.is_theme(model, topic)
        else "topics.counted_words"
        if by_rule
        else "topics.its_words"
    )
    listed = [*listed[:_WORDS], "…"] if listed[_WORDS:] else listed
    show.text(say(key, words=say("report.comma").join(listed)), "caption")
    with st.container(key="two-columns"):
        evidence.cards(
            model, topic, typical_documents(model, topic, None)["doc"].to_numpy(), per_page=6, width=140
        )


def _rest(model: TopicModel, place: int) -> None:
    docs = np.random.default_rng(0).permutation(listing.rest(model)[place])
    show.text(say(f"{listing.rest_key(model, place)}_long"), "caption")
    reader.documents(
        docs, key=f"rest{place}", caption_of=lambda i: evidence.torn_between(model, docs[i]), per_page=4
    )


def _words(model: TopicModel, topic: int) -> None:
    bars, sentences = st.columns([36, 64])
    with bars:
        relevance = controls.slider("topics.relevance", field="tables.relevance", step=0.1, format="%.1f")
        table = word_table(model, topic, relevance=relevance)
        top, title = table["word"].tolist(), say("topics.words_of", topic=model.titles[topic])
        show.figure(
            word_bars(table, topic, 380), title, lambda i: state.set_option("topics.with_word", top[i])
        )
    with sentences:
        with show.bar():
            word = controls.select(
                "topics.with_word", ["", *top], names=lambda x: x or say("topics.any_word"), width=200
            )
            if word:
                words.editor(word)
        if word:
            narrowed, holding = with_word(model, topic, word)
            evidence.documents(narrowed, topic, holding, [word])
        else:
            evidence.documents(model, topic, marked=marked_words(model, topic, relevance))
