"""The current model beside another fit, with their topics matched."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.topics import evidence, rows
from pages.views.topics.settings import COUNT_THEMSELVES
from textviz.analysis.topics.compare import compare, end_rows, side_words
from textviz.export.tables import as_shown
from textviz.models.fit import fit
from textviz.models.lsi import lsi
from textviz.models.settings import LAST_SEED, METHODS, MOST_TOPICS, page_notes
from textviz.models.space import DocumentSpace
from textviz.models.topic_model import TopicModel
from textviz.wording import say

LIST_HEIGHT = 420  # so that the documents of a chosen row are in view beside it
FARTHEST = 30  # documents listed for an end of an LSI dimension, which has no natural edge


def draw(model: TopicModel, bar: show.Container) -> None:
    now = model.settings
    with bar:
        st.space("stretch")
        usual = "plsa" if now.method == "lda" else "lda"
        method = controls.select("topics.other", (*METHODS, "lsi"), usual, names=_method_name, width=150)
        k, seed = model.n_topics, now.seed
        if method not in COUNT_THEMSELVES:
            k = controls.number("topics.other_n", 1, MOST_TOPICS, k, width=150)
        if method != "lsi":
            seed = controls.number("topics.other_seed", 0, LAST_SEED, seed, width=150)
    other: TopicModel | DocumentSpace
    if method == "lsi":
        other = jobs.run(lsi, model.terms, k)
    else:
        other = jobs.run(fit, model.terms, replace(now, method=method, n_topics=k, seed=seed))
    show.notes(note for note in page_notes(other.notes) if note not in model.notes)
    table = jobs.run(compare, model, other)
    pairs = list(table.itertuples())
    place = state.option("topics.pair", 0)
    place = place if place in range(len(pairs)) else 0
    title = say("topics.compare_title", first=_method_name(now.method), second=_method_name(method))
    show.text(say("topics.compare_hint", title=title), "caption")
    listed = [(x.first, _row(model, other, x.first, x.second, x.sign, x.similarity)) for x in pairs]
    left, right = st.columns([66, 34], gap="medium")
    with left:
        with st.container(height=LIST_HEIGHT if len(pairs) > 7 else "content", border=False):
            rows.pick("pair-list", title, listed, place, partial(state.set_option, "topics.pair"))
        with show.actions():
            show.csv(title, lambda: as_shown(table))
    with right, st.container(gap="xsmall"):
        _documents(now.method, model, pairs[place].first, 1)
        _documents(method, other, pairs[place].second, pairs[place].sign)


def _method_name(method: str) -> str:
    return say(f"topics.method_{method}")


def _name(side: TopicModel | DocumentSpace, topic: int, sign: int) -> str:
    if topic < 0:
        return say("topics.no_match")
    if isinstance(side, TopicModel):
        return side.names[topic]
    return say("topics.dimension", n=topic + 1, end="+" if sign > 0 else "−")


def _row(
    model: TopicModel, other: TopicModel | DocumentSpace, a: int, b: int, sign: int, similarity: float
) -> str:
    ours, theirs = side_words(model, a), side_words(other, b, sign)
    return (
        rows.badge(a + 1, a)
        + rows.about(_name(model, a, 1), ours, theirs)
        + rows.amount(*(("", 0) if np.isnan(similarity) else (f"{similarity:.2f}", similarity)))
        + rows.badge(b + 1, -1)
        + rows.about(_name(other, b, sign), theirs, ours)
    )


def _documents(method: str, side: TopicModel | DocumentSpace, topic: int, sign: int) -> None:
    show.text(f"{_method_name(method)}: {_name(side, topic, sign)}", "heading")
    if topic >= 0 and isinstance(side, TopicModel):
        evidence.documents(side, topic, per_page=1)
    elif topic >= 0 and isinstance(side, DocumentSpace):
        found = end_rows(side, topic, sign)[:FARTHEST]
        show.text(say("topics.farthest", n=len(found)), "caption")
        reader.documents(found, side_words(side, topic, sign, 30), key=f"end-{topic}-{sign}", per_page=1)
