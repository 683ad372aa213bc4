"""Filters, label merges and drops, and splitting. All are the project's Refinement, and can be undone."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz.analysis.overview import label_counts
from textviz.fingerprint import fingerprint
from textviz.ingest import scales
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import sure_dates
from textviz.ingest.language import LANGUAGES
from textviz.ingest.origin import UNITS
from textviz.ingest.refine import Filter, Refinement, refine
from textviz.wording import say

MOST_CHOICES = 2_000


def _merge(key: str) -> None:
    chosen = st.session_state[f"{key}-labels"]
    if chosen:
        into = st.session_state[f"{key}-into"].strip() or chosen[0]
        state.edit(lambda now: {"refinement": now.refinement.merging(chosen, into)})


def all_labels(loaded: Corpus, refinement: Refinement) -> pd.DataFrame:
    return label_counts(refine(loaded, refinement))


def _labels() -> None:
    project, now = state.project(), state.project().refinement
    counts = jobs.run(all_labels, project.loaded, replace(now, with_labels=(), dropped_labels=()))
    show.text(say("columns.labels"), "heading")
    if counts.empty:
        return show.text(say("corpus.no_labels"), "caption")
    sizes = dict(counts.nlargest(MOST_CHOICES, "documents").sort_index().itertuples(index=False))
    # A chosen label stays on offer when other filters leave it no documents.
    sizes |= dict.fromkeys((x for x in (*now.with_labels, *now.dropped_labels) if x not in sizes), 0)

    def counted(name: str) -> str:
        return f"{name} ({sizes[name]:,})"

    controls.several("corpus.with_labels", sizes, names=counted, field="refinement.with_labels")
    controls.several("corpus.dropped_labels", sizes, names=counted, field="refinement.dropped_labels")
    key = f"merge-{fingerprint(list(sizes))}"
    with st.form(key, border=False), show.bar():
        controls.multiselect(
            say("corpus.merge_labels"), sizes, format_func=counted, key=f"{key}-labels",
            help=say("corpus.merge_labels_help"),
        )  # fmt: skip
        st.text_input(say("corpus.merge_into"), key=f"{key}-into", width=170)
        st.form_submit_button(say("words.merge"), on_click=_merge, args=(key,))
    in_use = label_counts(jobs.corpus())
    show.text(say("corpus.labels_in_use"), "heading")
    show.table(in_use, say("columns.labels"), height=280)


def _set_date(name: str, end: date, day: date | None) -> None:
    state.adjust("refinement", **{name: "" if day in (None, end) else str(day)})


def _dates(loaded: Corpus) -> None:
    known = loaded.dates[~np.isnat(loaded.dates)]
    if not len(known):
        return
    widget = partial(st.date_input, min_value=date.min, max_value=date.max, format="YYYY-MM-DD")
    ends = {"since": known.min().item(), "until": known.max().item()}
    for column, (name, end) in zip(st.columns(2), ends.items(), strict=True):
        chosen, store = getattr(state.project().refinement, name), partial(_set_date, name, end)
        day = sure_dates([chosen])[0].item() if len(chosen) == 10 else end
        with column:
            controls.bound(widget, f"corpus.{name}", day, store, help=say("corpus.dates_help"))


def column_values(loaded: Corpus, column: str) -> tuple[dict[str, int], bool]:
    """The count of each value, where there are few enough to choose from, and whether all are numbers."""
    counts, numeric = loaded.categories(column).value_counts(), loaded.numbers(column) is not None
    if numeric:
        counts = counts.iloc[np.argsort(scales.parse_numbers(counts.index.to_series()), kind="stable")]
    few = len(counts) <= (12 if numeric else MOST_CHOICES) and counts.index.str.len().max() <= 200
    return counts.to_dict() if few else {}, numeric


def _column_filter(loaded: Corpus) -> None:
    texts = [layout.text for layout in loaded.origin.layouts]
    others = [name for name in loaded.columns if (name,) not in texts]
    column = controls.select("corpus.filter_column", ["", *others], names=lambda x: x or say("columns.text"))
    counts, numeric = jobs.run(column_values, loaded, column) if column else ({}, False)
    now = state.project().refinement
    key = f"filter-{fingerprint((column, now.filters))}"
    with st.form(key, border=False), show.bar():
        if counts:
            values = controls.multiselect(
                say("corpus.filter_values"), counts, key=f"{key}-values",
                format_func=lambda x: f"{x or say('corpus.blank')} ({counts[x]:,})",
            )  # fmt: skip
            rule: dict[str, Any] = {"values": values}
        elif numeric:
            rule = {
                x: st.number_input(say(f"corpus.filter_{x}"), value=None, key=f"{key}-{x}")
                for x in ("low", "high")
            }
        else:
            rule = {"contains": st.text_input(say("corpus.filter_contains"), key=f"{key}-words")}
        keep, leave = (st.form_submit_button(say(f"corpus.filter_{x}")) for x in ("keep", "leave_out"))
    if (keep or leave) and (new := Filter(column, **rule, exclude=leave)) != Filter(column, exclude=leave):
        state.adjust("refinement", filters=(*now.filters, new))
        st.rerun()


def _unit_name(unit: str) -> str:
    return say("corpus.as_loaded" if unit == "none" else f"corpus.split_{unit}")


def _splitting() -> None:
    unit_column, length_column = st.columns(2)
    with unit_column:
        unit = controls.select("corpus.further", UNITS, names=_unit_name, field="refinement.split")
    if unit == "length":
        with length_column:
            controls.number("corpus.length", 20, 100_000, field="refinement.length", step=100)


def draw() -> None:
    loaded = state.project().loaded
    outcome = st.container()
    left, right = st.columns(2, gap="large")
    with right:
        show.text(say("corpus.view_documents"), "heading")
        _dates(loaded)
        _column_filter(loaded)
        controls.segmented("corpus.language", ("", *LANGUAGES), field="refinement.language")
        _splitting()
        controls.toggle("corpus.drop_duplicates", field="refinement.drop_duplicates")
    with left, show.problems():
        _labels()
    with outcome, show.problems():
        show.text(say("corpus.in_use", count=len(jobs.corpus()), loaded=len(loaded)), "note")
