"""What search, neighbours, clusters and the map need from vectors of documents, whatever made them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from textviz.arrays import unit_rows
from textviz.text.terms import Terms
from textviz.wording import Note


class DocumentSpace:
    """Documents as points, in which alike documents lie in the same direction.

    A subclass gives `terms`, `doc_points` and `transform`, and `word_points` if it places words too.
    """

    terms: Terms
    notes: tuple[Note, ...] = ()

    @property
    def doc_points(self) -> np.ndarray:
        """(documents, dimensions); all zero for a document with no words."""
        raise NotImplementedError

    @property
    def word_points(self) -> np.ndarray | None:
        """(vocabulary, dimensions), or None if the space places no words."""
        return None

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """(texts, dimensions): where new `texts` lie."""
        raise NotImplementedError

    @property
    def n_dims(self) -> int:
        return self.doc_directions.shape[1]

    @cached_property
    def doc_directions(self) -> np.ndarray:
        """`doc_points` at unit length, so that a dot product is a cosine."""
        return unit_rows(self.doc_points)

    @cached_property
    def word_directions(self) -> np.ndarray:
        """`word_points` at unit length. Without them it is all zero, and so no word is near anything."""
        points = self.word_points
        if points is None:
            return np.zeros((self.terms.n_words, self.n_dims), np.float32)
        return unit_rows(points)
