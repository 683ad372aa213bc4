"""The corpus at a glance, the table of its documents, and the reader."""

from html import escape

import streamlit as st

from pages.parts import controls, jobs, reader, show
from pages.views.corpus import columns, look, report
from textviz.analysis.overview import Overview, documents_table, overview
from textviz.fingerprint import fingerprint
from textviz.han import width
from textviz.ingest.corpus import Corpus
from textviz.plots.overview import date_chart, label_chart, length_chart
from textviz.wording import say


def _facts(corpus: Corpus, seen: Overview) -> None:
    facts = {"documents": f"{len(corpus):,}"}
    read = [file for file in corpus.origin.report if not file.skipped and not corpus.origin.sample]
    if len(corpus) >= sum(file.documents for file in read):  # a filter may have left files out
        if any(file.split != "none" for file in read):
            facts["cut_files"] = f"{len(read):,}"
        elif len(read) > 1:
            facts["files"] = f"{len(read):,}"
    if seen.n_no_answer:
        facts["no_answer"] = f"{seen.n_no_answer:,}"
    facts["length"] = f"{seen.median_length:,}"
    if len(seen.labels):
        facts["labels"] = f"{len(seen.labels):,}"
    if seen.span:
        facts["dates" if seen.n_dated == len(corpus) else "some_dates"] = " – ".join(seen.span)
    facts = {name.removesuffix("s") if value == "1" else name: value for name, value in facts.items()}
    parts = (
        say(f"corpus.fact_{name}", value=f"<b>{escape(value)}</b>", count=seen.n_dated)
        for name, value in facts.items()
    )
    st.html(f'<div class="tv-facts"><span>{"</span><span>".join(parts)}</span></div>')


def _provenance(corpus: Corpus) -> str:
    origin = corpus.origin
    if origin.sample:
        return say(f"corpus.origin_{origin.sample}")
    units = [file.split for file in origin.report if file.split != "none"]
    return say("corpus.split_at_reading", unit=say(f"corpus.split_{units[0]}")) if units else ""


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


def _table(corpus: Corpus) -> int | None:
    """Returns the row to read."""
    words = controls.text(
        "corpus.find", label_visibility="collapsed", placeholder=say("corpus.find"), icon=":material/search:"
    ).strip()
    rows, table = jobs.run(documents_table, corpus, words)
    if words:
        show.text(say("corpus.found", count=len(rows), words=words), "caption")
    if not len(rows):
        return None
    widths = {"id": min(280, 40 + 7 * max(map(width, table["id"][:500]))), "labels": 110, "text": 440}
    clicked = show.table(
        table,
        say("corpus.view_documents"),
        select=True,
        quotes=True,
        find=False,
        whole=lambda: corpus.take(rows).table(),
        key=fingerprint((corpus, words)),
        height=390,
        widths=widths,
        formats=dict.fromkeys(table.select_dtypes("number"), "plain"),
    )
    return int(rows[clicked or 0])


def draw() -> None:
    corpus = jobs.corpus()
    with st.container(gap=None):
        seen = jobs.run(overview, corpus)
        _facts(corpus, seen)
        if provenance := _provenance(corpus):
            show.text(provenance, "caption")
    columns.draw()
    look.draw(corpus)
    report.doubts()
    _charts(seen)
    left, right = st.columns([7, 5], gap="medium")
    with left:
        row = _table(corpus)
    if row is not None:
        with right.container(border=True):
            reader.document(row)
