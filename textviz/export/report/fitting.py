"""How much room text and tables take, so that nothing runs over a page or a slide. Widths are in ems."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from textviz.export.report.blocks import Table
from textviz.han import UNSPACED_RANGES
from textviz.plots.lettering import ANY_FONT, BOLD, ems

PADDING = 1.2  # of a cell, both sides together
_NARROWEST_TEXT, _WIDE_TEXT = 9, 18  # that a column of short and of long texts needs
_SCRIPT_GAP = 0.3
_WIDEST_BOLD = 1.35  # DejaVu against Arial; it stands in where the reader lacks the report's font
_SCRIPT_CHANGE = re.compile(
    f"[{UNSPACED_RANGES}](?=[^{UNSPACED_RANGES}])|[^{UNSPACED_RANGES}](?=[{UNSPACED_RANGES}])"
)
_UNBROKEN = re.compile(f"[{UNSPACED_RANGES}]|[^ {UNSPACED_RANGES}]+ *")


def _width(text: str, latin: float = BOLD) -> float:
    """Office programs leave a gap wherever Chinese meets other characters."""
    return ems(text, latin) + _SCRIPT_GAP * len(_SCRIPT_CHANGE.findall(text))


def count_lines(text: str, room: float) -> int:
    """The lines that `text` takes when it breaks between words."""
    lines, used, before = 1, 0.0, ""
    for word in _UNBROKEN.findall(text):
        width = _width(before + word.rstrip()) - _width(before)
        if used and used + width > room:
            lines, used = lines + 1, 0
        lines += max(math.ceil(width / room) - 1, 0)
        used += _width(before + word) - _width(before) if width <= room else width % room
        before = word[-1]
    return lines


def _indents(numeric: Sequence[bool]) -> list[float]:
    """Text that follows a number keeps its distance from it."""
    return [1.0 if before and not own else 0.0 for before, own in pairwise([False, *numeric])]


@dataclass(frozen=True)
class Panel:
    """As many of a table's columns as fit side by side."""

    head: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    widths: list[float]

    @property
    def indents(self) -> list[float]:
        return _indents(self.numeric)

    def lines(self, row: list[str]) -> int:
        cells = zip(row, self.widths, self.indents, strict=True)
        return max(count_lines(x, max(width - indent - PADDING + 0.01, 1)) for x, width, indent in cells)


def _width_range(table: Table, column: int) -> tuple[float, float]:
    """The least width that keeps the column's numbers and heading words whole, and the width of no breaks."""
    head = table.head[column]
    cells = max((_width(row[column], ANY_FONT) for row in table.rows), default=0)
    head_word = max((ems(word.rstrip(), _WIDEST_BOLD) for word in _UNBROKEN.findall(head)), default=1)
    most = max(cells, _width(head, BOLD**2), 1)
    least = cells if table.numeric[column] else min(cells, max(_NARROWEST_TEXT, cells / 2.5), _WIDE_TEXT)
    least = max(least, min(max(head_word, ems(head, BOLD) / 3), _NARROWEST_TEXT), 1)
    padding = PADDING + _indents(table.numeric)[column]
    return least + padding, max(least, most) + padding


def _widths(ranges: list[tuple[float, float]], room: float) -> list[float]:
    """Fills the room. The columns that need least to stay on one line are served first."""
    widths = [least for least, _ in ranges]
    waiting = sorted(range(len(ranges)), key=lambda i: ranges[i][1] - ranges[i][0])
    for served, i in enumerate(waiting):
        widths[i] += min(ranges[i][1] - widths[i], max(room - sum(widths), 0) / (len(waiting) - served))
    return [width * room / sum(widths) for width in widths]


def panels(table: Table, room: float) -> list[Panel]:
    """The table in one piece or, if it is too wide, in several that each repeat its first column."""
    ranges = [_width_range(table, column) for column in range(len(table.head))]
    groups = [[0]]
    for column in range(1, len(ranges)):
        if len(groups[-1]) > 1 and sum(ranges[i][0] for i in [*groups[-1], column]) > room:
            groups.append([0])
        groups[-1].append(column)
    return [
        Panel(
            [table.head[i] for i in group],
            [[row[i] for i in group] for row in table.rows],
            [table.numeric[i] for i in group],
            _widths([ranges[i] for i in group], room),
        )
        for group in groups
    ]
