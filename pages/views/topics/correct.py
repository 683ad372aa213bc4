"""Moves mentions or documents to another topic or a new one, and rejects mentions. The rest learn from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.topics import edit, evidence, listing
from textviz.analysis.passages import Passage, best_passage
from textviz.analysis.topics.mentions import in_context
from textviz.analysis.topics.tables import marked_words
from textviz.fingerprint import fingerprint
from textviz.models.passages import FOUND_BY, LEARNED, USER, Mentions
from textviz.models.topic_model import TopicModel
from textviz.text.clauses import clauses_of
from textviz.text.terms import Terms
from textviz.wording import say


def holding(terms: Terms, passages: Mentions, words: str) -> Mentions:
    """Those of the `passages` that have `words` as typed, in any case."""
    words = words.lower()
    return passages.take(np.array([words in text.lower() for text in passages.texts(terms)], bool))


def _passages(model: TopicModel, topic: int, outside: bool) -> Mentions:
    """What is counted under `topic`, or what is `outside` it. Those that are not under it have topic -1."""
    terms, own = model.terms, model.passages.take(model.passages.topics == topic)
    if topic >= 0 and not outside:
        return own if model.is_of_mentions else _whole(terms, np.unique(own.rows), topic)
    rows = listing.rest(model)[topic] if topic < 0 else np.flatnonzero(model.answered)
    if not model.is_of_mentions:
        return _whole(terms, np.setdiff1d(rows, own.rows), -1)
    clauses = clauses_of(terms)
    every = Mentions.of(clauses.rows, clauses.starts, clauses.ends, max(topic, 0))
    kept = every.take(np.isin(every.rows, rows) & ~every.among(own))
    return kept.with_topics(np.full(len(kept), -1))


def _whole(terms: Terms, rows: np.ndarray, topic: int) -> Mentions:
    return Mentions.of(rows, 0, terms.corpus.lengths[rows], topic, LEARNED)


@dataclass(frozen=True)
class Correction:
    """The controls that place some passages."""

    model: TopicModel
    passages: Mentions
    batch: int | None  # as in `TopicEdit.of`

    def _keep(self, action: str, topic: Any = (), name: str = "") -> None:
        own, model = self.passages, self.model
        if not model.is_of_mentions:
            which: dict[str, Any] = {"rows": own.rows}
        elif own.topics[0] < 0:
            which = {"passages": np.column_stack([own.rows, own.starts, own.ends])}
        else:
            which = {"mentions": model.passages.among(own)}
        edit.keep(model, action, topic, name, batch=self.batch, **which)

    def draw(self, label: str) -> None:
        model, own = self.model, self.passages
        key = f"{state.unique('move')}-{fingerprint((model.titles, len(state.project().edits), own))[:8]}"

        def move() -> None:
            if (topic := st.session_state[key]) is not None:
                self._keep("move", topic)

        def new() -> None:
            self._keep("new", name=st.session_state[f"{key}-name"])

        with show.row():
            st.selectbox(
                label,
                model.shown,
                None,
                model.titles.__getitem__,
                key,
                on_change=move,
                placeholder=label,
                label_visibility="collapsed",
                filter_mode="contains",
                width=280,
            )
            with (
                controls.menu("topics.new", icon="add", type="tertiary", key=f"{key}-new"),
                st.form(f"{key}-form", border=False),
            ):
                st.text_input(say("topics.new_name"), max_chars=80, key=f"{key}-name")
                st.form_submit_button(say("topics.make"), on_click=new, type="primary")
            if model.is_of_mentions and own.topics[0] >= 0:
                controls.button(
                    "topics.reject", self._keep, "reject", key=f"{key}-reject", icon="block", type="tertiary"
                )


def _search(model: TopicModel, topic: int) -> tuple[str, bool, int | None]:
    """The words to find, whether outside the topic, and the first batch that is to learn."""
    with show.row():
        words = show.find_box("topics.find_among", "correct-find")
        outside = topic >= 0 and controls.toggle("topics.outside")
        all_learn = len(model.fit.terms) < len(model.terms) and controls.toggle("topics.all_learn")
    return words, outside, 0 if all_learn else None


def draw(model: TopicModel, _: show.Container) -> None:
    with listing.beside(model) as topic:
        with show.row(wrap=False):
            listing.heading(model, topic)
            edit.draw(model, evidence.chosen_topic(model))
        words, outside, batch = _search(model, topic)
        listed = _passages(model, topic, outside)
        if words:
            listed = jobs.run(holding, model.terms, listed, words)
        with st.container():
            if not edit.outcome(model):
                show.text(say("topics.correct_hint"), "caption")
            if words and len(listed) > 1:
                Correction(model, listed, batch).draw(say("topics.move_all", n=len(listed)))
        _cards(model, topic, listed, words, batch, f"correct-{fingerprint((topic, words, outside))[:8]}")


def _cards(model: TopicModel, topic: int, listed: Mentions, words: str, batch: int | None, key: str) -> None:
    # Shuffled by where they stand, so that a move leaves the others in their order.
    order = np.argsort(pd.util.hash_array(listed.rows * 2**32 + listed.starts))
    marked = [f'"{words}"'] if words else marked_words(model, topic) if topic >= 0 else []
    placed = {x.row for x in model.edits.placed}

    def passage(place: int) -> Passage:
        row, start, end, own = (
            int(x[order[place]]) for x in (listed.rows, listed.starts, listed.ends, listed.topics)
        )
        if model.is_of_mentions:
            return in_context(model.terms.corpus.texts[row], [(start, end, own)], 200)
        return best_passage(model.terms, row, marked, own)

    def caption(place: int) -> str:
        row, found_by = listed.rows[order[place]], listed.found_by[order[place]]
        if model.is_of_mentions:
            return say(f"topics.found_by_{FOUND_BY[found_by]}") if listed.topics[0] >= 0 else ""
        return (
            say(f"topics.found_by_{FOUND_BY[USER]}") if row in placed else evidence.torn_between(model, row)
        )

    reader.documents(
        listed.rows[order],
        marked,
        key=key,
        topic=topic,
        model=model,
        passage_of=passage,
        caption_of=caption,
        extra=lambda i: Correction(model, listed.take(order[i : i + 1]), batch).draw(say("topics.move_to")),
        per_page=3,
    )
