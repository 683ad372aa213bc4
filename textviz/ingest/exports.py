"""What the exports of well-known programs look like, from data/exports.toml."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from textviz.paths import DATA


@dataclass(frozen=True)
class Export:
    """The table that a program exports. Its columns are named by patterns."""

    name: str = ""
    signs: Sequence[str] = ()  # it has all of these columns
    text: Sequence[str] = ()  # all are joined
    labels: Sequence[str] = ()  # the first that is filled, as for date and id
    date: Sequence[str] = ()
    id: Sequence[str] = ()
    source: Sequence[str] = ()
    system: str = ""  # the columns that are neither labels nor questions
    unquoted: bool = False  # with tabs between its cells, a quote need not be closed
    second_row: str = ""  # a second header row "replaces" or "extends" the names of the questions


@cache
def catalogue() -> dict[str, Any]:
    """The content of data/exports.toml."""
    return tomllib.loads((DATA / "exports.toml").read_text(encoding="utf-8"))


def matching(pattern: str, names: Sequence[str]) -> list[str]:
    """Those of `names` that `pattern` matches whole, in any case, and with or without spaces."""
    compiled = re.compile(pattern, re.IGNORECASE)
    return [name for name in names if compiled.fullmatch(name) or compiled.fullmatch(name.replace(" ", ""))]


def export_of(names: Sequence[str]) -> Export:
    """The known export that has the columns `names`; an empty one if there is none."""
    if not matching("|".join(table["signs"][0] for table in catalogue()["tables"]), names):  # the usual case
        return Export()
    known = (x for x in catalogue()["tables"] if all(matching(sign, names) for sign in x["signs"]))
    return Export(**next(known, {}))
