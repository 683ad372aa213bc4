"""Files, folders and uploads to a Corpus, with a report of what was read, guessed and skipped."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from textviz import progress
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.ingest import limits
from textviz.ingest.assemble import FEW_FILES, Table, assemble
from textviz.ingest.columns import LETTER
from textviz.ingest.corpus import Corpus
from textviz.ingest.files import Found, Source, Unpacker, name_of
from textviz.ingest.formats import read_file
from textviz.ingest.formats.file import File, frame_columns
from textviz.ingest.formats.transcripts import read_transcript, turn_heads
from textviz.ingest.origin import PER_FILE, FileReport, Origin, ReadOptions
from textviz.ingest.split import pieces
from textviz.wording import Note, note

Place = str | PathLike[str]
# Notes on a file that only the load report has, and those that are repeated even among many files.
_ROUTINE = ("ingest.above_header", "ingest.page_furniture", "ingest.above_turns")
_REPEATED = ("ingest.joined_sheets", "ingest.repeated_rows", "ingest.locked_chapters", "ingest.revised_doc")


def read(
    paths: Place | Iterable[Place] | pd.DataFrame,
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
    split: str | None = None,
    length: int | None = None,
    encoding: str | Mapping[str, str] | None = None,
    separator: str | Mapping[str, str] | None = None,
    header: int | Mapping[str, int] | None = None,
    sheet: str | Mapping[str, str] | None = None,
) -> Corpus:
    """The documents of files or of a DataFrame. Whatever is left out is guessed; "" says that there is none.

    paths: a file, a folder, a list of them, or a DataFrame, whose index and columns are kept
    text, labels: a column or several; "folder" and "file" hold the names of those
    date, id: a column
    source: the column that says whose words a row holds; tests take rows of one source together
    as_written: the columns in which 99 is a number, 1970-01-01 is a date, and each spelling is a group
    label_separator: what stands between two labels in a cell
    day_first: whether 03/04/2021 is in April; year_first: whether 21/03/04 is in 2021
    split: "none", "line", "paragraph", "sentence" or "length"; length: a piece's most characters
    encoding, separator, header (its row, from 1; 0 for none), sheet: one value, or a dict by file name
    """
    options = ReadOptions.among(locals())
    if isinstance(paths, pd.DataFrame):
        return _read_frame(paths, options)
    if isinstance(paths, str | PathLike):
        paths = [paths]
    given: list[Any] = list(paths) if isinstance(paths, Iterable) and not hasattr(paths, "read") else [paths]
    if not all(isinstance(path, str | PathLike) for path in given):
        raise TextvizError("ingest.not_paths", kind=type(paths).__name__)
    sources = [Path(os.path.expanduser(path)) for path in given]  # noqa: PTH111  it leaves "~text" alone
    if len(sources) > 1 and not any(map(os.path.exists, sources)):
        raise TextvizError("ingest.not_files", first=str(given[0])[:60])
    return load(sources, options)


def _read_frame(frame: pd.DataFrame, options: ReadOptions) -> Corpus:
    limits.check_documents(len(frame))
    if frame.empty:
        raise TextvizError("ingest.empty_frame")
    columns, index = frame_columns(frame)
    report = (FileReport("DataFrame", "DataFrame"),)
    corpus = assemble([Table("DataFrame", columns)], Origin((), "", options, (), report, index))
    unused = [note("ingest.not_for_frames", name=name) for name in PER_FILE if getattr(options, name)]
    corpus, shared = replace(corpus, name="DataFrame", notes=(*corpus.notes, *unused)), frame.copy(deep=False)
    if corpus.whole is None:
        return replace(corpus, frame=shared)
    return replace(corpus, whole=replace(corpus.whole, frame=shared))


def read_uploads(uploads: Sequence[tuple[str, bytes]], **options: Any) -> Corpus:
    """As `read` with `options`, from `uploads` of a name and a content. Nothing is read from disk."""
    return load(uploads, ReadOptions.of(**options))


def read_table(source: Source) -> pd.DataFrame:
    """The rows of the file `source` as text, with no guess at what its columns are for."""
    with closing(Unpacker().files([source])) as files:
        tables, _ = _read_files(files, ReadOptions(), worded=False)
    if len(tables) > 1:
        raise TextvizError("ingest.one_file", name=name_of(source))
    if tables[0].unit:
        return pd.DataFrame({"text": pieces(tables[0].columns["text"][0], "line")}, dtype="str")
    return pd.DataFrame(tables[0].columns, dtype="str")


def content_of(sources: Sequence[Source], name: str) -> bytes:
    """The bytes of the file among `sources` that the load report calls `name`."""
    with closing(Unpacker().files(sources)) as files:
        return next((data for found, data in files if found == name and isinstance(data, bytes)), b"")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Parsers make millions of objects and free few, which the garbage collector would go over many times."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def load(sources: Sequence[Source], options: ReadOptions, unpacked_bytes: int | None = None) -> Corpus:
    """The corpus of `sources`, read with `options`. Archives may unpack to `unpacked_bytes` in all."""
    try:
        with progress.part(0, 0.8), closing(Unpacker(unpacked_bytes).files(sources)) as files:
            tables, report = _read_files(files, options)
            if options.split != "none":
                _into_turns(tables, report, options)
        tops = tuple(dict.fromkeys(name_of(source).partition("/")[0] for source in sources))
        with progress.part(0.8, 1), _collector_paused():
            corpus = assemble(tables, Origin(tops, "", options, (), tuple(report)))
    except MemoryError:
        raise TextvizError("ingest.out_of_memory") from None
    name = f"{tops[0]} +{len(tops) - 1}" if len(tops) > 1 else tops[0]
    return replace(corpus, name=name, notes=(*corpus.notes, *_notes_on(report)))


def _notes_on(report: list[FileReport]) -> Iterator[Note]:
    if len(report) == 1:
        yield from (x for x in report[0].notes if x.key not in _ROUTINE)
        return
    if failed := _failed(report):
        key = "ingest.some_skipped" if len(failed) > 1 else "ingest.one_skipped"
        yield note(key, count=len(failed), name=failed[0].name)
    if doubts := [x for x in report if any(y.key == "ingest.doubtful_encoding" for y in x.notes)]:
        yield note("ingest.doubtful_encodings", count=len(doubts), name=doubts[0].name)
    yield from (x for file in report for x in file.notes if x.key in _REPEATED)
    if mended := [x for x in report if any("lines" in dict(y.values) for y in x.notes)]:
        yield note("ingest.some_mended", count=len(mended), name=mended[0].name)


def _read_files(
    files: Iterable[Found], options: ReadOptions, worded: bool = True
) -> tuple[list[Table], list[FileReport]]:
    tables, report, n_rows = [], [], 0
    for name, data in files:
        if isinstance(data, TextvizError):
            report.append(FileReport(name, skipped=data.note))
            continue
        if len(data) > 10**7:
            require_memory(3 * len(data), "ingest.needs_memory")
        file, skipped = File(name, data, options), None
        try:
            with _collector_paused():
                columns = read_file(file)
            if columns and not any(columns.values()):
                raise TextvizError("ingest.no_rows")
            if not any(any(map(LETTER.search, cells) if worded else cells) for cells in columns.values()):
                raise TextvizError("ingest.wordless")
            tables.append(Table(name, columns, file.unit, file.rows, file.headings))
            limits.check_documents(n_rows := n_rows + len(tables[-1]))
        except limits.LimitError:
            raise
        except TextvizError as error:
            skipped = error.note
        report.append(FileReport(name, notes=tuple(file.notes), skipped=skipped, **file.facts))
    if not tables:
        raise FilesError(tuple(_failed(report) or report)) if report else TextvizError("ingest.no_files")
    return tables, report


def _into_turns(tables: list[Table], report: list[FileReport], options: ReadOptions) -> None:
    """Makes a table of each transcript, unless they are just a few among many articles."""
    read = [place for place, file in enumerate(report) if not file.skipped]
    texts = {n: table.columns["text"][0] for n, table in enumerate(tables) if table.unit}
    some = list(texts.values())[:: len(texts) // FEW_FILES or 1]
    if len(texts) >= FEW_FILES and 2 * sum(bool(turn_heads(text)) for text in some) < len(some):
        return
    for n, text in texts.items():
        progress.report(n / len(tables))
        file = File(tables[n].name, b"", options, notes=list(report[read[n]].notes))
        if turns := read_transcript(file, text):
            tables[n] = Table(file.name, turns)
            report[read[n]] = replace(report[read[n]], notes=tuple(file.notes))


def _failed(report: list[FileReport]) -> list[FileReport]:
    return [file for file in report if file.skipped and file.skipped.key != "ingest.clutter"]


class FilesError(TextvizError):
    """No file could be read. Names each with its cause."""

    def __init__(self, report: tuple[FileReport, ...]) -> None:
        super().__init__("ingest.nothing_read")
        self.report = report

    def __str__(self) -> str:
        causes = [f"{file.name}: {file.skipped}" for file in self.report[:10]]
        if len(causes) == 1:
            return causes[0]
        if len(self.report) > 10:
            causes.append("…")
        return "\n".join([str(self.note), *causes])
