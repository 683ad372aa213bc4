"""Draws any exhibit: its findings, figure, base and numbers, beside the documents behind a point."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts import jobs, reader, show, state
from pages.views.topics import evidence
from textviz.exhibits import exhibit_class
from textviz.exhibits.exhibit import Behind, Exhibit
from textviz.export.workbook import sheet_title
from textviz.fingerprint import fingerprint
from textviz.plots.chart import Chart
from textviz.wording import say

_FINDINGS = 3


def made(name: str, **options: Any) -> Any:
    """The project's exhibit of this name. The work that it needs runs in the background."""
    kind = exhibit_class(name)
    for result in kind.needs:
        jobs.result(result)
    return kind.of(state.project(), **options)


def numbers(exhibit: Exhibit) -> None:
    with st.expander(say("topics.numbers"), key=f"{exhibit.name}-numbers", on_change="rerun") as fold:
        if fold.open:
            for name, table in exhibit.tables().items():
                if len(table):
                    show.table(table, sheet_title(name))


def documents(behind: Behind, per_page: int = 3) -> None:
    if behind.topic >= 0:
        evidence.documents(behind.model, behind.topic, behind.rows, per_page=per_page, column=behind.column)
    elif behind.rows is not None:
        show.text(say("topics.n_documents", n=len(behind.rows)), "caption")
        reader.documents(
            behind.rows, behind.words, key=f"behind-{fingerprint(behind.rows)[:8]}", per_page=per_page
        )


def _select(label: str, names: dict[int, str], first: int, key: str) -> int:
    if st.session_state.get(key) not in names:
        st.session_state[key] = first
    return st.selectbox(say(label), names, format_func=names.__getitem__, key=key)


def _points(exhibit: Exhibit, chart: object) -> dict[int, str]:
    drawn = [x for series in chart.series for x in series.points] if isinstance(chart, Chart) else None
    return {
        int(x): exhibit.point_name(x) for x in (exhibit.table.index if drawn is None else drawn) if x >= 0
    }


def draw(
    exhibit: Exhibit, instead: Callable[[int], None] | None = None, names: dict[int, str] | None = None
) -> None:
    """`instead` draws something of its own for the chosen point, in place of its documents.

    `names` offers other points than the drawn ones, and opens on the first.
    """
    chart, chief = exhibit.chart(), next(iter(names)) if names else exhibit.chief_point()
    names = names or _points(exhibit, chart)
    key = f"point-{fingerprint((exhibit.name, names))[:8]}"  # other points are another choice
    left, right = st.columns([62, 38], gap="medium")
    with left:
        with st.container(gap="xxsmall"):
            for sentence in exhibit.findings()[:_FINDINGS]:
                show.text(sentence)
        show.figure(exhibit.figure(chart), exhibit.title, lambda x: st.session_state.update({key: x}))
        show.text(exhibit.base, "caption")
        numbers(exhibit)
    if chief is None or not names:
        return
    with right:
        with st.container(horizontal=True, wrap=False):
            point = _select("exhibits.point", names, int(chief) if chief in names else next(iter(names)), key)
            sides = [] if instead else exhibit.behind(state.project(), point)
            named = {place: side.name for place, side in enumerate(sides)}
            side = _select("exhibits.side", named, 0, f"{key}-{point}") if len(sides) > 1 else 0
        if instead:
            instead(point)
        else:
            documents(sides[side])
