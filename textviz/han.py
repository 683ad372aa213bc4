"""Which characters are Chinese, and how much room they take beside Latin letters."""

import re

HAN_BLOCKS = ((0x3007, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
HAN_RANGES = "".join(f"{chr(first)}-{chr(last)}" for first, last in HAN_BLOCKS)  # for a pattern's [...]
HAN = re.compile(f"[{HAN_RANGES}]")
# With the radicals, kana and full-width punctuation, between which a line may break with no space.
UNSPACED_RANGES = f"\u2e80-\u4dff\uff00-\uffef{HAN_RANGES}"


def width(text: str) -> int:
    """On a screen, where a Chinese character takes two; close enough for other scripts."""
    return (len(text) + len(text.encode("utf-8", "surrogatepass"))) // 2
