"""The three measures of a topic in a period or a group. One word means one measure."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from textviz.checks import require_among
from textviz.plots.chart import Series, Unit
from textviz.wording import say

# The column that holds each.
MEASURES = {"percent": "document_share", "count": "topic_documents", "share": "weight"}


def with_weights(table: pd.DataFrame) -> pd.DataFrame:
    """A table from `trends` or `group_shares`, in which no second column is called a share."""
    return table.rename(columns={"share": "weight"})


def measured(measure: str) -> tuple[str, Unit]:
    """A chart's axis and unit."""
    return say(f"topics.axis_{measure}"), "count" if measure == "count" else "share"


def measure_series(rows: pd.DataFrame, by: str, order: Sequence[Any], measure: str, name: str) -> Series:
    """One measure of `rows`, for each value of the column `by` that is in `order`."""
    require_among("measure", measure, MEASURES)
    rows = rows.assign(point=rows.index).set_index(by).reindex(order)
    counts = rows[["topic_documents", "documents"]].fillna(0).astype(int).itertuples(index=False)
    return Series(
        name,
        rows[MEASURES[measure]].astype(float).tolist(),
        points=rows["point"].fillna(-1).astype(int).tolist(),
        hints=[say("exhibits.count_of", n=n, all=size) for n, size in counts],
    )
