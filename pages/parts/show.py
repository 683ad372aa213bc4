"""Draws text, tables and figures. Users' text stays text, and each result can be downloaded and pinned."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from html import escape
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.parts import state
from textviz.errors import TextvizError
from textviz.export.pins import figure_json
from textviz.export.tables import csv_bytes, worded
from textviz.fingerprint import fingerprint
from textviz.plots.theme import PLOTLY_CONFIG
from textviz.project.project import Pin
from textviz.wording import say, speaking, spoken

PINNED_ROWS = 2000


def text(words: object, style: Literal["body", "heading", "caption", "note", "problem"] = "body") -> None:
    """Any text that may hold users' words. Streamlit's own captions and alerts would read it as Markdown."""
    role = {"problem": ' role="alert"', "heading": ' role="heading" aria-level="3"'}.get(style, "")
    st.html(f'<div class="tv-{style}"{role}>{escape(str(words))}</div>')


def notes(found: Iterable[object]) -> None:
    for note in found:
        text(note, "note")


@contextmanager
def problems() -> Iterator[None]:
    """Shows a TextvizError in place, and lets the rest of the page go on."""
    try:
        yield
    except TextvizError as error:
        text(error, "problem")


def how(*keys: str) -> None:
    """Fills the header's "How this works": Markdown with $formulas$, their braces doubled."""
    with st.session_state["how"].popover(say("app.how"), icon=":material/school:", type="tertiary"):
        st.markdown("\n\n".join(map(say, keys)), width=620)


def announce(key: str) -> None:
    """A passing message at the start of the page's next run."""
    st.session_state["announcement"] = key


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def focus(key: str) -> None:
    """Hands the keyboard to a button that has taken the place of the one that had it."""
    button = f"document.querySelector('.st-key-{key} button')"
    script = f"setTimeout(() => document.activeElement === document.body && {button}?.focus(), 100)"
    with st.container(key=state.unique("stage")):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def download(label: str, file_name: str, content: Callable[[], bytes | str], **kwargs: Any) -> None:
    """`content` runs on the click and on another thread, so it may use nothing of Streamlit's."""
    kwargs = {"type": "tertiary", "icon": ":material/download:", "key": state.unique("download"), **kwargs}
    safe_name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", file_name)
    st.download_button(label, speaking(spoken())(content), safe_name, on_click="ignore", **kwargs)


def pin(kind: str, title: str, content: Callable[[], str], *, quotes: bool = False) -> None:
    """A button that keeps a result for the report; `content` gives it as JSON."""
    if st.button(say("app.pin"), type="tertiary", icon=":material/keep:", key=state.unique("pin")):
        new, pins = Pin(kind, title, content(), quotes=quotes or kind == "passage"), state.project().pins
        if all(old.content != new.content for old in pins):
            state.change(pins=(*pins, new))
        st.toast(say("app.pinned"), icon=":material/keep:")


def actions() -> Any:
    """The row of small buttons under a result."""
    return st.container(horizontal=True, horizontal_alignment="right", key=state.unique("actions"))


def table(
    rows: pd.DataFrame,
    title: str,
    *,
    select: bool = False,
    quotes: bool = False,
    whole: Callable[[], pd.DataFrame] | None = None,
    **kwargs: Any,
) -> int | None:
    """Columns are headed by the catalogue's "columns.NAME", where there is one; `column_config` is keyed by
    NAME. With `select`, returns the position of the clicked row. `quotes` says that it holds source text.
    Where `rows` is only a preview, `whole` gives the table to download."""
    shown = worded(rows)
    config = dict(kwargs.pop("column_config", {}))
    floats = {x: st.column_config.NumberColumn(format="%.3f") for x in rows.select_dtypes("floating")}
    headings = dict(zip(rows.columns, shown.columns, strict=True))
    config = {headings[name]: x for name, x in {**floats, **config}.items() if name in headings}
    # Streamlit cuts the digits of a percentage off, where it should round them.
    percents = [name for name, x in config.items() if x and x["type_config"].get("format") == "percent"]
    if select:  # keyed by content, since a selected row would outlive its data
        key = f"table-{fingerprint((kwargs.get('key'), title, rows.shape, rows.head(200).astype(str)))}"
        kwargs |= {"key": key, "on_select": "rerun", "selection_mode": "single-cell"}
    event = st.dataframe(
        shown.round(dict.fromkeys(percents, 3)), hide_index=True, column_config=config, **kwargs
    )
    with actions():
        download("CSV", f"{title}.csv", lambda: csv_bytes(worded(whole()) if whole else shown))
        head = partial(shown.head(PINNED_ROWS).to_json, orient="split", index=False, date_format="iso")
        pin("table", title, head, quotes=quotes)
    cells = event.selection.cells if select else None
    return cells[0][0] if cells else None


def figure(
    chart: go.Figure, title: str, *, select: str | None = None, quotes: bool = False, **kwargs: Any
) -> Any:
    """With `select`, a key that changes whenever the points do, returns plotly's selection, whose `points`
    carry their `customdata`. Pass `selection_mode` to allow boxes and lassos.
    `quotes` says that its labels hold source text."""
    image = {"format": state.option("project.figure_format", "svg"), "filename": title, "scale": 2}
    config = {**PLOTLY_CONFIG, "toImageButtonOptions": image}
    if select:
        kwargs = {"on_select": "rerun", "selection_mode": "points", "key": f"figure-{select}", **kwargs}
    event = st.plotly_chart(chart, config=config, alt=title, **{"key": state.unique("figure"), **kwargs})
    with actions():
        pin("figure", title, lambda: figure_json(chart), quotes=quotes)
    return event.selection if select else None
