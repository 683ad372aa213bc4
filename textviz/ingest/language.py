"""Tells Chinese documents from English ones by their script."""

import re

from textviz.han import HAN_RANGES

LANGUAGES = ("zh", "en")
_SAMPLED = 200  # characters, spread evenly over a text
_NOT_HAN, _NOT_LATIN = re.compile(f"[^{HAN_RANGES}]+"), re.compile("[^A-Za-z]+")


def language(text: str) -> str:
    """That of `text`: one of LANGUAGES, or "". A Chinese character says as much as four letters."""
    sample = text[:: len(text) // _SAMPLED + 1]
    han = 0 if sample.isascii() else len(_NOT_HAN.sub("", sample))
    latin = len(_NOT_LATIN.sub("", sample))
    return "zh" if 4 * han > latin else "en" if latin else ""
