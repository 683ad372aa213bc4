"""Lists of stop words, user words and synonyms, as typed, uploaded and downloaded."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from textviz.errors import TextvizError
from textviz.ingest.decode import encoding_of
from textviz.paths import DATA

_ENTRY = re.compile(r"(.*?)(?:\s+(\d{1,15})(?:\s+([a-z]{1,4}))?|\s+([a-z]{1,4}))?", re.DOTALL)
_ARROW = re.compile(r"->|=>|→|\t|=")
_COMMA = re.compile(r"[，、]|,(?!\d{3}\b)")


@cache
def packaged(name: str) -> tuple[str, ...]:
    """The words in data/words/NAME.txt."""
    lines = (DATA / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def short_adjectives() -> frozenset[str]:
    """烂 and 脏 are whole complaints, so they count as two characters long."""
    return frozenset(packaged("short_adjectives"))


def parse_words(text: str) -> tuple[str, ...]:
    """One entry a line."""
    return tuple(
        dict.fromkeys(filter(None, (line.replace("\ufeff", "").strip() for line in text.splitlines())))
    )


def dictionary_entry(line: str) -> tuple[str, int, str]:
    """The word, frequency and tag in jieba's `word [frequency] [tag]`.

    Without a tag, a number is a frequency only after Chinese: "Boeing 737" and "big data" are phrases.
    """
    found = _ENTRY.fullmatch(line.strip())
    assert found
    word, frequency, tag, lone_tag = found.groups()
    if word.isascii() and not tag:
        return line.strip(), 0, ""
    if lone_tag and max(word) < "\u3400":
        return line.strip(), 0, ""
    return word, int(frequency or 0), tag or lone_tag or ""


def parse_synonyms(text: str) -> tuple[tuple[str, str], ...]:
    """Lines of `word, word -> the word that they become`; without an arrow, all become the first."""
    rules: dict[str, str] = {}
    for line in parse_words(text):
        left, *right = _ARROW.split(line, maxsplit=1)
        words = [word.strip() for word in _COMMA.split(left) if word.strip()]
        target = right[0].strip() if right else "".join(words[:1])
        sources = words if right else words[1:]
        if not target or not sources:
            raise TextvizError("text.bad_synonym", line=line[:80])
        rules |= dict.fromkeys(sources, target)
    return tuple(rules.items())


def parse_list(name: str, text: str) -> tuple[Any, ...]:
    """The value for the list `name` of `TextSettings`."""
    return parse_synonyms(text) if name == "synonyms" else parse_words(text)


def decoded(content: bytes) -> str:
    """The text of a list's file."""
    if not (encoding := encoding_of(content) if content else "ascii"):
        raise TextvizError("text.list_not_text")
    return content.decode(encoding, "replace")


def format_synonyms(rules: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{word} -> {target}" for word, target in rules)
