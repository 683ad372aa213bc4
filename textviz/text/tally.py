"""Counts and gathers a stream's words, in one pass each."""

from collections.abc import Iterable

import numpy as np

from textviz.jit import Array, compiled


@compiled
def tally(
    tokens: Array, aside: Array, outcome: Array, end: int, doc: int, seen: Array, counts: Array,
    spread: Array, last_doc: Array,
) -> int:  # fmt: skip
    """Adds each token to `seen` and, unless it is set aside, its word to `counts` and `spread`.

    `doc` is the number of the batch's first document, and that of the next batch's is returned.
    """
    for i in range(len(tokens)):
        token = tokens[i]
        doc += token == end
        if token >= 0:
            seen[token] += 1
            word = outcome[token]
            if word >= 0 and not aside[i]:
                counts[word] += 1
                spread[word] += last_doc[word] != doc
                last_doc[word] = doc
    return doc


@compiled
def gather(
    tokens: Array, chosen: Array, outcome: Array, end: int, words: Array, doc_ends: Array
) -> tuple[int, int]:
    """Fills `words` with the chosen tokens' outcomes, and returns how many words and documents there were."""
    n = n_docs = 0
    for i in range(len(tokens)):
        words[n] = outcome[tokens[i]]
        n += (words[n] >= 0) & chosen[i]
        if tokens[i] == end:
            doc_ends[n_docs] = n
            n_docs += 1
    return n, n_docs


def gathered(tokens: Array, chosen: Array, outcome: Array, end: int) -> tuple[Array, Array]:
    """The words of one batch, and how many each document has."""
    words, doc_ends = np.empty(len(tokens), np.int32), np.empty(len(tokens), np.int32)
    n, n_docs = gather(tokens, chosen, outcome, end, words, doc_ends)
    return words[:n].copy(), np.diff(doc_ends[:n_docs], prepend=0)


def joined(batches: Iterable[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The results of `gathered`, as the `token_ids` and `offsets` of Terms."""
    words, sizes = zip(*batches, strict=True)
    return np.concatenate(words), np.cumsum(np.concatenate([[0], *sizes]), dtype=np.int64)
