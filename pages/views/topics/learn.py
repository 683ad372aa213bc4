"""PLSA's EM and LDA's Gibbs sampler, a step at a time on a tiny corpus."""

from itertools import islice

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.passages import Passage
from textviz.errors import TextvizError
from textviz.models.settings import TopicSettings
from textviz.models.teaching import Step, steps
from textviz.plots.theme import colour
from textviz.plots.topics import convergence
from textviz.text.terms import Terms
from textviz.wording import say

N_STEPS, MOST_DOCUMENTS, MOST_TOKENS, MOST_WORDS = 25, 30, 600, 50
PAUSE_SECONDS = 0.5


def draw(method: str) -> None:
    """Play starts a timer that redraws only the lesson. Any other run of the whole page stops it."""
    if st.session_state.setdefault("topics.lesson_shown", method) != method:
        st.session_state["topics.lesson_shown"] = method
        state.set_option("topics.lesson_step", 0)
    playing = st.session_state.pop("topics.play", False)
    st.fragment(_lesson, run_every=PAUSE_SECONDS if playing else None)(method, playing)


def _lesson(method: str, playing: bool) -> None:
    if playing:
        now = state.option("topics.lesson_step", 0)
        if now >= N_STEPS or st.session_state.get("lesson-pause"):
            st.rerun()
        state.set_option("topics.lesson_step", now + 1)
    with show.bar(key="lesson-bar"):
        k = controls.number("topics.lesson_topics", 2, 5, 2, width=130)
        seed = controls.number("topics.lesson_seed", 0, 9999, 0, width=130)
        now = controls.number("topics.lesson_step", 0, N_STEPS, 0, width=140)
        if playing:
            controls.button("topics.pause", key="lesson-pause", icon="pause")
        elif controls.button("topics.play", icon="play_arrow", type="primary"):
            state.set_option("topics.lesson_step", now if now < N_STEPS else -1)
            st.session_state["topics.play"] = True
            st.rerun()
        with controls.menu("topics.lesson_edit", icon="edit_note"):
            text = controls.text(
                "topics.lesson_text", say("topics.lesson_corpus"), area=True, height=220, width=380
            )
    with show.problems():
        terms = _tiny_corpus(text.strip() or say("topics.lesson_corpus"))
        found = jobs.run(steps, terms, TopicSettings(method, k, seed, alpha=0.3, beta=0.1), N_STEPS)
        show.text(say(f"topics.{method}_{'step' if now else 'start'}", n=now), "note")
        _panels(terms, found, now)


def _tiny_corpus(text: str) -> Terms:
    docs = [line.split() for line in text.splitlines() if line.strip()]
    tokens = [word for doc in docs for word in doc]
    if len(docs) > MOST_DOCUMENTS or len(tokens) > MOST_TOKENS or len(set(tokens)) > MOST_WORDS:
        raise TextvizError(
            "topics.lesson_too_large", documents=MOST_DOCUMENTS, tokens=MOST_TOKENS, words=MOST_WORDS
        )
    return Terms.from_tokens(docs)


def _matrix(key: str, names: dict[str, list[str]], values: np.ndarray, top: float = 1.0) -> None:
    """A table changes in place, where a chart would blink at each step."""
    table = pd.DataFrame(names)
    bars = {}
    for topic, column in enumerate(values.T):
        title = say("topics.topic_number", n=topic + 1)
        table[title] = column
        bars[title] = show.bars(top, color=colour(topic), width=110)
    show.text(say(key), "heading")
    show.table(table, say(key), column_config=bars, height="content")


def _panels(terms: Terms, found: list[Step], now: int) -> None:
    step = found[now]
    side = 13 + 7 * len(step.topic_term)
    words, docs, rest = st.columns([side, side, 42], gap="medium")
    with words:
        order = list(dict.fromkeys(terms.token_ids.tolist()))
        names, top = [terms.vocabulary[i] for i in order], max(float(x.topic_term.max()) for x in found)
        _matrix("topics.word_matrix", {"word": names}, step.topic_term.T[order], top)
    with docs:
        _matrix(
            "topics.document_matrix", {"doc": [str(row + 1) for row in range(len(terms))]}, step.doc_topic
        )
    with rest:
        show.text(say("topics.lesson_likelihood", value=step.likelihood), "heading")
        chart = convergence([x.likelihood for x in found], first=0, now=now).update_layout(
            height=170, yaxis_title=None
        )
        show.figure(chart, say("topics.convergence"))
        reader.passage(_assignments(terms, step), whole=True, numbered=True)


def _assignments(terms: Terms, step: Step) -> Passage:
    """The corpus, each word under the topic drawn for it (Gibbs) or likeliest for it (EM)."""
    drawn = None if step.token_topics is None else iter(step.token_topics.tolist())
    text, marks = "", []
    for row in range(len(terms)):
        tokens = terms.tokens(row)
        chances = step.topic_term[:, [terms.word_ids[word] for word in tokens]].T * step.doc_topic[row]
        topics = chances.argmax(1).tolist() if drawn is None else islice(drawn, len(tokens))
        text += f"{row + 1}."
        for word, topic in zip(tokens, topics, strict=True):
            text += f"  {word}"
            marks.append((len(text) - len(word), len(text), topic))
        text += "\n"
    return Passage(text, tuple(marks))
