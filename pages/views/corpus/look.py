"""The list of what was done to the data and what is doubtful, each with its way to change it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.corpus import columns
from textviz.analysis.look import data_notes, mended_columns
from textviz.analysis.overview import duplicates
from textviz.fingerprint import fingerprint
from textviz.ingest.corpus import Corpus
from textviz.ingest.language import LANGUAGES
from textviz.ingest.places import interviewers
from textviz.ingest.refine import Filter
from textviz.wording import Note, say

_ABOUT_READING = ("joined_sheets", "repeated_rows", "other_sheets", "assumed_", "skipped", "some_mended")


def _as_written(corpus: Corpus, note: Note) -> None:
    kept, values = corpus.origin.options.as_written or (), dict(note.values)
    with controls.menu("look.change", key=f"look-{fingerprint(note)}"):
        kind = note.key.removeprefix("look.")
        names = [str(values["column"])] if "column" in values else list(kept)
        names = list(jobs.run(mended_columns, corpus).get(kind, names))
        drawn = [name for name in names if name in kept]
        key = f"written-{fingerprint((state.workspace().id, note, kept))}"
        chosen = controls.multiselect(say("look.keep_as_written"), names, drawn, key=key, width=380)
        if chosen != drawn:
            columns.choose(as_written=sorted(controls.with_change(kept, drawn, chosen)))


def _copies(corpus: Corpus) -> None:
    shown = controls.menu("look.see", key="duplicates", on_change="rerun")
    if shown.open:
        with shown.container(width=640):
            table = jobs.run(duplicates, corpus)[["count", "text"]]
            show.table(table, say("corpus.duplicates_title"), quotes=True, height=260)
    controls.button("corpus.remove_duplicates", partial(state.adjust, "refinement", drop_duplicates=True))


def _leave_out(corpus: Corpus) -> None:
    rule = Filter("speaker", tuple(interviewers(corpus)), exclude=True)
    state.edit(lambda now: {"refinement": replace(now.refinement, filters=(*now.refinement.filters, rule))})


def _remedy(corpus: Corpus, note: Note) -> None:
    """Notes on the text, the labels and the source need none: those are chosen just above."""
    kind = note.key.partition(".")[2]
    if kind in ("no_dates", "spellings", "codes", "as_written") and corpus.origin.layouts:
        _as_written(corpus, note)
    elif kind == "copies":
        _copies(corpus)
    elif kind == "interviewer":
        controls.button("look.leave_out_interviewer", _leave_out, corpus)
    elif kind == "languages":
        for code in LANGUAGES:
            controls.button(f"look.only_{code}", partial(state.adjust, "refinement", language=code))
    elif any(part in kind for part in _ABOUT_READING):
        controls.button("look.change", state.set_option, "corpus.view", "report", key=state.unique("look"))


def draw(corpus: Corpus) -> None:
    if not (notes := jobs.run(data_notes, corpus)):
        return
    with st.container(border=True, gap="xxsmall", key="look"):
        show.text(say("look.title"), "heading")
        for note in notes:
            with show.row(gap="xsmall", wrap=False):
                show.text(note)
                _remedy(corpus, note)
