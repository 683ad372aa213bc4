"""The settings that all the Network page's views share, and the pair model that follows from them."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show
from textviz.errors import TextvizError
from textviz.models.pairs import PairModel
from textviz.project.settings import NetworkSettings


def fit() -> tuple[PairModel, dict[int, str]]:
    """The pair model, and the title of each label or topic to show."""
    if not (names := jobs.result("network_titles")):
        raise TextvizError("network.all_hidden")
    return jobs.result("pairs"), names


def choose(*, by_label: bool) -> NetworkSettings:
    """Draws the controls, and returns what shapes the networks' words and pairs."""
    sizes, used = [len(rows) for rows in jobs.corpus().label_rows.values()], jobs.result("network_in_use")
    with show.row(width="content"):
        if sizes and by_label:
            sources = ("labels", "topics")
            controls.segmented(
                "network.source",
                sources,
                sources[used.by_topic],
                field="network.source",
                label_visibility="collapsed",
            )
        with controls.menu("network.settings", icon="tune"), st.container(width=300):
            if not by_label and not used.keywords:
                controls.toggle("network.whole_documents", field="network.whole_documents")
            if by_label or not (used.keywords or used.whole_documents):
                controls.slider("network.window", field="network.window")
            words, pairs = ("n_words", "n_pairs") if by_label else ("coword_words", "coword_pairs")
            controls.slider(f"network.{words}", field=f"network.{words}")
            controls.slider(f"network.{pairs}", field=f"network.{pairs}", step=5)
            if by_label and not used.by_topic:
                controls.number("network.min_label_size", 1, max(sizes), field="network.min_label_size")
    return replace(used, facets=False)  # a pick outlasts a change of colours


def pick(pairs: PairModel, names: dict[int, str], key: str = "", default: int = 0, **kwargs: Any) -> int:
    """A menu of the labels or topics. A label is kept by name, since its place changes with the corpus."""
    if pairs.from_topics:
        model, key = jobs.model(), key or "network.topic"
        sized = {k: f"{name} ({model.sizes[k]:,})" for k, name in names.items()}
        return controls.topic(key, model, list(names), default, names=sized.__getitem__, **kwargs)
    sizes = pairs.members.getnnz(axis=1)
    places = {pairs.names[place]: place for place in names}
    chosen = controls.select(
        key or "network.label",
        places,
        pairs.names[default],
        names=lambda name: f"{names[places[name]]} ({sizes[places[name]]:,})",
        **kwargs,
    )
    return places[chosen]
