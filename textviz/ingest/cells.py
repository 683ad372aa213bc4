"""What a table's cells hold: labels, numbers, or an answer that says nothing."""

import ast
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from textviz.ingest.decode import without_surrogates
from textviz.paths import DATA

SEPARATORS = {"┋": "┋", ";": "[;；]", "|": "[|｜]", ",": "[,，]", "、": "、"}  # each in its wide form too
_YES, _NO = {"1", "1.0", "true", "yes", "是"}, {"", "0", "0.0", "false", "no", "否"}
LONGEST_NON_ANSWER = 40  # characters
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u2027\u3001-\u3003\u3008-\u3011]+")


def written(cell: Any) -> str:
    """The `cell` of a workbook, a DataFrame or a list as text; a number as Excel shows it, to 15 digits."""
    if isinstance(cell, str):
        return without_surrogates(str.__str__(cell))
    if isinstance(cell, list | tuple | set | dict | np.ndarray):
        items = sorted(cell, key=str) if isinstance(cell, set) else cell
        listed = items.tolist() if isinstance(items, np.ndarray) else items
        return without_surrogates(json.dumps(listed, ensure_ascii=False, default=str, skipkeys=True))
    if cell is None or pd.isna(cell) is True:
        return ""
    if isinstance(cell, float | np.floating):
        return f"{Decimal(f'{cell:.15g}'):f}" if 1e15 <= abs(float(cell)) < 1e30 else f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ")[:19].removesuffix(" 00:00:00")
    return cell.decode("utf-8", "replace") if isinstance(cell, bytes) else str(cell)


def _bare(text: str) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())


@cache
def _non_answers() -> tuple[frozenset[str], re.Pattern[str]]:
    """The bare phrases, and a pattern for how they can begin, which quickly rules out most texts."""
    lines = (DATA / "words" / "no_answer.txt").read_text(encoding="utf-8").splitlines()
    phrases = frozenset(["", *(_bare(line) for line in lines if not line.startswith("#"))])
    initials = "".join({phrase[:1] for phrase in phrases})
    return phrases, re.compile(rf"(?i)[\W_]*+(?:$|[{initials}ａ-ｚ])")


def is_non_answer(cell: str) -> bool:
    """Whether `cell` is blank, or says only that there is nothing to say, as "N/A" and "(空)" do."""
    phrases, beginning = _non_answers()
    return bool(beginning.match(cell)) and len(cell.strip()) <= LONGEST_NON_ANSWER and _bare(cell) in phrases


def in_one_spelling(labels: list[list[str]], usual: dict[str, str]) -> list[list[str]]:
    """Each row's `labels` in their `usual` spellings."""
    if all(name == spelling for name, spelling in usual.items()):
        return labels
    return [list(dict.fromkeys(usual[name] for name in names)) for names in labels]


def joined(cells: Sequence[str]) -> str:
    """One text of a row's `cells`. Non-answers are left out, unless there is nothing else."""
    answers = [cell for cell in cells if not is_non_answer(cell)]
    return "\n\n".join(answers or [cell for cell in cells if cell.strip()][:1])


def remainder(text: str, before: Sequence[str], after: Sequence[str]) -> str:
    """The cell that was `joined` to `text` between the cells `before` and `after` it."""
    text += "\n\n"
    for cell in filter(str.strip, before):
        text = text.removeprefix(cell + "\n\n")
    for cell in filter(str.strip, reversed(after)):
        if ("\n\n" + text).endswith(f"\n\n{cell}\n\n"):
            text = text.removesuffix(cell + "\n\n")
    return text[:-2]


def listed(cell: str) -> list[str] | None:
    """The items of `cell`, if it is a list as JSON or as Python writes one."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            items = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(items, list):
            names = [x.get("name", x) if isinstance(x, dict) else x for x in items]
            return [str(name) for name in names if name is not None]
    return None


def labels_in(cell: str, separator: str) -> list[str]:
    """The labels in `cell`, which is a list or has `separator` between them."""
    cell = unicodedata.normalize("NFC", cell.strip())
    names = listed(cell)
    if names is None:
        names = re.split(SEPARATORS.get(separator, re.escape(separator)), cell) if separator else [cell]
    return list(dict.fromkeys(name for name in map(str.strip, names) if name not in ("", "(空)", "(跳过)")))


def guess_separator(cells: Sequence[str], *, plural: bool) -> str:
    """What stands between the labels in `cells`.

    A comma is often part of a label, so it counts only where the parts also occur apart, or where the
    column's name is `plural`, such as "tags".
    """
    distinct = [cell for cell in list(dict.fromkeys(cells))[:5000] if listed(cell.strip()) is None]
    for separator, pattern in SEPARATORS.items():
        if joined := [cell for cell in distinct if re.search(pattern, cell)]:
            parts = [name for cell in distinct for name in labels_in(cell, separator)]
            if separator in "┋;|" or plural or len(parts) - len(set(parts)) >= len(joined):
                return separator
    return ""


def folded(keyword: str) -> str:
    """What keywords have in common that differ only in case, width or spacing."""
    return " ".join(unicodedata.normalize("NFKC", keyword).casefold().split())


def _spelling(name: str) -> str:
    """Single letters keep their case, as "a" and "A" may be two codes. "C++", "A-" and "1.5" stay apart."""
    key = re.sub(r"\s|(?<=[^\W\d]{2})[-_](?=[^\W\d]{2})|[.。,]+$", "", folded(name).replace("×", "x"))
    return key if len(key) > 1 else name.strip()


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each of `names`, the commonest that differs from it only in case, spacing or a final stop."""
    commonest: dict[str, str] = {}
    return {x: commonest.setdefault(_spelling(x), x) for x, _ in Counter(names).most_common()}


def parse_labels(columns: dict[str, list[str]], separator: str) -> list[list[str]]:
    """Each row's labels from all `columns`, whose cells have `separator` between two labels.

    Among several columns, one of yes and no gives its own name.
    """
    parsed = []
    for name, cells in columns.items():
        distinct = set(cells)
        if len(columns) > 1 and {cell.strip().lower() for cell in distinct} <= _YES | _NO:
            meaning = {cell: [name] if cell.strip().lower() in _YES else [] for cell in distinct}
        else:
            meaning = {cell: labels_in(cell, separator) for cell in distinct}
        parsed.append([meaning[cell] for cell in cells])
    if len(parsed) == 1:
        return [list(names) for names in parsed[0]]
    return [list(dict.fromkeys(x for names in row for x in names)) for row in zip(*parsed, strict=True)]
