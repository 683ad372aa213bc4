"""The load report. Columns are chosen again from the corpus; other changes read the files again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.corpus import columns
from textviz.analysis.overview import files_in_order, report_table
from textviz.fingerprint import fingerprint
from textviz.ingest.cells import SEPARATORS as LABEL_SEPARATORS
from textviz.ingest.decode import ENCODINGS
from textviz.ingest.formats.delimited import SEPARATORS
from textviz.ingest.origin import PER_FILE, UNITS, FileReport, Layout, Origin, ReadOptions
from textviz.ingest.samples import sample
from textviz.ingest.split import LENGTH
from textviz.wording import say

_NEED_FILES = (*PER_FILE, "split", "length")
_UNSEEN = {" ": "corpus.space", "\t": "corpus.tab"}
_DOUBTS = ("ingest.doubtful_encoding", "ingest.unknown_encoding")


class Guesses:
    """Draws a control for each guess, and collects those that the user has changed."""

    def __init__(self, key: str, locked: bool) -> None:
        self.changed: dict[str, Any] = {}
        self._key, self._locked = key, locked

    def _draw(self, widget: Any, name: str, now: Any, **kwargs: Any) -> None:
        label = f"corpus.{name}" if name in _NEED_FILES else f"corpus.{name}_from"
        key, locked = f"{self._key}-{name}", self._locked and name in _NEED_FILES
        new = widget(say(label), help=say(f"{label}_help"), key=key, disabled=locked, **kwargs)
        if new != now:
            self.changed[name] = new

    def one(self, name: str, now: Any, choices: Mapping[Any, str], **kwargs: Any) -> None:
        named = {**choices, now: choices.get(now, str(now))}
        kwargs |= {"index": list(named).index(now), "format_func": lambda x: named.get(x, x)}
        self._draw(st.selectbox, name, now, options=named, **kwargs)

    def several(self, name: str, now: tuple[str, ...], choices: tuple[str, ...]) -> None:
        empty = say("corpus.none")
        self._draw(controls.multiselect, name, list(now), options=choices, default=now, placeholder=empty)

    def number(self, name: str, now: int, low: int) -> None:
        self._draw(st.number_input, name, now, min_value=low, value=now)


def _or_none(choices: Iterable[str]) -> dict[str, str]:
    return {"": say("corpus.none")} | {x: say(_UNSEEN[x]) if x in _UNSEEN else x for x in choices}


def _column_guesses(guesses: Guesses, layout: Layout) -> None:
    with st.container(horizontal=True):
        guesses.several("text", layout.text, layout.columns)
        guesses.several("labels", layout.labels, layout.columns)
        separators = _or_none([*LABEL_SEPARATORS, "/", " "])
        guesses.one("label_separator", layout.label_separator, separators, accept_new_options=True)
        guesses.one("date", layout.date, _or_none(layout.columns))
        guesses.one("id", layout.id, _or_none(layout.columns))


def _date_order(guesses: Guesses, layout: Layout) -> None:
    if layout.day_first is None and not layout.year_first:
        return
    orders = ("day", "month") if layout.year_first is None else ("day", "month", "year")
    now = "year" if layout.year_first else "day" if layout.day_first else "month"
    guesses.one("day_first", now, {order: say(f"corpus.{order}_first") for order in orders})
    if order := guesses.changed.pop("day_first", None):
        guesses.changed |= {"day_first": order == "day", "year_first": order == "year"}


def _file_guesses(guesses: Guesses, file: FileReport, origin: Origin) -> None:
    with st.container(horizontal=True):
        if origin.sample:  # its file is known to be read right
            file = replace(file, encoding="", separator=None, header=None)
        if file.encoding or (file.skipped and file.skipped.key in ("ingest.binary", *_DOUBTS)):
            guesses.one("encoding", file.encoding, ENCODINGS, accept_new_options=True)
        if file.separator is not None:
            guesses.one("separator", file.separator, _or_none(SEPARATORS), accept_new_options=True)
        if file.header is not None:
            guesses.number("header", file.header, 0)
        if len(file.sheets) > 1:
            guesses.one("sheet", file.sheet, {"": say("corpus.like_sheets")} | {x: x for x in file.sheets})
        if not file.skipped:
            _date_order(guesses, origin.layouts[file.layout])
            units = {unit: say(f"corpus.split_{unit}") for unit in UNITS}
            if origin.layouts[file.layout].has_turns and file.split == "none":
                units = {"turn": say("corpus.split_turn")} | units
            guesses.one("split", "turn" if "turn" in units else file.split, units)
            if file.split == "length":
                guesses.number("length", origin.options.length or LENGTH, 1)


def _options(origin: Origin, file: FileReport, changed: dict[str, Any], to_all: bool) -> ReadOptions:
    old = origin.options
    new: dict[str, Any] = {}
    if changed.keys() & PER_FILE and len(origin.layouts) == 1:  # its columns may now have other names
        new = dict.fromkeys(("text", "labels", "date", "id", "source"))
    for name, value in changed.items():
        if name in PER_FILE:
            by_file = {"": value} if to_all else dict(getattr(old, name)) | {file.name: value}
            new[name] = tuple(by_file.items())
        elif name in ("text", "labels"):  # what was chosen for files with other columns still holds
            here = origin.layouts[file.layout].columns
            new[name] = (*value, *(x for x in getattr(old, name) or () if value and x not in here))
        else:
            new[name] = value
    return replace(old, **new)


def _apply(origin: Origin, file: FileReport, changed: dict[str, Any], to_all: bool) -> None:
    options = _options(origin, file, changed, to_all)
    if changed.keys().isdisjoint(_NEED_FILES):
        columns.choose(**{name: getattr(options, name) for name in changed})
    elif origin.sample:
        columns.use(jobs.run(sample, origin.sample, **options.keywords()))
    elif options != origin.options:
        columns.use(jobs.run(columns.read_files, columns.uploads(), options))


def _is_doubtful(file: FileReport) -> bool:
    return any(note.key in _DOUBTS for note in (*file.notes, file.skipped) if note)


def doubts() -> None:
    """Offers the encodings, with previews, for the first file whose encoding is in doubt."""
    origin, files = state.project().loaded.origin, columns.uploads()
    file = next(filter(_is_doubtful, files_in_order(origin)), None)
    if not (file and files):
        return
    key = f"doubt-{state.workspace().id}-{fingerprint(origin)}"
    box = st.expander(say("corpus.other_encodings"), key=key, on_change="rerun")
    if box.open:
        with box, show.problems():
            if encoding := columns.encoding_choice(files, file.name, f"{key}-table"):
                _apply(origin, file, {"encoding": encoding}, to_all=len(origin.report) == 1)


def draw() -> None:
    origin = state.project().loaded.origin
    if not origin.report:
        return show.text(say("corpus.no_report"), "note")
    locked = bool(origin.batches) or not (origin.sample or columns.uploads())
    if locked:
        show.text(say("batches.locked" if origin.batches else "corpus.files_gone"), "note")
    form = st.container()
    files = files_in_order(origin)
    if len(files) > 1:
        n_read = sum(not file.skipped for file in files)
        show.text(say("corpus.files_read", read=n_read, total=len(files)), "heading")
    clicked = show.table(
        report_table(origin, files),
        say("corpus.view_report"),
        select=len(files) > 1,
        widths={"remarks": "large"},
    )
    file = files[clicked] if clicked is not None else next(x for x in files if not x.skipped)
    guesses = Guesses(f"guess-{state.workspace().id}-{fingerprint((origin, file.name))}", locked)
    with form:
        if len(files) > 1:
            show.text(say("corpus.guesses_for", name=file.name), "caption")
        if not file.skipped:
            _column_guesses(guesses, origin.layouts[file.layout])
        _file_guesses(guesses, file, origin)
        to_all = len(files) == 1 or (
            bool(file.encoding or file.sheets) and st.checkbox(say("corpus.to_all"), disabled=locked)
        )
        show.notes(filter(None, [file.skipped, *file.notes]))
        show.notes(note for batch in origin.batches if batch.number == file.batch for note in batch.notes)
        if guesses.changed.get("text") == []:
            show.text(say("corpus.choose_text"), "note")
        elif guesses.changed:
            with show.problems():
                _apply(origin, file, guesses.changed, to_all)
