"""A corpus as flat arrays of word numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.ingest.corpus import Corpus, Labels
from textviz.text.settings import TextSettings
from textviz.wording import Note


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    corpus: Corpus
    settings: TextSettings
    lexicon: list[str]  # every word that is no stop word: the vocabulary, then the trimmed words
    n_words: int  # the size of the vocabulary
    token_ids: np.ndarray  # int32 places in the lexicon, in reading order, trimmed words included
    offsets: np.ndarray  # int64; document i is token_ids[offsets[i]:offsets[i + 1]]
    notes: tuple[Note, ...] = ()

    @classmethod
    def from_tokens(cls, token_lists: Iterable[Sequence[str]], labels: Labels | None = None) -> "Terms":
        """Takes the words as given: nothing is changed or filtered."""
        docs = list(token_lists)
        ids, words = pd.factorize(np.fromiter(chain.from_iterable(docs), object), sort=True)
        corpus = Corpus.from_texts(map(" ".join, docs), labels)
        offsets = np.cumsum([0, *map(len, docs)])
        return cls(corpus, TextSettings(), list(words), len(words), ids.astype(np.int32), offsets)

    def __len__(self) -> int:
        return len(self.corpus)

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that the models see."""
        return self.lexicon[: self.n_words]

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each word's place in the lexicon; below `n_words` that is also its column in `counts`."""
        return {word: i for i, word in enumerate(self.lexicon)}

    @cached_property
    def all_counts(self) -> sp.csr_matrix:
        """(documents, lexicon): the counts that search uses."""
        ones = np.ones(len(self.token_ids), np.int32)
        shape = (len(self), len(self.lexicon))
        counts = sp.csr_matrix((ones, self.token_ids.copy(), self.offsets.copy()), shape)
        counts.sum_duplicates()
        return counts

    @cached_property
    def counts(self) -> sp.csr_matrix:
        """(documents, vocabulary)"""
        return self.all_counts[:, : self.n_words]

    def tokens(self, row: int) -> list[str]:
        """One document's vocabulary words, in order."""
        ids = self.token_ids[self.offsets[row] : self.offsets[row + 1]]
        return [self.lexicon[i] for i in ids[ids < self.n_words]]
