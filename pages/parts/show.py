"""Draws text, tables and figures. Users' text stays text, and each result can be downloaded and pinned."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from html import escape
from pathlib import PurePath
from typing import Any, Literal
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
_HEADING_PIXELS, _ROW_PIXELS = 38, 35  # of Streamlit's tables
Container = DeltaGenerator  # Streamlit has no public name for it


def row(**kwargs: Any) -> Container:
    """Text and buttons side by side."""
    return st.container(horizontal=True, vertical_alignment="center", **kwargs)


def bar(**kwargs: Any) -> Container:
    """As `row`, for controls whose labels stand above them."""
    return st.container(horizontal=True, vertical_alignment="bottom", **kwargs)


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
    """In one box, so that several do not push the result off a small screen."""
    if lines := "\n".join(map(str, found)):
        text(lines, "note")


@contextmanager
def problems() -> Iterator[None]:
    """Shows a TextvizError in place, and lets the rest of the page go on."""
    try:
        yield
    except TextvizError as error:
        text(error, "problem")


def refusal() -> bool:
    """Says, once, why the last click was refused. Views call it beside the cause; the frame, last."""
    if reason := st.session_state.pop("refusal", None):
        text(reason, "problem")
    return bool(reason)


def how(*keys: str) -> None:
    """Fills the header's "How this works": Markdown with $formulas$, their braces doubled."""
    with st.session_state["how"].popover(say("app.how"), icon=":material/school:", type="tertiary"):
        st.markdown("\n\n".join(map(say, keys)), width=620)


def announce(key: str) -> None:
    """A passing message at the start of the page's next run."""
    st.session_state["announcement"] = key


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def script(code: str) -> None:
    """Runs `code` in the browser, once the page round it is drawn."""
    with st.container(key=state.unique("stage")):
        st.html(f"<script>setTimeout(() => {code}, 100)</script>", unsafe_allow_javascript=True)


def csv(name: str, rows: Callable[[], pd.DataFrame], label: str = "CSV") -> None:
    download(label, f"{name}.csv", lambda: csv_bytes(worded(rows())))


def finished_file(file_name: str, content: bytes, key: str) -> None:
    """The button for a file that the user has waited for. It takes the keyboard from the one it replaces."""
    ending, size = PurePath(file_name).suffix, max(0.1, len(content) / 1e6)
    label = say("project.download", ending=ending, size=size)
    download(label, file_name, lambda: content, type="primary", key=key)
    script(
        f"document.activeElement === document.body && document.querySelector('.st-key-{key} button')?.focus()"
    )


def pin(kind: str, title: str, content: Callable[[], str], *, quotes: bool = False) -> None:
    """A button that keeps a result for the report; `content` gives it as JSON."""
    if controls.button("app.pin", icon="keep", type="tertiary", key=state.unique("pin")):
        project = state.project()
        page = urlsplit(st.context.url or "").path.rpartition("/")[2] or "corpus"
        origin = made_by(project, page, state.workspace().view(state.tab()))
        new = Pin(kind, title, content(), quotes=quotes or kind == "passage", made_by=origin)
        if all(old.content != new.content for old in project.pins):
            state.edit(lambda now: {"pins": (*now.pins, new)})
        st.toast(say("app.pinned"), icon=":material/keep:")


def actions() -> Container:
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


def find_box(label: str, key: str) -> str:
    """The words typed into a search box whose text is not kept."""
    hint = say(label)
    return st.text_input(
        hint, key=key, placeholder=hint, icon=":material/search:", label_visibility="collapsed"
    ).strip()


def _sort(name: str, cells: pd.Series) -> None:
    """First from the largest number or the first letter, and then the other way."""
    column, descending = st.session_state.get(f"sort-{name}") or (None, None)
    descending = not descending if column == cells.name else pd.api.types.is_numeric_dtype(cells)
    st.session_state[f"sort-{name}"] = cells.name, descending


def _paged(
    shown: pd.DataFrame, config: dict[str, Any], name: str, find: bool
) -> tuple[np.ndarray, range, Container]:
    """The controls of a long table. Gives the positions of the found rows, the page, and room for the table.

    The browser has only that page, so it is not left to search or sort: choosing a column sorts here.
    """
    words = find_box("app.find_rows", f"find-{name}") if find else ""
    sort = st.session_state.get(f"sort-{name}")
    order, room = _arranged(shown, words, sort), st.container(key=state.unique("paged"))
    with row():
        caption, page = (
            st.container(),
            controls.page_of(len(order), PAGE_ROWS, fingerprint((name, words, sort))),
        )
    with caption:
        key, total = ("app.rows", len(order)) if page else ("app.no_rows", len(shown))
        text(say(key, first=page.start + 1, last=page.stop, total=total), "caption")
    if sort:
        marked = {"label": f"{'↓' if sort[1] else '↑'} {sort[0]}"}
        config[sort[0]] = (config.get(sort[0]) or {"type_config": {}}) | marked
    return order, page, room


def bars(top: float = 1, digits: str = "%.2f", **kwargs: Any) -> Any:
    """For a table's `column_config`: numbers as bars."""
    return st.column_config.ProgressColumn(min_value=0, max_value=top, format=digits, **kwargs)


def table(
    rows: pd.DataFrame,
    title: str,
    *,
    select: bool | Callable[[int], None] = False,
    quotes: bool = False,
    find: bool = True,
    to_save: bool = True,
    whole: Callable[[], pd.DataFrame] | None = None,
    formats: Mapping[str, str] = {},
    widths: Mapping[str, Any] = {},
    key: str = "",
    **kwargs: Any,
) -> int | None:
    """Give it all the rows: a long table is shown in pages, and its search, sort and download reach all.

    Columns are headed by the catalogue's "columns.NAME", if it has one. `formats` of numbers, `widths` of
    text and `column_config` are keyed by NAME. A table is never higher than its rows.
    With `select`, returns the position in `rows` of the clicked row; a function is called with it on a click.
    `quotes` says that it holds source text. `find` offers a long table's search box. `whole` gives the same
    rows with fuller columns, to download. Without `to_save` it has no download, as the page has a better one.
    """
    unworded, rows, shown = rows, as_shown(rows), worded(rows)
    headings = dict(zip(rows.columns, shown.columns, strict=True))
    formats = {x: "percent" if is_share(x) else "%.3f" for x in rows.select_dtypes("floating")} | dict(
        formats
    )
    config: dict[str, Any] = {
        x: st.column_config.NumberColumn(format=digits) for x, digits in formats.items()
    }
    config |= {x: st.column_config.TextColumn(width=width) for x, width in widths.items()}
    config = {headings[x]: y for x, y in (config | kwargs.pop("column_config", {})).items() if x in headings}
    if isinstance(height := kwargs.get("height"), int):
        kwargs["height"] = min(height, _HEADING_PIXELS + kwargs.get("row_height", _ROW_PIXELS) * len(rows))
    # Named by content, since a selected row would outlive its data.
    name = fingerprint((key, title, list(shown), len(rows), rows.head(50).astype(str)))
    is_long, whole_table = len(rows) > LONG_TABLE, (np.arange(len(rows)), range(len(rows)), nullcontext())
    order, page, room = _paged(shown, config, name, find) if is_long else whole_table
    key = f"table-{fingerprint((name, order[page], st.session_state.get(f'sort-{name}')))}"

    def clicked() -> int | None:
        return next((int(order[page[place]]) for place, _ in st.session_state[key].selection.cells), None)

    def on_select() -> None:
        for column in st.session_state[key].selection.columns:
            _sort(name, shown[column])
        if callable(select) and (place := clicked()) is not None:
            select(place)

    if select or is_long:
        modes = ("single-cell", "single-column") if is_long else "single-cell"
        kwargs |= {"key": key, "on_select": on_select, "selection_mode": modes}
    # Streamlit cuts the digits of a percentage off, where it should round them.
    percents = [x for x, y in config.items() if y and y["type_config"].get("format") == "percent"]
    rounded = shown.iloc[order[page]].round(dict.fromkeys(percents, 3))
    with room:
        st.dataframe(rounded, hide_index=True, column_config=config, **kwargs)
    with actions():
        if to_save:
            csv(title, lambda: (whole() if whole else unworded).iloc[order])
        pin("table", title, lambda: table_json(unworded.iloc[order], title), quotes=quotes)
    return clicked() if select else None


def figure(
    chart: go.Figure,
    title: str,
    on_click: Callable[..., None] | None = None,
    *,
    scroll_zoom: bool = False,
    saved: Callable[[], go.Figure] | None = None,
    to_pin: bool = True,
    **kwargs: Any,
) -> None:
    """`on_click` is given the `customdata` of a point. `saved` gives the figure as the user has zoomed it."""
    config: dict[str, Any] = {**PLOTLY_CONFIG, "scrollZoom": scroll_zoom}
    if st.session_state.get("camera"):  # Save has found no browser to draw with
        config["toImageButtonOptions"] = {"filename": title, "scale": 3}
    else:
        config["modeBarButtonsToRemove"] = ["toImage"]
    # A new key after each click clears plotly's selection, so that the same point can be clicked again.
    clicks = st.session_state.get("figure-clicks", 0)
    key = kwargs.pop("key", None) or f"{state.unique('figure')}-{clicks if on_click else ''}"

    def clicked() -> None:
        st.session_state["figure-clicks"] = clicks + 1
        for point in st.session_state[key].selection.points[:1]:
            carried = point.get("customdata", [])
            if on_click and (
                values := np.ravel([*carried.values()] if isinstance(carried, dict) else carried).tolist()
            ):
                on_click(*values)

    if on_click:
        kwargs |= {"on_select": clicked, "selection_mode": "points"}
    st.plotly_chart(chart, config=config, alt=title, key=key, **kwargs)
    with actions():
        save(saved or (lambda: chart), title)
        if to_pin and (exhibit := source_of(chart).exhibit):
            pin("exhibit", "", lambda: exhibit_json(exhibit))
        elif to_pin:
            pin("figure", title, lambda: figure_json(saved() if saved else chart))
