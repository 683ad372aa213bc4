"""Lists of stop words, user words and synonyms, as typed, uploaded and downloaded."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from itertools import filterfalse
from pathlib import Path
from typing import Any

from textviz.errors import TextvizError
from textviz.han import HAN_RANGES
from textviz.paths import DATA

_ENTRY = re.compile(r"(.*?)(?:\s+(\d{1,15})(?:\s+([a-z]{1,4}))?|\s+([a-z]{1,4}))?", re.DOTALL)
_ARROW = re.compile(r"->|=>|→|=")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how XLSX and ODS files begin, and XLS files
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


def _sheet(lines: list[str]) -> tuple[list[list[str]], list[str]]:
    """The cells of the lines that a spreadsheet saved, and the others. People put a space after a comma."""
    for separator in "\t;,":
        rows = [line for line in lines if separator in line and not _ARROW.search(line)]
        if rows and (separator == "\t" or f"{separator} " not in re.sub('".*?"', "", rows[0])):
            cells = [[cell.strip() for cell in row] for row in csv.reader(rows, delimiter=separator)]
            return cells, list(filterfalse(set(rows).__contains__, lines))
    return [], lines


def _sheet_rules(rows: list[list[str]]) -> Iterator[tuple[list[str], str]]:
    """Each row's other cells and its target. That is in the column whose heading says so; or else in the
    second of two, or the first of more."""
    lines = " ".join(packaged("synonym_headings")).split("/")
    rank = {heading: number for number, line in enumerate(lines) for heading in line.split()}
    ranks = [rank.get(re.sub(r"[\W\d_]", "", cell).lower(), -1) for cell in rows[0]]
    headed = [column for column, number in enumerate(ranks) if number >= 0]
    if len(headed) > 1:  # other columns hold such as numbers and remarks
        rows = [["".join(row[column : column + 1]) for column in headed] for row in rows[1:]]
        ranks = [ranks[column] for column in headed]
    place = 0 if any(any(row[2:]) for row in rows) else 1
    if len(headed) > 1 and ranks.count(max(ranks)) == 1:
        place = ranks.index(max(ranks))
    for row in filter(any, rows):
        yield row[:place] + row[place + 1 :], "".join(row[place : place + 1])


def parse_synonyms(text: str) -> tuple[tuple[str, str], ...]:
    """Lines of `word, word -> the word that they become`; without an arrow, all become the first.

    A sheet may have a header. Two columns are a word and what it becomes, however the sheet was saved.
    """
    rows, lines = _sheet(_lines(text))
    if rows:
        lines += [f"{'; '.join(words)} -> {target}" for words, target in _sheet_rules(rows)]
    pairs = []
    for line in lines:
        left, *right = (parse_words(side) for side in _ARROW.split(line, maxsplit=1))
        sources, targets = (left, right[0]) if right else (left[1:], left[:1])
        if len(targets) != 1 or not sources:
            raise TextvizError("text.bad_synonym", line=line[:80])
        pairs += [(word, targets[0]) for word in sources if word != targets[0]]
    return without_conflicts(pairs)


def without_conflicts(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Each of `pairs` once. A word that is to become two different words is refused."""
    rules: dict[str, tuple[str, str]] = {}
    for word, target in pairs:
        earlier = rules.setdefault(word.casefold(), (word, target))[1]
        if earlier.casefold() != target.casefold():
            raise TextvizError("text.synonym_conflict", word=word, first=earlier, second=target)
    return tuple(rules.values())


def last_synonyms(steps: dict[str, str]) -> dict[str, str]:
    """For each word, the end of its chain of synonyms; of a circle, the alphabetically first word."""

    def last(word: str) -> str:
        seen: dict[str, int] = {}
        while word in steps and word not in seen:
            seen[word] = len(seen)
            word = steps[word]
        return min(list(seen)[seen[word] :]) if word in seen else word

    return {word: last(word) for word in steps}


def parse_list(name: str, text: str) -> tuple[Any, ...]:
    """The value for the list `name` of `TextSettings`."""
    return parse_synonyms(text) if name == "synonyms" else parse_words(text)


def decoded(content: bytes) -> str:
    """The text of a list's file; of a workbook, its first sheet with tabs between the cells."""
    import pandas as pd  # --help does without

    from textviz.ingest.decode import detect

    if content.startswith(_WORKBOOKS):
        try:
            sheet = pd.read_excel(
                io.BytesIO(content), header=None, dtype=str, na_filter=False, engine="calamine"
            )
        except Exception as error:  # calamine raises errors of its own
            raise TextvizError("text.list_not_text") from error
        return "\n".join(map("\t".join, sheet.to_numpy()))
    if not (encoding := detect(content)[0] if content else "ascii"):
        raise TextvizError("text.list_not_text")
    return content.decode(encoding, "replace")


def format_synonyms(rules: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"{word} -> {target}" for word, target in rules)
