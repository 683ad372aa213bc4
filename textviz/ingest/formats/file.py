"""One file while it is read: its bytes, the user's options for it, and what the report will say of it."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from textviz import progress
from textviz.errors import TextvizError
from textviz.ingest import header, limits
from textviz.ingest.cells import written
from textviz.ingest.columns import Columns, unique
from textviz.ingest.decode import ENCODINGS, SURE, UNKNOWN, detect, preview, without_entities
from textviz.ingest.origin import ReadOptions
from textviz.wording import Note, note

OPENING = 1_000_000


@dataclass
class File:
    """A file that is being read."""

    name: str
    data: bytes
    options: ReadOptions
    facts: dict[str, Any] = field(default_factory=dict)  # fields of its FileReport
    notes: list[Note] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # the number of each row read, unless they count from 1
    unit: str = ""  # for a file that is one text, how it is best cut; "plain" is left to `plain_unit`
    headings: frozenset[str] = frozenset()  # of its chapters, where its format marks them

    @property
    def suffix(self) -> str:
        """In lower case, and without ".gz"."""
        return self.name.lower().removesuffix(".gz").rpartition(".")[2]

    def option(self, name: str) -> Any:
        """The user's choice of the option `name` for this file, or None."""
        return self.options.for_file(name, self.name)

    def tell(self, key: str, **values: str | int | float) -> None:
        """Adds the note `key`, with its `values`, to the file's report."""
        self.notes.append(note(key, **values))

    def tell_lines(self, key: str, lines: list[int]) -> None:
        """Adds the note `key` about `lines`, if there are any."""
        if lines:
            listed = ", ".join(map(str, lines[:10]))
            self.tell(key, count=len(lines), lines=listed + "…" if len(lines) > 10 else listed)

    def _encoding(self) -> str:
        encoding, confidence = detect(self.data)
        if not encoding:
            raise TextvizError("ingest.binary")
        if confidence < UNKNOWN and encoding != "cp1252":  # a few Western words always score that low
            raise TextvizError("ingest.unknown_encoding")
        if confidence < SURE:
            name = ENCODINGS.get(encoding, encoding)
            self.tell("ingest.doubtful_encoding", encoding=name, example=preview(self.data, encoding))
        return encoding

    def _stream(self, content: io.BytesIO) -> io.TextIOWrapper:
        if "encoding" not in self.facts:
            self.facts["encoding"] = self.option("encoding") or self._encoding()
        try:
            stream = io.TextIOWrapper(content, self.facts["encoding"], errors="replace")
            marked = stream.read(1) == "\ufeff"
            stream.seek(0)
            stream.read(marked)
        except (LookupError, UnicodeError) as error:
            raise TextvizError("ingest.bad_encoding", encoding=self.facts["encoding"]) from error
        return stream

    @cached_property
    def opening(self) -> str:
        """The first OPENING characters."""
        return self._stream(io.BytesIO(self.data)).read(OPENING)

    def text(self) -> str:
        """With every kind of line end as "\\n"."""
        return "".join(self.lines())

    def lines(self) -> Iterator[str]:
        """As `text`, without holding it all."""
        content = io.BytesIO(self.data)
        stream, undecoded = self._stream(content), 0
        while batch := stream.readlines(1 << 20):
            progress.report(content.tell() / len(self.data))
            undecoded += "".join(batch).count("\ufffd")
            batch[-1] = batch[-1].removesuffix("\x1a")
            yield from batch
        if undecoded and self.option("encoding"):  # a guessed encoding decodes all; these were there before
            self.tell("ingest.undecoded", count=undecoded, encoding=self.facts["encoding"])

    def prose(self, text: str, title: str = "", date: str = "", unit: str = "paragraph") -> Columns:
        """The one row of a file that is one `text`, with its `title` and `date`. It is best cut by `unit`."""
        self.unit = unit
        return {"text": [without_entities(text)], "title": [title], "date": [date]}

    def header_row(self, rows: Sequence[header.Row]) -> int:
        """The last row of `rows` that names the columns, from 1, as chosen or else found; 0 for none."""
        chosen = self.option("header")
        if chosen is not None and not (isinstance(chosen, int) and 0 <= chosen <= len(rows)):
            raise TextvizError("ingest.bad_header", rows=len(rows))
        self.facts["header"] = header.find_header(rows) if chosen is None else int(chosen)
        return self.facts["header"]

    def columns(self, rows: Sequence[header.Row], header_row: int) -> Columns:
        """The cells of `rows` below `header_row`, less blank rows, repeats of the header, and totals."""
        if any("".join(row).strip() for row in rows[: max(header.first_row(rows, header_row) - 1, 0)]):
            self.tell("ingest.above_header", row=header_row)
        if (end := header.end_of_table(rows, header_row)) < len(rows):
            self.tell(
                "ingest.below_table", row=end + 1, example=" ".join(map("".join, rows[end:]))[:60].strip()
            )
        names_row = rows[header_row - 1] if header_row and len(rows[header_row - 1]) > 1 else None
        numbered = enumerate(rows[header_row:end], header_row + 1)
        self.rows = [n for n, row in numbered if row != names_row and any(map(str.strip, row))]
        if totals := header.totals(rows, self.rows):
            self.tell("ingest.total_rows", rows=", ".join(map(str, totals[:10])), count=len(totals))
            self.rows = sorted(set(self.rows) - set(totals))
        body = [rows[n - 1] for n in self.rows]
        limits.check_documents(len(body))
        n_columns = max(map(len, [*body, names_row or ()]))
        if n_columns > limits.COLUMNS:
            raise TextvizError("ingest.too_many_columns", limit=limits.COLUMNS)
        found = {}
        for place, name in enumerate(header.column_names(rows, header_row, n_columns)):
            cells = [row[place] if place < len(row) else "" for row in body]
            if name != header.unnamed(place + 1) or any(map(str.strip, cells)):
                found[name] = cells
        return found


def tabulate(records: Iterable[dict[str, str]]) -> Columns:
    """The columns of `records`, with "" for a field that one lacks."""
    columns: Columns = {}
    count = 0
    for count, record in enumerate(records, 1):
        limits.check_documents(count)
        if record.keys() != columns.keys():
            columns |= {name: [""] * (count - 1) for name in record if name not in columns}
            if len(columns) > limits.COLUMNS:
                raise TextvizError("ingest.too_many_columns", limit=limits.COLUMNS)
            record = dict.fromkeys(columns, "") | record
        for name, cell in record.items():
            columns[name].append(cell)
    return columns


def frame_columns(frame: pd.DataFrame) -> tuple[Columns, tuple[str, ...]]:
    """The columns of `frame` as text, and the names of those that hold its index, unless that just counts."""
    parts = [(" ".join(map(str, x)) if isinstance(x, tuple) else str(x), cells) for x, cells in frame.items()]
    if frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame))):
        parts += [
            (str(x or "index"), frame.index.get_level_values(n)) for n, x in enumerate(frame.index.names)
        ]
    names = unique([name for name, _ in parts])
    columns = {
        name: list(map(written, cells.tolist())) for name, (_, cells) in zip(names, parts, strict=True)
    }
    return columns, tuple(names[frame.shape[1] :])
