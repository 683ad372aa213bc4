"""Reads further documents as a corpus was read, and matches their columns to its own by name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import pandas as pd

from textviz.errors import TextvizError
from textviz.ingest.assemble import choose_columns
from textviz.ingest.columns import find
from textviz.ingest.corpus import Corpus
from textviz.ingest.layouts import USES
from textviz.ingest.origin import PER_FILE, Layout
from textviz.ingest.read import Place
from textviz.wording import Note, note

Documents: TypeAlias = Place | Iterable[Place] | pd.DataFrame | Corpus
_NAMED = 20


def _prose_units(corpus: Corpus) -> set[str]:
    layouts = corpus.origin.layouts
    return {x.split for x in corpus.origin.report if x.layout >= 0 and layouts[x.layout].is_prose}


def _settled_by_hand(corpus: Corpus, new: Corpus) -> dict[str, Any]:
    """The user's corrections to how the first files were read, where the guess for `new` needs them too."""
    chosen = {name: {value for _, value in getattr(corpus.origin.options, name)} for name in PER_FILE}
    options = {name: values.pop() for name, values in chosen.items() if len(values) == 1}
    needed = {
        "sheet": all(options.get("sheet") in file.sheets for file in new.origin.report),
        "encoding": any(x.key.startswith("ingest.doubtful_encoding") for x in new.notes),
    }
    is_misread = set(new.columns).isdisjoint(corpus.columns)
    needed |= {"header": is_misread, "separator": is_misread}
    return {name: value for name, value in options.items() if needed[name]}


def read_like(corpus: Corpus, reader: Callable[..., Corpus]) -> Corpus:
    """What `reader(**options)` reads, with the options that make its documents like those of `corpus`."""
    first = {"split": corpus.origin.options.split, "length": corpus.origin.options.length}
    new = reader(**first)
    again = _settled_by_hand(corpus, new)
    # Left to the guess, a text file that comes alone would be cut, though the corpus's files are whole.
    units = _prose_units(corpus)
    are_texts = all(x.is_prose or (x.has_turns and units == {"none"}) for x in new.origin.layouts)
    if len(units) == 1 and _prose_units(new) != units and are_texts:
        again["split"] = units.pop()
    return reader(**first | again) if again else new


def _renamed(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    def renamed(value: Any) -> Any:
        return tuple(map(renamed, value)) if isinstance(value, tuple) else names.get(value, value)

    origin, naming = corpus.origin, (*USES, "columns", "questions", "main_text")
    layouts = tuple(replace(x, **{y: renamed(getattr(x, y)) for y in naming}) for x in origin.layouts)
    options = replace(origin.options, text=None, labels=None, date=None, id=None, source=None)
    return replace(
        corpus,
        metadata=corpus.metadata.rename(columns=names),
        written=corpus.written.rename(columns=names),
        origin=replace(origin, options=options, layouts=layouts, index=renamed(origin.index)),
        whole=None if corpus.whole is None else _renamed(corpus.whole, names),
        frame=None if corpus.frame is None else corpus.frame.rename(columns=names),
    )


def _column_names(corpus: Corpus, new: Corpus, columns: Mapping[str, str]) -> dict[str, str]:
    """The name in `corpus` of each column of `new` that it has: by `columns`, or the same in any case."""
    own = corpus.columns
    for given, holder in ((columns.keys(), new), (columns.values(), corpus)):
        if absent := [name for name in given if name not in holder.columns]:
            raise TextvizError("ingest.no_column", name=absent[0], columns=", ".join(holder.columns))
    if len(set(columns.values())) < len(columns):
        raise TextvizError("batches.matched_twice")
    names = {name: name for name in new.columns if name in own} | dict(columns)
    for name in new.columns:
        if name not in names and (found := find(name, own)) and found not in names.values():
            names[name] = found
    for name, wanted in columns.items():
        if wanted != name and names.get(wanted) == wanted:  # it makes way for the one that the user chose
            names[wanted] = f"{wanted} ({new.name})"
    return names


def _nearest_layout(corpus: Corpus, new: Corpus) -> Layout:
    shared = set(new.columns).intersection
    return max(corpus.origin.layouts, key=lambda x: (len(shared(x.text)) > 0, len(shared(x.columns))))


def _with_uses(new: Corpus, wanted: Layout) -> Corpus:
    """`new`, with its text, labels, date and id from the columns that `wanted` names."""
    present = set(new.columns).__contains__
    uses: dict[str, Any] = {
        "text": tuple(filter(present, wanted.text)),
        "labels": tuple(filter(present, wanted.labels)),
        "date": wanted.date if present(wanted.date) else "",
        "id": wanted.id if present(wanted.id) else "",
        "source": wanted.source if present(wanted.source) and not wanted.is_prose else "",
        "label_separator": wanted.label_separator,
    }
    if not uses["text"]:
        if not (wanted.is_prose or all(x.is_prose for x in new.origin.layouts)):
            columns, text = ", ".join(new.columns[:_NAMED]), " + ".join(wanted.text)
            raise TextvizError("batches.no_text_column", name=new.name, text=text, columns=columns)
        return new  # text files beside tables share no columns, and each keeps its own
    if any(getattr(layout, use) != value for layout in new.origin.layouts for use, value in uses.items()):
        new = _choosing(new, uses)
    if wanted.day_first is not None and any(x.key.startswith("ingest.assumed_") for x in new.notes):
        new = _choosing(new, {"day_first": wanted.day_first, "year_first": wanted.year_first})
    return new


def _choosing(new: Corpus, choices: dict[str, Any]) -> Corpus:
    """As `choose_columns`, which alone would also bring back the rows that a refinement left out."""
    chosen = choose_columns(new, **choices)
    if new.whole is None or chosen.whole is not None:
        return chosen
    return chosen.take(list(dict.fromkeys(new.whole_rows.tolist())))


def unmatched_columns(corpus: Corpus, new: Corpus) -> tuple[list[str], list[str]]:
    """The columns that only `corpus` has, those in use first; and the columns that only `new` has."""
    if not (corpus.origin.layouts and new.origin.layouts):
        return [], []
    names, wanted = _column_names(corpus, new, {}), _nearest_layout(corpus, new)
    unasked = {"file", "", *corpus.origin.index, *new.origin.index}  # columns that reading itself adds
    needed = dict.fromkeys([*wanted.text, wanted.date, *wanted.labels, *wanted.columns])
    missing = [name for name in needed if name not in unasked and name not in names.values()]
    return missing, [name for name in new.columns if name not in unasked and name not in names]


def matched(corpus: Corpus, new: Corpus, columns: Mapping[str, str]) -> tuple[Corpus, list[Note]]:
    """`new` with the column names and uses of `corpus`, and notes on the columns that only one has.

    `columns` gives the name in `corpus` of each column of `new` that is named otherwise.
    """
    names = _column_names(corpus, new, columns)
    if not (corpus.origin.layouts and new.origin.layouts):
        return new, []
    new = _renamed(new, names)
    missing, extra = unmatched_columns(corpus, new)
    notes = [
        note(key, columns=", ".join(found[:_NAMED]))
        for key, found in (("batches.missing_columns", missing), ("batches.extra_columns", extra))
        if found
    ]
    return _with_uses(new, _nearest_layout(corpus, new)), notes
