"""Finds a phrase in the text itself, so that no stop list or word cut can change its count.

Text and phrase are normalised alike, character by character: plain widths, small letters, simplified script,
and no invisible characters. Any run of white space equals one space, and beside a Chinese character it may be
missing. In scripts that put spaces between words, a phrase begins and ends at the edges of words.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from textviz import progress, threads
from textviz.errors import TextvizError
from textviz.han import HAN, UNSPACED_RANGES
from textviz.text.characters import SKIPPED, characters, code_points, simplified, string, traditional

LETTER = rf"[^\W_{UNSPACED_RANGES}\u0e00-\u0eff]"  # Thai and Lao have no spaces either
DOUBLE_MARKS = '"“”„＂「」『』«»'
# A straight mark after a letter or digit is an apostrophe or means inches, and opens nothing.
QUOTED = re.compile(
    rf"""“[^“”]*” | 「[^「」]*」 | (?!(?<={LETTER})")[{DOUBLE_MARKS}] [^{DOUBLE_MARKS}]* [{DOUBLE_MARKS}]
       | (?<!{LETTER}) ['‘] (?=\S) (?:[^'‘’]|(?<={LETTER})['’](?={LETTER}))+ (?<=\S) ['’] (?!{LETTER})""",
    re.VERBOSE,
)
END, INVISIBLE = 0, 1  # control characters become spaces, which frees their codes
_BLOCK_CHARACTERS = 500_000


class Places(NamedTuple):
    """Stretches of the texts as written, in reading order."""

    rows: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@cache
def normal_forms() -> np.ndarray:
    """By code point. Each character is taken alone, so whatever stands in a text is also found in it."""
    folded, kind = characters()
    forms = np.arange(len(folded), dtype=np.uint32)
    old = np.flatnonzero(traditional())
    forms[old] = code_points(simplified(" ".join(map(chr, old))))[::2]
    forms[code_points("ABCDEFGHIJKLMNOPQRSTUVWXYZİ\n")] = code_points("abcdefghijklmnopqrstuvwxyzi ")
    return np.where(kind[folded] == SKIPPED, INVISIBLE, forms[folded])


def normalised(phrase: str) -> str:
    """`phrase` as it is looked for; empty if it shows nothing."""
    codes = normal_forms()[code_points(phrase)]
    return " ".join(string(codes[codes != INVISIBLE]).split())


def unquoted(typed: str) -> str:
    """`typed` without the quotation marks around it, if it has them."""
    typed = typed.strip()
    return typed[1:-1] if QUOTED.fullmatch(typed) else typed


def _pattern(phrase: str) -> str:
    """For a phrase that is normalised and not empty."""
    first, *others = units = re.findall(rf"{LETTER}+| |.", phrase)
    pattern = re.escape(first)
    if re.match(LETTER, first):
        # The look-behind comes second, as a pattern that opens with plain characters is found much faster.
        pattern += f"(?<!{LETTER}.{{{len(first)}}})"
    before, spaced = first, False
    for unit in others:
        if unit != " ":
            gap = " *+" if HAN.match(before) or HAN.match(unit) else " ++" if spaced else ""
            pattern, before = pattern + gap + re.escape(unit), unit
        spaced = unit == " "
    return f"{pattern}(?!{LETTER})" if re.match(LETTER, units[-1]) else pattern


class _Block:
    """Some texts, normalised and joined."""

    def __init__(self, texts: Sequence[str], first_row: int) -> None:
        self.first_row = first_row
        self.offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        codes = normal_forms().take(code_points(" ".join([*texts, ""])))
        codes[self.offsets[1:] - 1] = END
        invisible = np.flatnonzero(codes == INVISIBLE)
        self.text = string(np.delete(codes, invisible) if len(invisible) else codes)
        self.gaps = invisible - np.arange(len(invisible))  # where in `text` each was dropped

    def find(self, pattern: re.Pattern[str]) -> np.ndarray:
        """(3, matches): row, start and end."""
        spans = np.array([found.span() for found in pattern.finditer(self.text)], int).reshape(-1, 2)
        starts = spans[:, 0] + np.searchsorted(self.gaps, spans[:, 0], "right")
        ends = spans[:, 1] + np.searchsorted(self.gaps, spans[:, 1], "left")
        rows = np.searchsorted(self.offsets, starts, "right") - 1
        return np.stack([rows + self.first_row, starts - self.offsets[rows], ends - self.offsets[rows]])


class NormalisedTexts:
    """`texts`, made ready to be searched many times."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.n_texts = len(texts)
        size = max(1, _BLOCK_CHARACTERS * len(texts) // max(sum(map(len, texts)), 1))
        parts = threads.slices(len(texts), size)
        self._blocks = list(threads.in_turns(lambda part: _Block(texts[part], part.start), parts))

    def find(self, *phrases: str) -> Places:
        """Each use of any of `phrases`. Uses do not overlap, and of two at one place the longer counts."""
        wanted = sorted({normalised(phrase) for phrase in phrases}, key=len, reverse=True)
        if not all(wanted):
            raise TextvizError("search.filter_missing_word")
        pattern, found = re.compile("|".join(map(_pattern, wanted))), []
        for done, block in enumerate(self._blocks):
            if done:
                progress.report(done / len(self._blocks))
            found.append(block.find(pattern))
        return Places(*np.hstack(found))

    def counts(self, phrase: str) -> np.ndarray:
        """(texts,): how often each holds `phrase`."""
        return np.bincount(self.find(phrase).rows, minlength=self.n_texts)
