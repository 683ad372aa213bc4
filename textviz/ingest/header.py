"""Finds the row of column names in a grid of cells, below any title, and names the columns."""

import re
from collections.abc import Sequence
from statistics import median

from textviz.han import width
from textviz.ingest.columns import unique
from textviz.ingest.names import is_column_name
from textviz.ingest.sentences import ends_sentence

Row = Sequence[str]
LOOK = 200  # the rows that are looked at
_VALUE = re.compile(r"[-+$¥￥]?\d[\d\s.,:/%年月日TZ+-]*$")  # a number, a date or a time


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _evidence(row: Row, below: Sequence[Row]) -> int:
    """Above 0 where the row is unlike those below it in the ways that names are."""
    below = [other for other in below if other != row]  # joined files repeat their header
    total = 0
    for place, cell in enumerate(row):
        if not cell:
            continue
        cells = _column(below, place)
        distinct = set(cells)
        if _VALUE.match(cell) or (cell in distinct and len(distinct) < 0.8 * len(cells)):
            total -= 2
        elif is_column_name(cell):
            total += 3 if len(cell.split()) == 1 else 2
        elif sum(bool(_VALUE.match(x)) for x in cells) > len(cells) / 2:
            total += 2
        elif width(cell) > 40 or (ends_sentence(cell) and not cell.endswith(("?", "？"))):
            total -= 1
        else:  # far shorter than its cells, or none of its few categories
            widths = sorted(map(width, cells))
            times = 2 if len(cells) >= 3 else 4
            shorter = bool(cells) and width(cell) <= min(24, widths[len(widths) // 20] / times)
            total += shorter or (len(cells) >= 6 and 3 * len(distinct) <= len(cells))
    return total


def _lone_header(cells: list[str]) -> int | None:
    """In one column a title looks like any other row, and a short review like a name."""
    for place, cell in enumerate(cells[:4]):
        if is_column_name(cell) and len(cell.split()) == 1 and not any(map(ends_sentence, cells[:place])):
            return place
    widths = sorted(map(width, cells[1:]))
    named = is_column_name(cells[0]) and cells[0].istitle()
    coded = re.fullmatch(r"[A-Za-z]\w*", cells[0], re.ASCII) and widths and 2 * width(cells[0]) <= widths[0]
    return 0 if named or coded else None


def _header(top: Sequence[Row]) -> int | None:
    usual = median(len(_filled(row)) for row in top[len(top) // 2 :])
    names = [len(set(filter(is_column_name, row))) for row in top[:30]]
    plain = next((n for n, x in enumerate(names) if x >= 2 and _evidence(top[n], top[n + 1 :]) >= 4), None)
    for place, row in enumerate(top[:30]):
        below = top[place + 1 :]
        if not below:
            return place if names[place] else None
        # A title, or a line about the export. A header may be as thin, where an index column has no name.
        thin = len(_filled(row)) < 0.6 * usual and place != plain and bool(row[0] or not names[place])
        if not thin and not _heads(row, below[0], below[1:]):
            return place if _evidence(row, below) > 0 else plain
    return plain


def find_header(rows: Sequence[Row]) -> int:
    """The row's number, from 1, or 0 if the first row is data."""
    numbers = [n for n, row in enumerate(rows[:LOOK], 1) if any(map(str.strip, row))]
    top = [[cell.strip() for cell in rows[n - 1]] for n in numbers]
    if not top:
        return 0
    lone = all(len(_filled(row)) == 1 for row in top)
    place = _lone_header([_filled(row)[0] for row in top]) if lone else _header(top)
    return 0 if place is None else numbers[place]


def end_of_table(rows: Sequence[Row], header: int) -> int:
    """The count of rows without a footer: lone first cells, set off by a blank row from a fuller table."""
    end = len(rows)
    while end > max(header, len(rows) - 20) and not "".join(rows[end - 1][1:]).strip():
        end -= 1
    filled = [bool("".join(row).strip()) for row in rows[end:]]
    if not any(filled) or filled[0]:
        return len(rows)
    counts = {len(_filled(row)) for row in rows[header:end][-LOOK:]} - {0}
    return end + filled.index(True) if counts and min(counts) > 1 else len(rows)


def _heads(upper: Row, lower: Row, below: Sequence[Row]) -> bool:
    """`upper` only titles or groups the names in `lower`."""
    if any(_VALUE.match(cell) for cell in lower) or not below:
        return False
    fuller = len(set(_filled(lower))) > len(set(_filled(upper)))
    evidence = _evidence(lower, below)
    return evidence >= 2 and (fuller or evidence > _evidence(upper, below) + 2)


def column_names(rows: Sequence[Row], header: int, n_columns: int) -> list[str]:
    """A repeated name is told apart by its group in the row above, or else by a number; "" for none."""

    def cells(number: int) -> list[str]:
        row = [" ".join(cell.split()) for cell in rows[number - 1]] if 0 < number <= len(rows) else []
        return (row + [""] * n_columns)[:n_columns]

    above = cells(header - 1)
    grouped = len(_filled(above)) > 1
    names: list[str] = []
    seen, group = set(), ""
    for place, (name, upper) in enumerate(zip(cells(header), above, strict=True), 1):
        group = upper or group
        if grouped and not name:  # a cell merged over both rows
            name = upper
        names.append(f"{name} ({group})" if name in seen and grouped else name or unnamed(place))
        seen |= {name} - {""}
    return unique(names)


def unnamed(place: int) -> str:
    return f"column {place}"
