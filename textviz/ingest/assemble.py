"""Makes one Corpus of what was read from the files. Files with the same columns share their guesses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
import pandas as pd

from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest import books, sources
from textviz.ingest import columns as guess
from textviz.ingest.cells import in_one_spelling, joined, parse_labels, remainder, usual_spellings
from textviz.ingest.columns import Columns
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import parse_dates, without_placeholders
from textviz.ingest.decode import without_entities
from textviz.ingest.formats.transcripts import is_role
from textviz.ingest.layouts import USES, changed_layout, guess_layout
from textviz.ingest.origin import Layout, Origin, ReadOptions
from textviz.ingest.split import LENGTH, paragraphs, plain_unit, split
from textviz.wording import Note, note

FEW_FILES, LONG_FILE = 50, 3_000  # so few files, typically of so many characters, are cut into pieces
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z]\w{0,7}(\.gz)?$")
_COLUMN_NOTES = re.compile(
    r"ingest\.(doubtful_text|other_questions|assumed_\w+|unread_dates|blank_texts|no_dates|spellings)"
)


@dataclass
class Table:
    """One file's rows. A file that is one text has one row, and the `unit` by which it is best cut."""

    name: str
    columns: Columns
    unit: str = ""
    rows: Sequence[int] = ()  # their numbers in the file, unless they count from 1
    headings: frozenset[str] = frozenset()  # of its chapters, where its format marks them

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


@dataclass
class Group:
    """Files with the same columns, as one table."""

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
        if not breaks:
            return "none"
        return plain_unit(text) if table.unit == "plain" else table.unit

    return [unit(table) if cut and table.unit else "none" for table in tables]


def _in_chapters(table: Table) -> Table:
    """A text that has chapters, with a row for each. What stands before the first has no number."""
    found = books.chapters(paragraphs(table.columns["text"][0]), table.headings)
    if not found:
        return table
    columns = {name: cells * len(found) for name, cells in table.columns.items()}
    columns["text"] = ["\n\n".join(parts) for _, parts in found]
    columns["chapter"] = [str(n or "") for n, _ in enumerate(found, bool(found[0][0]))]
    columns["heading"] = [heading for heading, _ in found]
    return replace(table, columns=columns, rows=[1] * len(found))


def _has_turns(table: Table) -> bool:
    return Layout(tuple(table.columns), ()).has_turns


def _name_speakers(tables: list[Table], names: list[str]) -> None:
    """The "Speaker 2" of one file is not that of the next, so each takes the name of its file."""
    talks = [(table, name) for table, name in zip(tables, names, strict=True) if _has_turns(table)]
    files = Counter(speaker for table, _ in talks for speaker in set(table.columns["speaker"]))
    shared = {speaker for speaker, count in files.items() if count > 1 and is_role(speaker)}
    for table, name in talks:
        table.columns["speaker"] = [f"{x} ({name})" if x in shared else x for x in table.columns["speaker"]]


def _places(tables: list[Table]) -> list[list[str]]:
    """Each file's path, without the folders that all have in common."""
    paths = [table.name.split("/") for table in tables]
    start = 0
    while all(len(path) > start + 1 and path[start] == paths[0][start] for path in paths):
        start += 1
    return [path[start:] for path in paths]


def _groups(tables: list[Table], paths: list[list[str]]) -> list[Group]:
    folders = [[re.sub(r"(?i)\.zip$", "", name) for name in path[:-1]] for path in paths]
    levels = [[x[n] if n < len(x) else "" for x in folders] for n in range(max(map(len, folders)))]
    levels = [level for level in levels if len(set(level) - {""}) > 1]
    stems = [_SUFFIX.sub("", path[-1]) for path in paths]
    _name_speakers(tables, guess.unique(stems))
    added = [*levels, stems] if len(tables) > 1 or _has_turns(tables[0]) else []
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


def _texts(columns: Columns, layout: Layout) -> tuple[list[str], str, list[str]]:
    """The texts, their longest column, and those of its cells that the texts do not give back."""
    if len(layout.text) == 1:
        main = layout.text[0]
        texts = again = [without_entities(cell) if "&" in cell else cell for cell in columns[main]]
    else:
        main = max(layout.text, key=lambda name: sum(map(len, columns[name])))
        rows, place = list(zip(*map(columns.__getitem__, layout.text), strict=True)), layout.text.index(main)
        texts = [without_entities(joined(row)) for row in rows]
        again = [remainder(x, row[:place], row[place + 1 :]) for x, row in zip(texts, rows, strict=True)]
    lost = [] if again == columns[main] else zip(columns[main], again, strict=True)
    return texts, main, ["" if cell == found else cell for cell, found in lost]


def _documents(columns: Columns, layout: Layout, options: ReadOptions) -> tuple[Corpus, Layout]:
    texts, main, lost = _texts(columns, layout)
    written = {main: lost} if lost else {}
    layout = replace(layout, main_text=main)
    # A column stays among the metadata unless the corpus shows all that it says.
    used = {layout.id, *(layout.labels if len(layout.labels) == 1 else ())} - {"file", "", "speaker"}
    as_written = options.as_written or ()
    days = np.full(len(texts), "NaT", "datetime64[D]")
    notes: list[Note] = []
    if not options.text and guess.hint(main, "text") < 3 and main not in layout.questions:
        if guess.is_categorical(texts[:500]):
            notes.append(note("ingest.doubtful_text", column=main))
    elif not options.text and (others := [name for name in layout.questions if name not in layout.text]):
        notes.append(note("ingest.other_questions", questions="; ".join(name[:80] for name in others[:5])))
    if layout.date:
        dates = parse_dates(columns[layout.date], options.day_first, options.year_first)
        days, layout = dates.days, replace(layout, day_first=dates.day_first, year_first=dates.year_first)
        if layout.date not in as_written:
            days, said = without_placeholders(days, columns[layout.date], layout.date)
            notes += said
        if dates.doubtful:
            order = "year" if dates.year_first else "day" if dates.day_first else "month"
            notes.append(note(f"ingest.assumed_{order}_first", column=layout.date, example=dates.doubtful))
        if dates.unread:
            example = dates.unread[0][:40]
            notes.append(
                note("ingest.unread_dates", count=len(dates.unread), column=layout.date, example=example)
            )
        elif not any(":" in cell for cell in columns[layout.date]):
            used.add(layout.date)
    labelled = {name: columns[name] for name in layout.labels}
    labels = parse_labels(labelled, layout.label_separator) if labelled else [[]] * len(texts)
    if labelled and labelled.keys().isdisjoint(as_written):
        usual = usual_spellings(name for names in labels for name in names)
        if others := [name for name, spelling in usual.items() if name != spelling]:
            example = f"{others[0]} → {usual[others[0]]}"
            notes.append(
                note("ingest.spellings", count=len(others), column=layout.labels[0], example=example)
            )
        labels = in_one_spelling(labels, usual)
    used -= set(layout.text)
    kept = {name: cells for name, cells in columns.items() if name not in used and name != main}
    written |= {name: cells for name, cells in columns.items() if name in used}
    corpus = Corpus(
        texts=texts,
        labels=labels,
        ids=[cell.strip() for cell in columns[layout.id]] if layout.id else [""] * len(texts),
        dates=days,
        sources=np.arange(len(texts)),
        metadata=pd.DataFrame(kept, index=range(len(texts)), dtype="str"),
        notes=tuple(notes),
        written=pd.DataFrame(written, index=range(len(texts)), dtype="str"),
    )
    return corpus, layout


def _corpus(
    groups: list[Columns], layouts: list[Layout], places: list[np.ndarray], options: ReadOptions
) -> tuple[Corpus, tuple[Layout, ...]]:
    """The documents of all groups, each at its place. Those with no id of their own have ""."""
    for name in (*(options.text or ()), *(options.labels or ()), options.date, options.id, options.source):
        if name and not any(guess.find(name, columns) for columns in groups):
            known = list(dict.fromkeys(column for columns in groups for column in columns))
            raise TextvizError("ingest.no_column", name=name, columns=", ".join(known[:200]))
    parts, made = zip(*(_documents(x, y, options) for x, y in zip(groups, layouts, strict=True)), strict=True)
    corpus, notes = parts[0], [x for part in parts for x in part.notes]
    if len(parts) > 1:
        corpus = corpus.followed_by(*parts[1:]).take(np.argsort(np.concatenate(places)))
    if not any(map(guess.LETTER.search, corpus.texts)):
        raise TextvizError("ingest.wordless_column", name=", ".join(layouts[0].text))
    if blank := sum(map(str.isspace, corpus.texts)) + corpus.texts.count(""):
        notes.append(note("ingest.blank_texts", count=blank))
    return replace(corpus, notes=tuple(notes)), made


def _row_ids(corpus: Corpus) -> list[str]:
    """Rows are counted from below the header, blank ones too, and on through all files and sheets."""
    headers = np.array([*(file.header or 0 for file in corpus.origin.report), 0])[corpus.files]
    steps = np.diff(corpus.rows, prepend=0)
    starts = (steps <= 0) | (np.diff(corpus.files, prepend=-2) != 0)
    return list(map(str, np.cumsum(np.where(starts, np.maximum(corpus.rows - headers, 1), steps)).tolist()))


def _line_numbers(text: str, lines: list[str]) -> list[int]:
    if text.count("\n") == len(lines) - 1:
        return list(range(len(lines)))
    numbers, start, number = [], 0, 0
    for line in lines:
        found = text.find(line, start)
        numbers.append(number := number + text.count("\n", start, found))
        start = found + len(line)
    return numbers


def _with_sources(corpus: Corpus) -> Corpus:
    """Each row is its own source, unless it is part of a text, or a column says whose it is."""
    layouts = corpus.origin.layouts
    texts = [
        not x.skipped and layouts[x.layout].is_prose and x.split not in ("line", "none")
        for x in corpus.origin.report
    ]
    own = np.where(np.array([*texts, False])[corpus.files], -1 - corpus.files, np.arange(len(corpus)))
    names = corpus.column(corpus.source_column) if corpus.source_column else pd.Series([""] * len(corpus))
    return replace(corpus, sources=sources.shared(own, names))


def _split(corpus: Corpus, prose: np.ndarray) -> Corpus:
    """Cut as its report says. `prose` is a mask of the files that are one text each."""
    origin = corpus.origin
    units = np.array([file.split for file in origin.report])
    if (units != "none").any():
        # The pieces of a text are the only table that it has, but a table's rows are remembered whole.
        uncut = corpus.remembering() if (units[~prose] != "none").any() else corpus
        corpus, parents = split(uncut, units[corpus.files].tolist(), origin.options.length or LENGTH)
        rows, starts = corpus.rows.copy(), np.searchsorted(parents, np.arange(len(uncut) + 1))
        for row in np.flatnonzero(prose[uncut.files]):
            part = slice(starts[row], starts[row + 1])
            by_line = units[uncut.files[row]] == "line"
            pieces = corpus.texts[part]
            rows[part] += _line_numbers(uncut.texts[row], pieces) if by_line else range(len(pieces))
        # The lines of a file with a document a line are unrelated, unlike the paragraphs of a novel.
        apart = (prose & (units == "line"))[corpus.files]
        own = np.where(apart, -1 - np.arange(len(corpus)), corpus.sources)
        corpus = replace(corpus, rows=rows, sources=pd.factorize(own)[0].astype(np.int64))
    counts = np.bincount(corpus.files, minlength=len(units)).tolist()
    report = tuple(replace(file, documents=n) for file, n in zip(origin.report, counts, strict=True))
    return replace(corpus, origin=replace(origin, report=report))


def assemble(tables: list[Table], origin: Origin) -> Corpus:
    """One corpus of `tables`, which are the files of `origin` that were not skipped."""
    options, report = origin.options, list(origin.report)
    read = np.array([place for place, file in enumerate(report) if not file.skipped])
    paths, units = _places(tables), _units(tables, options)
    for n, table in enumerate(tables):
        if table.unit and units[n] != "none":
            tables[n] = _in_chapters(table)
            if len(tables[n]) > 1 and not options.split:  # the lines of a book are its paragraphs
                units[n] = "paragraph"
    groups, layouts = _groups(tables, paths), []
    for place, group in enumerate(groups):
        first = tables[group.files[0]]
        by_file = bool(first.unit) and 1 < len(group.files) < FEW_FILES and units[group.files[0]] != "none"
        fallback = group.folders or ([group.file] if by_file else [])
        if _has_turns(first) and not group.folders:
            fallback = ["speaker"]
        added, prose = (*group.folders, group.file), bool(first.unit)
        layouts.append(guess_layout(group.columns, options, added=added, fallback=fallback, prose=prose))
        for n in group.files:
            report[read[n]] = replace(report[read[n]], split=units[n], layout=place)
    owners = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    places = [np.flatnonzero(np.isin(owners, group.files)) for group in groups]
    corpus, made = _corpus([group.columns for group in groups], layouts, places, options)
    corpus = replace(
        corpus,
        origin=replace(origin, layouts=made, report=tuple(report)),
        files=read[owners],
        rows=np.concatenate([table.rows or np.arange(1, len(table) + 1) for table in tables]),
    )
    named = ["/".join(x) if y.unit and len(tables) > 1 else "" for x, y in zip(paths, tables, strict=True)]
    numbers = _row_ids(corpus)
    if made[0].is_prose and made[0].source == "chapter":
        numbers = [chapter or "0" for chapter in corpus.metadata["chapter"]]
    ids = [x or named[n] or y for x, n, y in zip(corpus.ids, owners.tolist(), numbers, strict=True)]
    texts = np.isin(np.arange(len(report)), read[[bool(table.unit) for table in tables]])
    return _split(_with_sources(replace(corpus, ids=guess.unique(ids))), texts)


def choose_columns(
    corpus: Corpus,
    *,
    text: str | Sequence[str] | None = None,
    labels: str | Sequence[str] | None = None,
    date: str | None = None,
    id: str | None = None,
    source: str | None = None,
    as_written: str | Sequence[str] | None = None,
    label_separator: str | None = None,
    day_first: bool | None = None,
    year_first: bool | None = None,
) -> Corpus:
    """`corpus`, before any refinement, with other columns in use. It needs no file.

    text, labels, date, id, source, as_written, label_separator, day_first, year_first:
        as for `read`; None leaves one as it is
    """
    require_type("corpus", corpus, Corpus)
    choices = ReadOptions.among(locals()).keywords()
    origin, uncut = corpus.origin, corpus if corpus.whole is None else corpus.whole
    if not origin.layouts:
        raise TextvizError("ingest.no_columns")
    kept = origin.options.keywords()
    for name, detail in (("labels", "label_separator"), ("date", "day_first"), ("date", "year_first")):
        if name in choices:
            kept.pop(detail, None)
    if len(origin.layouts) == 1:  # what is not chosen now must not be guessed another way
        kept |= {name: getattr(origin.layouts[0], name) for name in USES}
    options = ReadOptions.of(**kept | choices)
    layout_of = np.array([*(file.layout for file in origin.report), 0])[uncut.files]
    places = [np.flatnonzero(layout_of == n) for n in range(len(origin.layouts))]
    groups, layouts = [], []
    for old, rows in zip(origin.layouts, places, strict=True):
        groups.append({name: uncut.column(name).iloc[rows].tolist() for name in old.columns})
        layouts.append(changed_layout(old, groups[-1], options))
    new, made = _corpus(groups, layouts, places, options)
    same_ids = np.array([x.id == y.id for x, y in zip(origin.layouts, made, strict=True)])[layout_of]
    ids = zip(same_ids, uncut.ids, new.ids, _row_ids(uncut), strict=True)
    new = replace(
        uncut,
        **{name: getattr(new, name) for name in ("texts", "labels", "dates", "metadata", "written")},
        ids=guess.unique([old if same else own or row for same, old, own, row in ids]),
        name=corpus.name,
        notes=(*new.notes, *(x for x in corpus.notes if not _COLUMN_NOTES.match(x.key))),
        origin=replace(origin, options=options, layouts=made),
    )
    if [x.source for x in made] != [x.source for x in origin.layouts]:
        new = _with_sources(new)
    was_cut = uncut is not corpus and len(uncut) != sum(file.documents for file in origin.report)
    return _split(new, np.zeros(len(origin.report), bool)) if was_cut else new
