"""Map: words and documents in LSI space, its dimensions, and the groups within it."""

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.map import clusters, dimensions, explore, synonyms
from textviz.models.lsi import USUAL_DIMS, lsi
from textviz.models.weighting import WEIGHTINGS
from textviz.wording import say

VIEWS = {"explore": explore, "dimensions": dimensions, "clusters": clusters, "synonyms": synonyms}

with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    view = controls.view("map.view", VIEWS)
    with st.popover(say("map.space"), icon=":material/tune:"):
        weighting = controls.select("map.weighting", WEIGHTINGS)
        n_dims = controls.number("map.n_dims", 2, 500, USUAL_DIMS)
with show.problems():
    usual = (n_dims, weighting) == (
        USUAL_DIMS,
        WEIGHTINGS[0],
    )  # called as on other pages, to share the result
    space = jobs.run(lsi, jobs.terms(), *(() if usual else (n_dims, weighting)))
    if state.option("map.n_dims"):
        show.notes(space.notes)
    VIEWS[view].draw(space)
show.how(f"map.how_{view}")
