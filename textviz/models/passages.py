"""Mentions: the passages of documents that raise topics."""

from dataclasses import dataclass, fields

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from textviz.arrays import ones_at
from textviz.text.terms import Terms, count_matrix

RULE, LEARNED, USER = range(3)
FOUND_BY = ("rule", "learning", "user")


@dataclass(frozen=True, eq=False, repr=False)
class Mentions:
    """One entry for each mention, sorted by row and start. Make it with `Mentions.of`."""

    rows: np.ndarray
    starts: np.ndarray  # the passage is texts[row][start:end]
    ends: np.ndarray
    topics: np.ndarray
    found_by: np.ndarray  # RULE, LEARNED or USER

    @classmethod
    def of(
        cls,
        rows: ArrayLike,
        starts: ArrayLike,
        ends: ArrayLike,
        topics: ArrayLike,
        found_by: ArrayLike = RULE,
    ) -> "Mentions":
        """In any order; one value may stand for all. Of a topic's with one start, the first stays."""
        kinds = np.int64, np.int64, np.int64, np.int32, np.int8
        given = np.broadcast_arrays(*map(np.atleast_1d, (rows, starts, ends, topics, found_by)))
        every = cls(*(values.astype(kind) for values, kind in zip(given, kinds, strict=True)))
        every = every.take(np.lexsort((every.topics, every.starts, every.rows)))
        steps = np.diff([every.rows, every.starts, every.topics], prepend=-1)
        return every.take(np.flatnonzero(steps.any(0)))

    @classmethod
    def joined(cls, *parts: "Mentions") -> "Mentions":
        return cls.of(*(np.concatenate([getattr(part, x.name) for part in parts]) for x in fields(cls)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: np.ndarray) -> "Mentions":
        """Those that a mask, or places in rising order, choose."""
        return Mentions(*(getattr(self, x.name)[chosen] for x in fields(self)))

    def with_topics(self, topics: np.ndarray) -> "Mentions":
        return Mentions.of(self.rows, self.starts, self.ends, topics, self.found_by)

    def among(self, others: "Mentions") -> np.ndarray:
        """A mask of those that overlap one of the `others` of the same topic."""
        if not len(self) or not len(others):
            return np.zeros(len(self), bool)
        # Each topic's share of each document is given a stretch of one long line.
        n_topics = int(max(self.topics.max(), others.topics.max())) + 1
        width = int(max(self.ends.max(), others.ends.max())) + 1
        own, theirs = ((x.rows * n_topics + x.topics) * width for x in (self, others))
        begun = np.searchsorted(np.sort(theirs + others.starts), own + self.ends)
        ended = np.searchsorted(np.sort(theirs + others.ends), own + self.starts, "right")
        return begun > ended

    def by_document(self, n_documents: int, n_topics: int) -> np.ndarray:
        """(documents, topics): how many mentions each has."""
        counts = np.zeros((n_documents, n_topics), np.float32)
        np.add.at(counts, (self.rows, self.topics), 1)
        return counts

    @property
    def places(self) -> list[tuple[int, int, int]]:
        """(row, start, end) of each."""
        return list(zip(self.rows.tolist(), self.starts.tolist(), self.ends.tolist(), strict=True))

    def texts(self, terms: Terms) -> list[str]:
        """Each passage as written."""
        return [terms.corpus.texts[row][start:end] for row, start, end in self.places]

    def counts(self, terms: Terms) -> sp.csr_matrix:
        """(mentions, lexicon): the words that begin in each passage."""
        origins = np.append(0, np.cumsum(terms.corpus.lengths + 1))[:-1]
        places = np.maximum.accumulate(np.repeat(origins, np.diff(terms.offsets)) + terms.starts)
        firsts, lasts = (np.searchsorted(places, origins[self.rows] + x) for x in (self.starts, self.ends))
        offsets = np.append(0, np.cumsum(lasts - firsts))
        tokens = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], lasts - firsts)
        return count_matrix(terms.token_ids[tokens], offsets, len(terms.lexicon))

    def topic_words(self, terms: Terms, n_topics: int) -> np.ndarray:
        """(topics, vocabulary): the shares of the words in each topic's passages."""
        owned = ones_at(self.topics, np.arange(len(self)), (n_topics, len(self)))
        counts = (owned @ self.counts(terms)[:, : terms.n_words]).toarray()
        counts += 1 / max(terms.n_words, 1)
        return counts / counts.sum(1, keepdims=True)
