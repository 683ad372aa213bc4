"""One code of a codebook. It imports nothing heavy, as the settings hold codes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from zlib import crc32

from textviz.checks import as_tuples, require_type
from textviz.errors import TextvizError
from textviz.han import HAN_RANGES

MOST_CODES, MOST_RULES = 1000, 20_000
_ENCLOSED = re.compile(r'"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」|[(（][^()（）\n]*[)）]')
_SEPARATOR = re.compile(r"[，、;；|｜／\t\n\r•]|,(?!\d{3}\b)|(?<!\w\d)(?<!\b\d)(?<!\b[A-Za-z])/")
_BETWEEN_CHINESE = re.compile(rf"(?<=[{HAN_RANGES}])\s+|\s+(?=[{HAN_RANGES}])")
_OPERATOR = re.compile(r"(?<![A-Za-z])(?:AND|OR|NOT)(?![A-Za-z])")


def has_operators(rule: str) -> bool:
    return bool(_OPERATOR.search(rule))


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Never within quotation marks or brackets."""
    masked = _ENCLOSED.sub(lambda found: "_" * len(found[0]), text)
    cuts = [0, *(place for found in separator.finditer(masked) for place in found.span()), len(text)]
    return list(filter(None, (text[a:b].strip() for a, b in zip(cuts[::2], cuts[1::2], strict=True))))


def split_rules(text: str) -> list[str]:
    """The rules in a list with any separator. Spaces part Chinese words, where there is no other."""
    rules = _split(text, _SEPARATOR)
    return _split(text, _BETWEEN_CHINESE) if len(rules) == 1 and not has_operators(text) else rules


@dataclass(frozen=True)
class Code:
    """A category to count.

    name      what it is called
    words     its rules: words, phrases, prefix* and conditions with AND, OR and NOT; or one text of them
    theme     the heading that it stands under
    examples  passages that belong to it. One text is split into lines.
    by_name   whether the words of its name count too; they always do if it has no others
    id        stays the same when the code is edited or moved; -1 until it is in a codebook
    row       where it stands in the file that it was read from, for messages
    """

    name: str
    words: tuple[str, ...] = ()
    theme: str = ""
    examples: tuple[str, ...] = ()
    by_name: bool = True
    id: int = -1
    row: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        for name in ("name", "theme"):
            require_type(name, getattr(self, name), str)
            object.__setattr__(self, name, " ".join(getattr(self, name).split()))
        for name, split in (("words", split_rules), ("examples", str.splitlines)):
            given = as_tuples(getattr(self, name)) or ()
            require_type(name, given, str, tuple)
            entries = split(given) if isinstance(given, str) else given
            for entry in entries:
                require_type(f"{name}[…]", entry, str)
            object.__setattr__(self, name, tuple(dict.fromkeys(filter(None, map(str.strip, entries)))))

    @property
    def topic_id(self) -> str:
        return f"code-{self.id}"


def numbered(codes: Iterable[Code]) -> tuple[Code, ...]:
    """`codes`, with an id for each that has none. Refuses too many, and a missing or repeated name."""
    codes = list(codes)
    for code in codes:
        require_type("codes[…]", code, Code)
    if len(codes) > MOST_CODES or sum(len(code.words) + len(code.examples) for code in codes) > MOST_RULES:
        raise TextvizError("codebook.too_large", codes=MOST_CODES, rules=MOST_RULES)
    ids, names = {code.id for code in codes}, set()
    for place, code in enumerate(codes):
        if not code.name:
            raise TextvizError("codebook.no_name", row=place + 1)
        if code.name in names:
            raise TextvizError("codebook.same_name", name=code.name)
        names.add(code.name)
        if code.id < 0:
            # By name, so that a code that is read again keeps its corrections, and no other gets them.
            first = crc32(code.name.encode("utf-8", "surrogatepass"))
            codes[place] = replace(code, id=next(x for x in count(first) if x not in ids))
            ids.add(codes[place].id)
    return tuple(codes)
