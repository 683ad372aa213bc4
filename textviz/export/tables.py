"""Tables under worded headings, as CSV and Excel files in which users' text never becomes a formula."""

import codecs
import io
import math
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
import pyarrow as pa

from textviz import progress
from textviz.errors import TextvizError
from textviz.threads import slices
from textviz.wording import catalogue, say

EXCEL_ROWS, _COLUMNS, _CELL = 1_048_575, 16_384, 32_767
_FIRST_DAY = datetime(1900, 3, 1)  # Excel shows earlier dates as #####, and counts 1900 as a leap year
_DAY_ZERO = date(1899, 12, 30).toordinal()
# What XML cannot hold is written as _x001B_, and so is the underscore of a text that looks like that.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff_](?:(?<!_)|(?=x[0-9a-fA-F]{4}_))")
_LARGEST_WHOLE = 10**15  # Excel keeps fifteen digits
_ROWS = 20_000  # written at a time
# Columns that hold codes, and the catalogue keys that word them.
_CODES = {"verdict": "topics.is_{}", "direction": "topics.is_{}", "reason": "preprocess.reason_{}"}
_CODES |= dict.fromkeys(("came_from", "fate", "link"), "evolution.is_{}")
# Beside the second column, the first has a meaning of its own.
_MEANINGS = {
    ("share", "document_share"): "word_share",
    ("weight", "document_share"): "mean_weight",
    ("stability", "n_topics"): "agreement",
    ("origin", "fate"): "came_from",
    ("kind", "next_topic"): "link",
}
_SHARES = re.compile(r"(.+_)?share(_before|_now)?|precision|recall")
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)\s*[=+\-@＝＋－＠]|[\t\r]")


def _meanings(table: pd.DataFrame) -> dict[str, str]:
    special = {name: meaning for (name, beside), meaning in _MEANINGS.items() if beside in table}
    return {name: special.get(name, name) for name in table}


def is_share(column: object) -> bool:
    """Whether a column of this name is shown in percent."""
    return bool(_SHARES.fullmatch(str(column)))


def as_shown(table: pd.DataFrame) -> pd.DataFrame:
    """The table for a person to read: a topic is given by its title alone, and codes are put in words."""
    if table.attrs.get("own_headings"):  # users' words, as in a co-word matrix
        return table
    titled = [name for name in table if f"{name}_title" in table]
    titles = {name: table[f"{name}_title"] for name in titled}
    table = table.assign(**titles).drop(columns=[f"{name}_title" for name in titled])
    if "theme" in table and table["theme"].dtype.kind == "i":  # a new subject's place, counted from 0
        table = table.drop(columns="theme")
    for name, meaning in _meanings(table).items():
        if meaning in _CODES:
            keys = {code: _CODES[meaning].format(code) for code in table[name].unique()}
            table[name] = table[name].map(
                {x: say(key) if key in catalogue() else x for x, key in keys.items()}
            )
    return table


def worded(table: pd.DataFrame) -> pd.DataFrame:
    """The table `as_shown`, under headings in the current language where the catalogue has them."""
    if table.attrs.get("own_headings"):
        return table
    table = as_shown(table)
    keys = {name: f"columns.{meaning}" for name, meaning in _meanings(table).items()}
    headings = {name: say(key) for name, key in keys.items() if key in catalogue()}
    taken = [headings.get(name, name) for name in table]
    return table.rename(columns={name: x for name, x in headings.items() if taken.count(x) == 1})


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _written(column: pd.Series, exact: bool) -> pd.Series:
    if column.dtype.kind == "f" and not exact:  # Arrow writes numbers ten times as fast as pandas does
        digits = pa.array(column.to_numpy(np.float32), from_pandas=True).cast(pa.string())
        return pd.Series(digits.to_numpy(zero_copy_only=False), column.index, object)
    if column.dtype.kind in "fiubM":
        return column
    return pd.Series(list(map(_defused, column.tolist())), column.index, object)


def csv_bytes(table: pd.DataFrame, *, exact: bool = False) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs to read Chinese.

    Fractions keep single precision, unless they must be `exact`, as the user's own are.
    """
    file = io.BytesIO(codecs.BOM_UTF8)
    file.seek(0, io.SEEK_END)
    for rows in slices(max(len(table), 1), _ROWS):
        progress.report(rows.start / max(len(table), 1))
        part = table.iloc[rows].apply(_written, exact=exact).rename(columns=_defused)
        text = part.to_csv(index=False, header=not rows.start, lineterminator="\r\n")
        file.write(text.encode(errors="replace"))
    progress.report(1)
    return file.getvalue()


def _cell(value: Any) -> Any:
    """As a value that Excel holds unchanged, or else as text. None stays blank."""
    if isinstance(value, str):
        return value or None
    if isinstance(value, np.generic):
        return _cell(value.item())
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else str(value)
    if isinstance(value, int):
        return value if abs(value) < _LARGEST_WHOLE else str(value)
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        if moment.tzinfo is None and moment >= _FIRST_DAY:
            return moment
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return None if value is None else str(value)


def _cells(column: pd.Series, exact: bool) -> list[Any]:
    if column.dtype.kind == "f" and not exact:  # more digits are noise, and make the file twice as large
        return [x if math.isfinite(x) else None for x in column.astype(float).round(8).tolist()]
    return list(map(_cell, column.astype(object).where(column.notna(), None).tolist()))


def _parts(cell: object) -> list[object]:
    """A text in parts that each fit a cell. Excel counts a rare character, such as an emoji, as two."""
    if not isinstance(cell, str) or len(cell) <= _CELL // 2:
        return [cell]
    size = _CELL - min(len(cell.encode("utf-16-le", "replace")) // 2 - len(cell), _CELL // 2 + 1)
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def _continued(table: pd.DataFrame) -> pd.DataFrame:
    """Texts that are too long for a cell go on in further columns, after all the others."""
    table = table.copy(deep=False)
    for place, name in enumerate(table.columns):
        column = table.iloc[:, place]
        if column.dtype.kind != "O" or column.astype("str").str.len().fillna(0).le(_CELL // 2).all():
            continue
        first, *further = (pd.array(x, object) for x in zip_longest(*map(_parts, _cells(column, True))))
        table.isetitem(place, first)
        for n, cells in enumerate(further, 1):
            heading = say("annotate.continued", column=name, n=n)
            table.insert(table.shape[1], heading, cells, allow_duplicates=True)
    return table


def write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """XlsxWriter would take "=1" for a formula and "http:" for a link, and copies "<r>...</r>" as raw XML."""
    if text.startswith("<r>") and text.endswith("</r>"):
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text, *style)


def _look(column: pd.Series, exact: bool) -> tuple[int, dict[str, Any]]:
    """A column's width and format."""
    if column.dtype.kind == "f":
        return 13, {} if exact else {"num_format": "0.0000"}
    if column.dtype.kind in "iu":
        return 13, {"num_format": "0"}  # or twelve digits would show as 1.2E+11
    if column.dtype.kind == "M" and (column.dropna() != column.dropna().dt.normalize()).any():
        return 20, {"num_format": "yyyy-mm-dd hh:mm:ss"}
    return (32 if column.dtype.kind == "O" else 13), {}


def _add_sheet(book: Any, name: str, table: pd.DataFrame, exact: bool) -> list[int]:
    """Writes the headings, and returns the number of each column's style."""
    name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", name)
    # A sheet's name has 31 UTF-16 units at most, and an emoji takes two.
    sheet = book.add_worksheet(name.encode("utf-16-le", "replace")[:62].decode("utf-16-le", "ignore"))
    sheet.add_write_handler(str, write_text)
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, list(map(str, table.columns)), book.add_format({"bold": True}))
    styles = []
    for place, (heading, column) in enumerate(table.items()):
        is_paragraph = table.shape == (1, 1)
        least, look = (100, {"text_wrap": True}) if is_paragraph else _look(column, exact)
        style = book.add_format(look) if look else None
        sheet.set_column(place, place, max(least, min(len(str(heading)) + 2, 32)), style)
        styles.append(style._get_xf_index() if style else 0)
    return styles


def _cell_xml(value: Any, place: str, style: int, date_style: int) -> str:
    if isinstance(value, str):
        text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(value))
        return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
    if isinstance(value, bool):
        return f'<c r="{place}" s="{style}" t="b"><v>{value:d}</v></c>'
    if isinstance(value, datetime):
        clock = datetime.combine(date.min, value.time()) - datetime.min
        value, style = value.toordinal() - _DAY_ZERO + clock / timedelta(days=1), style or date_style
    return "" if value is None else f'<c r="{place}" s="{style}"><v>{value:.16G}</v></c>'


def _rows_xml(table: pd.DataFrame, exact: bool, styles: dict[str, int], date_style: int) -> Iterator[bytes]:
    """The rows under the headings. XlsxWriter takes four times as long over each cell."""
    for rows in slices(len(table), 2000):
        progress.report(rows.start / len(table))
        numbers = range(rows.start + 2, rows.stop + 2)
        columns = [[f'<row r="{n}">' for n in numbers]]
        for (letter, style), (_, column) in zip(styles.items(), table.iloc[rows].items(), strict=True):
            cells = zip(numbers, _cells(column, exact), strict=True)
            columns.append([_cell_xml(x, f"{letter}{n}", style, date_style) for n, x in cells])
        yield "".join("".join(row) + "</row>" for row in zip(*columns, strict=True)).encode(errors="replace")


def workbook_bytes(tables: Sequence[tuple[str, pd.DataFrame]], *, exact: bool = False) -> bytes:
    """One sheet for each (title, table). Fractions are rounded, unless they must be `exact`."""
    import xlsxwriter

    tables = [(title, _continued(table)) for title, table in tables]
    for title, table in tables:
        if len(table) > EXCEL_ROWS:
            raise TextvizError("store.too_many_rows", title=title, limit=EXCEL_ROWS)
        if table.shape[1] > _COLUMNS:
            raise TextvizError("annotate.too_many_columns", title=title, limit=_COLUMNS)
    frame, file, sheets = io.BytesIO(), io.BytesIO(), {}
    with xlsxwriter.Workbook(frame, {"constant_memory": True}) as book:
        date_style = book.add_format({"num_format": "yyyy-mm-dd"})._get_xf_index()
        for number, (title, table) in enumerate(tables, 1):
            styles = _add_sheet(book, f"{number} {title}" if len(tables) > 1 else title, table, exact)
            lettered = {xlsxwriter.utility.xl_col_to_name(n): style for n, style in enumerate(styles)}
            sheets[f"xl/worksheets/sheet{number}.xml"] = table, lettered
    done, total = 0, sum(table.size + 1 for _, table in tables)
    with (
        zipfile.ZipFile(frame) as parts,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as whole,
    ):
        for name in parts.namelist():
            head, end, tail = parts.read(name).partition(b"</sheetData>")
            with whole.open(name, "w") as part:
                if end:
                    table, lettered = sheets[name]
                    part.write(re.sub(rb"<dimension [^>]*>", b"", head))  # it counts only the headings
                    with progress.part(done / total, (done := done + table.size + 1) / total):
                        part.writelines(_rows_xml(table, exact, lettered, date_style))
                part.write(end + tail if end else head)
    progress.report(1)
    return file.getvalue()
