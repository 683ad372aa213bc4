"""Counts and gathers a stream's words, in one pass each."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from textviz.jit import Array, compiled
from textviz.text.applier import CONTINUED
from textviz.text.segment import Stream, compact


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
