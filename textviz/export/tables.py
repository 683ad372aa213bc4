"""Tables under worded headings, as CSV and Excel files in which users' text never becomes a formula."""

import codecs
import io
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from textviz import progress
from textviz.errors import TextvizError
from textviz.threads import slices
from textviz.wording import catalogue, say

EXCEL_ROWS, _CELL = 1_048_575, 32_767
_ROWS = 20_000  # written at a time
# Columns that hold codes, and the catalogue keys that word them.
_CODES = {"verdict": "topics.is_{}", "direction": "topics.is_{}", "reason": "preprocess.reason_{}"}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def as_shown(table: pd.DataFrame) -> pd.DataFrame:
    """The table for a person to read: a topic is given by its title alone, and codes are put in words."""
    titled = [name for name in table if f"{name}_title" in table]
    titles = {name: table[f"{name}_title"] for name in titled}
    table = table.assign(**titles).drop(columns=[f"{name}_title" for name in titled])
    for column in _CODES.keys() & set(table):
        table[column] = table[column].map({x: say(_CODES[column].format(x)) for x in table[column].unique()})
    return table


def worded(table: pd.DataFrame) -> pd.DataFrame:
    """The table under headings in the current language, where the catalogue has them."""
    headings = {name: say(f"columns.{name}") for name in table if f"columns.{name}" in catalogue()}
    taken = [headings.get(name, name) for name in table]
    return table.rename(columns={name: x for name, x in headings.items() if taken.count(x) == 1})


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _written(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "f":  # Arrow writes numbers ten times as fast as pandas does
        digits = pa.array(column.to_numpy(np.float32), from_pandas=True).cast(pa.string())
        return pd.Series(digits.to_numpy(zero_copy_only=False), column.index, object)
    return column if pd.api.types.is_numeric_dtype(column) else column.map(_defused)


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to read Chinese. Fractions keep single precision."""
    file = io.BytesIO(codecs.BOM_UTF8)
    file.seek(0, io.SEEK_END)
    for rows in slices(max(len(table), 1), _ROWS):
        progress.report(rows.start / max(len(table), 1))
        part = table.iloc[rows].apply(_written).rename(columns=_defused)
        file.write(part.to_csv(index=False, header=not rows.start, lineterminator="\r\n").encode())
    progress.report(1)
    return file.getvalue()


def workbook_bytes(tables: Sequence[tuple[str, pd.DataFrame]]) -> bytes:
    """One sheet for each (title, table)."""
    import xlsxwriter

    for title, table in tables:
        if len(table) > EXCEL_ROWS:
            raise TextvizError("store.too_many_rows", title=title, limit=EXCEL_ROWS)
    file, done, total = io.BytesIO(), 0, sum(table.size for _, table in tables)
    with xlsxwriter.Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        styles = ({"bold": True}, {"num_format": "0.0000"}, {"text_wrap": True})
        bold, decimals, wrapped = map(book.add_format, styles)
        for number, (title, table) in enumerate(tables, 1):
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", f"{number} {title}")[:31])
            sheet.add_write_handler(str, _write_text)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, list(map(str, table.columns)), bold)
            for place, (_, column) in enumerate(table.items()):
                if column.dtype.kind == "f":
                    sheet.set_column(place, place, 13, decimals)
                elif table.shape == (1, 1):  # a paragraph
                    sheet.set_column(place, place, 100, wrapped)
                else:
                    sheet.set_column(place, place, 32 if pd.api.types.is_string_dtype(column) else 13)
            writers = [sheet.write_number if x.kind in "fiu" else sheet.write for x in table.dtypes]
            for start in range(0, len(table), 2000):
                part = table.iloc[start : start + 2000]
                for row, cells in enumerate(
                    zip(*(_cells(x) for _, x in part.items()), strict=True), start + 1
                ):
                    for place, cell in enumerate(cells):
                        if cell is not None:
                            writers[place](row, place, cell)
                done += part.size
                progress.report(done / total)
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """XlsxWriter would take "=1" for a formula and "http:" for a link, and copies "<r>...</r>" as raw XML."""
    if text.startswith("<r>") and text.endswith("</r>"):
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:_CELL])
    return sheet.write_string(row, column, text[:_CELL], *style)


def _cells(column: pd.Series) -> list[Any]:
    """None where a cell stays blank."""
    if column.dtype.kind == "f":  # more digits would only be noise, and make the file twice as large
        return [x if math.isfinite(x) else None for x in column.astype(float).round(8).tolist()]
    cells = column.astype(object).where(column.notna(), None).tolist()
    return [str(x) if isinstance(x, list | dict) else x for x in cells]
