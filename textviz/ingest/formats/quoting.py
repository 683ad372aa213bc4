"""Rows from the lines of a CSV file, by the csv module, also where an export left its quotes unescaped."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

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


def records(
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


def swallowed(row: Row, lines: list[str], separator: str, known: list[set[str]]) -> list[Row]:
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
