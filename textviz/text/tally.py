"""Compiled passes over a stream's words: finding negations, counting, and gathering."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from textviz.jit import Array, compiled
from textviz.text.negation import (
    AFTER,
    AFTER_DEGREE,
    BEFORE,
    BETWEEN,
    CARRIES_ON,
    CHINESE,
    GRADED,
    HEAD,
    LINE_END,
    NEGATOR,
)
from textviz.text.rules import CONTINUED
from textviz.text.segment import Stream, compact

_REACH = 6  # tokens from a negator to its word


@compiled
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


@compiled
def find_negations(tokens: Array, initials: Array, roles: Array, prefixes: Array, found: Array) -> int:
    """Fills rows of `found` with each negation's start, end, word and prefix, and returns their number."""
    n = free = 0  # `free` is the first token that no negation has taken
    for i in range(len(tokens) - 1):
        token = tokens[i]
        if not roles[token] & (NEGATOR | CARRIES_ON):
            continue
        prefix = prefixes[token, AFTER]
        if i == free and n and roles[token] & CARRIES_ON:
            prefix = found[n - 1, 3]
        if i > free and prefixes[token, BEFORE] >= 0 and roles[tokens[i - 1]] & HEAD:
            found[n] = np.int32(i - 1), np.int32(i + 1), tokens[i - 1], np.int32(prefixes[token, BEFORE])
            n, free = n + 1, i + 1
        if i < free or max(prefix, prefixes[token, AFTER_DEGREE]) < 0:
            continue
        chinese, before = roles[token] & CHINESE, tokens[i - 1]
        # A line that ends in a negator goes on in the next, unless the negator is all of it.
        wraps = not chinese and i > 0 and initials[max(before, 0)] > 32
        hyphen = prefixes[token, AFTER_DEGREE] >= 0 and initials[max(tokens[i + 1], 0)] == 45  # non-smoking
        head, stop = _head(tokens, roles, i + 1 + hyphen, wraps)
        if chinese and head < 0 and prefixes[tokens[stop], AFTER] >= 0 and tokens[stop] != token:
            free = stop + 1  # 不是不喜欢: two negators undo each other
            continue
        if head < 0 or (chinese and i > free and before >= 0 and initials[before] == initials[tokens[head]]):
            continue  # 新不新鲜 and 喜欢不喜欢 are questions
        if prefixes[token, AFTER_DEGREE] >= 0 and (head > i + 1 or roles[tokens[head]] & GRADED):
            prefix = prefixes[token, AFTER_DEGREE]
        if prefix >= 0:
            found[n] = np.int32(i), np.int32(head + 1), tokens[head], np.int32(prefix)
            n, free = n + 1, head + 1
    return n


@compiled
def tally(
    tokens: Array, chosen: Array, outcome: Array, end: int, doc: int, seen: Array, counts: Array,
    doc_frequency: Array, last_doc: Array,
) -> int:  # fmt: skip
    """Adds each token to `seen` and, if it is chosen, its word to `counts` and `doc_frequency`.

    `doc` is the number of the batch's first document, and that of the next batch's is returned.
    """
    for i in range(len(tokens)):
        token = tokens[i]
        doc += token == end
        if token >= 0:
            seen[token] += 1
            word = outcome[token]
            if word >= 0 and chosen[i]:
                counts[word] += 1
                doc_frequency[word] += last_doc[word] != doc
                last_doc[word] = doc
    return doc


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
    words, starts, widths, sizes = map(np.concatenate, zip(*batches, strict=True))
    return {"token_ids": words, "offsets": np.append(0, np.cumsum(sizes)), "starts": starts, "widths": widths}
