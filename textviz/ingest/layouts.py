"""Decides what each column of a table is used for: as chosen, as a known export has it, or by guess."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from textviz.ingest import columns as guess
from textviz.ingest.cells import guess_separator
from textviz.ingest.columns import Columns
from textviz.ingest.exports import Export, export_of, matching
from textviz.ingest.origin import Layout, ReadOptions
from textviz.ingest.sources import guess_source

USES = ("text", "labels", "date", "id", "source")
_PLURAL = re.compile(r"(?i)(label|tag|keyword|topic|categorie)s|关键词")


def _chosen(columns: Columns, options: ReadOptions) -> dict[str, tuple[str, ...]]:
    """The columns for each use that the user has settled. A choice holds for the files that have it."""
    chosen = {}
    for use in USES:
        if (wanted := getattr(options, use)) is not None:
            names = [wanted] if isinstance(wanted, str) else wanted
            found = tuple(dict.fromkeys(x for name in names if name and (x := guess.find(name, columns))))
            if found or (not wanted and use != "text"):
                chosen[use] = found
    return chosen


def _known(export: Export, sample: Columns, columns: Columns) -> dict[str, tuple[str, ...]]:
    known = {}
    for use in USES:
        names = [name for pattern in getattr(export, use) for name in matching(pattern, list(sample))[:1]]
        if use == "text" and len(names) < len(export.text):  # with no abstract, there may be a full text
            names += [
                name for name in sample if names and name not in names and guess.hint(name, "text") == 4
            ]
        if use == "id":
            names = [name for name in names if guess.is_distinct(columns[name])]
        if use != "text":  # the first that is filled, unless another is far fuller
            filled = {name: sum(map(bool, sample[name])) for name in names}
            names = [x for x in names if filled[x] > max(filled.values()) * (0.9 if use == "date" else 0)][:1]
        # In a list of papers, other columns that look like labels or ids are volumes, issues and the like.
        if names or (export.text and use in ("labels", "id") and export.name):
            known[use] = tuple(names)
    return known


def _separator(columns: Columns, labels: Sequence[str]) -> str:
    cells = [cell for name in labels for cell in columns[name]]
    return guess_separator(cells, plural=any(map(_PLURAL.search, labels)))


def guess_layout(
    columns: Columns, options: ReadOptions, *, added: Sequence[str], fallback: Sequence[str], prose: bool
) -> Layout:
    """The uses of `columns`, where `options` do not settle them.

    added: the columns that hold the names of folders and files
    fallback: those of them that are the labels, if no column is named as such
    prose: whether each row is a whole text file
    """
    sample = guess.sampled({name: cells for name, cells in columns.items() if name not in added})
    export = export_of(list(sample))
    uses = _known(export, sample, columns) | _chosen(columns, options)
    system = matching(export.system, list(sample)) if export.system else []
    survey = bool(system) and not export.text
    asked = [name for name in sample if name not in system and (survey or guess.is_question(name))]
    if not (asked or export.text):
        written = [name for name in sample if guess.is_written(name, sample[name])]
        asked = written if len(written) > 1 else []
    questions = [name for name in asked if guess.is_open(name, sample[name])]

    def free(*others: str) -> Columns:
        used = {*others, *(name for names in uses.values() for name in names)}
        return {name: cells for name, cells in sample.items() if name not in used}

    if "text" not in uses:
        answers = {name: sample[name] for name in questions if name in free()} if survey else {}
        uses["text"] = ("text" if prose else guess.guess_text(answers or free(*system) or sample),)
    if "date" not in uses:
        uses["date"] = (guess.guess_date(free()),)
    if "id" not in uses:
        uses["id"] = (guess.guess_id(free(), columns),)
    if "labels" not in uses:
        by_name = bool(prose or export.text or fallback)
        found = guess.guess_labels(free(*system, *questions), by_name=by_name, alone=len(free()) == 1)
        uses["labels"] = (found,) if found else tuple(fallback)
    if "source" not in uses:
        others = {name: columns[name] for name in sample if name not in (*uses["text"], *uses["id"])}
        by_chapter = prose and "chapter" in sample and "file" not in columns
        uses["source"] = ("chapter" if by_chapter else "" if prose else guess_source(others),)
    separator = options.label_separator
    if separator is None:
        separator = _separator(columns, [name for name in uses["labels"] if name in sample])
    date, ids = "".join(uses["date"]), "".join(uses["id"])
    return Layout(
        tuple(columns), uses["text"], uses["labels"], date, ids, separator,
        name=export.name, questions=tuple(questions), source="".join(uses["source"]),
    )  # fmt: skip


def changed_layout(layout: Layout, columns: Columns, options: ReadOptions) -> Layout:
    """`layout`, with those choices of `options` that apply to its `columns`."""
    chosen = _chosen(columns, options)
    uses: dict[str, Any] = {use: x if use in ("text", "labels") else "".join(x) for use, x in chosen.items()}
    labels, separator = chosen.get("labels", layout.labels), options.label_separator
    if separator is None:
        separator = layout.label_separator if labels == layout.labels else _separator(columns, labels)
    return replace(layout, **uses, label_separator=separator, main_text="", day_first=None, year_first=None)
