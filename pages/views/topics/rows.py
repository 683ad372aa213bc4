"""Topics as a list of coloured rows, of which one is chosen. A table's row has only one line."""

from collections.abc import Callable, Collection, Iterable, Sequence
from html import escape
from pathlib import Path

import streamlit as st

from textviz.plots.theme import MUTED, colour

_list = st.components.v2.component(
    "textviz_topic_rows",
    html='<div class="rows" role="group"></div>',
    js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def _colour(topic: int) -> str:
    return colour(topic) if topic >= 0 else MUTED


def badge(number: int, topic: int) -> str:
    """`number` in the colour of `topic`; a dash for 0."""
    return f'<span class="tv-badge" style="--c:{_colour(topic)}">{number or "–"}</span>'


def about(name: str, words: Iterable[str], bold: Collection[str] = ()) -> str:
    shown = ", ".join(f"<b>{escape(word)}</b>" if word in bold else escape(word) for word in words)
    return f'<span class="about"><b>{escape(name)}</b><small>{shown}</small></span>'


def tag(text: str) -> str:
    return f'<small class="tag">{escape(text)}</small>'


def amount(text: str, part: float, detail: str = "") -> str:
    before = f"<small>{escape(detail)}</small>" if detail else ""
    return f'<span class="amount">{before}{escape(text)}<i style="--part:{part:.0%}"></i></span>'


def pick(
    key: str, label: str, rows: Sequence[tuple[int, str]], chosen: int, on_pick: Callable[[int], None]
) -> None:
    """Each row is a topic and HTML from the functions above. Rows are chosen by position."""

    def picked() -> None:
        if (place := st.session_state[key].picked) in range(len(rows)):
            on_pick(int(place))

    html = "".join(
        f'<button data-topic="{topic}" style="--c:{_colour(topic)}">{content}</button>'
        for topic, content in rows
    )
    _list(data={"html": html, "chosen": chosen, "label": label}, key=key, on_picked_change=picked)
