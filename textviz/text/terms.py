"""A corpus as flat arrays of word numbers."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import progress, threads
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus, Labels
from textviz.summary import Summarised
from textviz.text.analyser import Analyser
from textviz.text.boilerplate import Boilerplate
from textviz.text.languages import language_of
from textviz.text.segment import compact
from textviz.text.settings import TextSettings, WordLists
from textviz.wording import Note, say

_BLOCK_TOKENS = 500_000


def _no_places() -> np.ndarray:
    return np.zeros(0, np.uint8)


class Span(NamedTuple):
    """A word, and where it stands in the text as written."""

    word: str
    start: int
    end: int


@dataclass(frozen=True, eq=False, repr=False)
class Removed:
    """What preprocessing kept from the models."""

    reasons: np.ndarray  # (lexicon,): places in rules.REASONS
    stop_words: list[str]  # those that occur
    stop_counts: np.ndarray
    boilerplate: Boilerplate
    token_ids: np.ndarray  # the words inside boilerplate, laid out as in Terms
    offsets: np.ndarray
    min_docs: int  # the thresholds that were applied
    max_share: float
    starts: np.ndarray = field(default_factory=_no_places)
    widths: np.ndarray = field(default_factory=_no_places)


def count_matrix(token_ids: np.ndarray, offsets: np.ndarray, n_columns: int) -> sp.csr_matrix:
    """Counts of the ids below `n_columns`. Turning a block to columns and back sorts it in linear time."""

    def block(rows: tuple[int, int]) -> sp.csr_matrix:
        bounds = offsets[rows[0] : rows[1] + 1]
        ids = token_ids[bounds[0] : bounds[-1]]
        wanted = np.flatnonzero(ids < n_columns)
        arrays = (np.ones(len(wanted), np.int32), ids[wanted], np.searchsorted(wanted, bounds - bounds[0]))
        by_word = sp.csr_matrix(arrays, (len(bounds) - 1, n_columns)).tocsc()
        by_word.sum_duplicates()
        return by_word.tocsr()

    cuts = [0, *(np.flatnonzero(np.diff(offsets[1:] // _BLOCK_TOKENS)) + 1), len(offsets) - 1]
    # Stacking all the blocks would double the memory. Room that is left over is never touched.
    data, indices = np.empty(len(token_ids), np.int32), np.empty(len(token_ids), np.int32)
    ends, done = [offsets[:1] * 0], 0
    with progress.listening(None):  # it is made on first use, in the middle of any other work
        for part in threads.in_turns(block, list(pairwise(cuts))):
            data[done : done + part.nnz], indices[done : done + part.nnz] = part.data, part.indices
            ends.append(part.indptr[1:].astype(np.int64) + done)
            done += part.nnz
    return sp.csr_matrix((data[:done], indices[:done], np.concatenate(ends)), (len(offsets) - 1, n_columns))


@dataclass(frozen=True, eq=False, repr=False)
class Terms(Summarised):
    """The words of each document, and their places in it. `preprocess` and `from_tokens` make one."""

    corpus: Corpus
    settings: TextSettings
    lexicon: list[str]  # every word that is no stop word: the vocabulary, then the trimmed words
    n_words: int  # the size of the vocabulary
    token_ids: np.ndarray  # int32 places in the lexicon, in reading order; all but boilerplate
    offsets: np.ndarray  # int64; document i is token_ids[offsets[i]:offsets[i + 1]]
    notes: tuple[Note, ...] = ()
    lemma_choices: tuple[tuple[str, str], ...] = ()  # where this corpus overrules the dictionary
    removed: Removed | None = None  # None where the tokens were given
    # Each token's place in its document as written, in the smallest unsigned type. A width of 0 is no place.
    starts: np.ndarray = field(default_factory=_no_places)
    widths: np.ndarray = field(default_factory=_no_places)
    lists: WordLists = field(default_factory=WordLists)

    @classmethod
    def from_tokens(cls, token_lists: Iterable[Sequence[str]], labels: Labels | None = None) -> "Terms":
        """Takes the words as given: nothing is changed or filtered."""
        docs = list(token_lists)
        if any(isinstance(doc, str) for doc in docs):
            raise TextvizError("text.not_tokens")
        ids, words = pd.factorize(np.fromiter(chain.from_iterable(docs), object), sort=True)
        corpus = Corpus.from_texts(map(" ".join, docs), labels)
        offsets = np.cumsum([0, *map(len, docs)], dtype=np.int64)
        widths = np.fromiter(map(len, words), int, len(words))[ids]
        starts = np.append(0, np.cumsum(widths + 1))
        starts = starts[:-1] - np.repeat(starts[offsets[:-1]], np.diff(offsets))
        tokens = list(words), len(words), ids.astype(np.int32), offsets
        return cls(corpus, TextSettings(), *tokens, starts=compact(starts), widths=compact(widths))

    def __len__(self) -> int:
        return len(self.corpus)

    def summary(self) -> tuple[str, pd.DataFrame]:
        top = np.argsort(-self.frequencies, kind="stable")[:10]
        line = say(
            "text.summary", documents=len(self), words=self.n_words, tokens=int(self.frequencies.sum())
        )
        words = [self.lexicon[i] for i in top]
        return line, pd.DataFrame(
            {"word": words, "count": self.frequencies[top], "documents": self.doc_frequency[top]}
        )

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that the models see, in alphabetical order."""
        return self.lexicon[: self.n_words]

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """Each word's place in the lexicon; below `n_words` that is also its column in `counts`."""
        return {word: i for i, word in enumerate(self.lexicon)}

    @cached_property
    def counts(self) -> sp.csr_matrix:
        """(documents, vocabulary)"""
        return count_matrix(self.token_ids, self.offsets, self.n_words)

    @cached_property
    def all_counts(self) -> sp.csr_matrix:
        """(documents, lexicon): the counts that search uses, with trimmed words and boilerplate."""
        counts = count_matrix(self.token_ids, self.offsets, len(self.lexicon))
        if self.removed and len(self.removed.token_ids):
            counts += count_matrix(self.removed.token_ids, self.removed.offsets, len(self.lexicon))
        return counts

    @cached_property
    def frequencies(self) -> np.ndarray:
        """(vocabulary,): each word's count."""
        return (self.counts.T @ np.ones(len(self), np.int32)).astype(int)  # sum() would copy the matrix

    @cached_property
    def doc_frequency(self) -> np.ndarray:
        """(vocabulary,): the number of documents that hold each word."""
        found = np.zeros(self.n_words, np.int64)
        np.add.at(found, self.counts.indices, 1)  # bincount would copy the indices
        return found

    @cached_property
    def lengths(self) -> np.ndarray:
        """(documents,): each one's tokens in the vocabulary."""
        return (self.counts @ np.ones(self.n_words, np.int32)).astype(int)

    @cached_property
    def filled(self) -> np.ndarray:
        """(documents,): a mask of those that have any word of the vocabulary."""
        return np.diff(self.counts.indptr) > 0

    @cached_property
    def doc_languages(self) -> np.ndarray:
        """(documents,): each one's language, as a place in `lists.languages`."""
        if len(codes := tuple(self.lists.languages)) < 2:
            return np.zeros(len(self), int)
        return np.array([codes.index(language_of(text, codes)) for text in self.corpus.texts])

    def column(self, typed: str) -> int | None:
        """A typed word's place in the vocabulary. Part of it is not enough: "not good" is not "good"."""
        whole = [span.word for span in self.analyse(typed) if span.end - span.start == len(typed)]
        columns = (self.word_ids.get(word, self.n_words) for word in (*whole, typed))
        return next((column for column in columns if column < self.n_words), None)

    def take(self, rows: np.ndarray) -> "Terms":
        """The documents in `rows`, which is sorted, over the same vocabulary."""

        def part(tokens: "Terms | Removed") -> dict[str, Any]:
            sizes = np.diff(tokens.offsets)
            kept = np.repeat(np.isin(np.arange(len(self)), rows), sizes)
            arrays = {name: getattr(tokens, name)[kept] for name in ("token_ids", "starts", "widths")}
            return {**arrays, "offsets": np.append(0, np.cumsum(sizes[rows]))}

        removed = self.removed and replace(self.removed, **part(self.removed))
        return replace(self, corpus=self.corpus.take(rows), removed=removed, **part(self))

    def tokens(self, row: int) -> list[str]:
        """One document's vocabulary words, in order."""
        return [self.lexicon[i] for i in self.ids(row).tolist() if i < self.n_words]

    def ids(self, row: int) -> np.ndarray:
        """One document's `token_ids`."""
        row = range(len(self))[row]
        return self.token_ids[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def analyser(self) -> Analyser:
        known = self.removed.boilerplate if self.removed else Boilerplate()
        lists = self.lists
        lemmas = dict(self.lemma_choices) | dict(zip(lists.forms, lists.lemmas, strict=True))
        return Analyser(self.settings, lists, lemmas, self.word_ids, known)

    @property
    def stop_words(self) -> list[str]:
        """The stop list in force, sorted: the built-in words and the user's, less those kept."""
        rules = self.analyser.rules
        return sorted(rules.built_in_stopped | rules.stopped)

    def spans(
        self, row: int, words: Collection[str] | None = None, *, boilerplate: bool = False
    ) -> list[Span]:
        """One span for each of a document's `token_ids`, or only those of `words`.

        With `boilerplate`, the words inside it are given too, as `all_counts` has them.
        """
        row, found = range(len(self))[row], list[Span]()
        parts: list[Terms | Removed] = [self, self.removed] if boilerplate and self.removed else [self]
        for tokens in parts:
            at = np.arange(tokens.offsets[row], tokens.offsets[row + 1])
            if words is not None:
                at = at[np.isin(tokens.token_ids[at], [self.word_ids.get(word, -1) for word in words])]
            names, starts = map(self.lexicon.__getitem__, tokens.token_ids[at].tolist()), tokens.starts[at]
            found += map(Span, names, starts.tolist(), (starts.astype(int) + tokens.widths[at]).tolist())
        return sorted(found, key=lambda span: span.start) if boilerplate else found

    def analyse(self, text: str, *, boilerplate: bool = True) -> list[Span]:
        """Every word of a query or new text that is no stop word, whether or not the corpus has it."""
        if text in self.word_ids:  # standing alone, a word of the corpus might be cut in another way
            return [Span(text, 0, len(text))]
        if not self.removed:
            return [Span(found[0], *found.span()) for found in re.finditer(r"\S+", text)]
        placed = self.analyser.place(text)
        chosen = (placed.words >= 0) & (boilerplate | ~placed.in_boilerplate)
        names = map(placed.names.__getitem__, placed.words[chosen].tolist())
        return list(map(Span, names, placed.starts[chosen].tolist(), placed.ends[chosen].tolist()))

    def count(self, texts: Iterable[str], *, boilerplate: bool = False) -> sp.csr_matrix:
        """(texts, lexicon): new texts' known words; with `boilerplate`, as `all_counts` has them."""
        texts = list(texts)
        if self.removed and texts:
            reading = self.analyser.read(texts)
            parts = reading.gather(reading.places_in(self.word_ids))
            body, repeats = (count_matrix(x["token_ids"], x["offsets"], len(self.lexicon)) for x in parts)
            return body + repeats if boilerplate else body
        docs = [[self.word_ids[word] for word in text.split() if word in self.word_ids] for text in texts]
        offsets = np.cumsum([0, *map(len, docs)])
        return count_matrix(np.fromiter(chain.from_iterable(docs), np.int32), offsets, len(self.lexicon))
