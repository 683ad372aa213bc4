"""Finds a phrase in the text as written, whatever its case, width, script and spacing.

The phrase is widened to all its spellings, which is far quicker than folding every document.
"""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from textviz import progress
from textviz.analysis.search.postings import HAN
from textviz.errors import TextvizError
from textviz.text.characters import characters, fold, simplified, traditional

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


def written(texts: list[str], phrase: str) -> np.ndarray:
    """A mask of the texts that hold `phrase`, and not as part of a longer word unless it is Chinese."""
    pattern, units = [], re.findall(rf"(?:{_LETTER})+|\S", fold(phrase))
    if not units:
        raise TextvizError("search.filter_missing_word")
    for unit in units:
        spelt = "".join(f"[{re.escape(x + _spellings().get(x, ''))}]" for x in unit)
        # The look-behind follows the word, as a pattern that opens with characters is found much faster.
        edges = rf"(?<!{_LETTER}.{{{len(unit)}}})(?!{_LETTER})" if re.match(_LETTER, unit) else ""
        pattern.append(spelt + edges)
    search, found = re.compile(r"\s*".join(pattern)).search, np.zeros(len(texts), bool)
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
