"""The list of what the user has changed about the corpus, from any page, each with a way to take it back."""

from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz.analysis.changes import TakeBack, changes
from textviz.project.project import Project
from textviz.wording import say


def _take_back(take_back: TakeBack) -> None:
    state.edit(lambda project: {"refinement": take_back(project.refinement)})


def _card(words: str, label: str, key: str, *click: Any, **button: Any) -> bool:
    box = f"card-change-{key}"
    with show.row(border=True, width="content", key=box):
        show.text(words, "caption")
        return controls.button(label, *click, icon="close", key=key, type="tertiary", **button)


def draw() -> None:
    project = state.project()
    with st.container(horizontal=True, gap="xsmall", key="stage-changes"):
        for batch in project.loaded.origin.batches:
            size = int((project.loaded.batches == batch.number).sum())
            words = say("batches.card", name=batch.name, count=size)
            is_fitted = batch.number <= project.fitted_batches
            meaning = say("batches.take_out_fitted" if is_fitted else "batches.take_out_help")
            if _card(words, "batches.take_out", f"batch-{batch.number}", help=meaning):
                with show.problems():
                    state.workspace().advance(project, jobs.run(Project.take_out, project, batch.number))
                    st.rerun()
        for place, (words, _, take_back) in enumerate(changes(project.refinement, project.loaded)):
            _card(words, "corpus.take_back", f"take-back-{place}", _take_back, take_back)
