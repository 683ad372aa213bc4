"""Moves documents to another topic or a new one, and says what the others learned."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import jobs, reader, show, state
from pages.views.topics import edit, evidence, listing
from textviz.analysis.topics.tables import marked_words
from textviz.fingerprint import fingerprint
from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Filter
from textviz.models.steering import corrections
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def _counted_under(model: TopicModel) -> np.ndarray:
    return np.where(model.clear, model.leading, -1)


def topic_meant(model: TopicModel, typed: str) -> int | str:
    """The topic whose number, name or title's beginning was `typed`; or else the name of a new topic."""
    name = " ".join(typed.split())
    for topic, title in enumerate(model.titles):
        is_start = title.lower().startswith(name.lower()) and name.partition(".")[0] == str(topic + 1)
        if is_start or typed == title or name.lower() == model.names[topic].lower():
            return topic
    return name


def _move(model: TopicModel, targets: dict[int, str]) -> None:
    """`targets` has, for some rows, a topic's title or the name of a new one."""
    topics = [topic_meant(model, x) for x in targets.values()]
    edit.keep(*corrections(model, list(targets), topics))
    st.session_state["topics.moved"] = list(targets), _counted_under(model)


def outcome(model: TopicModel) -> None:
    """Says, once, what the last correction did."""
    rows, before = st.session_state.pop("topics.moved", ((), ()))
    if len(before) == len(model.terms):
        followed = np.delete(before != _counted_under(model), rows).sum()
        st.toast(say("topics.moved", n=len(rows), others=int(followed)))


def _target(
    model: TopicModel, key: str, label: str, on_change: Callable[[], Any] | None = None
) -> str | None:
    return st.selectbox(
        label,
        [model.titles[topic] for topic in model.shown],
        index=None,
        key=key,
        on_change=on_change,
        placeholder=label,
        label_visibility="collapsed",
        accept_new_options=True,
        width=340,
    )


def _mover(model: TopicModel, rows: np.ndarray, label: str) -> None:
    """A box that moves `rows` as soon as a topic is chosen in it."""
    key = f"{state.unique('move')}-{fingerprint((model, rows))[:8]}"

    def move() -> None:
        if target := st.session_state[key]:
            _move(model, dict.fromkeys(rows.tolist(), target))
        st.session_state[key] = None

    _target(model, key, label, move)


def holding(corpus: Corpus, words: str) -> np.ndarray:
    """A mask of the documents of `corpus` that have `words` as typed."""
    return Filter("", contains=words).keeps(corpus)


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    with bar:
        edit.draw(model, evidence.chosen_topic(model))
    with listing.beside(model) as topic:
        listing.heading(model, topic)
        outcome(model)
        _documents(model, topic)


def _documents(model: TopicModel, topic: int) -> None:
    listed = model.unclear if topic == listing.UNCLEAR else model.members[:, topic]
    with st.container(horizontal=True, vertical_alignment="center"):
        label = say("topics.find_among")
        words = st.text_input(
            label,
            placeholder=label,
            icon=":material/search:",
            label_visibility="collapsed",
            key="correct-find",
        ).strip()
        if words:
            listed = listed & jobs.run(holding, model.terms.corpus, words)
        # One shuffle for all, so that a move leaves the other documents in their order.
        docs = np.random.default_rng(0).permutation(len(listed))
        docs = docs[listed[docs]]
        if words and len(docs):
            _mover(model, docs, say("topics.move_all", n=len(docs)))
    placed = dict(model.corrected)
    marked = [] if topic == listing.UNCLEAR else marked_words(model, topic)
    reader.documents(
        docs,
        [f'"{words}"'] if words else marked,
        key=f"correct-{fingerprint((topic, words))[:8]}",
        topic=topic,
        caption_of=lambda i: (
            say("topics.placed") if docs[i] in placed else evidence.torn_between(model, docs[i])
        ),
        extra=lambda i: _mover(model, docs[i : i + 1], say("topics.move_to")),
        per_page=3,
    )


def mistakes(model: TopicModel, topic: int, wrong: np.ndarray, right: np.ndarray) -> None:
    """The rows that a check found `wrong`. They are moved together, as the first move ends the check."""
    if not len(wrong):
        return
    keys = [f"mistake-{fingerprint(model)[:8]}-{row}" for row in wrong]

    def teach() -> None:
        moved = {
            row: x for row, key in zip(wrong.tolist(), keys, strict=True) if (x := st.session_state.get(key))
        }
        if moved:
            _move(model, dict.fromkeys(right.tolist(), model.titles[topic]) | moved)
        else:
            show.announce("topics.no_target")

    def choice(place: int) -> None:
        _target(model, keys[place], say("topics.move_to"))

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.text(say("topics.mistakes"), "caption")
        st.button(say("topics.teach"), on_click=teach, type="primary")
    reader.documents(wrong, key="mistakes", extra=choice, per_page=len(wrong))
