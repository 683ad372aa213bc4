"""CSV and its kin. A row that does not fit is mended and reported, or else refused by its line."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from statistics import fmean

from textviz.errors import TextvizError
from textviz.ingest import header, limits
from textviz.ingest.columns import Columns, is_column_name
from textviz.ingest.exports import export_of
from textviz.ingest.formats.file import OPENING, File

SEPARATORS = ("\t", ",", ";", "|")
_NO_SEPARATOR = "\uffff"  # not a character, so in no text
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
Row = tuple[str, ...]

csv.field_size_limit(2**31 - 1)


def _cells(text: str, separator: str, *, nested: bool) -> Row:
    """Takes the quotes off whole cells. With `nested`, such a cell may hold quotes that are not doubled."""
    mark = re.escape(separator)
    quoted = rf'"(.*?)"(?={mark}(?! )|$)' if nested else rf'"((?:[^"]|"")*+)"(?={mark}|$)'
    found = re.finditer(rf"{mark}(?:{quoted}|([^{mark}]*))", separator + text.removesuffix("\n"), re.DOTALL)
    return tuple(x[2] if x[1] is None else x[1].replace('""', '"').replace('\\"', '"') for x in found)


def _mended(lines: list[str], separator: str, n_columns: int) -> tuple[Row, int]:
    """A reading of `lines` that begins with a row of the usual width: that row, and its count of lines."""
    readings = [(1, False), (1, True)] if separator == "\t" or n_columns < 2 else [(1, True), (1, False)]
    if len(lines) > 1 and lines[1].count(separator) < n_columns - 1:  # the next line is no row of its own
        readings.insert(0, (len(lines), True))
    for count, nested in readings:
        row = _cells("".join(lines[:count]), separator, nested=nested)
        if len(row) == n_columns and (count == 1 or not any(x[:1] == '"' and "\n" in x for x in row)):
            return row, count
    return _cells(lines[0], separator, nested=False), 1


def _records(
    lines: Iterable[str], separator: str, spaced: bool = False
) -> Iterator[tuple[Row, list[str], bool]]:
    """Each row, the lines that it was read from, and whether its quotes were in order."""
    source, again, taken = iter(lines), deque[str](), list[str]()
    n_columns = 0

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=spaced):
                n_columns = len(cells) or n_columns
                yield tuple(cells), taken, True
                taken.clear()
            return
        except csv.Error:  # a stray quote must not swallow the lines after it
            row, count = _mended(taken, separator, n_columns)
            again.extendleft(reversed(taken[count:]))
            yield row, taken[:count], False
            taken.clear()


def _swallowed(row: Row, lines: list[str], separator: str, known: list[set[str]]) -> list[Row]:
    """The rows that two stray quotes made one cell of, if each of its lines is plainly a row of its own.

    That shows in another column: it counts on from line to line, or holds only values `known` from there.
    """
    apart = [tuple(line.removesuffix("\n").split(separator)) for line in lines if line.strip()]
    if len(row) < 2 or any(len(cells) != len(row) for cells in apart):
        return []
    for place in (n for n, cell in enumerate(row) if "\n" not in cell):
        cells = [x[place] for x in apart]
        numbers = [int(x) for x in cells if x.isdecimal() and len(x) < 19]
        counting = bool(numbers) and numbers == list(range(numbers[0], numbers[0] + len(cells)))
        if counting or all(cell and cell in known[place] for cell in cells):
            return apart
    return []


def _opening_lines(file: File) -> list[str]:
    lines = [line + "\n" for line in file.opening.split("\n", 5000)]
    return lines[:-1] if len(lines) > 5000 or (len(file.opening) == OPENING and len(lines) > 1) else lines


def _is_structured(cells: list[str]) -> bool:
    """A column of numbers, codes, dates or categories, as the clauses of sentences never make."""
    coded = all(len(cell) <= 40 and re.fullmatch(r"\S*\d\S*( [\d:]+)?", cell, re.ASCII) for cell in cells)
    return coded or (len(cells) >= 4 and 2 * len(set(cells)) <= len(cells) and max(map(len, cells)) <= 40)


def _likelihood(lines: list[str], separator: str) -> float:
    parsed = [(row, "".join(raw)) for row, raw, _ in _records(lines, separator) if "".join(row).strip()]
    rows = [row for row, _ in parsed[: header.LOOK]]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    n_columns, count = widths.most_common(1)[0]
    share = count / len(rows)
    for place, row in enumerate(rows[:10]):
        names = [cell for cell in map(str.strip, row) if is_column_name(cell)]
        first = place == 0 and share >= 0.5 and any(" " not in name for name in names)
        brief = all(len(cell) <= 40 and not re.search("[.!?。！？]$", cell) for cell in row)
        if len(row) > 1 and (len(names) >= 2 or first) and brief:
            return 2 + share + len(names) / 1000
    if len(rows[0]) == 1 and is_column_name(rows[0][0].strip()) and " " not in rows[0][0].strip():
        return 0
    even = [row for row in rows if len(row) == n_columns]
    if share < 0.7 or not any(cell.strip() for row in even for cell in row[:-1]):  # only indented
        return 0
    body = list(zip(*even[len(even) > 1 :], strict=True))
    structured = any(_is_structured(list(cells)) for cells in body)
    if separator == "\t":  # in prose, tabs indent; a table has several rows, and a column of short cells
        tabular = len(even) > 1 and (
            structured or any(0 < min(map(len, x)) <= max(map(len, x)) <= 80 for x in body)
        )
        return (1.5 if tabular else 0.5) + share
    quoted = any(f'{separator}"' in raw or f'"{separator}' in raw for _, raw in parsed)
    following = [cell for row in even for cell in row[1:]]
    if not quoted and all(cell.startswith(" ") for cell in following):  # as in a sentence
        return 0
    # Only in Chinese does a sentence go on after a comma with no space.
    tight = share == 1 and all(x[:1].isalpha() and x[0].isascii() for x in following)
    return share + n_columns / 1000 if quoted or structured or tight or header.find_header(even) else 0


def guess_separator(file: File, *, plain: bool) -> str:
    """ "" for one column. A `plain` text file is a table only by its tabs, or under known column names."""
    lines = _opening_lines(file)
    if found := _EXCEL_HINT.match(lines[0]):
        return found[1]
    for separator in SEPARATORS:
        if separator in lines[0] and export_of(next(_records(lines, separator))[0]).name:
            return separator
    scores = {x: _likelihood(lines[:1000], x) for x in SEPARATORS if any(x in line for line in lines[:40])}
    best = max(scores, key=scores.__getitem__, default="")
    return best if best and scores[best] > (2.7 if plain and best != "\t" else 2.2 if plain else 0) else ""


def _parse(file: File, separator: str) -> tuple[list[Row], list[int], list[int]]:
    """The rows, the line on which each begins, and the lines with stray quotes."""
    first = file.opening[:2000].partition("\n")[0]
    spaced = separator != "\t" and 0 < first.count(separator) == first.count(separator + " ")
    rows: list[Row] = []
    starts, strays, line = [], [], 1
    known: list[set[str]] = []
    suspects = {}
    parsed = _records(file.lines(), separator, spaced)
    if separator == "\t" and export_of(first.split("\t")).unquoted:
        parsed = ((_cells(line, separator, nested=False), [line], True) for line in file.lines())
    for row, lines, in_order in parsed:
        if not in_order:
            strays.append(line)
        elif len(lines) > 1 and lines[0].count(separator) == lines[-1].count(separator) == len(row) - 1:
            suspects[len(rows)] = list(lines)
        rows.append(row)
        starts.append(line)
        line += len(lines)
        if len(rows) > limits.DOCUMENTS + header.LOOK:
            limits.check_documents(len(rows))
    if suspects:
        n_columns = max(len(rows[place]) for place in suspects)
        sound = [row for n, row in enumerate(rows[:5000]) if n not in suspects and len(row) >= n_columns]
        known = [{row[place] for row in sound} for place in range(n_columns)]
    for place, lines in reversed(suspects.items()):
        if apart := _swallowed(rows[place], lines, separator, known):
            strays.append(starts[place])
            rows[place : place + 1] = apart
            starts[place : place + 1] = range(starts[place], starts[place] + len(apart))
    if _EXCEL_HINT.match(first + "\n"):
        rows[0] = ()
    elif first.startswith("```"):  # copied from a chat or a wiki
        rows = [() if len(row) == 1 and row[0].startswith("```") else row for row in rows]
    return rows, starts, sorted(strays)


def _fit(file: File, rows: list[Row], starts: list[int], header_row: int, separator: str) -> None:
    """Extra cells are safe only at the end of the last column, when that is the text."""
    places = [n for n in range(header_row, header.end_of_table(rows, header_row)) if rows[n]]
    if not places:
        return
    usual = Counter(len(rows[n]) for n in places).most_common(1)[0][0]
    n_columns = len(rows[header_row - 1]) if header_row else usual
    if header_row and all(len(rows[n]) == n_columns + 1 and rows[n][0].isdigit() for n in places):
        numbered = [rows[n][0] for n in places] == [str(n) for n in range(1, len(places) + 1)]
        if numbered and file.opening.startswith('"'):  # R leaves its row numbers without a name
            rows[header_row - 1] = ("", *rows[header_row - 1])
            return
    uneven = [n for n in places if len(rows[n]) != n_columns]
    long = [n for n in uneven if any(map(str.strip, rows[n][n_columns:]))]
    if long and n_columns:
        even = [rows[n] for n in places[:5000] if len(rows[n]) == n_columns]
        lengths = [fmean(map(len, cells)) for cells in zip(*even, strict=True)]
        if n_columns > 1 and not (lengths and lengths[-1] > 2 * max(lengths[:-1])):
            raise TextvizError(
                "ingest.extra_cells", line=starts[long[0]], found=len(rows[long[0]]), expected=n_columns
            )
        for n in long:
            rows[n] = (*rows[n][: n_columns - 1], separator.join(rows[n][n_columns - 1 :]))
        file.tell_lines("ingest.joined_cells", [starts[n] for n in long])
    short = [starts[n] for n in uneven if len(rows[n]) < min(n_columns, usual) and "".join(rows[n]).strip()]
    file.tell_lines("ingest.short_rows", short)


def read_delimited(file: File, separator: str) -> Columns:
    """The columns of `file`, whose cells have `separator` between them; "" for one column."""
    if len(separator) > 1 or separator in ('"', "\n", "\r"):
        raise TextvizError("ingest.bad_separator", separator=separator)
    file.facts |= {"format": "TSV" if separator == "\t" else "CSV", "separator": separator}
    separator = separator or _NO_SEPARATOR
    rows, starts, strays = _parse(file, separator)
    header_row = file.header_row(rows)
    _fit(file, rows, starts, header_row, separator)
    file.tell_lines("ingest.stray_quotes", strays)
    return file.columns(rows, header_row)
