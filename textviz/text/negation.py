"""Finds negated Chinese words, so that 不新鲜 is not counted as 新鲜.

不 is an adverb, so the word after it is a verb or an adjective, whatever its tag (jieba has 新鲜 as a place).
没, 没有 and 不是 stand before nouns and clauses too, so they count only before a short adjective, as in 没坏,
and 不是 before a word of degree.
"""

import numpy as np

from textviz.text.characters import HAN, characters
from textviz.text.wordlists import short_adjectives

NOT = "不"
_NEGATORS = (NOT, "不太", "不够", "不怎么", "从不", "从来不", "绝不", "决不", "毫不", "永不")
_DEGREES = ("很", "太", "特别", "非常", "十分", "那么", "怎么", "够")
_OTHER, _DEGREE, _HAS_NOT, _IS_NOT, _NEGATOR = range(5)


def negated(word: str) -> str:
    """jieba often cuts 很甜 as one word."""
    return NOT + (word.removeprefix("很") or word)


class Negations:
    """For the words of one stream: `ids` are their places, and `initials` their first code points."""

    def __init__(self, ids: dict[str, int], initials: np.ndarray) -> None:
        self.initials = np.append(initials, [0, 0])  # for the negative ids, which are no words
        self.roles = np.zeros(len(self.initials), np.uint8)
        self.adjectives = np.zeros(len(self.initials), bool)
        self.adjectives[[ids[word] for word in ids.keys() & short_adjectives()]] = True
        for role, words in enumerate((_DEGREES, ["没", "没有"], ["不是"], _NEGATORS), _DEGREE):
            self.roles[[ids[word] for word in words if word in ids]] = role

    def find(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each negator stands, and where the word that it negates. `tokens` end in a symbol."""
        roles = self.roles.take(tokens)
        starts = np.flatnonzero(roles >= _HAS_NOT)
        heads = starts + 1 + (roles[starts + 1] == _DEGREE)
        initials = self.initials[tokens[heads]]
        graded = (heads > starts + 1) | (initials == ord("很"))
        # 新不新鲜 and 喜欢不喜欢 are questions, but 不喜欢不喜欢 is not.
        asks = (self.initials[tokens[starts - 1]] == initials) & ~np.isin(starts - 1, heads)
        sure = (roles[starts] == _NEGATOR) | (graded & (roles[starts] == _IS_NOT))
        sure = (sure | self.adjectives[tokens[heads]]) & ~asks & (roles[heads] == _OTHER)
        sure &= characters().kind[initials] == HAN
        return starts[sure], heads[sure]
