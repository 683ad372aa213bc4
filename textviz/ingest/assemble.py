"""Makes one Corpus of what was read from the files. Files with the same columns share their guesses."""

import re
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
import pandas as pd

from textviz.ingest import columns as guess
from textviz.ingest.columns import Columns
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import parse_dates
from textviz.ingest.formats.tagged import DIALECTS
from textviz.ingest.labels import guess_separator, parse_labels
from textviz.ingest.names import hint
from textviz.ingest.origin import Layout, ReadOptions
from textviz.ingest.split import LENGTH, split
from textviz.wording import Note, note

FEW_FILES, LONG_FILE = 50, 3_000  # so few files, typically of so many characters, are cut into pieces
_LITERATURE = {dialect.name for dialect in DIALECTS}


@dataclass
class Table:
    """One file's rows. A file that is one text has one row, and the `unit` by which it is best cut."""

    name: str
    format: str
    columns: Columns
    unit: str = ""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


@dataclass
class Group:
    files: list[int]  # places among the tables
    columns: Columns
    folders: tuple[str, ...]  # the columns that hold folder names
    file: str  # the column that holds file names, if there are several files


def _units(tables: list[Table], options: ReadOptions) -> list[str]:
    """One file, or a few long ones, would be too few documents to find topics in."""
    if options.split or options.length:
        return [options.split or "length"] * len(tables)
    texts = [table.columns["text"][0] for table in tables if table.unit]
    cut = len(tables) == 1 or (0 < len(texts) < FEW_FILES and median(map(len, texts)) > LONG_FILE)

    def unit(table: Table) -> str:
        text = table.columns["text"][0]
        if (breaks := text.count("\n")) < 5 and len(text) > LONG_FILE * (breaks + 1):
            return "length"
        return table.unit if breaks else "none"

    return [unit(table) if cut and table.unit else "none" for table in tables]


def _places(tables: list[Table]) -> list[list[str]]:
    """Each file's path, without the folders that all have in common."""
    paths = [table.name.split("/") for table in tables]
    start = 0
    while all(len(path) > start + 1 and path[start] == paths[0][start] for path in paths):
        start += 1
    return [path[start:] for path in paths]


def _stem(name: str) -> str:
    return re.sub(r"(?<=.)\.[A-Za-z]\w{0,7}(\.gz)?$", "", name)


def _groups(tables: list[Table], paths: list[list[str]]) -> list[Group]:
    folders = [[re.sub(r"(?i)\.zip$", "", name) for name in path[:-1]] for path in paths]
    levels = [[x[n] if n < len(x) else "" for x in folders] for n in range(max(map(len, folders)))]
    levels = [level for level in levels if len(set(level) - {""}) > 1]
    added = [*levels, [_stem(path[-1]) for path in paths]] if len(tables) > 1 else []
    alike: dict[tuple[bool, frozenset[str]], list[int]] = {}
    for place, table in enumerate(tables):
        alike.setdefault((bool(table.unit), frozenset(table.columns)), []).append(place)
    groups = []
    for files in alike.values():
        own = list(tables[files[0]].columns)
        columns = {name: [cell for n in files for cell in tables[n].columns[name]] for name in own}
        names = guess.unique([*own, *["folder"] * len(levels), "file"])[len(own) :]
        for name, values in zip(names, added, strict=False):
            columns[name] = [values[n] for n in files for _ in range(len(tables[n]))]
        groups.append(Group(files, columns, tuple(names[:-1]), names[-1] if added else ""))
    return groups


def _layout(group: Group, first: Table, options: ReadOptions, by_file: bool) -> Layout:
    """A choice holds for the files that have its columns. `by_file` makes file names the last resort."""

    def chosen(names: tuple[str, ...] | str | None) -> tuple[str, ...] | None:
        if not names:
            return None if names is None else ()
        wanted = [names] if isinstance(names, str) else names
        return tuple(x for name in wanted if (x := guess.find(name, group.columns))) or None

    text, labels, date, ids = map(chosen, (options.text, options.labels, options.date, options.id))
    sample = guess.sampled({x: y for x, y in group.columns.items() if x not in (*group.folders, group.file)})

    def free() -> Columns:
        used = [name for names in (text, labels, date, ids) for name in names or ()]
        return {name: cells for name, cells in sample.items() if name not in used}

    def some(name: str) -> tuple[str, ...]:
        return (name,) if name else ()

    if first.format in _LITERATURE:
        text, labels = text or ("title", "abstract"), ("keywords",) if labels is None else labels
    text = text or ("text" if first.unit else guess.guess_text(free() or sample),)
    date = some(guess.guess_date(free())) if date is None else date
    ids = some(guess.guess_id(free(), group.columns)) if ids is None else ids
    if labels is None:
        labels = (
            some(guess.named_labels(free()))
            or group.folders
            or some("" if first.unit else guess.unnamed_labels(free(), alone=len(free()) == 1))
            or some(group.file if by_file else "")
        )
    separator = options.label_separator
    if separator is None:
        own = [name for name in labels if name in sample]
        plural = any(re.search(r"(?i)(label|tag|keyword|topic|categorie)s|关键词", name) for name in own)
        separator = guess_separator([x for name in own for x in group.columns[name]], plural=plural)
    return Layout(tuple(group.columns), text, labels, "".join(date), "".join(ids), separator)


def _documents(columns: Columns, layout: Layout, options: ReadOptions) -> tuple[Corpus, Layout]:
    texts = columns[layout.text[0]]
    if len(layout.text) > 1:
        rows = zip(*(columns[name] for name in layout.text), strict=True)
        texts = ["\n\n".join(cell for cell in row if cell.strip()) for row in rows]
    # A column stays among the metadata unless the corpus holds all that it says.
    used = {layout.id, *(x[0] for x in (layout.text, layout.labels) if len(x) == 1)} - {"file"}
    used |= {name for name in layout.text if hint(name, "text") > 2}
    days = np.full(len(texts), "NaT", "datetime64[D]")
    notes: list[Note] = []
    if not options.text and hint(layout.text[0], "text") < 3 and guess.is_categorical(texts[:500]):
        notes.append(note("ingest.doubtful_text", column=layout.text[0]))
    if layout.date:
        dates = parse_dates(columns[layout.date], options.day_first)
        days, layout = dates.days, replace(layout, day_first=dates.day_first)
        if dates.doubtful:
            key = "ingest.assumed_day_first" if dates.day_first else "ingest.assumed_month_first"
            notes.append(note(key, column=layout.date, example=dates.doubtful))
        if dates.unread:
            example = dates.unread[0][:40]
            notes.append(
                note("ingest.unread_dates", count=len(dates.unread), column=layout.date, example=example)
            )
        elif not any(":" in cell for cell in columns[layout.date]):
            used.add(layout.date)
    labelled = {name: columns[name] for name in layout.labels}
    kept = {name: cells for name, cells in columns.items() if name not in used}
    corpus = Corpus(
        texts=texts,
        labels=parse_labels(labelled, layout.label_separator) if labelled else [[] for _ in texts],
        ids=[cell.strip() for cell in columns[layout.id]] if layout.id else [""] * len(texts),
        dates=days,
        sources=np.arange(len(texts)),
        metadata=pd.DataFrame(kept, index=range(len(texts)), dtype="str"),
        notes=tuple(notes),
    )
    return corpus, layout


def _joined(parts: list[Corpus]) -> Corpus:
    return Corpus(
        texts=[x for part in parts for x in part.texts],
        labels=[x for part in parts for x in part.labels],
        ids=[x for part in parts for x in part.ids],
        dates=np.concatenate([part.dates for part in parts]),
        sources=np.arange(sum(map(len, parts))),
        metadata=pd.concat([part.metadata for part in parts], ignore_index=True).fillna(""),
        notes=tuple(x for part in parts for x in part.notes),
    )


def assemble(tables: list[Table], options: ReadOptions) -> tuple[Corpus, list[Layout], list[dict]]:
    """The corpus, its layouts, and for each table what its FileReport says of them."""
    paths, units = _places(tables), _units(tables, options)
    groups = _groups(tables, paths)
    for name in (*(options.text or ()), *(options.labels or ()), options.date, options.id):
        if name:
            guess.require(name, [group.columns for group in groups])
    parts: list[Corpus] = []
    layouts: list[Layout] = []
    layout_of: dict[int, int] = {}
    for group in groups:
        first = tables[group.files[0]]
        by_file = bool(first.unit) and 1 < len(group.files) < FEW_FILES and units[group.files[0]] != "none"
        part, layout = _documents(group.columns, _layout(group, first, options, by_file), options)
        layout_of |= dict.fromkeys(group.files, len(layouts))
        parts.append(part)
        layouts.append(layout)
    order = [place for group in groups for place in group.files]
    files = np.repeat(order, [len(tables[place]) for place in order])
    corpus = parts[0]
    if len(parts) > 1:
        corpus, files = _joined(parts).take(np.argsort(files, kind="stable")), np.sort(files)
    named = [
        "/".join(path) if x.unit and len(tables) > 1 else "" for x, path in zip(tables, paths, strict=True)
    ]
    ids = [
        x or named[n] or str(row)
        for row, (x, n) in enumerate(zip(corpus.ids, files.tolist(), strict=True), 1)
    ]
    corpus = replace(corpus, ids=ids, sources=np.arange(len(corpus)))
    if set(units) != {"none"}:
        corpus, parents = split(corpus, [units[n] for n in files], options.length or LENGTH)
        files = files[parents]
        # The lines of a file with a document a line are unrelated, unlike the paragraphs of a novel.
        apart = np.array([bool(x.unit) and unit == "line" for x, unit in zip(tables, units, strict=True)])
        corpus = replace(corpus, sources=np.cumsum((np.diff(parents, prepend=-1) > 0) | apart[files]) - 1)
    counts = np.bincount(files, minlength=len(tables)).tolist()
    facts = [{"split": units[n], "layout": layout_of[n], "documents": counts[n]} for n in range(len(tables))]
    return replace(corpus, ids=guess.unique(corpus.ids)), layouts, facts
