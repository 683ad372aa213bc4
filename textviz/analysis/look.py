"""One look at the data: what was done to it by default, and what is doubtful."""

from collections.abc import Iterator

import numpy as np

from textviz.ingest import scales
from textviz.ingest.cells import is_non_answer
from textviz.ingest.corpus import Corpus
from textviz.ingest.places import interviewers
from textviz.wording import Note, note

_MOST_GROUPS = 200  # a column with more values holds no groups and no scale
_HANDFUL = 5  # documents; a smaller group says nothing
_NAMED = 4


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + ("…" if len(names) > _NAMED else "")


def mended_columns(corpus: Corpus) -> dict[str, dict[str, str]]:
    """Columns with samples of what was mended in them.

    "codes" for no answer and "unread" cells among numbers are left out, and "spellings" are joined.
    """
    found: dict[str, dict[str, str]] = {"codes": {}, "unread": {}, "spellings": {}}
    used = {name for x in corpus.origin.layouts for name in (*x.text, x.id, x.date)}
    for name in corpus.columns:
        if name in used or name in (corpus.origin.options.as_written or ()):
            continue
        if (cells := corpus.column(name)).nunique() > _MOST_GROUPS:
            continue
        if (numbers := scales.numbers(cells)) is not None:
            if codes := scales.missing_codes(numbers):
                found["codes"][name] = "/".join(map(str, codes))
            if unread := [cell for cell in cells[np.isnan(numbers)].unique() if not is_non_answer(cell)]:
                found["unread"][name] = unread[0][:40]
        elif (differs := (usual := corpus.categories(name)) != cells.str.strip()).any():
            found["spellings"][name] = f"{cells[differs].iloc[0][:60]} → {usual[differs].iloc[0][:60]}"
    return found


def _on_sources(corpus: Corpus) -> Iterator[Note]:
    n_sources = len(np.unique(corpus.sources))
    if corpus.source_column and n_sources < len(corpus):
        yield note("look.sources", column=corpus.source_column, count=n_sources)
    if (asking := interviewers(corpus)) and len(asking) < corpus.column("speaker").nunique():
        count = int(corpus.column("speaker").isin(asking).sum())
        yield note("look.interviewer", names=_listed(asking), count=count)


def _on_labels(corpus: Corpus) -> Iterator[Note]:
    columns = [name for layout in corpus.origin.layouts for name in layout.labels]
    is_guess = columns and corpus.origin.options.labels is None and max(map(len, corpus.labels)) == 1
    n_small = sum(len(rows) < _HANDFUL for rows in corpus.label_rows.values())
    if is_guess and n_small > max(len(corpus.label_rows) / 2, 2 * _HANDFUL):
        yield note("look.labels", column=columns[0], count=len(corpus.label_rows), small=n_small)


def data_notes(corpus: Corpus) -> list[Note]:
    """All that a reader should know of how `corpus` was read. Pages, commands and reports repeat these."""
    notes = list(corpus.notes)
    told = {dict(x.values)["column"] for x in notes if x.key == "ingest.spellings"}
    mended = mended_columns(corpus)
    for kind in ("codes", "unread"):
        if samples := [f"{name} ({x})" for name, x in mended[kind].items()]:
            notes.append(note(f"look.{kind}", columns=_listed(samples)))
    if names := [name for name in mended["spellings"] if name not in told]:
        notes.append(note("look.spellings", columns=_listed(names), example=mended["spellings"][names[0]]))
    if kept := corpus.origin.options.as_written:
        notes.append(note("look.as_written", columns=_listed(list(kept))))
    # In a conversation, "Yes." and the interviewer's questions come again and again.
    if corpus.is_duplicate.any() and not any(layout.has_turns for layout in corpus.origin.layouts):
        notes.append(note("look.copies", count=int(corpus.is_duplicate.sum())))
    if corpus.is_mixed:
        notes.append(note("look.languages"))
    return [*notes, *_on_sources(corpus), *_on_labels(corpus)]
