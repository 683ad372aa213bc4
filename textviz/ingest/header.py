"""Finds the row of column names in a grid of cells, below any title, and names the columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from statistics import median

from textviz.han import width
from textviz.ingest.columns import is_column_name, unique
from textviz.ingest.exports import export_of, matching
from textviz.ingest.sentences import ends_sentence

Row = Sequence[str]
LOOK = 200  # the rows that are looked at
_VALUE = re.compile(r"[-+$¥￥]?\d[\d\s.,:/%年月日TZ+-]*$")  # a number, a date or a time
_TOTAL = re.compile(r"(?i)\s*(?:[合总總小共]\s*[计計]|(?:grand |sub-?)?totals?)\s*[:：]?\s*")
_STATISTIC = re.compile(r"(?i)\s*(?:average|avg|mean|median|sum|count|平均[值分数]?|均值|中位数)\W*")
_NO_NAMES = ("", "Response", "Open-Ended Response")  # what a survey's second header row says of a question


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


def _known_header(rows: Sequence[Row]) -> tuple[int, int]:
    """The first and last header row of a known export, from 1; zeros for any other table."""
    for first, row in enumerate(rows[:5], 1):
        names = [cell.strip() for cell in row]
        if (export := export_of(names)).name:
            last, place = first, names.index(matching(export.signs[0], names)[0])
            below = [n for n, x in enumerate(rows[first : first + 4], first + 1) if "".join(x).strip()]
            for number in below[:2] if export.second_row else ():
                date = "".join(rows[number - 1][place : place + 1])  # every answer has one
                if re.search(r"\d", date) and not date.startswith("{"):
                    break
                last = number
            return first, last
    return 0, 0


def first_row(rows: Sequence[Row], header: int) -> int:
    """Where the header of `rows` begins, if it ends with the row `header`."""
    first, last = _known_header(rows)
    return first if header == last else header


def find_header(rows: Sequence[Row]) -> int:
    """The number of the header's last row in `rows`, from 1, or 0 if the first row is data."""
    if last := _known_header(rows)[1]:
        return last
    numbers = [n for n, row in enumerate(rows[:LOOK], 1) if any(map(str.strip, row))]
    top = [[cell.strip() for cell in rows[n - 1]] for n in numbers]
    if not top:
        return 0
    lone = all(len(_filled(row)) == 1 for row in top)
    place = _lone_header([_filled(row)[0] for row in top]) if lone else _header(top)
    return 0 if place is None else numbers[place]


def end_of_table(rows: Sequence[Row], header: int) -> int:
    """The count of `rows` without a footer: lone first cells, set off by a blank row below the `header`."""
    end = len(rows)
    while end > max(header, len(rows) - 20) and not "".join(rows[end - 1][1:]).strip():
        end -= 1
    filled = [bool("".join(row).strip()) for row in rows[end:]]
    if not any(filled) or filled[0]:
        return len(rows)
    counts = {len(_filled(row)) for row in rows[header:end][-LOOK:]} - {0}
    return end + filled.index(True) if counts and min(counts) > 1 else len(rows)


def _is_total(row: Row) -> bool:
    """It says "Total" or "合计", and holds no sentence."""
    return any(map(_TOTAL.fullmatch, row)) and all(width(x) < 30 and not ends_sentence(x) for x in row)


def _is_statistic(row: Row, rows: Sequence[Row]) -> bool:
    """It says "Average" beside a few numbers. Where others of `rows` say so too, that is an answer."""
    places = [n for n, x in enumerate(row) if _STATISTIC.fullmatch(x) and _column(rows, n).count(x) == 1]
    n_numbers, n_filled = sum(bool(_VALUE.match(x)) for x in row), len(_filled(row))
    is_thin = n_filled < median(len(_filled(x)) for x in rows) and n_numbers >= max(n_filled - 2, 1)
    return bool(places) and max(map(width, row)) < 30 and (is_thin or n_numbers == n_filled - 1 > 1)


def totals(rows: Sequence[Row], numbers: list[int]) -> list[int]:
    """Those of the `numbers` of `rows` that only sum up the others, and the signatures below the last."""
    last = [rows[n - 1] for n in numbers[-LOOK:]]
    statistics = [n for n in numbers[-5:] if _is_statistic(rows[n - 1], last)]
    if not any(map(_is_total, last[-20:])):  # subtotals end in a total
        return statistics
    usual = median(len(_filled(row)) for row in last)
    thin = {n for n in numbers if len(_filled(rows[n - 1])) < usual}
    found = [n for n in numbers if _is_total(rows[n - 1]) and usual > 1 and (n in thin or n == numbers[-1])]
    after = [n for n in numbers if found and n > found[-1]]
    return sorted({*found, *statistics, *(after if len(after) <= 3 and thin.issuperset(after) else ())})


def _completes(upper: Row, lower: Row, below: Sequence[Row]) -> bool:
    """Some names span both rows, and others stand in `lower`, under the name of their group."""
    pairs = list(enumerate(zip_longest(upper, lower, fillvalue="")))
    spanning = any(x and not y and len(_column(below, n)) > 0.9 * len(below) for n, (x, y) in pairs)
    grouped = any(y and not x for _, (x, y) in pairs)
    names = [y not in _column(below, n) for n, (_, y) in pairs if y]
    named = sum(names) > 0.6 * len(names) and not any(map(ends_sentence, lower))
    return spanning and grouped and named and len(_filled(upper)) > 1 and max(map(width, lower)) <= 60


def _heads(upper: Row, lower: Row, below: Sequence[Row]) -> bool:
    """`upper` only titles or groups the names in `lower`."""
    if any(_VALUE.match(cell) for cell in lower) or not below:
        return False
    if _completes(upper, lower, below):
        return True
    fuller = len(set(_filled(lower))) > len(set(_filled(upper)))
    evidence = _evidence(lower, below)
    return evidence >= 2 and (fuller or evidence > _evidence(upper, below) + 2)


def _questions(upper: list[str], lower: list[str]) -> Iterator[str]:
    """The names in the two header rows of a survey."""
    export, question = export_of(upper), ""
    for name, detail in zip(upper, lower, strict=True):
        question = name or question
        if matching(export.system, [name]) or detail.startswith("{") or detail in _NO_NAMES:
            yield name
        else:
            yield detail if export.second_row == "replaces" else f"{question} - {detail}"


def column_names(rows: Sequence[Row], header: int, n_columns: int) -> list[str]:
    """`n_columns` names from the row `header` of `rows`. A repeat takes its group's name, or a number."""

    def cells(number: int) -> list[str]:
        row = [" ".join(cell.split()) for cell in rows[number - 1]] if 0 < number <= len(rows) else []
        return (row + [""] * n_columns)[:n_columns]

    if (first := first_row(rows, header)) < header:
        second = next(filter(any, map(cells, range(first + 1, header + 1))), cells(header))
        return unique([x or unnamed(n) for n, x in enumerate(_questions(cells(first), second), 1)])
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
    """The name for the column at `place`, from 1, which has none."""
    return f"column {place}"
