"""Joins lines that were broken to fit a width, so that a word cut by a line end is one word again."""

import re
from itertools import pairwise

from textviz.han import UNSPACED_RANGES, width

_WIDE = re.compile(f"[{UNSPACED_RANGES}“”]")
_SENTENCE_END = re.compile(r"[。！？.!?…][”’\"'」』）)]*$")
_INDENT = ("\u3000", "\t", "  ")


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-6:]))


def margin(lines: list[str]) -> int:
    """The width of a full line."""
    widths = sorted(width(line.rstrip()) for line in lines[:5000] if line.strip())
    return widths[len(widths) * 4 // 5] if widths else 0


def is_wrapped(lines: list[str]) -> bool:
    """Many lines stop at one margin in mid-sentence, while the shorter ones end sentences."""
    lines = [line.rstrip() for line in lines[:5000]]
    edge = margin(lines)
    if not 10 <= edge <= 200:
        return False
    full: list[bool] = []  # for each line, whether it ends a sentence
    short: list[bool] = []
    for line, following in pairwise([*lines, ""]):
        room = 3 if _WIDE.match(following.lstrip()) else len(following.lstrip().partition(" ")[0]) + 2
        if line:
            fits = following and edge - max(room, edge // 20) <= width(line) <= edge * 1.2 + 2
            (full if fits else short).append(ends_sentence(line))
    return len(full) >= 0.6 * len(short) and sum(full) < 0.4 * len(full) and sum(short) >= 0.4 * len(short)


def glue(before: str, after: str) -> str:
    """What stands for the line break between two lines of one paragraph."""
    return "" if before.endswith("-") or _WIDE.match(before[-1:]) or _WIDE.match(after) else " "


def paragraphs(lines: list[str]) -> list[str]:
    """A paragraph ends at a blank line, at a short one, or before an indent."""
    edge = margin(lines)
    filled = [line for line in lines if line.strip()]
    by_indent = sum(line.startswith(_INDENT) for line in filled) < 0.7 * len(filled)  # or all are indented
    found, parts = [], []
    for line, following in pairwise([*lines, ""]):
        if not (words := line.strip()):
            continue
        parts.append(words)
        least = 0.93 if ends_sentence(line) else 0.7
        indented = by_indent and following.startswith(_INDENT)
        if following.strip() and not indented and (width(line) >= least * edge or following[0].islower()):
            parts.append(glue(words, following.lstrip()))
        else:
            found.append("".join(parts))
            parts = []
    return found
