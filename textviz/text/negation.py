"""Makes a negated word a word of its own, so that "not good" is not counted as good, nor 无法开机 as 开机.

The negators of each language, and the words that may stand between a negator and its word, are in
data/words/languages.toml. The negated word is spelled with a prefix, which several negators share.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from textviz.han import HAN
from textviz.text.languages import language, named_languages
from textviz.text.wordlists import packaged

HEAD, BETWEEN, CARRIES_ON, LINE_END, CHINESE, GRADED, NEGATOR, WORD = (1 << bit for bit in range(8))  # roles
_MARKS = ("", "+", "<", "%", ">")  # that follow a prefix in languages.toml
AFTER, AFTER_DEGREE, BEFORE, ADJECTIVE, CLOSING = range(len(_MARKS))
Tables = tuple[np.ndarray, np.ndarray, np.ndarray, tuple[int, int, int]]
ANY_CHARACTER = "*"  # in an `also:` line
_LINE_WORDS = re.compile(r"\S+(?: \(\w+\))?")  # each may be marked with its language
_VERY = "很"  # jieba often cuts 很甜 as one word


def negated(prefix: str, word: str) -> str:
    """The spelling of `word` when it is negated with `prefix`."""
    return prefix + (word.removeprefix(_VERY) or word) if HAN.match(prefix) else f"{prefix} {word}"


@cache
def _any_prefix() -> re.Pattern[str]:
    lines = [line for code in named_languages() for line in language(code).negators]
    prefixes = {negated(prefix, "") for prefix in Negators(lines).prefixes}
    return re.compile("|".join(sorted(prefixes, key=len, reverse=True)))


def plain_word(word: str) -> str:
    """`word` without its negation: "good" for "not good", 开机 for 无法开机. Any other word stays.

    Only the spelling is looked at, so 无线电 gives 线电: use the result only if it is a known word.
    """
    found = _any_prefix().match(word)
    rest = word[found.end() :] if found else word
    return rest if len(rest) > 1 or rest in packaged("short_adjectives") else word


class Negators:
    """The `negation` lines of languages.toml, read."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.prefixes: list[str] = []
        self.listed: dict[str, list[str]] = defaultdict(list)  # by a role such as "between:"
        self.marked: list[dict[str, int]] = [{} for _ in _MARKS]  # each word's place in `prefixes`
        self.idioms: list[list[list[str]]] = []  # for each, the words that may fill each of its slots
        for role, *words in map(_LINE_WORDS.findall, lines):
            prefix = role.rstrip("".join(_MARKS))
            if role == "emphatic:":
                self.idioms.append([_LINE_WORDS.findall(slot) for slot in " ".join(words).split("/")])
            elif role.endswith(":"):
                self.listed[role] += words
            else:
                if prefix not in self.prefixes:
                    self.prefixes.append(prefix)
                marked = self.marked[_MARKS.index(role.removeprefix(prefix))]
                marked.update(dict.fromkeys(words, self.prefixes.index(prefix)))
        tails = [word for word in self.listed["between:"] if HAN.fullmatch(word)]
        for negators in self.marked[:BEFORE]:  # as jieba may cut them: 也不, 不给
            for word, number in [item for item in negators.items() if HAN.match(item[0])]:
                glued = [x + word for x in self.listed["glued:"]] + [word + x for x in tails]
                negators.update(
                    {x: negators.get(x, number) for x in glued if x not in self.listed["except:"]}
                )

    def tables(self, ids: Mapping[str, int], roles: np.ndarray, initials: np.ndarray) -> Tables:
        """For `tally.find_negations`: each word's roles, its prefix for each mark or -1, and the idioms.

        `ids` numbers the words, `roles` has HEAD and WORD so far, and `initials` are their first codes.
        """

        def present(words: Sequence[str]) -> list[int]:
            return [ids[word] for word in words if word in ids]

        roles = roles | GRADED * (initials == ord(_VERY)) | CHINESE * (initials >= 0x3400)
        roles = np.append(roles, [0, 0]).astype(np.uint8)  # for the negative ids, which are no words
        roles[present(self.listed["between:"])] |= BETWEEN
        roles[present(self.listed["carries:"])] |= CARRIES_ON
        roles[present(["\n"])] |= LINE_END
        prefixes = np.full((len(roles), len(_MARKS)), -1, np.int8)
        for mark, words in enumerate(self.marked):
            found = present(list(words))
            prefixes[found, mark] = [number for word, number in words.items() if word in ids]
            if mark <= BEFORE:
                roles[found] = roles[found] & CHINESE | NEGATOR | WORD
        # Each slot of each idiom has a bit, so that a set of slots is one number.
        slots, bit = np.zeros(len(roles), np.int64), 1  # those that each word fills
        firsts = lasts = open_ended = 0
        for idiom in self.idioms:
            firsts |= bit
            for slot in idiom:
                slots[present(slot)] |= bit
                open_ended |= bit if "…" in slot else 0
                bit <<= 1
            lasts |= bit >> 1
        return roles, prefixes, slots, (firsts, lasts, open_ended)
