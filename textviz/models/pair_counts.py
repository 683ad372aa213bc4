"""Finds the pairs of words that stand within a window of each other in one document.

Pairs are unordered and counted once, and a word is not paired with itself. Trimmed words keep their
places but join no pair. The work goes by the pair's first word, a few words at a time, so the pairs of
the whole corpus, most of which occur once, are never held at once.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from textviz.checks import require_memory, require_whole
from textviz.text.terms import Terms
from textviz.threads import in_turns

LONGEST_WINDOW = 50
_NEIGHBOURS = 1_000_000  # looked at in one part


class PairCounts(NamedTuple):
    pairs: np.ndarray  # (pairs, 2): places in the vocabulary, the smaller first; sorted
    counts: sp.csr_matrix  # (pairs, groups)
    n_kinds: int  # with the pairs too rare to be kept
    lengths: np.ndarray  # (groups,): pair tokens, with those of such pairs


def count_pairs(terms: Terms, window: int, words: ArrayLike | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The pairs, (pairs, 2), and how often each occurs. `words` limits both sides to these columns."""
    found = pairs_by_group(terms, window, np.zeros(len(terms), int), np.ones(1, int), words)
    return found.pairs, found.counts.data


def pairs_by_group(
    terms: Terms, window: int, groups: np.ndarray, least: np.ndarray, words: ArrayLike | None = None
) -> PairCounts:
    """`groups` has each document's group, or -1 to leave it out.

    A pair is kept if it occurs `least[g]` times in all, for some group g that holds it.
    """
    pairs, counts, n_kinds, lengths = [], [], 0, np.zeros(len(least))
    for part in _parts(terms, window, groups.astype(np.int32), least.astype(np.int32), words):
        pairs.append(part.pairs)
        counts.append(part.counts)
        n_kinds, lengths = n_kinds + part.n_kinds, lengths + part.lengths
    return PairCounts(np.concatenate(pairs), sp.vstack(counts, "csr"), n_kinds, lengths)


def _parts(
    terms: Terms, window: int, groups: np.ndarray, least: np.ndarray, words: ArrayLike | None
) -> Iterator[PairCounts]:
    from textviz.models.engine import pairing  # loads numba

    require_whole("window", window, 1, LONGEST_WINDOW)
    require_memory((8 + 3 * window * (words is None)) * len(terms.token_ids), "models.too_many_pairs")
    pairable = np.zeros(len(terms.lexicon), bool)
    pairable[slice(terms.n_words) if words is None else np.asarray(words, int)] = True
    starts = np.append(0, np.cumsum(terms.frequencies * pairable[: terms.n_words]))
    uses = np.empty((starts[-1], 2), np.int32 if len(terms.token_ids) < 2**31 else np.int64)
    docs, ends = np.argsort(groups, kind="stable")[np.count_nonzero(groups < 0) :], starts[:-1].copy()
    pairing.sort_by_word(terms.token_ids, terms.offsets, docs, pairable, ends, uses)

    def find(span: tuple[int, int]) -> PairCounts:
        (a, b), lengths = span, np.zeros(len(least), np.int64)
        most = 2 * window * (starts[b] - starts[a]) + 1  # room that is left over is never touched
        met, cells, pairs = (np.zeros((most, n), np.int32) for n in (2, 2, 3))
        room = met, np.zeros((terms.n_words, 4), np.int32), np.empty(terms.n_words + 1, np.uint32)
        n_pairs, n_cells, n_kinds = pairing.count(
            a, starts[a:b], ends[a:b], uses, terms.token_ids, terms.offsets, pairable, groups, least, window,
            *room, pairs, cells, lengths,
        )  # fmt: skip
        (owners, times), pairs = cells[:n_cells].T.copy(), pairs[:n_pairs]
        counts = sp.csr_matrix((times, owners, np.append(0, pairs[:, 2])), (n_pairs, len(least)))
        order = np.argsort(pairs[:, 0].astype(np.int64) * terms.n_words + pairs[:, 1])
        return PairCounts(pairs[order, :2], counts[order], n_kinds, lengths)

    cuts = np.searchsorted(starts, np.arange(0, starts[-1], max(1, _NEIGHBOURS // (2 * window))))
    yield from in_turns(find, list(pairwise([0, *np.unique(cuts)[1:], terms.n_words])))
