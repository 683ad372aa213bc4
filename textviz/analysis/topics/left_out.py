"""What the tables of drivers and effects left out, and why."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from textviz.analysis.topics.evidence import Evidence
from textviz.checks import require_type
from textviz.models.topic_model import TopicModel
from textviz.wording import Note, note


def left_out(
    model: TopicModel, blanks: Mapping[str, np.ndarray], *, counted: bool = True
) -> tuple[np.ndarray, list[Note]]:
    """The first rows of the answered documents that are in no column's mask of `blanks`; notes on the others.

    Unless they are to be `counted`, they must have topic weights too.
    """
    evidence, notes = Evidence.of(model), []
    kept = evidence.answered if counted else evidence.weights.any(1)
    if not kept.all():
        notes.append(note("topics.without_words", n=int((~kept).sum())))
    for column, blank in blanks.items():
        if n := int((kept & blank[evidence.rows]).sum()):
            notes.append(note("topics.without_value", n=n, column=column))
        kept = kept & ~blank[evidence.rows]
    return evidence.rows[kept], notes


def with_notes(table: pd.DataFrame, notes: Iterable[Note], **facts: str | float) -> pd.DataFrame:
    """`table`, with `notes` and `facts` in its `attrs`: as plain data, which Parquet and Arrow can write."""
    table.attrs = {**facts, "notes": [[x.key, dict(x.values)] for x in notes]}
    return table


def notes_of(table: pd.DataFrame) -> list[Note]:
    """What `table`, from `drivers` or `effects`, left out and why. Print a note to read it."""
    require_type("table", table, pd.DataFrame)
    return [note(key, **values) for key, values in table.attrs.get("notes", ())]
