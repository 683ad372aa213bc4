"""Makes a negated word a word of its own, so that "not good" is not counted as good, nor 无法开机 as 开机.

The negators of each language, and the words that may stand between a negator and its word, are in
data/words/languages.toml. The negated word is spelled with a prefix, which several negators share.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from textviz.han import HAN
from textviz.text.languages import language, named_languages
from textviz.text.wordlists import packaged

HEAD, BETWEEN, CARRIES_ON, LINE_END, CHINESE, GRADED, NEGATOR = (1 << bit for bit in range(7))  # roles
AFTER, AFTER_DEGREE, BEFORE = range(3)  # where the negated word stands
_VERY = "很"  # jieba often cuts 很甜 as one word


def negated(prefix: str, word: str) -> str:
    """The spelling of `word` when it is negated with `prefix`."""
    return prefix + (word.removeprefix(_VERY) or word) if HAN.match(prefix) else f"{prefix} {word}"


@cache
def _any_prefix() -> re.Pattern[str]:
    lines = [line for code in named_languages() for line in language(code).negators]
    prefixes = {negated(prefix, "") for prefix in Negators.of(tuple(lines)).prefixes}
    return re.compile("|".join(sorted(prefixes, key=len, reverse=True)))


def plain_word(word: str) -> str:
    """`word` without its negation: "good" for "not good", 开机 for 无法开机. Any other word stays.

    Only the spelling is looked at, so 无线电 gives 线电: use the result only if it is a known word.
    """
    found = _any_prefix().match(word)
    rest = word[found.end() :] if found else word
    return rest if len(rest) > 1 or rest in packaged("short_adjectives") else word


class Negators(NamedTuple):
    """The `negation` lines of languages.toml, read."""

    prefixes: list[str]
    by_position: tuple[dict[str, int], ...]  # for AFTER, AFTER_DEGREE and BEFORE: each negator's prefix
    between: list[str]
    carrying_on: list[str]

    @staticmethod
    @cache
    def of(lines: tuple[str, ...]) -> "Negators":
        listed: dict[str, list[str]] = {role: [] for role in "~&^!"}
        for role, *words in map(str.split, lines):
            listed.setdefault(role, []).extend(words)
        between, carrying_on, leads, exceptions = map(listed.pop, "~&^!")
        prefixes = list(dict.fromkeys(role.rstrip("+<") for role in listed))
        by_position: tuple[dict[str, int], ...] = {}, {}, {}
        for role, words in listed.items():
            position = {"+": AFTER_DEGREE, "<": BEFORE}.get(role[-1], AFTER)
            by_position[position].update(dict.fromkeys(words, prefixes.index(role.rstrip("+<"))))
        for negators in by_position[:BEFORE]:  # as jieba may cut them: 也不, 不给
            for word, prefix in [item for item in negators.items() if HAN.match(item[0])]:
                glued = [lead + word for lead in leads] + [word + x for x in between if len(x) == 1]
                negators.update({x: negators.get(x, prefix) for x in glued if x not in exceptions})
        return Negators(prefixes, by_position, between, carrying_on)

    def tables(
        self, ids: Mapping[str, int], is_head: np.ndarray, initials: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For `tally.find_negations`: each word's roles, and its prefix for each position, or -1.

        `ids` numbers the words, `is_head` says which can be negated, and `initials` are their first codes.
        """
        size = len(is_head) + 2  # the last two are for the negative ids, which are no words
        roles, prefixes = np.zeros(size, np.uint8), np.full((size, 3), -1, np.int8)
        roles[:-2] = HEAD * is_head + GRADED * (initials == ord(_VERY)) + CHINESE * (initials >= 0x3400)
        for role, words in ((BETWEEN, self.between), (CARRIES_ON, self.carrying_on), (LINE_END, ["\n"])):
            roles[[ids[word] for word in words if word in ids]] |= role
        for position, negators in enumerate(self.by_position):
            for word in negators.keys() & ids.keys():
                prefixes[ids[word], position] = negators[word]
                roles[ids[word]] = roles[ids[word]] & CHINESE | NEGATOR
        return roles, prefixes
