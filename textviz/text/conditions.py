"""Reads the conditions of searches and the rules of codes.

A condition is words and "quoted phrases" under AND, OR, NOT and brackets. NOT binds tightest, then AND, which
may be left out, then OR. A bare word is found in any of its forms, and a phrase as it is written.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from textviz.errors import TextvizError
from textviz.han import UNSPACED_RANGES
from textviz.text.phrases import DOUBLE_MARKS, QUOTED

OPERATORS = ("AND", "OR", "NOT")
MOST_PIECES = 200
_IN_WORD = rf"[^\s()\"{UNSPACED_RANGES}“”]"
_OPERATOR = rf"(?<!{_IN_WORD}) (?:AND|OR|NOT) (?!{_IN_WORD})"
_PIECE = re.compile(
    rf"{QUOTED.pattern} | [()（）] | {_OPERATOR} | (?:(?!{_OPERATOR}|{QUOTED.pattern}) [^\s()（）])+",
    re.VERBOSE,
)
_BRACKETS = {"（": "(", "）": ")"}


class Matches(NamedTuple):
    """What a condition finds."""

    found: np.ndarray  # (texts,): a mask
    wanted: list[str]  # its words and phrases, as typed, but for those that it negates


def pieces_of(condition: str) -> list[str]:
    """The words, quoted phrases, operators and brackets of `condition`. Chinese needs no spaces between."""
    return [_BRACKETS.get(piece, piece) for piece in _PIECE.findall(condition)]


def meeting(condition: str, holding: Callable[[str], np.ndarray]) -> Matches:
    """The texts that meet `condition`. If it cannot be read, a TextvizError says why.

    `holding` gives a mask of the texts that hold a word or a quoted phrase.
    """
    pieces, wanted = pieces_of(condition)[::-1], []
    if len(pieces) > MOST_PIECES:
        raise TextvizError("search.filter_too_long", limit=MOST_PIECES)

    def take(piece: str) -> bool:
        return pieces[-1:] == [piece] and bool(pieces.pop())

    def either(negated: bool) -> np.ndarray:
        found = both(negated)
        while take("OR"):
            found = found | both(negated)
        return found

    def both(negated: bool) -> np.ndarray:
        found = single(negated)
        while take("AND") or (pieces and pieces[-1] not in ("OR", ")")):
            found = found & single(negated)
        return found

    def single(negated: bool) -> np.ndarray:
        if take("NOT"):
            return ~single(not negated)
        if take("("):
            found = either(negated)
            if not take(")"):
                raise TextvizError("search.filter_brackets")
            return found
        if not pieces or pieces[-1] in ("AND", "OR", ")"):
            raise TextvizError("search.filter_missing_word")
        if not negated:
            wanted.append(pieces[-1])
        return holding(_checked(pieces.pop()))

    found = either(False)
    if pieces:
        raise TextvizError("search.filter_brackets")
    return Matches(found, wanted)


def _checked(piece: str) -> str:
    if not QUOTED.fullmatch(piece) and set(piece) & set(DOUBLE_MARKS):
        raise TextvizError("search.filter_quotes")
    if piece.upper() in OPERATORS and piece.islower():
        raise TextvizError("search.filter_capitals", word=piece, capitals=piece.upper())
    return piece
