"""The list of topics with their counts, and the heading of the chosen one. Two tabs share them."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from itertools import accumulate

import numpy as np
import streamlit as st

from pages.parts import jobs, show, state
from pages.views.topics import evidence, rows
from textviz import han
from textviz.analysis.topics.tables import by_size
from textviz.models.topic_model import TopicModel
from textviz.wording import say

UNCLEAR = -1  # stands in the list like a topic
_LINE = 38  # letters that fit under a name


def chosen(model: TopicModel) -> int:
    """The topic in hand, or UNCLEAR."""
    return UNCLEAR if state.option("topics.unclear") and model.unclear.any() else evidence.chosen_topic(model)


def choose(topic: int) -> None:
    if topic == UNCLEAR:
        state.set_option("topics.unclear", True)
    else:
        evidence.choose(topic)


def _size(model: TopicModel, topic: int) -> int:
    return int(model.unclear.sum() if topic == UNCLEAR else model.sizes[topic])


def _tags(model: TopicModel, topic: int, checks: dict[int, str]) -> list[str]:
    tags = []
    if topic in model.seeded:
        tags.append(say("topics.seeded"))
    if (n_parts := len(model.parts_of(topic))) > 1:
        tags.append(say("topics.merged_from", n=n_parts))
    if topic in checks:
        tags.append(checks[topic])
    return tags


def draw(model: TopicModel) -> None:
    """The topics, from the one with most documents down, and then the unclear documents."""
    topics, total = by_size(model), len(model.terms)
    if model.unclear.any():
        topics.append(UNCLEAR)
    most = max(1, model.sizes[model.shown].max())
    checks = {x.topic: f"✓ {x.marked_right}/{x.read}" for x in jobs.result("checks").itertuples()}
    listed = []
    for topic in topics:
        if topic == UNCLEAR:
            about = rows.about(say("topics.unclear"), [say("topics.unclear_short")])
        else:
            tags = _tags(model, topic, checks)
            words = model.top_words(topic, 8, relevance=state.project().tables.relevance)
            room = _LINE - sum(han.width(tag) + 3 for tag in tags)
            n_words = sum(end <= room for end in accumulate(han.width(word) + 1 for word in words))
            about = rows.about(model.names[topic], words[: max(n_words, 1)]) + "".join(map(rows.tag, tags))
        size = _size(model, topic)
        amount = rows.amount(f"{size / total:.1%}", min(size / most, 1), f"{size:,}")
        listed.append((topic, rows.badge(topic + 1, topic) + about + amount))
    rows.pick(
        "topic-list", say("app.topics"), listed, topics.index(chosen(model)), lambda i: choose(topics[i])
    )
    if wordless := int(np.count_nonzero((model.leading < 0) & ~model.terms.corpus.no_answer)):
        show.text(say("topics.wordless", n=wordless), "caption")
    if model.also is not None:
        show.text(say("topics.under_several", n=int((model.members.sum(1) > 1).sum())), "caption")


@contextmanager
def beside(model: TopicModel) -> Iterator[int]:
    """Draws the list, and gives the chosen topic and the room beside it."""
    left, right = st.columns([35, 65], gap="medium")
    with left:
        draw(model)
    with right:
        yield chosen(model)


def heading(model: TopicModel, topic: int) -> None:
    """The name of `topic`, over its number and share of documents."""
    size, total = _size(model, topic), len(model.terms)
    name, facts = say("topics.unclear"), [say("topics.facts", n=size, share=size / total, total=total)]
    if topic != UNCLEAR:
        name = model.names[topic]
        facts.append(say("topics.word_share", share=model.shares[topic]))
    st.html(
        f'<div class="tv-topic">{rows.badge(topic + 1, topic)}<div><h2>{escape(name)}</h2>'
        f'<span class="tv-caption">{escape(" · ".join(facts))}</span></div></div>'
    )
