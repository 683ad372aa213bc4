"""Finds the row of column names in a grid of cells, below any title, and names the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from textviz.ingest.columns import unique
from textviz.ingest.names import is_column_name
from textviz.ingest.wrapping import ends_sentence, width

Row = Sequence[str]
LOOK = 200  # the rows that are looked at
_VALUE = re.compile(r"[-+$¥￥]?\d[\d\s.,:/%年月日TZ+-]*$")  # a number, a date or a time


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _evidence(row: Row, below: Sequence[Row]) -> int:
    """Above 0 where the row is unlike those below it in the ways that names are."""
    total = 0
    for place, cell in enumerate(row):
        if not cell:
            continue
        cells = _column(below, place)
        values = sum(bool(_VALUE.match(x)) for x in cells) > len(cells) / 2
        counts = Counter(cells)
        widths = sorted(map(width, cells))
        if _VALUE.match(cell):
            total -= 2
        elif counts[cell] > 1 or (counts[cell] and len(counts) < len(cells) and not is_column_name(cell)):
            total -= 2 if is_column_name(cell) and counts[cell] > len(cells) / 5 else 1
        elif is_column_name(cell):
            total += 3 if len(cell.split()) == 1 or len(row) > 1 else 1
        elif values:
            total += 2
        elif width(cell) > 40 or (ends_sentence(cell) and not cell.endswith(("?", "？"))):
            total -= 1
        else:  # far shorter than its cells, or none of its few categories
            shorter = len(cells) >= 3 and width(cell) <= min(24, widths[len(widths) // 20] / 2)
            total += shorter or (len(cells) >= 6 and 3 * len(counts) <= len(cells))
    return total


def find_header(rows: Sequence[Row]) -> int:
    """The row's number, from 1, or 0 if the first row is data."""
    numbers = [n for n, row in enumerate(rows[:LOOK], 1) if any(map(str.strip, row))]
    top = [[cell.strip() for cell in rows[n - 1]] for n in numbers]
    if not top:
        return 0
    usual = median(len(_filled(row)) for row in top[len(top) // 2 :])
    for place, row in enumerate(top[:30]):
        below, filled = top[place + 1 :], _filled(row)
        names = sum(map(is_column_name, filled))
        if max(map(len, map(_filled, top))) == 1:  # one column, where a title looks like any other row
            named = [n for n, x in zip(numbers[:4], top, strict=False) if _only_a_name(_filled(x)[0])]
            return (
                named[0] if named else numbers[0] if _evidence(filled, list(map(_filled, below))) > 0 else 0
            )
        if not below:
            return numbers[place] if names else 0
        if len(filled) < 0.6 * usual and names < 2 and not _is_header(row, below):
            continue  # a title, or a line about the export
        if _heads(row, below[0], below[1:]):
            continue
        return numbers[place] if _evidence(row, below) > 0 else 0
    return 0


def _only_a_name(cell: str) -> bool:
    return is_column_name(cell) and len(cell.split()) == 1


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """For a thinly filled row: its few names stand over the data, and no fuller header follows."""
    later = any(sum(map(is_column_name, x)) > sum(map(is_column_name, row)) for x in below[:10])
    return not later and not row[0] and any(map(_only_a_name, row))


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
