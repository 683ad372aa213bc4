"""The pinned figures, tables and passages, each with its note."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from pages.parts import controls, reader, show, state
from textviz.analysis.passages import Passage
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Exhibit
from textviz.export.pins import opened, title_of
from textviz.export.tables import worded
from textviz.fingerprint import fingerprint
from textviz.project.project import Pin
from textviz.wording import say, spoken


def _retype(pin: Pin, field: str, typed: Any) -> None:
    state.edit(
        lambda now: {
            "pins": [replace(x, **{field: typed}) if x.content == pin.content else x for x in now.pins]
        }
    )


def _move_up(pin: Pin) -> None:
    pins = list(state.project().pins)  # another tab may have moved or removed some
    if place := next((place for place, x in enumerate(pins) if x.content == pin.content), 0):
        pins.insert(place - 1, pins.pop(place))
        state.change(pins=pins)


def _remove(pin: Pin) -> None:
    state.edit(lambda now: {"pins": [x for x in now.pins if x.content != pin.content]})


def _content(pin: Pin) -> None:
    match opened(pin):
        case Passage() as passage:
            reader.passage(passage, whole=True)
        case Exhibit() as exhibit:
            show.figure(exhibit.figure(), exhibit.title, to_pin=False)
            show.text(exhibit.base, "caption")
        case go.Figure() as figure:
            show.figure(figure, pin.title, to_pin=False)
        case str() as svg:
            st.image(svg, width=700)
        case table:
            st.dataframe(worded(table), hide_index=True)


def draw() -> None:
    pins = state.project().pins
    if not pins:
        show.text(say("project.no_pins"), "note")
    for place, pin in enumerate(pins):
        key = state.unique(fingerprint((pin, spoken())))
        with st.container(border=True):
            with show.bar():
                title = pin.title
                with suppress(TextvizError):  # a damaged pin says so below
                    title = title_of(pin)
                for field, typed in (("title", title), ("note", pin.note)):
                    controls.bound(
                        st.text_input, f"project.{field}", typed, partial(_retype, pin, field), key
                    )
                controls.button("project.move_up", _move_up, pin, disabled=not place, key=f"up-{key}")
                controls.button("project.unpin", _remove, pin, key=f"unpin-{key}")
            with show.problems():
                _content(pin)
            if pin.made_by:
                show.text(" ".join(map(str, pin.made_by)), "caption")
