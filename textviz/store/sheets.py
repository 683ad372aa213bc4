"""Tables as CSV and Excel files, in which users' text never becomes a formula."""

import io
import re
from collections.abc import Mapping

import pandas as pd

from textviz.errors import TextvizError
from textviz.wording import catalogue, say

EXCEL_ROWS = 1_048_575
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def worded(table: pd.DataFrame) -> pd.DataFrame:
    """The table under headings in the current language, where the catalogue has them."""
    headings = {name: say(f"columns.{name}") for name in table if f"columns.{name}" in catalogue()}
    taken = [headings.get(name, name) for name in table]
    return table.rename(columns={name: x for name, x in headings.items() if taken.count(x) == 1})


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to read Chinese."""
    safe = table.apply(lambda x: x if pd.api.types.is_numeric_dtype(x) else x.map(_defused))
    text = safe.rename(columns=_defused).to_csv(index=False, float_format="%.6g", lineterminator="\r\n")
    return text.encode("utf-8-sig")


def workbook_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet for each table."""
    file = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as book:
        for number, (title, table) in enumerate(tables.items(), 1):
            if len(table) > EXCEL_ROWS:
                raise TextvizError("store.too_many_rows", title=title, limit=EXCEL_ROWS)
            name = re.sub(r"[\[\]:*?/\\']", " ", f"{number} {title}")[:31]
            sheet = book.book.add_worksheet(name)
            # Even with the option above, XlsxWriter takes "{=...}" for an array formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
            table.to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 0))
    return file.getvalue()
