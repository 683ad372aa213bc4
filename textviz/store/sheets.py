"""Tables under worded headings, and as CSV files in which users' text never becomes a formula."""

import re

import pandas as pd

from textviz.wording import catalogue, say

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
