"""The map and the tree of the topics."""

from functools import partial

import streamlit as st

from pages.parts import controls, show, state
from pages.views.topics import evidence
from textviz.models.topic_model import TopicModel
from textviz.plots.topics import map_figure, tree_figure
from textviz.wording import say


def draw(model: TopicModel, bar: show.Container) -> None:
    with bar:
        shape = controls.segmented("topics.shape", ("map", "tree"), label_visibility="collapsed")
        show.text(say(f"topics.{shape}_hint"), "caption")
    left, right = st.columns([55, 45], gap="medium")
    with left:
        chart = map_figure(model) if shape == "map" else tree_figure(model)
        title = say(f"topics.{shape}_title")
        show.figure(chart, title, partial(state.choose_topics, "topics.branch", model))
    with right:
        first = [evidence.chosen_topic(model)]
        chosen = controls.topics("topics.branch", model, first)
        evidence.documents(model, chosen or first, per_page=2)
