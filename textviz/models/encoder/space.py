"""A space of documents in which sentence vectors stand beside LSI; together they place documents better."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textviz.arrays import unit_rows
from textviz.checks import require_type
from textviz.models.encoder.vectors import SentenceVectors
from textviz.models.space import DocumentSpace
from textviz.text.terms import Terms

# The sentence vectors' part in a cosine, for texts that the model read whole and for those that it cut short.
_WHOLE, _CUT = 0.75, 0.5


@dataclass(frozen=True, eq=False, repr=False)
class JoinedSpace(DocumentSpace):
    """A cosine in it is a weighted mean of those in `words` and between the sentence `vectors`."""

    terms: Terms
    words: DocumentSpace
    vectors: SentenceVectors

    @cached_property
    def _share(self) -> float:
        """Words would keep languages apart, so in a mixed corpus they have no part."""
        if len(self.terms.lists.languages) > 1:
            return 1.0
        return _WHOLE - (_WHOLE - _CUT) * float(self.vectors.cut.mean())

    def _joined(self, by_words: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        parts = (1 - self._share) ** 0.5 * by_words, self._share**0.5 * self.vectors.centred(sentences)
        return np.hstack(parts, dtype=np.float32)

    @cached_property
    def doc_points(self) -> np.ndarray:
        return self._joined(self.words.doc_directions, self.vectors.points) * self.terms.filled[:, None]

    @cached_property
    def word_points(self) -> np.ndarray:
        """A word lies in the middle of the documents that hold it."""
        holders = self.terms.counts.sign().T.astype(np.float32)
        return holders @ self.doc_points / np.maximum(self.terms.doc_frequency, 1)[:, None].astype(np.float32)

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """(texts, dimensions). Without the model, new `texts` lie in the middle of their words."""
        texts = [texts] if isinstance(texts, str) else list(texts)
        if self.vectors.can_encode:
            return self._joined(unit_rows(self.words.transform(texts)), self.vectors.transform(texts))
        return self.terms.count(texts)[:, : self.terms.n_words].astype(np.float32) @ self.word_points


def joined_space(space: DocumentSpace, vectors: SentenceVectors | None) -> DocumentSpace:
    """`space`, such as `lsi` gives, joined with the same documents' sentence `vectors` if there are any."""
    require_type("space", space, DocumentSpace)
    if vectors is None:
        return space
    require_type("vectors", vectors, SentenceVectors)
    return JoinedSpace(space.terms, space, vectors.of(space.terms.corpus.texts))
