"""Topics fitted by period, as a Sankey diagram whose nodes lead to their documents."""

from functools import partial
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import exhibit
from textviz.exhibits.exhibit import name_in
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import paragraph, say


def _rename(topic: tuple[str, str], typed: str) -> None:
    """An empty name gives the automatic one back."""
    named = [(*topic, name)] if (name := typed.strip()) else []

    def edit(project: Project) -> dict[str, Any]:
        others = [x for x in project.tables.period_names if x[:2] != topic]
        return {"tables": {"period_names": (*others, *named)}}

    state.edit(edit)


def draw(model: TopicModel, bar: show.Container) -> None:
    with bar:
        controls.text(
            "evolution.breaks", field="tables.breaks", placeholder=say("evolution.usual"), width=240
        )
    evolution = exhibit.made("evolution")

    def story(point: int) -> None:
        origin, fate = evolution.table.loc[point, ["origin", "fate"]]
        show.text(paragraph([say(f"evolution.origin_{origin}"), say(f"evolution.fate_{fate}")]), "caption")
        period, topic, title = evolution.table.loc[point, ["period", "topic", "topic_title"]]
        found = jobs.result("evolution")
        own = period, found.models[found.periods.index(period)].names[topic]
        controls.bound(st.text_input, "exhibits.evolution_name", name_in(title), partial(_rename, own), own)
        exhibit.documents(evolution.behind(state.project(), point)[0], per_page=2)

    exhibit.draw(evolution, story)
