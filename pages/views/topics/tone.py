"""Each topic's praise and complaint, beside the passages, whose tone the user can correct."""

from functools import partial

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.topics import exhibit
from textviz.analysis.topics.mentions import in_context
from textviz.analysis.topics.tone import sides
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.project.settings import TONES
from textviz.text.tone import unread_language
from textviz.wording import say

_VALUES = {"negative": -1.0, "neutral": 0.0, "positive": 1.0}


def is_offered() -> bool:
    """Documents in another language may hold opinion, so their view is kept, to say why it has nothing."""
    return bool(jobs.result("holds_opinion") or unread_language(jobs.terms()))


def switch() -> None:
    """Lets the exhibits count complaints alone, or praise."""
    if jobs.result("holds_opinion"):
        controls.segmented("tone.counted", TONES, field="tables.tone")


def draw(_: TopicModel, bar: show.Container) -> None:
    name = "tone"
    if jobs.result("complaint_costs") is not None:
        with bar:
            name = controls.segmented("tone.shown", ("tone", "costs"))
    made = exhibit.made(name)
    exhibit.draw(made, lambda point: _passages(jobs.result("at_level"), made.table["topic"][point]))


def _passages(model: TopicModel, topic: int) -> None:
    """The plainest come first: strong in tone, and not by being long."""
    own, of_side = model.passages, sides(model)
    side = controls.segmented("tone.side", of_side, label_visibility="collapsed")
    places = np.flatnonzero(of_side[side] & (own.topics == topic))
    places = places[
        np.argsort((own.ends - own.starts)[places] / 400 - abs(model.tones[places]), kind="stable")
    ]
    listed = own.take(places)

    def correct(passage: tuple[int, int, int], tone: str) -> None:
        made = TopicEdit.of(model, "tone", passages=[passage], tone=_VALUES[tone])
        state.edit(lambda project: {"edits": (*project.edits, made)})
        show.announce("tone.corrected")

    def choice(i: int) -> None:
        passage = int(listed.rows[i]), int(listed.starts[i]), int(listed.ends[i])
        pills = partial(
            st.pills, required=True, format_func=lambda x: say(f"tone.is_{x}"), label_visibility="collapsed"
        )
        controls.bound(pills, "tone.correct", side, partial(correct, passage), (passage, i), options=_VALUES)

    show.text(say("tone.passages", n=len(listed)), "caption")
    texts = model.terms.corpus.texts
    reader.documents(
        listed.rows,
        key=f"tone-{model.topics[topic].id}-{side}",
        topic=topic,
        model=model if model.is_of_mentions else None,
        passage_of=lambda i: in_context(
            texts[listed.rows[i]], [(listed.starts[i], listed.ends[i], topic)], 200
        ),
        extra=choice,
        per_page=3,
    )
