"""The labels in a table's cells: one, several with a separator between, or a list."""

import ast
import json
import re
from collections.abc import Sequence

SEPARATORS = {";": "[;；]", "|": "[|｜]", ",": "[,，]", "、": "、"}  # each in its wide form too
_YES, _NO = {"1", "1.0", "true", "yes", "是"}, {"", "0", "0.0", "false", "no", "否"}


def listed(cell: str) -> list[str] | None:
    """The items of a list as JSON or as Python writes one."""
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
    cell = cell.strip()
    names = listed(cell)
    if names is None:
        names = re.split(SEPARATORS.get(separator, re.escape(separator)), cell) if separator else [cell]
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def guess_separator(cells: Sequence[str], *, plural: bool) -> str:
    """A comma is often part of a label, so it separates only where the parts also occur apart."""
    distinct = [cell for cell in list(dict.fromkeys(cells))[:5000] if listed(cell.strip()) is None]
    for separator, pattern in SEPARATORS.items():
        if joined := [cell for cell in distinct if re.search(pattern, cell)]:
            parts = [name for cell in distinct for name in labels_in(cell, separator)]
            if separator in ";|" or plural or len(parts) - len(set(parts)) >= len(joined):
                return separator
    return ""


def parse_labels(columns: dict[str, list[str]], separator: str) -> list[list[str]]:
    """Each row's labels from all `columns`. Among several, a column of yes and no gives its own name."""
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
