"""Cuts Chinese by jieba's dictionary and model, and tags it with rjieba."""

import pickle
import re
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from textviz import han
from textviz.text.characters import HAN, code_points, fold
from textviz.text.negation import NOT
from textviz.text.settings import WORD_CLASSES
from textviz.text.wordlists import dictionary_entry, packaged

_PIECE = re.compile("[\u4e00-\u9fd5a-z0-9]{2,}")
_LETTERS = {
    "noun": "ns", "verb": "v", "adjective": "abz", "adverb": "d", "pronoun": "r", "preposition": "p",
    "conjunction": "c", "numeral": "m", "measure": "q", "particle": "uy", "time": "t", "position": "f",
    "idiom": "il", "interjection": "eo",
}  # fmt: skip
_PARTS = {letter: part for part, letters in _LETTERS.items() for letter in letters}  # by a tag's first letter
_IMPOSSIBLE = -3.14e100  # jieba's stand-in for log 0
_UNKNOWN = -float(np.log(60_101_967))  # log 1/N, for the N tokens that jieba's dictionary counts
_PREFIXES = 500_000  # in jieba's dictionary
_loading = threading.Lock()  # or every thread would build the same tables


def _jieba_file(name: str) -> Path:
    """Importing jieba would take longer than cutting most corpora."""
    spec = find_spec("jieba")
    assert spec and spec.origin
    return Path(spec.origin).parent / name


@cache
def _hidden_markov_model() -> tuple[np.ndarray, np.ndarray]:
    from textviz.text.lattice import FIRST_HAN, PAST_HAN

    start, step, emitted = (
        pickle.loads(_jieba_file(f"finalseg/prob_{name}.p").read_bytes())
        for name in ("start", "trans", "emit")
    )
    model = np.array([[row.get(x, _IMPOSSIBLE) for x in "BEMS"] for row in (*map(step.get, "BEMS"), start)])
    emit = np.full((0x10000, 4), _IMPOSSIBLE)
    for column, state in enumerate("BEMS"):
        emit[code_points("".join(emitted[state])), column] = list(emitted[state].values())
    return model, emit[FIRST_HAN:PAST_HAN].copy()


@lru_cache(maxsize=4)
def dictionary(user_words: tuple[str, ...]) -> np.ndarray:
    """One for each list, so that one user's words never reach another's text.

    It cannot match across a space or symbol, so it gets the pieces between them, which `rules` joins.
    """
    from textviz.text.lattice import insert

    entries = map(dictionary_entry, (*packaged("mixed"), *user_words))
    pieces = ((piece, count) for word, count, _ in entries for piece in _PIECE.findall(fold(word)))
    added = code_points("".join(f"{piece} {count}\n" for piece, count in pieces if han.HAN.search(piece)))
    trie = np.zeros((1 << int(1.5 * (_PREFIXES + len(added))).bit_length(), 2))
    room = np.empty(len(added)), np.empty(len(added), np.int32)
    insert(trie, _UNKNOWN, code_points(_jieba_file("dict.txt").read_text("utf-8")).copy(), False, *room)
    insert(trie, _UNKNOWN, added.copy(), True, *room)
    return trie


def word_lengths(codes: np.ndarray, kinds: np.ndarray, unit: str, user_words: tuple[str, ...]) -> np.ndarray:
    """For each place, the length of the Chinese word that begins there, in the form that `scan` takes."""
    from textviz.text.lattice import cut

    lengths = np.zeros(len(codes), np.int32)
    if unit == "bigrams":
        pair = (kinds[:-1] == HAN) & (kinds[1:] == HAN)
        lengths[:-1][pair] = 2
        lengths[:-2][pair[:-1] & pair[1:]] = -2
    elif unit == "words":
        with _loading:
            tables = dictionary(user_words), _UNKNOWN, *_hidden_markov_model()
        cut(*tables, codes, np.empty(len(codes)), np.zeros(len(codes), np.uint8), lengths)
    return lengths


def tags(words: Iterable[str], user_words: tuple[str, ...] = ()) -> list[str]:
    """Each word's part of speech in jieba, which does not depend on context; "" where it is not Chinese."""
    import rjieba

    given = {fold(word): tag for word, _, tag in map(dictionary_entry, user_words)}

    def tag(word: str) -> str:
        found = rjieba.tag(word)
        if len(found) > 1 and word.startswith(NOT):
            found = rjieba.tag(word[1:])
        return found[0][1] if len(found) == 1 else "x"

    return [given.get(word) or tag(word) if han.HAN.search(word) else "" for word in words]


def part_of_speech(tag: str) -> str:
    """Abbreviations (j) and unknown words (x) are mostly names."""
    if tag in ("j", "x") or tag.startswith(("nr", "ns", "nt", "nz")):
        return "name"
    return _PARTS.get(tag[:1], "other")


def word_class(tag: str) -> str:
    """The part of speech, as one of the `WORD_CLASSES` that can be kept or dropped."""
    return part if (part := part_of_speech(tag)) in WORD_CLASSES else "other"
