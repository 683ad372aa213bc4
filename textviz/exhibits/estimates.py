"""What the exhibits of estimates share: drivers, contrasts and effects."""

import pandas as pd

from textviz.plots.chart import Series, column
from textviz.plots.theme import MUTED, colour


def estimates(table: pd.DataFrame, name: str, label: str = "") -> Series:
    """The column `name` with its intervals, in its topics' colours; grey where it could be chance."""
    colours = [colour(x.topic) if x.significant else MUTED for x in table.itertuples()]
    return column(table, name, label, colours=colours, low=table["low"], high=table["high"])


def in_points(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """`table` with a difference of shares, and its interval, in percentage points."""
    return table.assign(**{x: 100 * table[x] for x in (name, "low", "high")})
