"""Cuts and tags Chinese with rjieba: jieba's dictionary, most probable path and HMM for unknown words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from textviz.text.characters import DIGIT, HAN, LETTER, fold, string
from textviz.text.clean import HAN as HAN_RANGES
from textviz.text.wordlists import dictionary_entry, packaged

if TYPE_CHECKING:
    from rjieba import Jieba

has_han = re.compile(f"[{HAN_RANGES}]").search
_PIECE = re.compile(f"[{HAN_RANGES}A-Z0-9]+")
_CLASSES = {
    "n": "noun",
    "s": "noun",
    "v": "verb",
    "a": "adjective",
    "b": "adjective",
    "z": "adjective",
    "d": "adverb",
}


@lru_cache(maxsize=3)
def segmenter(user_words: tuple[str, ...]) -> "Jieba":
    """A dictionary of its own for each list, so that one user's words never reach another's text.

    jieba cannot match across a space or symbol, so it gets the pieces between them; `rules` joins them.
    """
    from rjieba import Jieba

    jieba = Jieba()
    for line in (*packaged("mixed"), *user_words):
        word, frequency, tag = dictionary_entry(line)
        for piece in _PIECE.findall(fold(word).upper()):
            if len(piece) > 1 and has_han(piece):
                known = jieba.has_word(piece)
                frequency_needed = max(frequency, jieba.suggest_freq(piece))
                jieba.add_word(piece, frequency_needed, tag or (None if known else "n"))
    return jieba


def word_lengths(codes: np.ndarray, kinds: np.ndarray, unit: str, user_words: tuple[str, ...]) -> np.ndarray:
    """For each place, the length of the Chinese word that begins there, in the form that `scan` takes."""
    han = kinds == HAN
    lengths = han.astype(np.int32)
    if unit == "bigrams":
        pair = han[:-1] & han[1:]
        lengths[:-1][pair] = 2
        lengths[:-2][pair[:-1] & pair[1:]] = -2
    elif unit == "words":
        # jieba sees Chinese and the short codes beside it (T恤, 卡拉OK); all else shrinks to one space.
        plain = (codes < 128) & ((kinds == LETTER) | (kinds == DIGIT))
        seen = han.copy()
        for _ in range(16 if user_words else 3):
            seen[:-1] |= plain[:-1] & seen[1:]
            seen[1:] |= plain[1:] & seen[:-1]
        sent = seen.copy()
        sent[1:] |= seen[:-1]
        places = np.flatnonzero(sent)
        shown = np.where(seen[places], codes[places], np.uint32(32))
        shown[(shown >= 97) & (shown <= 122)] -= 32
        words = segmenter(user_words).cut(string(shown))
        sizes = np.fromiter(map(len, words), np.int32, len(words))
        lengths[places[np.cumsum(sizes) - sizes]] = sizes
    return lengths


def tags(words: Iterable[str], user_words: tuple[str, ...] = ()) -> list[str]:
    """jieba's part-of-speech tag for each word, which does not depend on context; "" where not Chinese."""
    return [segmenter(user_words).tag(word.upper())[-1][1] if has_han(word) else "" for word in words]


def word_class(tag: str) -> str:
    """One of `WORD_CLASSES`. Abbreviations (j) and unknown words (x) are mostly names."""
    if tag in ("j", "x") or tag.startswith(("nr", "ns", "nt", "nz")):
        return "name"
    return _CLASSES.get(tag[:1], "other")
