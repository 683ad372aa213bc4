"""Compiled passes over a stream's words: finding negations, counting, and gathering."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from textviz.jit import Array, compiled, subroutine
from textviz.text import negation
from textviz.text.negation import BETWEEN, CARRIES_ON, CHINESE, GRADED, HEAD, LINE_END, NEGATOR, WORD, Tables
from textviz.text.segment import CONTINUED, Stream, compact
from textviz.threads import each

_REACH = 6  # tokens from a negator to its word


@subroutine
def _head(tokens: Array, roles: Array, start: int, wraps: bool) -> tuple[int, int]:
    """Where the negated word stands, from `start` on, or -1; and where the search ended.

    It is the first word that may not stand between, as in "didn't feel safe"; or else the last that may.
    """
    head, at = -1, start
    while at < start + _REACH:
        role = roles[tokens[at]]
        if role & HEAD:
            head = at
        if not (role & BETWEEN or (wraps and role & LINE_END and not roles[tokens[at - 1]] & LINE_END)):
            break
        at += 1
    return head, at


@subroutine
def _is_emphatic(tokens: Array, roles: Array, slots: Array, sets: tuple[int, int, int], at: int) -> bool:
    """Whether the negator at `at`, or the word before it, opens an idiom such as "never been so"."""
    firsts, lasts, open_ended = sets
    filled = (slots[tokens[at]] | slots[tokens[at - 1]]) & firsts  # how far each idiom has got
    for i in range(at + 1, at + _REACH + 2):
        if not filled or filled & lasts or not roles[tokens[i]] & WORD:
            break
        waiting = filled if roles[tokens[i]] & BETWEEN else filled & open_ended
        filled = (filled << 1) & slots[tokens[i]] | waiting
    return filled & lasts != 0


@subroutine
def _noun_phrase(
    tokens: Array, roles: Array, prefixes: Array, head: int, prefix: int
) -> tuple[int, int, int]:
    """For "no hot water available": the word hot, or else -1; the word water; and where it all ends."""
    adjective = -1
    while prefixes[tokens[head], negation.ADJECTIVE] == prefix and roles[tokens[head + 1]] & HEAD:
        adjective, head = tokens[head], head + 1
    for at in range(head + 1, head + 3):
        if prefixes[tokens[at], negation.CLOSING] == prefix:
            return adjective, tokens[head], at + 1
        if not roles[tokens[at]] & WORD:
            break
    return adjective, tokens[head], head + 1


@subroutine
def _write(table: Array, row: int, values: tuple[int, ...]) -> None:
    for column in range(len(values)):
        table[row, column] = values[column]


@compiled
def find_negations(tokens: Array, initials: Array, tables: Tables, found: Array) -> int:
    """Fills rows of `found` with each negation's start, end, prefix, adjective and word; returns how many."""
    roles, prefixes, slots, sets = tables
    n = free = 0  # `free` is the first token that no negation has taken
    for i in range(len(tokens) - 1):
        token = tokens[i]
        if not roles[token] & (NEGATOR | CARRIES_ON):
            continue
        before, backward = tokens[i - 1], prefixes[token, negation.BEFORE]
        prefix, graded = prefixes[token, negation.AFTER], prefixes[token, negation.AFTER_DEGREE]
        if i == free and n and roles[token] & CARRIES_ON:
            prefix = found[n - 1, 2]
        if i > free and backward >= 0 and roles[before] & HEAD:
            _write(found, n, (i - 1, i + 1, np.int64(backward), -1, np.int64(before)))
            n, free = n + 1, i + 1
        if i < free or max(prefix, graded) < 0 or _is_emphatic(tokens, roles, slots, sets, i):
            continue
        chinese = roles[token] & CHINESE
        # A line that ends in a negator goes on in the next, unless the negator is all of it.
        wraps = not chinese and i > 0 and initials[max(before, 0)] > 32
        hyphen = graded >= 0 and initials[max(tokens[i + 1], 0)] == 45  # non-smoking
        head, stop = _head(tokens, roles, i + 1 + hyphen, wraps)
        another = prefixes[tokens[stop], negation.AFTER] >= 0 and (tokens[stop] != token or stop > i + 1)
        if chinese and head < 0 and another:
            free = stop + 1  # 不是不喜欢: two negators undo each other
            continue
        if head < 0 or (chinese and i > free and before >= 0 and initials[before] == initials[tokens[head]]):
            continue  # 新不新鲜 and 喜欢不喜欢 are questions
        if graded >= 0 and (head > i + 1 or roles[tokens[head]] & GRADED):
            prefix = graded
        if prefix >= 0:
            adjective, word, free = _noun_phrase(tokens, roles, prefixes, head, prefix)
            _write(found, n, (i, free, np.int64(prefix), adjective, np.int64(word)))
            n += 1
    return n


@compiled
def tally(tokens: Array, chosen: Array, outcome: Array, end: int, doc: int, sums: Array) -> None:
    """Counts in a name's row of `sums` its tokens and, where chosen, its uses and documents as a word.

    The row ends with its last document, counted from 1; `doc` is the number of those before the batch.
    There are two last rows for the negative ids.
    """
    for i in range(len(tokens)):
        word = outcome[tokens[i]] | (chosen[i] - 1)  # NO_WORD unless it is chosen, with no branch
        doc += tokens[i] == end
        sums[tokens[i], 0] += 1
        sums[word, 1] += 1
        sums[word, 2] += sums[word, 3] <= doc
        sums[word, 3] = doc + 1


@compiled
def gather(
    tokens: Array, starts: Array, widths: Array, chosen: Array, outcome: Array, end: int, found: Array,
    doc_ends: Array,
) -> tuple[int, int]:  # fmt: skip
    """Fills the rows of `found` with the chosen words, their starts and their widths.

    Returns how many words and documents there were.
    """
    n = n_docs = taken = 0
    for i in range(len(tokens)):
        if not chosen[i] and not taken and tokens[i] != end:
            continue
        if tokens[i] == CONTINUED:
            if taken:
                found[2, n - 1] = starts[i] + widths[i] - found[1, n - 1]
            continue
        found[0, n], found[1, n], found[2, n] = outcome[tokens[i]], starts[i], widths[i]
        taken = (found[0, n] >= 0) & chosen[i]
        n += taken
        if tokens[i] == end:
            doc_ends[n_docs] = n
            n_docs += 1
    return n, n_docs


def gathered(
    stream: Stream, batch: int, tokens: Array, chosen: Array, outcome: Array, end: int
) -> tuple[Array, ...]:
    """The words of one batch, their starts and widths, and how many each document has."""
    found, doc_ends = np.empty((3, len(tokens)), np.int32), np.empty(len(tokens), np.int32)
    starts, widths = stream.starts[batch].astype(np.int32), stream.widths[batch].astype(np.int32)
    n, n_docs = gather(tokens, starts, widths, chosen, outcome, end, found, doc_ends)
    sizes = np.diff(doc_ends[:n_docs], prepend=0)
    return found[0, :n].copy(), compact(found[1, :n]), compact(found[2, :n]), sizes


def joined(batches: Iterable[tuple[Array, ...]]) -> dict[str, Any]:
    """The results of `gathered`, as fields of Terms."""
    words, starts, widths, sizes = each(np.concatenate, list(zip(*batches, strict=True)))
    return {"token_ids": words, "offsets": np.append(0, np.cumsum(sizes)), "starts": starts, "widths": widths}
