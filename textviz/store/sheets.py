"""Tables under worded headings, and as CSV files in which users' text never becomes a formula."""

import codecs
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa

from textviz import progress
from textviz.threads import slices
from textviz.wording import catalogue, say

_ROWS = 20_000  # written at a time
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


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
