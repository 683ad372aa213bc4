"""The row of tabs with the sentence model and LSI's settings, which the Search and Map pages share."""

from collections.abc import Iterable

import streamlit as st

from pages.parts import controls, jobs, show
from pages.views.topics import encoder
from textviz.models.lsi import USUAL_DIMS
from textviz.models.space import DocumentSpace
from textviz.models.weighting import WEIGHTINGS
from textviz.wording import say


def view_and_space(key: str, views: Iterable[str]) -> tuple[str, DocumentSpace]:
    with show.row(horizontal_alignment="distribute"):
        view = controls.view(key, views)
        settings = st.container(horizontal=True, width="content")
    with settings:
        encoder.draw(for_topics=False)
        with controls.menu("map.space", icon="tune", type="tertiary", help=say("map.space_help")):
            controls.select("map.weighting", WEIGHTINGS, field="lsi.weighting")
            n_dims = controls.number("map.n_dims", field="lsi.n_dims")
            capped = st.container()
    encoder.wait(for_topics=False)
    space = jobs.result("space")
    with st.container() if n_dims != USUAL_DIMS and space.notes else capped:
        show.notes(space.notes)  # on the page itself only if the user chose the number
    return view, jobs.result("map_space") if key == "map.view" else space
