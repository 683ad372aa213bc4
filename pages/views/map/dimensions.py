"""What is particular to LSI: the scree plot, each dimension's ends, and the matrices of a small corpus."""

import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from pages.views.preprocess.matrix import grid
from textviz.models.teaching import textbook_space
from textviz.models.weighting import WEIGHTINGS
from textviz.plots.maps.figure import scree_figure
from textviz.wording import say

SETS = {"factors": ("U", "S", "V"), "rebuilt": ("X", "rebuilt")}


def _weighting() -> None:
    controls.select("map.weighting", WEIGHTINGS, field="lsi.weighting", width=160)


def draw_ends() -> None:
    with (bar := show.bar()):
        _weighting()
        controls.number("map.n_dims", field="lsi.n_dims", width=180)
    space = jobs.result("space")
    with bar:
        dim = controls.number("map.dimension", 1, space.n_dims, 2, width=170) - 1
    left, *sides = st.columns(3, gap="medium")
    with left:
        show.figure(scree_figure(space, dim), say("map.scree"))
        share = space.scree().share
        show.text(
            say("map.shares", n=dim + 1, own=share[dim], all=space.n_dims, total=share.sum()), "caption"
        )
    for side, sign, name in zip(sides, (1, -1), ("positive", "negative"), strict=True):
        words, docs = space.end(dim, sign, 12)
        with side:
            show.text(say(f"map.{name}_end"), "heading")
            if words.empty:
                show.text(say("map.no_end"), "caption")
                continue
            show.scored(words["word"], words["weight"])
            captions = [f"{weight:.3f}" for weight in docs.weight]
            key = f"end-{dim}-{name}"
            reader.documents(
                docs.doc.to_numpy(), list(words.word), key=key, caption_of=captions.__getitem__, per_page=2
            )


def draw_matrices() -> None:
    with (bar := show.bar(gap="medium")):
        names = SETS[controls.segmented("map.matrices", SETS, label_visibility="collapsed")]
        _weighting()
    space = jobs.result("space")
    if is_textbook := not space.is_small:
        space = jobs.run(textbook_space, state.project().lsi.weighting)
    with bar:
        rank = controls.slider("map.rank", 1, space.n_dims, 3, width=280)
        if is_textbook:
            show.text(say("map.matrices_elsewhere"), "caption")
    tables = space.matrices(rank)
    for name, column in zip(names, st.columns(len(names)), strict=True):
        title, table = say(f"map.matrix_{name}", k=rank), tables[name]
        if name in SETS["rebuilt"]:
            table = table.add_prefix("#")
        with column:
            show.text(title, "heading")
            grid(table.reset_index(names={"S": "dimension", "V": "id"}.get(name, "word")), title)
