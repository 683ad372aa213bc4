"""The catalogue of all wording.

In data/wording/AREA.toml, `name = [English, Chinese]` has the key "AREA.name". Entries under a heading,
such as [columns] or [working], have the key "HEADING.name", whichever file holds them.
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from textviz.paths import DATA

LANGUAGES = {"en": "English", "zh": "简体中文"}
# English is written for many things, and `say` makes these singular after a count of one.
_NOUNS = "character|document|file|label|link|network|pair|passage|pin|row|time|token|topic|use|word"
_VERBS = {" are": " is", " have": " has", " were": " was"}
_COUNTED = re.compile(rf"(\{{(?P<count>\w+)(?::,)?\}} (?:{_NOUNS}))s\b(?P<verb>{'|'.join(_VERBS)})?\b")

_DOCUMENT = re.compile(r"(?<![{\w])[Dd]ocument(?=s?\b)|文档|篇")  # but not the field "{documents}"

_noun: ContextVar[str] = ContextVar("noun", default="")
_language: ContextVar[str | None] = ContextVar("language", default=None)
# Asked outside `speaking`. The dashboard puts the visitor's choice here, as its callbacks and
# fragments each start on a new thread.
usual_language: Callable[[], str] = lambda: "en"  # noqa: E731


@cache
def catalogue() -> dict[str, dict[str, str]]:
    entries: dict[str, dict[str, str]] = {}
    for path in sorted((DATA / "wording").glob("*.toml")):
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            area, group = (name, entry) if isinstance(entry, dict) else (path.stem, {name: entry})
            entries |= {f"{area}.{x}": dict(zip(LANGUAGES, forms, strict=True)) for x, forms in group.items()}
    return entries


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


@contextmanager
def calling_documents(noun: str) -> Iterator[None]:
    """Within it, all wording says the `noun` of [nouns], such as "review", for "document"."""
    token = _noun.set(noun)
    try:
        yield
    finally:
        _noun.reset(token)


def _renamed(document: re.Match[str]) -> str:
    noun = catalogue()["nouns.piece" if document[0] == "篇" else f"nouns.{_noun.get()}"][spoken()]
    return noun.capitalize() if document[0] == "Document" else noun


def spoken() -> str:
    return _language.get() or usual_language()


def _singular(counted: re.Match[str], values: Mapping[str, object]) -> str:
    """Turns "{n} documents are" into "{n} document is", if n is 1."""
    if str(values.get(counted["count"])) != "1":
        return counted[0]
    return counted[1] + _VERBS.get(counted["verb"], "")


def say(key: str, /, **values: object) -> str:
    """The wording for `key` in the current language, as plain text."""
    wording = _COUNTED.sub(lambda counted: _singular(counted, values), catalogue()[key][spoken()])
    return (_DOCUMENT.sub(_renamed, wording) if _noun.get() else wording).format(**values)


@dataclass(frozen=True)
class Note:
    """Something to tell the user, worded only when it is shown and so in the reader's language."""

    key: str
    values: tuple[tuple[str, str | int | float], ...] = ()

    def __str__(self) -> str:
        # A stored note may be from a release with another catalogue.
        return say(self.key, **dict(self.values)) if self.key in catalogue() else self.key


def note(key: str, /, **values: str | int | float) -> Note:
    return Note(key, tuple(values.items()))


def listed(items: Iterable[str], most: int = 20) -> str:
    items = list(items)
    return say("report.comma").join([*items[:most], "…"] if len(items) > most else items)


def joined(items: Iterable[str], most: int = 5) -> str:
    """As in "a, b and c"."""
    *others, last = items = list(items)
    if len(items) > most or not others:
        return listed(items, most)
    # Chinese has spaces only beside Latin letters and digits.
    before, after = (" " * (spoken() == "en" or x.isascii()) for x in (others[-1][-1:], last[:1]))
    return f"{listed(others)}{before}{say('report.and')}{after}{last}"


def paragraph(sentences: Iterable[str]) -> str:
    return ("" if spoken() == "zh" else " ").join(filter(None, sentences))


def in_words(column: str) -> str:
    """A column's name for a sentence: "overall_rating" and "overallRating" become "overall rating"."""
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda x: f" {x[0].lower()}", column).replace("_", " ").strip()


def percent(share: float) -> str:
    """In whole percent, except where that would hide a small share or make a large one look complete."""
    return f"{share:z.0%}" if 0.0995 <= abs(share) < 0.995 or share in (0, 1) else f"{share:z.1%}"


def amount(number: float, sign: str = "+") -> str:
    """With three digits at most after the leading zeros, as ratings, prices and shares all need."""
    size = abs(number)
    decimals = 0 if size >= 100 else 1 if size >= 10 else 2
    return f"{number:{sign}.2g}" if 0 < size < 0.1 else f"{number:{sign},.{decimals}f}"
