"""The matrices of a small corpus: the factors U, S and V, or X beside its reconstruction."""

import streamlit as st

from pages.parts import controls, show
from pages.views.preprocess.matrix import grid
from textviz.analysis.maps.dimensions import is_small, matrices
from textviz.models.lsi import LsiSpace
from textviz.wording import say

SETS = {"factors": ("U", "S", "V"), "rebuilt": ("X", "rebuilt")}


def draw(space: LsiSpace) -> None:
    if not is_small(space):
        return show.text(say("map.matrices_elsewhere"), "note")
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        names = SETS[controls.segmented("map.matrices", SETS, label_visibility="collapsed")]
        rank = controls.slider("map.rank", 1, space.n_dims, 3, width=360)
    tables = matrices(space, rank)
    for name, column in zip(names, st.columns(len(names)), strict=True):
        title, table = say(f"map.matrix_{name}", k=rank), tables[name]
        if name in SETS["rebuilt"]:
            table = table.add_prefix("#")
        with column:
            show.text(title, "heading")
            grid(table.reset_index(names={"S": "dimension", "V": "id"}.get(name, "word")), title)
