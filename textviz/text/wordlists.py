"""Lists of stop words, user words and synonyms, as typed, uploaded and downloaded."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from textviz.errors import TextvizError
from textviz.han import HAN_RANGES
from textviz.paths import DATA

_ENTRY = re.compile(r"(.*?)(?:\s+(\d{1,15})(?:\s+([a-z]{1,4}))?|\s+([a-z]{1,4}))?", re.DOTALL)
_ARROW = re.compile(r"->|=>|→|=")
_BETWEEN_ENTRIES = re.compile(rf"[，、;；\t]|,(?!\d{{3}}\b)|(?<=[{HAN_RANGES}])\s+(?=[{HAN_RANGES}])")


@cache
def packaged(name: str) -> tuple[str, ...]:
    """The words in data/words/NAME.txt."""
    lines = (DATA / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


def jieba_file(name: str) -> Path:
    """One of jieba's data files. Importing jieba would take longer than cutting most corpora."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    return Path(spec.origin).parent / name


def _lines(text: str) -> list[str]:
    return list(filter(None, (line.replace("\ufeff", "").strip() for line in text.splitlines())))


def split_entries(line: str) -> list[str]:
    """The entries of one line: commas, semicolons and tabs part them, and so do spaces between Chinese words.

    A line of a jieba dictionary is one entry, as is a line that is nothing but a mark.
    """
    word = dictionary_entry(line)[0]
    if word != line.strip() and not _BETWEEN_ENTRIES.search(word):
        return [line]
    return list(filter(None, map(str.strip, _BETWEEN_ENTRIES.split(line)))) or [line]


def parse_words(text: str) -> tuple[str, ...]:
    """The entries of a list's `text`, each once."""
    return tuple(dict.fromkeys(entry for line in _lines(text) for entry in split_entries(line)))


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
    """Lines of `word, word -> the word that they become`; without an arrow, all become the first.

    From a spreadsheet, two columns are a word and what it becomes; more are as without an arrow.
    """
    rules: dict[str, str] = {}
    lines = _lines(text)
    if all(line.count("\t") <= 1 for line in lines):
        lines = [line if _ARROW.search(line) else line.replace("\t", "->") for line in lines]
    for line in lines:
        left, *right = (parse_words(side) for side in _ARROW.split(line, maxsplit=1))
        sources, targets = (left, right[0]) if right else (left[1:], left[:1])
        if len(targets) != 1 or not sources:
            raise TextvizError("text.bad_synonym", line=line[:80])
        rules |= dict.fromkeys(sources, targets[0])
    return tuple(rules.items())


def parse_list(name: str, text: str) -> tuple[Any, ...]:
    """The value for the list `name` of `TextSettings`."""
    return parse_synonyms(text) if name == "synonyms" else parse_words(text)


def decoded(content: bytes) -> str:
    """The text of a list's file."""
    from textviz.ingest.decode import ERRORS, encoding_of  # loads pandas, which --help does without

    if not (encoding := encoding_of(content) if content else "ascii"):
        raise TextvizError("text.list_not_text")
    return content.decode(encoding, ERRORS)


def format_synonyms(rules: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{word} -> {target}" for word, target in rules)
