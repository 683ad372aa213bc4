"""The list of what the user has changed about the corpus, from any page, each with a way to take it back."""

import streamlit as st

from pages.parts import show, state
from pages.views.corpus import batches
from textviz.analysis.changes import TakeBack, changes
from textviz.wording import say


def _take_back(take_back: TakeBack) -> None:
    state.edit(lambda project: {"refinement": take_back(project.refinement)})


def draw() -> None:
    with st.container(horizontal=True, gap="xsmall", key="stage-changes"):
        with show.problems():
            batches.cards()
        project = state.project()
        for place, (words, _, take_back) in enumerate(changes(project.refinement, project.loaded)):
            with st.container(
                horizontal=True,
                vertical_alignment="center",
                border=True,
                width="content",
                key=f"card-change-{place}",
            ):
                show.text(words, "caption")
                st.button(
                    say("corpus.take_back"),
                    type="tertiary",
                    icon=":material/close:",
                    key=f"take-back-{place}",
                    on_click=_take_back,
                    args=(take_back,),
                )
