"""The model's controls, and what the page says of the model."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import encoder, evidence
from textviz.cache import cached
from textviz.models.settings import (
    AUTO,
    CHOSE,
    CODEBOOK,
    INFERENCES,
    LAST_SEED,
    METHODS,
    MOST_TOPICS,
    TopicSettings,
    choose_method,
    page_notes,
    resolved,
)
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import paragraph, say

COUNT_THEMSELVES = ("labeled_lda", "hdp")
_COMMA = "[,，、;；]"
_FIRST_PRIORS = {"alpha": 0.1, "beta": 0.01}


def in_use(project: Project | None = None) -> TopicSettings:
    """The project's settings, with the method that "auto" comes to."""
    project = project or state.project()
    return cached(resolved, project.topics, project.result("fit_corpus"))


def _count(way: str) -> None:
    """The method is left automatic where that comes to the same."""

    def counting(project: Project) -> dict[str, Any]:
        auto, corpus = replace(project.topics, method=AUTO), project.result("fit_corpus")
        method = choose_method(auto, corpus, mentions=False)[0].method if way == "main" else way
        return {"topics": {"method": AUTO if resolved(auto, corpus).method == method else method}}

    state.edit(counting)


def draw() -> None:
    chosen = state.project().topics
    ways = ["mentions", "main", *([CODEBOOK] if chosen.codes else [])]
    way = next((x for x in (chosen.method, in_use().method) if x in ways), "main")
    controls.switch("topics.count", ways, way, _count)
    if way != CODEBOOK:
        method(choose=way == "main")
    encoder.draw()


def level(model: TopicModel) -> None:
    """The choice between topics and themes, where there are themes."""
    if model.by_theme.names != model.names:
        controls.segmented("topics.level", ("topics", "themes"), field="tables.level")


def method(*, choose: bool = True) -> None:
    """The method, if the user may `choose` it, its number of topics and its options."""
    now = in_use()
    if choose:
        offered = [x for x in METHODS if x != "mentions" or x == now.method]
        controls.select("topics.method", offered, now.method, field="topics.method", width=130)
    if now.method not in COUNT_THEMSELVES:
        controls.number("topics.n_topics", 1, MOST_TOPICS, field="topics.n_topics", width=140)
    with controls.menu("topics.options", icon="tune", key="topics-options"):
        controls.number("topics.seed", 0, LAST_SEED, field="topics.seed", width=320)
        if now.method == "lda":
            controls.select("topics.inference", INFERENCES, field="topics.inference")
        if now.method in ("lda", "labeled_lda"):
            with st.container(horizontal=True):
                for name in _FIRST_PRIORS:
                    _prior(name, getattr(now, name))
        if now.method in ("lda", "semantic", "mentions"):
            _seed_words(now)
        if now.method == "plsa":
            controls.slider("topics.tempering", 0.5, 1.0, field="topics.tempering", step=0.05)
            controls.toggle("topics.normalise", field="topics.normalise")
            controls.toggle("topics.label_start", field="topics.label_start")


def _prior(name: str, value: float | None) -> None:
    """An empty box means that the prior is learned."""
    box = partial(st.number_input, step=_FIRST_PRIORS[name], format="%g", placeholder=say("topics.learned"))
    controls.bound(box, f"topics.{name}", value, lambda x: state.adjust("topics", **{name: x}), width=150)


def _seed_words(now: TopicSettings) -> None:
    def use(typed: str) -> None:
        # A line with commas may hold user words that have spaces in them.
        groups = (re.split(_COMMA if re.search(_COMMA, line) else r"\s", line) for line in typed.splitlines())
        cleaned = (tuple(word.strip() for word in group if word.strip()) for group in groups)
        state.adjust("topics", seed_words=tuple(filter(None, cleaned)))

    typed = "\n".join(", ".join(group) for group in now.seed_words)
    controls.bound(st.text_area, "topics.seed_words", typed, use, placeholder=say("topics.seed_example"))
    controls.button("topics.use_seeds")  # leaving the box is what sends its text


def _explanation(found: TopicModel) -> str:
    """What a count means and, if the method was not the user's choice, why it was taken."""
    why = [str(note) for note in found.notes if note.key.startswith(CHOSE)]
    if found.mentions is None:
        is_split = found.n_answered < found.answered.sum()
        return paragraph([say("topics.counts_pieces" if is_split else "topics.counts_main"), *why])
    return paragraph([*(why or [say("topics.counts_mentions")]), say("topics.over_100")])


def model(*, explained: bool = True) -> TopicModel:
    """The current model and its notes. If `explained`, it also says what a count means."""
    encoder.wait()
    with st.container(key="stage-topics", gap=None):
        found = jobs.model()
    with st.container(key="topics-notes"):
        show.notes(note for note in page_notes(found.notes) if not note.key.startswith(CHOSE))
        if explained and found.vectors is None and found.terms.corpus.is_mixed:
            show.text(say("topics.mixed_languages"), "note")
        if explained:
            show.text(_explanation(found), "caption")
        if found.hidden:
            titles = "; ".join(found.titles[topic] for topic in found.hidden)
            size = evidence.n_documents(found, found.members[:, list(found.hidden)].nonzero()[0])
            show.text(say("topics.hidden_share", topics=titles, share=size / found.n_answered), "caption")
    return found
