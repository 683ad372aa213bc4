"""Topics by label or column: a heat map, and the contrast of two groups."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, jobs, show, state
from pages.views.topics import evidence
from textviz.analysis.topics.groups import contrast, group_rows, two_groups
from textviz.errors import TextvizError
from textviz.export.tables import as_shown
from textviz.models.topic_model import TopicModel
from textviz.plots.variation import contrast_figure, group_heat
from textviz.wording import say

MOST_OFFERED = 1000


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    corpus = model.terms.corpus
    columns = ["", *corpus.metadata] if corpus.label_rows else list(corpus.metadata)
    if not columns:
        raise TextvizError("topics.needs_groups")
    with bar:
        controls.select(
            "topics.by",
            columns,
            names=lambda x: x or say("columns.labels"),
            field="tables.group_by",
            width=180,
        )
        picture = controls.segmented("topics.picture", ("heat", "contrast"), label_visibility="collapsed")
    (_heat if picture == "heat" else _contrast)(model, jobs.result("group_column"), bar)


def _heat(model: TopicModel, column: str | None, _: DeltaGenerator) -> None:
    groups, table = jobs.run(group_rows, model, column), jobs.result("largest_groups")
    names = list(groups)[:MOST_OFFERED]

    def choose(topic: int, place: int) -> None:
        evidence.choose(topic)
        state.set_option("topics.group", names[place])

    left, right = st.columns([62, 38], gap="medium")
    with left:
        evidence.figure(group_heat(model, table), say("topics.view_groups"), choose)
        show.text(say("topics.heat_hint"), "caption")
        if len(groups) > (drawn := table["group"].nunique()):
            show.text(say("topics.groups_drawn", drawn=drawn, groups=len(groups)), "caption")
        with st.expander(say("topics.numbers"), key="group-numbers", on_change="rerun") as numbers:
            if numbers.open:
                show.table(as_shown(jobs.result("groups")), say("topics.view_groups"))
    with right:
        with st.container(horizontal=True, wrap=False):
            topic = evidence.topic_select(model)
            strongest = names[table.loc[table["topic"] == topic, "share"].argmax()]
            group = controls.select("topics.group", names, strongest, names=str, width=170)
        evidence.documents(model, topic, groups[group])


def _contrast(model: TopicModel, column: str | None, bar: DeltaGenerator) -> None:
    names = list(jobs.run(group_rows, model, column))[:MOST_OFFERED]
    with bar:
        first = controls.select("topics.first", names, names=str, width=270)
        others = ["", *(name for name in names if name != first)]
        second = controls.select(
            "topics.second", others, names=lambda x: x or say("topics.all_others"), width=270
        )
    table = jobs.run(contrast, model, first, second or None, column)
    sides = (first, second or say("topics.all_others"))
    title = say("topics.contrast_title", first=sides[0], second=sides[1])

    def choose(topic: int) -> None:
        evidence.choose(topic)
        state.set_option("topics.side", None)

    left, right = st.columns([62, 38], gap="medium")
    with left:
        evidence.figure(contrast_figure(model, table, *sides), title, choose)
        show.text(
            say("topics.one_source" if table["low"].isna().all() else "topics.contrast_hint"), "caption"
        )
        with st.expander(say("topics.numbers")):
            show.table(as_shown(table), title)
    with right:
        with st.container(horizontal=True, wrap=False):
            topic = evidence.topic_select(model)
            larger = int(table.set_index("topic").at[topic, "difference"] < 0)
            side = controls.select("topics.side", (0, 1), larger, names=sides.__getitem__, width=170)
        evidence.documents(model, topic, two_groups(model, first, second or None, column)[side])
