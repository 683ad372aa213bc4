"""Finds a phrase in the text as written, whatever its case, width, script and spacing.

The phrase is widened to all its spellings, which is far quicker than folding every document.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from textviz import progress
from textviz.errors import TextvizError
from textviz.han import HAN
from textviz.text.characters import characters, fold, simplified, traditional

MARKS = str.maketrans("“”「」＂（）", '"""""()')
_LETTER = rf"(?!{HAN.pattern})[^\W_]"


@cache
def _spellings() -> dict[str, str]:
    """For each folded character, the others that are folded to it."""
    table = characters().folded[:-1]
    changed = (table != np.arange(len(table))) & (table != ord(" "))
    changed[ord("A") : ord("Z") + 1] = True
    found: dict[str, str] = defaultdict(str)
    for code in np.flatnonzero(changed):
        found[chr(table[code]).lower()] += chr(code)
    old = " ".join(map(chr, np.flatnonzero(traditional())))
    for before, after in zip(old[::2], simplified(old)[::2], strict=True):
        found[after] += before
    return dict(found)


def _units(phrase: str) -> list[str]:
    if not (units := re.findall(rf"(?:{_LETTER})+|\S", fold(phrase))):
        raise TextvizError("search.filter_missing_word")
    return units


def wording(phrase: str) -> re.Pattern[str]:
    """Matches `phrase`, and not as part of a longer word unless it is Chinese."""
    pattern = []
    for unit in _units(phrase):
        spelt = "".join(f"[{re.escape(x + _spellings().get(x, ''))}]" for x in unit)
        # The look-behind follows the word, as a pattern that opens with characters is found much faster.
        edges = rf"(?<!{_LETTER}.{{{len(unit)}}})(?!{_LETTER})" if re.match(_LETTER, unit) else ""
        pattern.append(spelt + edges)
    return re.compile(r"\s*".join(pattern))


def written(texts: list[str], phrase: str) -> np.ndarray:
    """A mask of the texts that hold the `wording` of `phrase`."""
    search, units, found = wording(phrase).search, _units(phrase), np.zeros(len(texts), bool)
    longest = max(units, key=len)
    needed = [x + _spellings().get(x, "") for x in "".join(units)[:6]]

    def holds(text: str) -> bool:
        if text.isascii():  # plain searches rule most texts out ten times as fast as the pattern would
            return longest in text.lower() and bool(search(text))
        return all(any(x in text for x in forms) for forms in needed) and bool(search(text))

    for start in range(0, len(texts), 2000):
        progress.report(start / len(texts))
        found[start : start + 2000] = list(map(holds, texts[start : start + 2000]))
    return found
