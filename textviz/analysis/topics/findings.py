"""The tables of drivers and effects in words: what they found, and what they left out."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from textviz.analysis.topics.evidence import Evidence
from textviz.checks import require_type
from textviz.models.topic_model import TopicModel
from textviz.wording import Note, note, say

OTHERS = "(…)"  # a category's rare values, taken together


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


def amount(number: float, sign: str = "+") -> str:
    """With three digits at most after the leading zeros, as ratings, prices and shares all need."""
    size = abs(number)
    decimals = 0 if size >= 100 else 1 if size >= 10 else 2
    return f"{number:{sign}.2g}" if 0 < size < 0.1 else f"{number:{sign},.{decimals}f}"


def term_wording(table: pd.DataFrame) -> dict[str, str]:
    """What each term of `table`, from `effects`, compares."""
    found = {}
    for x in table.drop_duplicates("term").itertuples():
        if x.times:
            found[x.term] = say("topics.term_times", first=found[x.of], second=found[x.times])
            continue
        value = say("topics.other_values") if x.value == OTHERS else x.value
        form = "against" if x.against else "has" if x.value else x.unit or "number"
        found[x.term] = say(f"topics.term_{form}", column=x.column, value=value, against=x.against)
    return found


def strongest(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `table`, from `effects`, by how surely they differ from 0."""
    sureness = table["estimate"].abs() / (table["high"] - table["low"])
    ranks = pd.DataFrame({"p": table["p_adjusted"], "doubt": -sureness})
    return table.loc[ranks.sort_values(["p", "doubt"], kind="stable").index]


def findings(table: pd.DataFrame, most: int = 4) -> list[str]:
    """Sentences on the `most` notable of the significant rows of `table`, from `drivers` or `effects`."""
    require_type("table", table, pd.DataFrame)
    clear = table[table["significant"]]
    if "term" in table:
        terms = term_wording(table)
        clear = strongest(clear)
        turn = clear.groupby("column").cumcount().to_numpy()  # each column has its say before any has two
        return [
            say(
                "topics.effect_finding",
                topic=x.topic_title,
                term=terms[x.term],
                points=amount(100 * x.estimate),
                low=amount(100 * x.low),
                high=amount(100 * x.high),
            )
            for x in clear.iloc[np.argsort(turn, kind="stable")[:most]].itertuples()
        ]
    # A sentence quotes the plain mean, which must not say the opposite of the effect.
    clear = clear[clear["effect"] * (clear["mean"] - table.attrs["mean"]) > 0]
    lower, higher = clear[clear["effect"] < 0], clear[clear["effect"] > 0][::-1]
    lower = lower.head(max(most - len(higher), (most + 1) // 2))
    return [
        say(
            "topics.driver_lower" if x.effect < 0 else "topics.driver_higher",
            topic=x.topic_title,
            column=table.attrs["column"],
            n=x.rated,
            mean=amount(x.mean, "-"),
            usual=amount(table.attrs["mean"], "-"),
        )
        for x in pd.concat([lower, higher]).head(most).itertuples()
    ]
