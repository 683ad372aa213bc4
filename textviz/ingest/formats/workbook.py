"""Excel and OpenDocument spreadsheets, by calamine."""

import io
from collections import Counter
from typing import Any

from textviz import progress
from textviz.errors import TextvizError
from textviz.han import width
from textviz.ingest import header, limits
from textviz.ingest.cells import written
from textviz.ingest.columns import Columns, find, guess_text, sampled, unique, wordiness
from textviz.ingest.files import damage
from textviz.ingest.formats.file import File, tabulate
from textviz.ingest.overlap import EVIDENCE


def _rows(sheet: Any) -> list[list[str]]:
    """Without empty ends, as one stray cell can make a sheet a million rows long."""
    rows: list[list[str]] = []
    margin = [""] * sheet.start[1]
    for number, row in enumerate(sheet.iter_rows()):
        if row.count("") < len(row):
            cells = [x.replace("\r\n", "\n") if isinstance(x, str) else _shown(x) for x in row]
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                rows += [[] for _ in range(number - len(rows))]
                rows.append(margin + cells)
    return rows


def _shown(cell: Any) -> str:
    return str(cell).upper() if isinstance(cell, bool) else written(cell)


def _columns(file: File, sheet: Any, merged: list[Any]) -> Columns:
    limits.check_documents(sheet.height - header.LOOK)
    rows = _rows(sheet)
    header_row = file.header_row(rows)
    for (top, left), (bottom, _) in merged:  # a category written once for the rows that it spans
        if header_row <= top < len(rows) and left < len(rows[top]) and len(rows[top][left]) <= 40:
            for row in filter(None, rows[top + 1 : bottom + 1]):
                row += [""] * (left + 1 - len(row))
                row[left] = rows[top][left]
    return file.columns(rows, header_row)


def _sheet(book: Any, name: str, has_merges: bool) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=has_merges)
    except Exception as error:
        if "Cell limit" in str(error):  # calamine has no class for this one
            raise TextvizError("ingest.too_many_cells", name=name) from error
        raise


def _seen_before(tables: dict[str, Columns], columns: list[str]) -> dict[str, list[int]]:
    """The places of the rows in each of `tables` whose cells in `columns` a larger table has too."""
    seen: Counter[tuple[str, ...]] = Counter()
    found: dict[str, list[int]] = {name: [] for name in tables}
    for name in sorted(tables, key=lambda x: -len(tables[x][columns[0]])):
        own: Counter[tuple[str, ...]] = Counter()
        for place, row in enumerate(zip(*(map(str.strip, tables[name][x]) for x in columns), strict=True)):
            own[row] += 1
            if own[row] <= seen[row]:
                found[name].append(place)
        seen |= own
    return found


def _repeats(tables: dict[str, Columns], text: str) -> dict[str, set[int]]:
    """The places of the rows in each of `tables` that repeat another table.

    Two people may both write "good". So a row repeats only if nearly all the texts of its sheet do, and they
    are varied; or if its `text` is long and its other cells are the same too, apart from row numbers.
    """
    first = next(iter(tables.values()))
    shared = [x for x in first if all(x in y and y[x][:2] != ["1", "2"] for y in tables.values())]
    same_rows, found = _seen_before(tables, [text, *shared]), {}
    for name, places in _seen_before(tables, [text]).items():
        texts = tables[name][text]
        distinct = {texts[n] for n in places}
        is_varied = 2 * len(distinct) > len(places) and sum(map(width, distinct)) >= EVIDENCE
        is_copy = is_varied and len(places) >= 0.9 * len(texts)
        found[name] = set(places if is_copy else (n for n in same_rows[name] if width(texts[n]) >= EVIDENCE))
    return found


def read_workbook(file: File) -> Columns:
    """The visible sheet of `file` with the most text, and all that have its text and half its columns."""
    import python_calamine as calamine

    with damage():
        try:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        except calamine.PasswordError as error:
            raise TextvizError("ingest.locked") from error
        file.facts["sheets"] = tuple(book.sheet_names)
        chosen = file.option("sheet")
        if chosen and chosen not in book.sheet_names:
            raise TextvizError("ingest.no_sheet", name=str(chosen), sheets=", ".join(book.sheet_names))
        visible = [x.name for x in book.sheets_metadata if x.visible == calamine.SheetVisibleEnum.Visible]
        names = [chosen] if chosen else visible
        has_merges = file.facts["format"] != "ODS"
        tables, parts = {}, {}
        for place, name in enumerate(names):
            progress.report(place / len(names))
            sheet = _sheet(book, name, has_merges)
            parts[name] = File(file.name, b"", file.options)
            if sheet.end and sheet.end[0] >= (file.option("header") or 0) - 1:
                tables[name] = _columns(parts[name], sheet, sheet.merged_cell_ranges if has_merges else [])
    tables = {name: table for name, table in tables.items() if any(table.values())}
    if not tables:
        raise TextvizError("ingest.empty")

    def amount(name: str) -> float:
        return sum(map(wordiness, sampled(tables[name]).values())) * max(map(len, tables[name].values()))

    main = max(tables, key=amount)
    text = guess_text(sampled(tables[main]))

    def is_alike(table: Columns) -> bool:
        shared = sum(bool(find(column, tables[main])) for column in table)
        return bool(find(text, table)) and shared >= 0.5 * max(len(table), len(tables[main]))

    alike = [name for name, table in tables.items() if is_alike(table)]
    if others := [name for name in tables if name not in alike]:
        file.tell("ingest.other_sheets", sheets=", ".join(others))
    tables = {
        x: dict(zip(unique([find(y, tables[main]) or y for y in tables[x]]), tables[x].values(), strict=True))
        for x in alike
    }
    repeats = _repeats(tables, text) if len(alike) > 1 else {main: set()}
    if count := sum(map(len, repeats.values())):
        sheets = ", ".join(name for name in alike if repeats[name])
        file.tell("ingest.repeated_rows", name=file.name, count=count, sheets=sheets)
    kept = {name: [n for n in range(len(tables[name][text])) if n not in repeats[name]] for name in alike}
    alike = [name for name in alike if kept[name]]
    file.facts |= parts[main].facts | {"sheet": alike[0] if len(alike) == 1 else ""}
    file.rows = [parts[name].rows[n] for name in alike for n in kept[name]]
    file.notes += dict.fromkeys(x for name in alike for x in parts[name].notes)
    if len(alike) == 1:
        return tables[alike[0]]
    file.tell("ingest.joined_sheets", name=file.name, sheets=", ".join(alike))
    records = []
    for name in alike:
        columns, rows = unique([*tables[name], "sheet"]), list(zip(*tables[name].values(), strict=True))
        records += [dict(zip(columns, (*rows[n], name), strict=True)) for n in kept[name]]
    return tabulate(records)
