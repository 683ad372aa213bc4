"""The row of tabs with the LSI settings beside it, which the Search and Map pages share."""

from collections.abc import Iterable

import streamlit as st

from pages.parts import controls, jobs, show
from textviz.models.lsi import USUAL_DIMS, LsiSpace
from textviz.models.weighting import WEIGHTINGS
from textviz.wording import say


def view_and_space(key: str, views: Iterable[str]) -> tuple[str, LsiSpace]:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        view = controls.view(key, views)
        with st.popover(
            say("map.space"), icon=":material/tune:", type="tertiary", help=say("map.space_help")
        ):
            controls.select("map.weighting", WEIGHTINGS, field="lsi.weighting")
            n_dims = controls.number("map.n_dims", field="lsi.n_dims")
            capped = st.container()
    space = jobs.result("space")
    with st.container() if n_dims != USUAL_DIMS and space.notes else capped:
        show.notes(space.notes)  # on the page itself only if the user chose the number
    return view, space
