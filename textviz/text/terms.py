"""A corpus as flat arrays of word numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.ingest.corpus import Corpus, Labels
from textviz.paths import DATA
from textviz.text.settings import TextSettings
from textviz.wording import Note


class Span(NamedTuple):
    word: str
    start: int
    end: int


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(w for x in ("en", "zh") for w in (DATA / "words" / f"stop_{x}.txt").read_text("utf-8").split())


def analyse(text: str, settings: TextSettings) -> list[Span]:
    import rjieba
    import simplemma

    found, synonyms = [], dict(settings.synonyms)
    for run in re.finditer("([\u4e00-\u9fff]+)|[A-Za-z]{2,}", text):
        start = run.start()
        for piece in rjieba.cut(run[0]) if run[1] else [run[0].lower()]:
            word = piece if run[1] else simplemma.lemmatize(piece, "en").lower()
            if not any(x in _stop_words() or x in settings.stop_words for x in (word, piece)):
                found.append(Span(synonyms.get(word, word), start, start + len(piece)))
            start += len(piece)
    return found


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    corpus: Corpus
    settings: TextSettings
    lexicon: list[str]  # every word that is no stop word: the vocabulary, then the trimmed words
    n_words: int  # the size of the vocabulary
    token_ids: np.ndarray  # int32 places in the lexicon, in reading order, trimmed words included
    offsets: np.ndarray  # int64; document i is token_ids[offsets[i]:offsets[i + 1]]
    notes: tuple[Note, ...] = ()
    given: bool = False

    @classmethod
    def from_tokens(cls, token_lists: Iterable[Sequence[str]], labels: Labels | None = None) -> "Terms":
        """Takes the words as given: nothing is changed or filtered."""
        docs = list(token_lists)
        ids, words = pd.factorize(np.fromiter(chain.from_iterable(docs), object), sort=True)
        corpus = Corpus.from_texts(map(" ".join, docs), labels)
        offsets = np.cumsum([0, *map(len, docs)])
        return cls(corpus, TextSettings(), list(words), len(words), ids.astype(np.int32), offsets, given=True)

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

    def analyse(self, text: str) -> list[Span]:
        if self.given:
            return [Span(x[0], *x.span()) for x in re.finditer(r"\S+", text)]
        return analyse(text, self.settings)

    def spans(self, row: int) -> list[Span]:
        return self.analyse(self.corpus.texts[row])

    def count(self, texts: Iterable[str]) -> sp.csr_matrix:
        docs = [[self.word_ids[x.word] for x in self.analyse(text) if x.word in self.word_ids] for text in texts]
        ids = np.fromiter(chain.from_iterable(docs), np.int32)
        offsets = np.cumsum([0, *map(len, docs)])
        counts = sp.csr_matrix((np.ones_like(ids), ids, offsets), (len(docs), len(self.lexicon)))
        counts.sum_duplicates()
        return counts

    @cached_property
    def spread(self) -> np.ndarray:
        """(vocabulary,): the number of documents that hold each word."""
        return np.bincount(self.counts.indices, minlength=self.n_words)
