"""The corpus at a glance, the table of its documents, and the reader."""

from html import escape

import numpy as np
import streamlit as st

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.overview import Overview, duplicates, overview
from textviz.fingerprint import fingerprint
from textviz.han import width
from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import Filter
from textviz.plots.overview import date_chart, label_chart, length_chart
from textviz.wording import say

PAGE_ROWS = 500


def _facts(corpus: Corpus, seen: Overview) -> None:
    facts = {"documents": f"{len(corpus):,}"}
    read = [file for file in corpus.origin.report if not file.skipped and not corpus.origin.sample]
    if len(corpus) >= sum(file.documents for file in read):  # a filter may have left files out
        if any(file.split != "none" for file in read):
            facts["cut_files"] = f"{len(read):,}"
        elif len(read) > 1:
            facts["files"] = f"{len(read):,}"
    facts["length"] = f"{seen.median_length:,}"
    if len(seen.labels):
        facts["labels"] = f"{len(seen.labels):,}"
    if len(seen.dates):
        facts["dates"] = " – ".join(dict.fromkeys(seen.dates["period"].iloc[[0, -1]]))
    facts = {name.removesuffix("s") if value == "1" else name: value for name, value in facts.items()}
    parts = (say(f"corpus.fact_{name}", value=f"<b>{escape(value)}</b>") for name, value in facts.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f'<div class="tv-facts"><span>{"</span><span>".join(parts)}</span></div>')
        if seen.n_duplicates:
            _duplicates(corpus, seen.n_duplicates)


def _duplicates(corpus: Corpus, count: int) -> None:
    shown = st.popover(
        say("corpus.duplicates", count=count), type="tertiary", key="duplicates", on_change="rerun"
    )
    if shown.open:
        with shown.container(width=640):
            table = jobs.run(duplicates, corpus)[["count", "text"]]
            show.table(
                table.head(PAGE_ROWS),
                say("corpus.duplicates_title"),
                quotes=True,
                whole=lambda: table,
                height=260,
            )
    st.button(
        say("corpus.remove_duplicates"),
        icon=":material/delete_sweep:",
        on_click=lambda: state.adjust("refinement", drop_duplicates=True),
    )


def _provenance(corpus: Corpus) -> str:
    origin = corpus.origin
    if origin.sample:
        return say(f"corpus.origin_{origin.sample}")
    parts = []
    for layout in origin.layouts[:1]:
        uses = {"text": layout.text, "labels": layout.labels, "date": (layout.date,)}
        if origin.report[0].header is not None or len(layout.columns) > 4 or layout.labels:
            parts += [f"{say(f'corpus.{x}_from')}: {' + '.join(y)}" for x, y in uses.items() if any(y)]
    if units := [file.split for file in origin.report if file.split != "none"]:
        parts.append(say("corpus.was_split", unit=say(f"corpus.split_{units[0]}")))
    return say("corpus.guesses", guesses=" · ".join(parts)) if parts else ""


def _charts(seen: Overview) -> None:
    charts = {say("corpus.lengths"): length_chart(seen.lengths)}
    if len(seen.labels):
        charts[say("corpus.labels_chart")] = label_chart(seen.labels)
    if len(seen.dates) > 1:
        charts[say("corpus.dates_chart")] = date_chart(seen.dates, seen.n_stray_dates)
    for column, (title, chart) in zip(
        st.columns(max(len(charts), 2), gap="medium"), charts.items(), strict=False
    ):
        with column:
            show.figure(chart, title)


def rows_holding(corpus: Corpus, words: str) -> np.ndarray:
    return np.flatnonzero(Filter("", contains=words).keeps(corpus))


def _table(corpus: Corpus) -> int | None:
    """Only a page of the table goes to the browser. Returns the row to read."""
    words = controls.text(
        "corpus.find", label_visibility="collapsed", placeholder=say("corpus.find"), icon=":material/search:"
    ).strip()
    rows = jobs.run(rows_holding, corpus, words) if words else np.arange(len(corpus))
    if words:
        show.text(say("corpus.found", count=len(rows), words=words), "caption")
    if not len(rows):
        return None
    key, above = f"documents-{fingerprint((corpus, words))}", st.container()
    page = controls.page_of(len(rows), PAGE_ROWS, key)
    listed = rows[page]
    table = corpus.take(listed).table(200)
    with above:
        clicked = show.table(
            table,
            say("corpus.view_documents"),
            select=True,
            quotes=True,
            whole=lambda: corpus.take(rows).table(),
            key=f"{key}-{page.start}",
            height=min(390, 38 + 35 * len(table)),
            column_config={
                "id": st.column_config.TextColumn(width=min(280, 40 + 7 * max(map(width, table["id"])))),
                "labels": st.column_config.TextColumn(width=110),
                "text": st.column_config.TextColumn(width=440),
            },
        )
    return int(listed[clicked or 0])


def draw() -> None:
    corpus = jobs.corpus()
    with st.container(gap=None):
        seen = jobs.run(overview, corpus)
        _facts(corpus, seen)
        show.text(_provenance(corpus), "caption")
    show.notes(corpus.notes)
    _charts(seen)
    left, right = st.columns([7, 5], gap="medium")
    with left:
        row = _table(corpus)
    if row is not None:
        with right.container(border=True):
            reader.document(row)
