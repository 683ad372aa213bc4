"""The scree plot, and each dimension's two ends."""

import streamlit as st

from pages.parts import controls, reader, show
from textviz.analysis.maps.dimensions import end
from textviz.models.lsi import LsiSpace
from textviz.plots.maps.figure import scree_figure
from textviz.wording import say


def draw(space: LsiSpace) -> None:
    left, *sides = st.columns(3, gap="medium")
    with left:
        dim = controls.number("map.dimension", 1, space.n_dims, 2, width=170) - 1
        show.figure(scree_figure(space, dim), say("map.scree"))
        share = space.scree().share
        show.text(
            say("map.shares", n=dim + 1, own=share[dim], all=space.n_dims, total=share.sum()), "caption"
        )
    for side, sign, name in zip(sides, (1, -1), ("positive", "negative"), strict=True):
        words, docs = end(space, dim, sign, 12)
        with side:
            show.text(say(f"map.{name}_end"), "heading")
            if words.empty:
                show.text(say("map.no_end"), "caption")
                continue
            show.text(" · ".join(f"{x.word}\u00a0{x.weight:.2f}" for x in words.itertuples()))
            captions = [f"{weight:.3f}" for weight in docs.weight]
            key = f"end-{dim}-{name}"
            reader.documents(
                docs.doc.to_numpy(), list(words.word), key=key, caption_of=captions.__getitem__, per_page=2
            )
