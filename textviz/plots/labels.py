"""Fits a set of labels into a figure, so that they can still be told apart."""

import re
from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix

from textviz.han import width as columns
from textviz.plots.theme import MUTED, plain

_NUMBER = re.compile(r"^\d+\. ")  # of a topic, which would hide that two names begin alike
_BEGUN_WORD = re.compile(r"[A-Za-z0-9]{0,8}\Z")


def _start(text: str, room: int) -> str:
    text = text[: max(room, 0)]
    while text and columns(text) > room:
        text = text[:-1]
    return text


def _cut(label: str, shared: int, width: int) -> str:
    """`shared` is where the label first differs from the one most like it."""
    own = label[len(_BEGUN_WORD.sub("", label[:shared])) :]
    head = _start(label, max(width // 4, width - 1 - columns(own)))
    if len(head) + len(own) >= len(label):  # too little is shared to be worth dropping
        return f"{_start(label, width // 2)}…{_start(label[::-1], (width - 1) // 2)[::-1]}"
    room = width - 1 - columns(head)
    return f"{head.rstrip()}…{own if columns(own) <= room else _start(own, room - 1).rstrip() + '…'}"


def shortened(labels: Sequence[str], width: int) -> list[str]:
    """Each in `width` Latin letters, or half as many Chinese ones. A label that is too long loses first the
    end of a beginning that it shares with another, and else its middle. The result is not yet escaped."""
    names = [_NUMBER.sub("", label) for label in labels]
    shared = dict.fromkeys(names, 0)
    for pair in pairwise(sorted(shared)):
        for name in pair:
            shared[name] = max(shared[name], len(commonprefix(pair)))  # noqa: RUF071
    return [
        label if columns(label) <= width else _cut(label, len(label) - len(name) + shared[name], width)
        for label, name in zip(labels, names, strict=True)
    ]


def headings(labels: Sequence[str]) -> dict[str, object]:
    """For the x axis of a matrix: level where the labels fit, and else each rising from its own column."""
    level = (max(map(columns, labels), default=0) + 1) * len(labels) <= 70
    return {
        "side": "top",
        "tickangle": 0 if level else -45,
        "ticklabeloverflow": "allow",
        "range": [-0.5, len(labels) - 0.5],
    }


def footnote(text: str) -> dict[str, object]:
    """As the title of an x axis, so that it stays with a pinned or downloaded figure."""
    return {"text": text, "font": {"size": 12, "color": MUTED}, "standoff": 6}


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
