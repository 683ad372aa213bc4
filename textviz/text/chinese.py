"""Cuts Chinese by jieba's dictionary and model, and tags it by that dictionary."""

import pickle
import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from textviz import han
from textviz.text.characters import FIRST_HAN, HAN, PAST_HAN, code_points, fold
from textviz.text.negation import plain_word
from textviz.text.settings import WORD_CLASSES
from textviz.text.wordlists import dictionary_entry, jieba_file

_PIECE = re.compile("[\u4e00-\u9fd5a-z0-9]{2,}")
_WITH_VERY = re.compile(r"很(?<=\n很)\w{2,} [23] \w+\n")  # 很着急 is listed, but is 很 and the word 着急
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


@cache
def _hidden_markov_model() -> tuple[np.ndarray, np.ndarray]:
    start, step, emitted = (
        pickle.loads(jieba_file(f"finalseg/prob_{name}.p").read_bytes())
        for name in ("start", "trans", "emit")
    )
    model = np.array([[row.get(x, _IMPOSSIBLE) for x in "BEMS"] for row in (*map(step.get, "BEMS"), start)])
    emit = np.full((0x10000, 4), _IMPOSSIBLE)
    for column, state in enumerate("BEMS"):
        emit[code_points("".join(emitted[state])), column] = list(emitted[state].values())
    return model, emit[FIRST_HAN:PAST_HAN].copy()


@lru_cache(maxsize=1)
def _jieba_trie(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    from textviz.text.lattice import KEY_BITS, insert

    lines = code_points(_WITH_VERY.sub("", jieba_file("dict.txt").read_text("utf-8"))).copy()
    trie = np.zeros((n_rows, 2)), np.zeros(1 << KEY_BITS - 3, np.uint8)
    insert(*trie, _UNKNOWN, lines, False, np.empty(0), np.empty(0, np.int32))
    return trie


@lru_cache(maxsize=4)
def _trie(dictionary: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """jieba's words and those of `dictionary`, in a copy, so that a user's words never reach another's text.

    It cannot match across a space or symbol, so it gets the pieces between them, which `rules` joins.
    """
    from textviz.text.lattice import insert

    entries = map(dictionary_entry, dictionary)
    pieces = ((piece, count) for word, count, _ in entries for piece in _PIECE.findall(fold(word)))
    added = code_points("".join(f"{piece} {count}\n" for piece, count in pieces if han.HAN.search(piece)))
    rows, bits = _jieba_trie(1 << int(1.5 * (_PREFIXES + len(added))).bit_length())
    trie = rows.copy(), bits.copy()
    insert(*trie, _UNKNOWN, added.copy(), True, np.empty(len(added)), np.empty(len(added), np.int32))
    return trie


def cut_words(
    codes: np.ndarray, lengths: np.ndarray, dictionary: tuple[str, ...], only: Sequence[str] = ()
) -> np.ndarray:
    """Sets `lengths`, where a word begins, to its length. Returns where the dictionary had no word to offer.

    Given `only`, it cuts just the clauses that may hold one of those words.
    """
    from textviz.text.lattice import PAIR_SLOTS, cut, pair_slot

    wanted, guessed = np.zeros(PAIR_SLOTS if only else 0, bool), np.zeros(len(codes), np.uint8)
    wanted[[pair_slot(ord(word[0]), ord(word[1])) for word in only]] = True
    with _loading:
        tables = *_trie(dictionary), _UNKNOWN, *_hidden_markov_model()
    cut(*tables, codes, wanted, np.empty(len(codes)), guessed, lengths)
    return guessed


def cut_plainly(kinds: np.ndarray, lengths: np.ndarray, unit: str) -> None:
    """Sets `lengths` for the units that need no dictionary, in the form that `scan` takes."""
    if unit == "bigrams":
        pair = (kinds[:-1] == HAN) & (kinds[1:] == HAN)
        lengths[:-1][pair] = 2
        lengths[:-2][pair[:-1] & pair[1:]] = -2
    elif unit == "words":  # of Japanese or Korean, which jieba would cut as if they were Chinese
        starts, ends = np.flatnonzero(np.diff(kinds == HAN, prepend=False)).reshape(-1, 2).T
        lengths[starts] = ends - starts


@cache
def _dictionary_tags() -> pd.Series:
    options = {"sep": " ", "names": ["word", "count", "tag"], "engine": "pyarrow"}
    return pd.read_csv(jieba_file("dict.txt"), **options).set_index("word")["tag"]


def tags(words: Iterable[str], user_words: tuple[str, ...] = ()) -> list[str]:
    """Each word's part of speech in jieba's dictionary; "x" if it has none, and "" if it is not Chinese."""
    words = list(words)
    chinese = {word: plain_word(word) for word in words if han.HAN.search(word)}
    if not chinese:
        return [""] * len(words)
    listed = _dictionary_tags()
    known = listed[listed.index.isin([*chinese, *chinese.values()])].to_dict()
    known |= {fold(word): tag for word, _, tag in map(dictionary_entry, user_words) if tag}
    return [known.get(word) or known.get(chinese[word], "x") if word in chinese else "" for word in words]


def part_of_speech(tag: str) -> str:
    """Abbreviations (j) and unknown words (x) are mostly names."""
    if tag in ("j", "x") or tag.startswith(("nr", "ns", "nt", "nz")):
        return "name"
    return _PARTS.get(tag[:1], "other")


def word_class(tag: str) -> str:
    """The part of speech, as one of the `WORD_CLASSES` that can be kept or dropped."""
    return part if (part := part_of_speech(tag)) in WORD_CLASSES else "other"
