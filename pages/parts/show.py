"""Draws text, tables and figures. Users' text stays text, and each result can be downloaded and pinned."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from html import escape
from pathlib import PurePath
from typing import Any, Literal
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.parts import controls, state
from pages.parts.saving import download, save
from textviz.errors import TextvizError
from textviz.export.pins import exhibit_json, figure_json, made_by, table_json
from textviz.export.tables import as_shown, csv_bytes, is_share, worded
from textviz.fingerprint import fingerprint
from textviz.plots.theme import PLOTLY_CONFIG, source_of
from textviz.project.project import Pin
from textviz.wording import say

LONG_TABLE, PAGE_ROWS = 2000, 500


def text(words: object, style: Literal["body", "heading", "caption", "note", "problem"] = "body") -> None:
    """Any text that may hold users' words. Streamlit's own captions and alerts would read it as Markdown."""
    role = {"problem": ' role="alert"', "heading": ' role="heading" aria-level="3"'}.get(style, "")
    st.html(f'<div class="tv-{style}"{role}>{escape(str(words))}</div>')


def scored(words: Iterable[str], scores: Iterable[float], lead: str = "") -> None:
    """Words with their scores, after `lead`. A line never breaks within a word, or before its score."""
    pairs = zip(words, scores, strict=True)
    items = (f"<span>{escape(word)} <small>{score:.2f}</small></span>" for word, score in pairs)
    st.html(f'<div class="tv-scored">{escape(lead)}{"".join(items)}</div>')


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


def finished_file(file_name: str, content: bytes, key: str) -> None:
    """The button for a file that the user has waited for. It takes the keyboard."""
    ending, size = PurePath(file_name).suffix, max(0.1, len(content) / 1e6)
    label = say("project.download", ending=ending, size=size)
    download(label, file_name, lambda: content, type="primary", key=key)
    focus(key)


def pin(kind: str, title: str, content: Callable[[], str], *, quotes: bool = False) -> None:
    """A button that keeps a result for the report; `content` gives it as JSON."""
    if st.button(say("app.pin"), type="tertiary", icon=":material/keep:", key=state.unique("pin")):
        project = state.project()
        page = urlsplit(st.context.url or "").path.rpartition("/")[2] or "corpus"
        origin = made_by(project, page, state.workspace().view(state.tab()))
        new = Pin(kind, title, content(), quotes=quotes or kind == "passage", made_by=origin)
        pins = project.pins
        if all(old.content != new.content for old in pins):
            state.change(pins=(*pins, new))
        st.toast(say("app.pinned"), icon=":material/keep:")


def actions() -> Any:
    """The row of small buttons under a result."""
    return st.container(horizontal=True, horizontal_alignment="right", key=state.unique("actions"))


def _sorted_by(rows: pd.DataFrame, column: str, descending: bool) -> pd.Index:
    """Positions. A column of numbers written as text, such as ids, sorts as numbers."""
    cells = rows[column].reset_index(drop=True)
    if pd.api.types.is_string_dtype(cells):
        with suppress(ValueError):
            cells = pd.to_numeric(cells)
    return cells.sort_values(ascending=not descending, kind="stable").index


def _arranged(rows: pd.DataFrame, words: str, sort: tuple[str, bool] | None) -> np.ndarray:
    """The positions of the rows that hold `words`, in the order of `sort`."""
    order = np.array(_sorted_by(rows, *sort) if sort else range(len(rows)))
    if not words:
        return order
    found = np.zeros(len(rows), bool)
    for _, cells in rows.select_dtypes(exclude="floating").items():
        found |= (
            cells.astype("str").str.contains(words, case=False, regex=False).to_numpy(bool, na_value=False)
        )
    return order[found[order]]


def _grid(shown: pd.DataFrame, config: dict[str, Any], **kwargs: Any) -> Any:
    # Streamlit cuts the digits of a percentage off, where it should round them.
    percents = [name for name, x in config.items() if x and x["type_config"].get("format") == "percent"]
    rounded = shown.round(dict.fromkeys(percents, 3))
    return st.dataframe(rounded, hide_index=True, column_config=config, **kwargs)


def _paged(
    shown: pd.DataFrame, config: dict[str, Any], name: str, find: bool, **kwargs: Any
) -> tuple[np.ndarray, int | None]:
    """One page of a long table. Returns the positions of all rows that were found, and of the clicked one.

    The browser has only that page, so it is not left to search or sort: choosing a column sorts here.
    """
    label = say("app.find_rows")
    words = ""
    if find:
        words = st.text_input(
            label,
            key=f"find-{name}",
            placeholder=label,
            icon=":material/search:",
            label_visibility="collapsed",
        ).strip()
    sort = st.session_state.get(f"sort-{name}")
    order = _arranged(shown, words, sort)
    if not len(order):
        text(say("app.no_rows", total=len(shown)), "caption")
        return order, None
    above, arrangement = st.container(key=state.unique("paged")), fingerprint((name, words, sort))
    with st.container(horizontal=True, vertical_alignment="center"):
        caption, page = st.container(), controls.page_of(len(order), PAGE_ROWS, arrangement)
    with caption:
        text(say("app.rows", first=page.start + 1, last=page.stop, total=len(order)), "caption")
    key = f"table-{arrangement}-{page.start}"

    def sort_by_choice() -> None:
        for column in st.session_state[key].selection.columns:
            first_way = pd.api.types.is_numeric_dtype(shown[column])  # the largest number, the first letter
            st.session_state[f"sort-{name}"] = (
                column,
                not sort[1] if sort and sort[0] == column else first_way,
            )

    if sort:
        marked = {"label": f"{'↓' if sort[1] else '↑'} {sort[0]}"}
        config = config | {sort[0]: (config.get(sort[0]) or {"type_config": {}}) | marked}
    with above:
        modes = ("single-cell", "single-column")
        event = _grid(
            shown.iloc[order[page]], config, key=key, on_select=sort_by_choice, selection_mode=modes, **kwargs
        )
    cells = event.selection.cells
    return order, int(order[page[cells[0][0]]]) if cells else None


def table(
    rows: pd.DataFrame,
    title: str,
    *,
    select: bool = False,
    quotes: bool = False,
    find: bool = True,
    csv: bool = True,
    whole: Callable[[], pd.DataFrame] | None = None,
    key: str = "",
    **kwargs: Any,
) -> int | None:
    """Give it all the rows: a long table is shown in pages, and its search, sort and download reach all.

    Columns are headed by the catalogue's "columns.NAME", if it has one; `column_config` is keyed by NAME.
    With `select`, returns the position in `rows` of the clicked row. `quotes` says that it holds source text.
    `find` offers a long table's search box. `whole` gives the same rows with fuller columns, to download.
    Without `csv` it has no download, as the page offers a better one.
    """
    unworded, rows, shown = rows, as_shown(rows), worded(rows)
    config = dict(kwargs.pop("column_config", {}))
    floats = {
        x: st.column_config.NumberColumn(format="percent" if is_share(x) else "%.3f")
        for x in rows.select_dtypes("floating")
    }
    headings = dict(zip(rows.columns, shown.columns, strict=True))
    config = {headings[name]: x for name, x in {**floats, **config}.items() if name in headings}
    order: Any = slice(None)
    clicked = None
    if select or len(rows) > LONG_TABLE:  # named by content, since a selected row would outlive its data
        key = fingerprint((key, title, list(shown), len(rows), rows.head(50).astype(str)))
    if len(rows) > LONG_TABLE:
        order, clicked = _paged(shown, config, key, find, **kwargs)
    elif select:
        event = _grid(
            shown, config, key=f"table-{key}", on_select="rerun", selection_mode="single-cell", **kwargs
        )
        clicked = next((row for row, _ in event.selection.cells), None)
    else:
        _grid(shown, config, **kwargs)

    with actions():
        if csv:
            download(
                "CSV", f"{title}.csv", lambda: csv_bytes((worded(whole()) if whole else shown).iloc[order])
            )
        pin("table", title, lambda: table_json(unworded.iloc[order], title), quotes=quotes)
    return clicked if select else None


def figure(
    chart: go.Figure,
    title: str,
    *,
    select: str | None = None,
    quotes: bool = False,
    scroll_zoom: bool = False,
    saved: Callable[[], go.Figure] | None = None,
    **kwargs: Any,
) -> Any:
    """With `select`, a key that changes whenever the points do, returns plotly's selection, whose `points`
    carry their `customdata`. Pass `selection_mode` to allow boxes and lassos.
    `quotes` says that its labels hold source text. `saved` gives the figure as the user has zoomed it."""
    config: dict[str, Any] = {**PLOTLY_CONFIG, "scrollZoom": scroll_zoom}
    if st.session_state.get("camera"):  # Save has found no browser to draw with
        config["toImageButtonOptions"] = {"filename": title, "scale": 3}
    else:
        config["modeBarButtonsToRemove"] = ["toImage"]
    if select:
        kwargs = {"on_select": "rerun", "selection_mode": "points", "key": f"figure-{select}", **kwargs}
    event = st.plotly_chart(chart, config=config, alt=title, **{"key": state.unique("figure"), **kwargs})
    with actions():
        save(saved or (lambda: chart), title)
        if exhibit := source_of(chart).exhibit:
            pin("exhibit", "", lambda: exhibit_json(exhibit))
        else:
            pin("figure", title, lambda: figure_json(saved() if saved else chart), quotes=quotes)
    return event.selection if select else None
