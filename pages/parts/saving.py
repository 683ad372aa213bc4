"""Download buttons, and the Save menu under a figure."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from pages.parts import controls, jobs, state
from textviz.errors import TextvizError
from textviz.export.figure_data import data_csv
from textviz.export.figures import FORMS, has_browser, images
from textviz.fingerprint import fingerprint
from textviz.plots.printing import WIDTHS, Style
from textviz.wording import say, speaking, spoken


def download(label: str, file_name: str, content: Callable[[], bytes | str], **kwargs: Any) -> None:
    """`content` runs on the click and on another thread, so it may use nothing of Streamlit's."""
    kwargs = {"type": "tertiary", "icon": ":material/download:", "key": state.unique("download"), **kwargs}
    safe_name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", file_name)
    st.download_button(label, speaking(spoken())(content), safe_name, on_click="ignore", **kwargs)


@dataclass(frozen=True)
class Wanted:
    """A figure to be drawn. The cache knows it by `content`."""

    figure: go.Figure = field(compare=False)
    content: str
    style: Style
    language: str


def pictures(wanted: Wanted) -> list[bytes]:
    """Its file in each of the `FORMS`."""
    with speaking(wanted.language):
        return images([wanted.figure for _ in FORMS], form=FORMS, style=wanted.style)


def _style(key: str) -> Style:
    """The menus of a page share their choices, though each has widgets of its own."""
    names = {name: say(f"figures.width_{name}", millimetres=width) for name, width in WIDTHS.items()}
    width = controls.segmented("figures.width", WIDTHS, "double", names=names.get, shape=key)
    return Style(width, controls.toggle("figures.greyscale", shape=key))


def _choices(chart: Callable[[], go.Figure], title: str, key: str) -> None:
    """The style, and a button for each kind of file. The pictures are drawn at once, with Cancel."""
    name, can_draw = title[:80], has_browser()
    if not can_draw and not st.session_state.get("camera"):
        st.session_state["camera"] = True
        st.rerun()  # so that each figure has plotly's camera instead
    if can_draw:
        style = _style(key)
    else:
        st.error(f"{say('figures.no_browser')} {say('figures.camera')}")

    figure, row = chart(), st.container(horizontal=True)
    places = {form: row.empty() for form in FORMS}

    def offer(label: str, suffix: str, content: Callable[[], bytes]) -> None:
        download(say(label), f"{name}.{suffix}", content, type="secondary", key=f"{key}-{suffix}")

    with row:
        offer("figures.data", "csv", partial(data_csv, figure))
    if can_draw:
        try:
            wanted = Wanted(figure, fingerprint((figure.to_json(), state.project())), style, spoken())
            for form, content in zip(FORMS, jobs.run(pictures, wanted), strict=True):
                with places[form]:
                    offer(f"figures.{form}", form, partial(bytes, content))
        except TextvizError as error:
            st.error(str(error))


def save(chart: Callable[[], go.Figure], title: str) -> None:
    """The Save menu of a figure, for its row of `actions`. It does nothing until it is opened.

    It is no fragment, because a click within one waits for its run to end, and Cancel must not.
    """
    key = state.unique("save")
    menu = controls.menu("figures.save", icon="download", type="tertiary", key=key, on_change="rerun")
    if menu.open:
        with menu:
            _choices(chart, title, key)
