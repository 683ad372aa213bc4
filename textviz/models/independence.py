"""Which rows of a corpus are one document, and which documents are one piece of evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.cache import cached
from textviz.han import width
from textviz.ingest.corpus import Corpus

# Texts that are cut into more pieces, as speeches are, raise every topic somewhere. Their pieces then serve
# as the documents.
_MOST_PIECES = 20
_OWN_WORDS = 40  # columns; two people seldom write the same text of this length by chance
_ENOUGH_TEXTS = 20  # to tell how often a file repeats its rows
_LARGEST_SOURCE = 0.1  # of the rows; larger ones could not be dealt into even parts


class Documents(NamedTuple):
    """The documents of a corpus, in which the pieces of a split review or abstract are one again."""

    of_row: np.ndarray  # (rows,): each row's document
    rows: np.ndarray  # (documents,): each one's first row

    def sums(self, values: np.ndarray) -> np.ndarray:
        """`values`, which has a row for each row of the corpus, added up by document. Masks are joined."""
        return values if len(self.rows) == len(self.of_row) else sums(self.of_row, values, values.dtype)

    def holding(self, rows: np.ndarray) -> np.ndarray:
        """A mask of the documents that have any of `rows`."""
        return np.bincount(self.of_row[rows], minlength=len(self.rows)) > 0


def sums(groups: np.ndarray, values: np.ndarray, dtype: np.dtype | type = float) -> np.ndarray:
    """The rows of `values`, added up for each of `groups`, which are numbers from 0."""
    return sp.csr_matrix((np.ones(len(groups), dtype), (groups, np.arange(len(groups))))) @ values


def documents_of(corpus: Corpus) -> Documents:
    """The first batch decides whether pieces are joined, so that an added one moves no figure."""
    pieces = np.bincount(corpus.whole_rows[corpus.batches == corpus.batches[:1]])
    if corpus.whole is None or not len(corpus) or np.median(pieces[pieces > 0]) > _MOST_PIECES:
        return Documents(np.arange(len(corpus)), np.arange(len(corpus)))
    _, rows, of_row = np.unique(corpus.whole_rows, return_index=True, return_inverse=True)
    return Documents(of_row, rows)


def independent(corpus: Corpus) -> np.ndarray:
    """(rows,): a number from 0 that rows share if they have one source, or if one is a copy of the other."""
    return cached(_independent, corpus)


def shuffled(corpus: Corpus, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """`rows` in a random order that keeps copies together, and sources too where there are many.

    So a part that is cut from them has not been seen in the rest.
    """
    groups = independent(corpus)[rows]
    if np.bincount(groups).max(initial=0) > _LARGEST_SOURCE * len(rows):
        groups = corpus.first_copies[rows]
    return rows[np.argsort(rng.permutation(len(corpus))[groups], kind="stable")]


def _independent(corpus: Corpus) -> np.ndarray:
    documents = documents_of(corpus)
    texts = corpus.texts
    if corpus.whole is not None and len(documents.rows) < len(corpus):
        texts = [corpus.whole.texts[row] for row in corpus.whole_rows[documents.rows].tolist()]
    # A copy takes its original's source. To join the two sources would chain all speeches by their greeting.
    originals = documents.rows[_originals(texts, corpus.metadata.iloc[documents.rows])]
    return pd.factorize(corpus.sources[originals])[0][documents.of_row]


def _originals(texts: list[str], cells: pd.DataFrame) -> np.ndarray:
    """For each of `texts`, the first of which it is a copy, or else itself.

    Equal long texts are copies. Equal short ones are different people's, except in a file that repeats its
    rows: where each is there twice, ten rows that say "good" with the same `cells` are five people.
    """
    kinds, distinct = pd.factorize(np.array(texts, object))
    if len(distinct) == len(texts):
        return kinds
    is_long = np.array([width(text[:_OWN_WORDS]) >= _OWN_WORDS for text in distinct])
    counts = np.bincount(kinds)
    if is_long.sum() >= _ENOUGH_TEXTS:
        repeats = int(np.median(counts[is_long]))
    else:
        repeats = int(np.gcd.reduce(counts)) if len(counts) >= _ENOUGH_TEXTS else 1
    person = np.arange(len(texts))
    if repeats > 1:
        shared = [cells[name].to_numpy() for name in cells if cells[name].nunique() <= len(texts) / repeats]
        in_order = pd.Series(kinds[order := np.lexsort([pd.factorize(x)[0] for x in (*shared, kinds)])])
        person[order] = in_order.groupby(in_order).cumcount() // repeats
    keys = kinds * len(texts) + np.where(is_long[kinds], 0, person)
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return first[which]
