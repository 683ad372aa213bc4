"""Guesses which columns hold the text, the labels, the date and the id, from their names and contents."""

import re
from collections import Counter
from statistics import fmean

import numpy as np

from textviz.errors import TextvizError
from textviz.han import width
from textviz.ingest.cells import guess_separator, labels_in
from textviz.ingest.dates import parse_dates
from textviz.ingest.names import hint

Columns = dict[str, list[str]]
LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"(?=.*[\d/@])[!-~]+$")  # an address or an identifier: no prose, however long
_SAMPLE = 500


def sampled(columns: Columns) -> Columns:
    """A few hundred rows from all over the table. An odd step does not fall in with alternating rows."""
    return {name: [x.strip() for x in cells[:: len(cells) // _SAMPLE | 1]] for name, cells in columns.items()}


def wordiness(cells: list[str]) -> float:
    """The mean length of a column's prose; what is repeated counts once."""
    prose = [cell[:3000] for cell in set(cells)]
    return sum(width(x) for x in prose if LETTER.search(x) and not _CODE.match(x[:300])) / max(len(cells), 1)


def guess_text(sample: Columns) -> str:
    def score(name: str) -> tuple[float, int]:
        weight = (1, 1.5, 2, 4, 8)[hint(name, "text")] / (3 if hint(name, "labels") > 2 else 1)
        # A column named outright may repeat itself as it likes.
        cells = list(set(sample[name])) if hint(name, "text") == 4 else sample[name]
        return wordiness(cells) * weight, hint(name, "text")

    best = max(sample, key=score)
    # An empty text column is a fault to report, and no reason to take the categories for the text.
    named = [name for name in sample if hint(name, "text") == 4]
    return max(named, key=score) if named and is_categorical(sample[best]) else best


def is_categorical(cells: list[str]) -> bool:
    distinct = set(cells)
    return len(cells) >= 6 and 2 * len(distinct) <= len(cells) and max(map(width, distinct)) <= 30


def guess_date(sample: Columns) -> str:
    def fits(name: str) -> bool:
        cells = [cell for cell in sample[name] if cell]
        if not cells or not (
            hint(name, "date") or not any(re.fullmatch(r"[\d.]{,7}|\d{9,}", x) for x in cells)
        ):
            return False  # a bare number is a date only under a name that says so
        least = 0.5 if hint(name, "date") else 0.9
        return np.isnat(parse_dates(cells).days).mean() <= 1 - least

    def rank(name: str) -> tuple[int, int]:
        return hint(name, "date"), len(set(sample[name]))

    return max(filter(fits, sample), key=rank, default="")


def guess_id(sample: Columns, columns: Columns) -> str:
    first = next(iter(columns))
    named = sorted((name for name in sample if hint(name, "id") > 1), key=lambda x: -hint(x, "id"))
    numbered = [first] if first in sample and all(cell.isdigit() for cell in sample[first]) else []
    for name in named + [x for x in numbered if not hint(x, "labels") and len(sample[x]) > 2]:
        distinct = set(map(str.strip, columns[name]))
        if "" not in distinct and len(distinct) == len(columns[name]):
            return name
    return ""


def _label_counts(cells: list[str]) -> Counter[str]:
    separator = guess_separator(cells, plural=False)
    return Counter(name for cell in cells for name in labels_in(cell, separator))


def named_labels(sample: Columns) -> str:
    def fits(name: str) -> bool:
        filled = [cell for cell in sample[name] if cell]
        counts = _label_counts(filled)
        if not counts or hint(name, "labels") == 4:
            return bool(counts)
        repeated = len(filled) < 10 or 1 < len(counts) <= 0.8 * counts.total()
        return repeated and len(filled) >= 0.3 * len(sample[name]) and fmean(map(width, counts)) <= 80

    return max(
        filter(fits, (x for x in sample if hint(x, "labels"))), key=lambda x: hint(x, "labels"), default=""
    )


def unnamed_labels(sample: Columns, *, alone: bool) -> str:
    """The first well-filled column of a few repeated words. `alone`: there is only it and the text."""
    fitting = []
    for name, cells in sample.items():
        counts = _label_counts(cells)
        if hint(name, "other") or hint(name, "id") or hint(name, "date") or not counts:
            continue
        worded = any(LETTER.search(label) for label in counts)
        repeated = 1 < len(counts) <= min(counts.total() * (0.7 if alone else 0.5), 200 if alone else 50)
        short = fmean(map(width, counts)) <= 40 and sum(map(bool, cells)) >= 0.8 * len(cells)
        if short and ((repeated and (worded or alone)) or (alone and worded and len(cells) < 10)):
            fitting.append(name)
    return fitting[0] if fitting else ""


def find(name: str, columns: Columns) -> str | None:
    """The column that the user means, whatever its case."""
    return (
        name
        if name in columns
        else next((x for x in columns if x.casefold() == name.strip().casefold()), None)
    )


def require(name: str, tables: list[Columns]) -> None:
    if not any(find(name, columns) for columns in tables):
        known = list(dict.fromkeys(column for columns in tables for column in columns))
        raise TextvizError("ingest.no_column", name=name, columns=", ".join(known[:200]))


def unique(names: list[str]) -> list[str]:
    """A repeated name takes a number: "Text", "Text (2)"."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
