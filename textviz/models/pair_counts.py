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

from textviz import memory
from textviz.checks import require_whole
from textviz.text.terms import Terms
from textviz.threads import in_turns

LONGEST_WINDOW = 50
_NEIGHBOURS = 500_000  # looked at in one part


class PairCounts(NamedTuple):
    pairs: np.ndarray  # (pairs, 2): places in the vocabulary, the smaller first; sorted
    counts: sp.csr_matrix  # (pairs, documents)
    n_kinds: int  # with the pairs too rare to be kept
    lengths: np.ndarray  # (documents,): pair tokens, with those of such pairs


def count_pairs(
    terms: Terms, window: int, words: ArrayLike | None = None, *, min_count: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs, (pairs, 2), and how often each occurs. `words` limits both sides to these columns."""
    parts = [
        (part.pairs, np.asarray(part.counts.sum(1, dtype=np.int64)).ravel())
        for part in _parts(terms, window, np.full(len(terms), max(min_count, 1)), words)
    ]
    return np.concatenate([pairs for pairs, _ in parts]), np.concatenate([counts for _, counts in parts])


def pairs_by_document(terms: Terms, window: int, least: np.ndarray) -> PairCounts:
    """A pair is kept if it occurs `least[d]` times in all, for some document d that holds it.

    Documents whose `least` is 0 are left out.
    """
    pairs, counts, n_kinds, lengths = [], [], 0, np.zeros(len(terms))
    for part in _parts(terms, window, least):
        pairs.append(part.pairs)
        counts.append(part.counts)
        n_kinds, lengths = n_kinds + part.n_kinds, lengths + part.lengths
    return PairCounts(np.concatenate(pairs), sp.vstack(counts, "csr"), n_kinds, lengths)


def _parts(
    terms: Terms, window: int, least: np.ndarray, among: ArrayLike | None = None
) -> Iterator[PairCounts]:
    require_whole("window", window, 1, LONGEST_WINDOW)
    memory.require((40 + 8 * window * (among is None)) * len(terms.token_ids), "models.too_many_pairs")
    n_docs, n_words = len(terms), terms.n_words
    owners = np.repeat(np.arange(n_docs, dtype=np.int32), np.diff(terms.offsets))
    pairable = np.zeros(len(terms.lexicon), bool)
    pairable[slice(n_words) if among is None else np.asarray(among, int)] = True
    live = np.flatnonzero(pairable[terms.token_ids] & (least > 0)[owners])
    words, owners = terms.token_ids[live], owners[live]
    # A window's length of blanks around each document, so that no pair crosses into the next.
    places = live + (owners + 1) * np.int64(window)
    text = np.full(len(terms.token_ids) + (n_docs + 1) * window, -1, np.int32)
    text[places] = words
    by_word = sp.csr_matrix((places, words, np.arange(len(words) + 1)), (len(words), max(n_words, 1))).tocsc()
    del live, words, places
    gaps = np.r_[-window:0, 1 : window + 1]
    doc_bits, word_bits = n_docs.bit_length(), n_words.bit_length()

    def find(span: tuple[int, int]) -> PairCounts:
        starts = by_word.indptr[span[0] : span[1] + 1]
        tokens = slice(starts[0], starts[-1])
        first = np.repeat(np.arange(*span), np.diff(starts))
        second = text[by_word.data[tokens, None] + gaps]
        wanted = second > first[:, None]
        stem = (first - span[0]) << (word_bits + doc_bits) | owners[by_word.indices[tokens]]
        keys = np.repeat(stem, wanted.sum(1)) | second[wanted].astype(np.int64) << doc_bits
        keys.sort()
        docs, kinds = (keys & (1 << doc_bits) - 1).astype(np.int32), keys >> doc_bits
        edges = np.flatnonzero(np.diff(kinds, prepend=-1, append=-1))
        kept = np.diff(edges) >= np.minimum.reduceat(least[docs], edges[:-1])
        counts = sp.csr_matrix(
            (np.ones(len(docs), np.float32), docs, edges if len(docs) else [0]), (len(kept), n_docs)
        )[kept]
        counts.sum_duplicates()
        kinds = kinds[edges[:-1][kept]]
        pairs = np.stack([(kinds >> word_bits) + span[0], kinds & (1 << word_bits) - 1], 1).astype(np.int32)
        return PairCounts(pairs, counts, len(kept), np.bincount(docs, minlength=n_docs))

    cuts = np.searchsorted(by_word.indptr, np.arange(0, by_word.nnz, _NEIGHBOURS // len(gaps)))
    spans = list(pairwise(np.unique([0, *cuts, by_word.shape[1]])))
    yield from in_turns(find, spans)
