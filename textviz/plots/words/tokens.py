"""Tokens as a row of chips in HTML, in which users' text stays text."""

from collections.abc import Iterable
from html import escape


def chips(words: Iterable[str], captions: Iterable[str], struck: Iterable[bool]) -> str:
    """Each word with its caption below it, if it has one, and struck through if it was removed."""
    return "".join(
        f'<span class="tv-chip">{"<s>" * gone}{escape(word[:60])}{"</s>" * gone}'
        f"{f'<small>{escape(caption)}</small>' if caption else ''}</span>"
        for word, caption, gone in zip(words, captions, struck, strict=True)
    )
