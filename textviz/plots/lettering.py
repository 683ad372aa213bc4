"""Fits labels into figures: how wide they are, how to shorten them, and where they do not overlap."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from os.path import commonprefix
from unicodedata import east_asian_width

from textviz.han import width as columns
from textviz.plots.theme import plain

ANY_FONT = 1.15  # a margin on Latin letters, where the reader's font is not known to be like Arial
BOLD = 1.08
# Arial's widths in ems, to the nearest class.
_CLASSES = {"ijl'": 0.23, "ftI .,:;/!": 0.28, "r-()·": 0.33, "cksvxyzJ": 0.5, "ABEFKPSTVXYZ": 0.66}
_CLASSES |= {"wCDGHNOQRU": 0.74, "mM": 0.83, "W…@%“”—": 0.96}
_WIDTHS = {letter: width for letters, width in _CLASSES.items() for letter in letters}
_BEGUN_WORD = re.compile(r"[A-Za-z0-9]{0,12}\Z")
# What stays on one line: a word or a Chinese character, with the punctuation after it.
_PIECES = re.compile(r"(?:[^\s\u2e80-\uffff/_-]+[/_-]?|.)[，。、；：）》”]*(?: ·)?\s*", re.DOTALL)


def ems(text: str, latin: float = 1.0) -> float:
    """The width of `text`. A Chinese character is one em in every font; others are widened by `latin`."""
    return sum(1.0 if east_asian_width(x) in "WF" else latin * _WIDTHS.get(x, 0.56) for x in text)


def cut(text: str, room: float, latin: float = ANY_FONT) -> str:
    """As much of `text` as fits in so many ems."""
    fitting = sum(width <= room for width in accumulate(ems(x, latin) for x in text[: int(5 * room)]))
    return text if fitting == len(text) else text[: max(fitting - 1, 0)].rstrip(" ·") + "…"


def _start(text: str, room: int) -> str:
    text = text[: max(room, 0)]
    while text and columns(text) > room:
        text = text[:-1]
    return text


def _opening(text: str, room: int) -> str:
    return text if columns(text) <= room else _start(text, room - 1).rstrip(" ·") + "…"


def _cut(label: str, shared: int, width: int) -> str:
    """`shared` is where the label first differs from the one most like it."""
    own = label[len(_BEGUN_WORD.sub("", label[:shared])) :]
    if columns(label) - columns(own) < width // 2:  # its beginning tells it apart
        return _opening(label, width)
    head = _BEGUN_WORD.sub("", _start(label, width - columns(own))).rstrip(" /")
    return f"{head}…{_opening(own, width - 1 - columns(head))}"


def shortened(labels: Sequence[str], width: int) -> list[str]:
    """Each in `width` Latin letters, or half as many Chinese ones, and not yet escaped.

    A label that is too long loses its end, unless it shares a long beginning with another: then that goes.
    """
    shared = dict.fromkeys(labels, 0)
    for pair in pairwise(sorted(shared)):
        for label in pair:
            shared[label] = max(shared[label], len(commonprefix(pair)))  # noqa: RUF071
    cut = [x if columns(x) <= width else _cut(x, shared[x], width) for x in labels]
    # Two can end alike too, and then each keeps a little of its beginning.
    alike = {x for x, n in Counter(dict(zip(labels, cut, strict=True)).values()).items() if n > 1}
    return [
        f"{_start(label, width // 3)}{_opening(x, width - width // 3)}" if x in alike else x
        for label, x in zip(labels, cut, strict=True)
    ]


def wrapped(text: str, room: float) -> list[str]:
    """All of `text`, in lines of at most so many ems. Chinese breaks anywhere, and so does a long word."""
    lines = [""]
    words = re.split("(?<=· )", text)  # of a topic's name; each stays whole if it can
    for piece in (x for word in words for x in ([word] if ems(word) <= room else _PIECES.findall(word))):
        for part in [piece] if ems(piece.rstrip()) <= room else piece:
            if lines[-1] and ems(lines[-1] + part.rstrip()) > room:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]


def headings(labels: Sequence[str]) -> dict[str, object]:
    """For the x axis of a matrix: level where the labels fit, and else each rising from its own column."""
    level = (max(map(columns, labels), default=0) + 1) * len(labels) <= 70
    return {
        "side": "top",
        "tickangle": 0 if level else -45,
        "ticklabeloverflow": "allow",
        "range": [-0.5, len(labels) - 0.5],
    }


def row_axis(labels: Sequence[str], width: int = 38) -> dict[str, object]:
    """Rows 0, 1, ... from the top. By position, so that equal or numeric labels stay apart."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [plain(label) + " " for label in shortened(labels, width)],
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
