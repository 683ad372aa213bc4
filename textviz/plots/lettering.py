"""How wide the browser will draw a text, reckoned without a font."""

from itertools import accumulate
from unicodedata import east_asian_width

ANY_FONT = 1.15  # a margin on Latin letters, where the reader's font is not known to be like Arial
BOLD = 1.08
# Arial's widths in ems, to the nearest class.
_CLASSES = {"ijl'": 0.23, "ftI .,:;/!": 0.28, "r-()·": 0.33, "cksvxyzJ": 0.5, "ABEFKPSTVXYZ": 0.66}
_CLASSES |= {"wCDGHNOQRU": 0.74, "mM": 0.83, "W…@%“”—": 0.96}
_WIDTHS = {letter: width for letters, width in _CLASSES.items() for letter in letters}


def ems(text: str, latin: float = 1.0) -> float:
    """A Chinese character is one em in every font. All others are widened by the factor `latin`."""
    return sum(1.0 if east_asian_width(x) in "WF" else latin * _WIDTHS.get(x, 0.56) for x in text)


def cut(text: str, room: float, latin: float = ANY_FONT) -> str:
    """As much of `text` as fits in so many ems."""
    fitting = sum(width <= room for width in accumulate(ems(x, latin) for x in text[: int(5 * room)]))
    return text if fitting == len(text) else text[: max(fitting - 1, 0)].rstrip(" ·") + "…"
