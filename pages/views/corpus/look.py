"""The list of what was done to the data and what is doubtful, each with its way to change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.parts import jobs, show, state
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


def _button(label: str, action: Callable[[], None]) -> None:
    st.button(say(label), key=state.unique("look"), on_click=action)


def _as_written(corpus: Corpus, note: Note) -> None:
    kept, values = corpus.origin.options.as_written or (), dict(note.values)
    with st.popover(say("look.change"), key=f"look-{fingerprint(note)}"):
        kind = note.key.removeprefix("look.")
        names = [str(values["column"])] if "column" in values else list(kept)
        show.text(say("look.keep_as_written"), "caption")
        for name in jobs.run(mended_columns, corpus).get(kind, names):
            box, label = st.columns([1, 9], vertical_alignment="center")
            with label:
                show.text(name)
            key = f"written-{fingerprint((state.workspace().id, note, name, kept))}"
            if box.checkbox(say("look.change"), name in kept, key, label_visibility="collapsed") != (
                name in kept
            ):
                columns.choose(as_written=sorted(set(kept) ^ {name}))


def _copies(corpus: Corpus) -> None:
    shown = st.popover(say("look.see"), key="duplicates", on_change="rerun")
    if shown.open:
        with shown.container(width=640):
            table = jobs.run(duplicates, corpus)[["count", "text"]]
            show.table(table, say("corpus.duplicates_title"), quotes=True, height=260)
    _button("corpus.remove_duplicates", partial(state.adjust, "refinement", drop_duplicates=True))


def _leave_out(speakers: list[str]) -> None:
    rule = Filter("speaker", tuple(speakers), exclude=True)
    state.edit(lambda now: {"refinement": replace(now.refinement, filters=(*now.refinement.filters, rule))})


def _remedy(corpus: Corpus, note: Note) -> None:
    """Notes on the text, the labels and the source need none: those are chosen just above."""
    kind = note.key.partition(".")[2]
    if kind in ("no_dates", "spellings", "codes", "as_written") and corpus.origin.layouts:
        _as_written(corpus, note)
    elif kind == "copies":
        _copies(corpus)
    elif kind == "interviewer":
        _button("look.leave_out_interviewer", lambda: _leave_out(interviewers(corpus)))
    elif kind == "languages":
        for code in LANGUAGES:
            _button(f"look.only_{code}", partial(state.adjust, "refinement", language=code))
    elif any(part in kind for part in _ABOUT_READING):
        _button("look.change", partial(state.set_option, "corpus.view", "report"))


def draw(corpus: Corpus) -> None:
    if not (notes := jobs.run(data_notes, corpus)):
        return
    with st.container(border=True, gap="xxsmall", key="look"):
        show.text(say("look.title"), "heading")
        for note in notes:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                show.text(note)
                _remedy(corpus, note)
