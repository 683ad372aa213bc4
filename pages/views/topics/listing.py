"""The list of topics with their counts, and the heading of the chosen one. Several views share them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

import numpy as np
import streamlit as st

from pages.parts import state
from pages.views.topics import evidence, rows
from textviz.analysis.topics.mentions import uncounted
from textviz.analysis.topics.tables import by_size
from textviz.models.settings import CODEBOOK
from textviz.models.topic_model import TopicModel
from textviz.wording import say

# Documents under no topic stand in the list like topics: those with another subject, and those with none.
UNCLEAR, NO_SUBJECT = -1, -2


def rest(model: TopicModel) -> dict[int, np.ndarray]:
    """The rows of each of those, where it has any."""
    masks = zip((UNCLEAR, NO_SUBJECT), uncounted(model), strict=True)
    return {place: np.flatnonzero(mask) for place, mask in masks if mask.any()}


def rest_key(model: TopicModel, place: int) -> str:
    """The catalogue's key of the name of UNCLEAR or NO_SUBJECT. "KEY_long" explains it."""
    if place == NO_SUBJECT:
        return "topics.no_subject"
    if model.is_of_mentions:
        return "topics.no_code" if model.settings.method == CODEBOOK else "topics.other_matters"
    return "topics.unclear"


def chosen(model: TopicModel) -> int:
    """The topic in hand, or UNCLEAR or NO_SUBJECT."""
    place = state.option("topics.rest")
    return place if place in tuple(rest(model)) else evidence.chosen_topic(model)


def choose(model: TopicModel, topic: int) -> None:
    if topic < 0:
        state.set_option("topics.rest", int(topic))
    else:
        evidence.choose(model.topics[topic].id)


def under_theme(theme: str) -> list[int]:
    """The shown topics of the project that are under `theme`."""
    model = state.project().model
    return [k for k in by_size(model) if model.topics[k].theme == theme]


def is_theme(model: TopicModel, topic: int) -> bool:
    """Whether `topic` is a theme of the project's topics, and not one of them."""
    name = model.topics[topic].name
    return bool(name and model.topics != state.project().model.topics and under_theme(name))


def words_of(model: TopicModel, topic: int) -> list[str]:
    """What tells most of a topic: a theme's topics, the words that it counts, or its most telling ones."""
    if is_theme(model, topic):
        return [state.project().model.names[k] for k in under_theme(model.topics[topic].name)]
    if model.is_of_mentions and (words := model.codes[topic].words):
        return list(dict.fromkeys(words))
    return model.top_words(topic, 8, relevance=state.project().tables.relevance)


def _size(model: TopicModel, topic: int) -> int:
    return evidence.n_documents(model, rest(model)[topic]) if topic < 0 else int(model.sizes[topic])


def draw(model: TopicModel) -> None:
    """The topics, from the one with most documents down, and then the documents under none."""
    topics = [*by_size(model), *rest(model)]
    most, listed = max(1, model.sizes[model.shown].max()), []
    for topic in topics:
        if topic < 0:
            about = rows.about(say(rest_key(model, topic)), ())
        else:
            about = rows.about(model.names[topic], words_of(model, topic)[:8])
            about += rows.tag(say("topics.seeded")) if topic in model.seeded else ""
        size = _size(model, topic)
        amount = rows.amount(f"{size / max(model.n_answered, 1):.1%}", min(size / most, 1), f"{size:,}")
        listed.append((topic, rows.badge(max(topic + 1, 0), topic) + about + amount))
    rows.pick(
        "topic-list",
        say("app.topics"),
        listed,
        topics.index(chosen(model)),
        lambda i: choose(model, topics[i]),
    )


@contextmanager
def beside(model: TopicModel, below: Callable[[], None] | None = None) -> Iterator[int]:
    """Draws the list, and gives the chosen topic and the room beside it."""
    left, right = st.columns([35, 65], gap="medium")
    with left:
        draw(model)
        if below:
            below()
    with right:
        yield chosen(model)


def heading(model: TopicModel, topic: int) -> None:
    """The name of `topic`, over its number and share of documents."""
    size, total = _size(model, topic), max(model.n_answered, 1)
    name = say(rest_key(model, topic)) if topic < 0 else model.names[topic]
    key = "topics.facts_mention" if model.is_of_mentions and topic >= 0 else "topics.facts"
    facts = [say(key, n=size, share=size / total, total=total)]
    if topic >= 0 and not model.is_of_mentions:
        facts.append(say("topics.word_share", share=model.shares[topic]))
    if topic >= 0 and (theme := model.topics[topic].theme) and len(under_theme(theme)) > 1:
        facts.append(say("topics.in_theme", theme=theme))
    if not model.answered.all():
        facts.append(say("topics.of_answered"))
    st.html(
        f'<div class="tv-topic">{rows.badge(max(topic + 1, 0), topic)}<div><h2>{escape(name)}</h2>'
        f'<span class="tv-caption">{escape(" · ".join(facts))}</span></div></div>'
    )
