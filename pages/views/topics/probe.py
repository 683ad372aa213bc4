"""The topics of one word, and of pasted text."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, reader, show, state
from pages.views.topics import evidence
from textviz.analysis.passages import excerpt, topic_marks
from textviz.analysis.topics.tables import typed_columns, word_topics
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import marked_titles, share_bars
from textviz.wording import say

MOST_BARS = 5


def draw(model: TopicModel, _: DeltaGenerator) -> None:
    left, right = st.columns(2, gap="large")
    with left, show.problems():
        _word(model)
    with right:
        _text(model)


def _word(model: TopicModel) -> None:
    typed = controls.text("topics.word", model.top_words(evidence.chosen_topic(model), 1)[0])
    words = [model.terms.lexicon[column] for column in typed_columns(model.terms, typed)]
    word = controls.select("topics.which_word", words, names=str) if len(words) > 1 else words[0]
    table = word_topics(model, word)
    table = table.head(max(1, min(MOST_BARS, (table["share"] >= 0.005).sum())))
    topics, titles = table["topic"].tolist(), marked_titles(model)
    chart = share_bars(model, topics, table["share"].to_numpy())
    evidence.figure(chart, say("topics.topics_of", word=word), lambda k: state.set_option("topics.sense", k))
    if (rest := 1 - table["share"].sum()) >= 0.005:
        show.text(say("topics.other_topics", share=rest), "caption")
    topic = controls.select("topics.sense", topics, names=titles.__getitem__)
    holding = model.terms.counts[:, model.terms.word_ids[word]].nonzero()[0]
    evidence.documents(model, topic, holding, [word], per_page=2)


def _text(model: TopicModel) -> None:
    # Pasted text is no part of the corpus, so it is not saved with the project.
    text = st.text_area(
        say("topics.paste"),
        key="topics-pasted",
        help=say("topics.paste_help"),
        height=140,
        placeholder=say("topics.paste_hint"),
        persist_state="session",
    )
    asked = st.button(say("topics.find"))  # leaving the box is what sends its text
    if not text.strip():
        if asked:
            show.text(say("topics.no_text"), "problem")
        return
    weights = model.transform([text])[0]
    if not weights.any():
        show.text(say("topics.no_known_word"), "note")
        return
    evidence.mixture(model, weights)
    marks = topic_marks(model, model.terms.analyse(text[: reader.PAGE_CHARACTERS]), weights)
    reader.passage(excerpt(text, marks, 0, reader.PAGE_CHARACTERS), whole=True, numbered=True)
