"""Finds the Chinese words that a corpus uses and jieba's dictionary lacks, such as 碳中和 and 内卷.

A candidate is a string of up to five characters that the dictionary cuts into pieces. It is a word if they
hold together: wherever it is split, one side is seldom used without the other. And it must be free: no one
character nearly always precedes or follows it.

A string is known by a key, which is a hash of its characters. Strings are counted in a table without
their keys. The few that share a place then seem commoner, which can lose a word but hardly make one.
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import pandas as pd

from textviz.jit import Array, compiled, subroutine
from textviz.text.characters import END, FIRST_HAN, PAST_HAN, is_number, string
from textviz.text.languages import language
from textviz.threads import each

Batch = tuple[Array, Array, Array]  # folded code points, and what `chinese.cut_words` makes of them
Strings = tuple[Array, Array, Array]  # keys, starts and shapes
_LONGEST = 5
_FACTOR = 1_000_003  # of the hash
_LEAST_USES, _LEAST_CONTEXTS = 5, 3
_LEAST_LONG_USES = 15  # the longest strings hide words from search, so they must be well established
_MOST_COUNTED = 2**16 - 1
_BOUND = 0.6  # the share of one side's uses that the whole must account for
_WHOLE_ALREADY = 0.9  # a word that jieba guesses right so often needs no learning
_MOST_BESIDE = 0.8  # the share of its uses that may have the same neighbour
_HASHTAG = re.compile(r"#(?:([\u4e00-\u9fd5]{2,4})|[^#\n\x03]{1,40})#")
_LEAST_GARBLED = 50  # characters, as a short post may well be nothing but new words
_NEVER_INSIDE = set("的了着是个这那我你他她不没很")
_IS_NEVER_INSIDE = np.isin(np.arange(PAST_HAN), list(map(ord, _NEVER_INSIDE)))
_NEVER_OUTERMOST = set("在也都就太还又它把被给让与及或而之们吗呢吧啊呀有要会说到上下掉所由一两几")


@compiled
def _slot(key: int, table: Array) -> int:
    return int(np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(38)) & (len(table) - 1))


@compiled
def _list_strings(
    codes: Array, sizes: Array, guessed: Array, keys: Array, starts: Array, shapes: Array
) -> int:
    """Lists each short string of whole pieces, and returns their number.

    A piece is a word of the dictionary, or else one character. A row of `shapes` is the string's length,
    and those of its first and last pieces.
    """
    n = start = 0
    while start < len(codes):
        key, end, first = 0, start, 1 if guessed[start] else max(int(np.int64(sizes[start])), 1)
        while FIRST_HAN <= codes[end] < PAST_HAN:
            last = 1 if guessed[end] else int(np.int64(sizes[end]))
            if not 0 < last <= _LONGEST - (end - start) or (last == 1 and _IS_NEVER_INSIDE[codes[end]]):
                break
            for i in range(end, end + last):
                key = key * _FACTOR + int(np.int64(codes[i]))
            end += last
            keys[n], starts[n] = key, start
            shapes[n, 0], shapes[n, 1], shapes[n, 2] = end - start, first, last
            n += 1
        start += first
    return n


def _strings(batch: Batch) -> Strings:
    most = _LONGEST * len(batch[0])
    keys, starts, shapes = np.empty(most, np.int64), np.empty(most, np.uint32), np.empty((most, 3), np.uint8)
    n = _list_strings(batch[0], batch[1], batch[2], keys, starts, shapes)
    return keys[:n].copy(), starts[:n].copy(), shapes[:n].copy()  # so that the next batch can reuse the room


@compiled
def _count(keys: Array, table: Array) -> None:
    """In a loop of its own the processor fetches many places of the table at once."""
    for key in keys:
        table[_slot(key, table)] += table[_slot(key, table)] < _MOST_COUNTED


@subroutine
def _times(codes: Array, start: int, end: int, table: Array) -> int:
    key = 0
    for i in range(start, end):
        key = key * _FACTOR + int(np.int64(codes[i]))
    return int(table[_slot(key, table)])


@compiled
def _holding_together(
    codes: Array, keys: Array, starts: Array, shapes: Array, table: Array, at: Array
) -> int:
    """Lists in `at` the candidates that are common enough and hold together, and returns their number."""
    n = 0
    for i in range(len(keys)):
        count, start = table[_slot(keys[i], table)], int(np.int64(starts[i]))
        if shapes[i, 0] > shapes[i, 2] and count >= _LEAST_USES:
            at[n], end = i, start + shapes[i, 0]
            for middle in range(start + 1, end):
                if count < _BOUND * min(
                    _times(codes, start, middle, table), _times(codes, middle, end, table)
                ):
                    break
            else:
                n += 1
    return n


def _is_readable(codes: Array, guessed: Array, places: Array) -> Array:
    """Which `places` lie in real text. In a garbled document, the dictionary knows hardly a word."""
    ends = np.flatnonzero(codes == END) + 1
    lengths = np.diff(ends, prepend=0)
    unknown = np.add.reduceat(guessed, ends - lengths, dtype=np.int32)
    return (unknown < np.maximum(_LEAST_GARBLED, lengths / 2))[np.searchsorted(ends, places, "right")]


def _uses(batches: Sequence[Batch], strings: Sequence[Strings], table: Array) -> pd.DataFrame:
    """A row for each use of a candidate. A neighbour that is no Chinese character or digit is 0."""

    def uses(number: int) -> Array:
        (codes, sizes, guessed), (keys, starts, shapes) = batches[number], strings[number]
        at = np.empty(len(keys), np.int64)
        at = at[: _holding_together(codes, keys, starts, shapes, table, at)]
        at = at[_is_readable(codes, guessed, starts[at])]
        key, start, (size, first, last) = keys[at], starts[at].astype(int), shapes[at].T
        around = codes.take([start - 2, start - 1, start + size, start + size + 1], mode="clip")
        around[0, around[1] == END] = around[3, around[2] == END] = END  # the next document is no context
        is_digit = (around >= ord("0")) & (around <= ord("9"))  # all count as one, as 月 follows any
        around = np.where((around >= FIRST_HAN) & (around < PAST_HAN), around, is_digit).astype(np.int64)
        context = around[0] << 48 | around[1] << 32 | around[2] << 16 | around[3]
        where = np.full(len(at), number), start, size
        return np.array([key, *where, first, last, around[1], around[2], context, sizes[start] == size])

    columns = ["key", "batch", "start", "size", "first", "last", "before", "after", "context", "whole"]
    return pd.DataFrame(np.hstack(each(uses, range(len(batches)))).T, columns=columns)


def _hashtags(codes: Array, sizes: Array) -> Iterator[str]:
    """The short ones that jieba cuts so as to leave a lone character, as it does #元宇宙#."""
    for tag in _HASHTAG.finditer(string(codes)):
        if (word := tag[1]) and not _NEVER_INSIDE & set(word):
            first, *others = sizes[tag.start(1) : tag.end(1)]
            if first < len(word) and not (len(word) == 4 and first == others[1] == 2):
                yield word


def find_new_words(batches: Sequence[Batch]) -> list[str]:
    """The new words, the commonest first."""
    if not batches:
        return []
    n_characters = sum(len(codes) for codes, _, _ in batches)
    table, strings = (
        np.zeros(1 << min(22, (64 * n_characters).bit_length()), np.uint16),
        each(_strings, batches),
    )
    for keys, _, _ in strings:
        _count(keys, table)
    uses = _uses(batches, strings, table)
    # Copies of one sentence count once.
    contexts = uses.drop_duplicates(["key", "context"])
    found = contexts.groupby("key").agg(
        {"batch": "first", "start": "first", "size": "first", "first": "max", "last": "max"}
    )
    found["contexts"] = contexts.groupby("key").size()
    found[["uses", "whole"]] = uses.groupby("key")["whole"].agg(["size", "mean"])
    free = (found["contexts"] >= _LEAST_CONTEXTS) & (
        found["uses"] >= np.where(found["size"] < _LONGEST, _LEAST_USES, _LEAST_LONG_USES)
    )
    free &= found["whole"] < _WHOLE_ALREADY
    for side in ("before", "after"):
        beside = contexts[contexts[side] > 0].groupby(["key", side]).size().groupby("key").max()
        free &= beside.reindex(found.index, fill_value=0) <= _MOST_BESIDE * found["contexts"]
    found = found[free].sort_values("uses", ascending=False, kind="stable")

    def count(piece: str) -> int:
        key = reduce(lambda key, code: key * _FACTOR + code, map(ord, piece))
        return int(table[_slot((key + 2**63) % 2**64 - 2**63, table)])  # wrapped, as in the kernel

    functional, words = language("zh").stop_words, []
    for batch, start, size, first, last in found[["batch", "start", "size", "first", "last"]].to_numpy():
        word = string(batches[batch][0][start : start + size])
        outer, repeats = (word[:first], word[-last:]), word in (word * 2)[1:-1]  # as 差评差评 does
        if is_number(word) or repeats or _NEVER_INSIDE & set(word) or _NEVER_OUTERMOST & set(outer):
            continue
        longer = [piece for piece in outer if len(piece) > 1]
        # A piece that is a word already must gain by it: 过程 + 中 is no word, and 机器 is used without 学习.
        # But 新质 is no word, and has no other use than in 新质生产力.
        head = word[:-last]
        is_coined = size == _LONGEST and first < len(head) and count(word) >= _MOST_BESIDE * count(head)
        is_coined &= last > 1 and head[first:] not in functional  # unlike 奔驰和宝马
        gains = is_coined or all(count(word) >= _BOUND * count(piece) for piece in longer)
        if longer and (functional.intersection(outer) or not gains):
            continue
        if not all(piece in functional for piece in word):
            words.append(word)
    tags = (word for codes, sizes, _ in batches if ord("#") in codes for word in _hashtags(codes, sizes))
    return list(dict.fromkeys([*words, *tags]))
