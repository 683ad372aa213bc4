"""The topics of one word, and of pasted text."""

from functools import partial

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.topics import evidence
from textviz.analysis.passages import excerpt, topic_marks
from textviz.analysis.topics.mentions import mention_marks, with_word, word_mentions
from textviz.analysis.topics.tables import typed_columns, word_topics
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import marked_titles, share_bars
from textviz.wording import say

MOST_BARS = 5


def draw(model: TopicModel, _: show.Container) -> None:
    left, middle, right = st.columns([34, 36, 30], gap="medium")
    with left, show.problems():
        _word(model, middle)
    with right:
        _text(model)


def _shared_word(model: TopicModel) -> str:
    """The word with the most uses in its second topic, which shows best that topics share words."""
    uses = model.topic_term * (model.terms.lengths @ model.doc_topic)[:, None]
    second = np.sort(uses, axis=0)[-min(2, model.n_topics)]
    return model.terms.vocabulary[int(second.argmax())]


def _word(model: TopicModel, beside: show.Container) -> None:
    typed = controls.text("topics.word", _shared_word(model))
    words = [model.terms.lexicon[column] for column in typed_columns(model.terms, typed)]
    word = controls.select("topics.which_word", words, names=str) if len(words) > 1 else words[0]
    table = jobs.run(word_mentions, model, word) if model.is_of_mentions else word_topics(model, word)
    table = table.head(max(1, min(MOST_BARS, (table["share"] >= 0.005).sum())))
    topics, titles = table["topic"].tolist(), marked_titles(model)
    chart = share_bars(model, topics, table["share"].to_numpy())
    show.figure(
        chart, say("topics.topics_of", word=word), partial(state.choose_topics, "topics.sense", model)
    )
    if model.is_of_mentions:
        show.text(say("topics.word_mentions"), "caption")
    elif (rest := 1 - table["share"].sum()) >= 0.005:
        show.text(say("topics.other_topics", share=rest), "caption")
    with beside:
        topic = controls.topic("topics.sense", model, topics, names=titles.__getitem__)
        narrowed, holding = with_word(model, topic, word)
        evidence.documents(narrowed, topic, holding, [word], per_page=2)


def _text(model: TopicModel) -> None:
    # Pasted text is no part of the corpus, so it is not saved with the project.
    text = st.text_area(
        say("topics.paste"),
        key="topics-pasted",
        help=say("topics.paste_help"),
        height=110,
        placeholder=say("topics.paste_hint"),
        persist_state="session",
    )
    asked = controls.button("topics.find")  # leaving the box is what sends its text
    if not text.strip():
        if asked:
            show.text(say("topics.no_text"), "problem")
        return
    weights = model.transform([text])[0]
    if not weights.any():
        show.text(say("topics.no_mention" if model.is_of_mentions else "topics.no_known_word"), "note")
        return
    reader.mixture(model, weights)
    if model.is_of_mentions:
        marks = mention_marks(model.mentions_in([text]), 0, model.shown)
    else:
        marks = topic_marks(model, model.terms.analyse(text[: reader.PAGE_CHARACTERS]), weights)
    reader.passage(excerpt(text, marks, 0, reader.PAGE_CHARACTERS), whole=True, numbered=True)
