"""Latent semantic indexing (Deerwester et al. 1990): X ≈ U S Vᵀ for the weighted word-document matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.arrays import unit_rows
from textviz.checks import require_whole
from textviz.errors import TextvizError
from textviz.models.svd import truncated_svd
from textviz.models.weighting import Weighting
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note, note, say

USUAL_DIMS = 100


@dataclass(frozen=True, eq=False, repr=False)
class LsiSpace(Summarised):
    terms: Terms
    weighting: Weighting
    singular_values: np.ndarray  # S, (dimensions,), largest first
    word_vectors: np.ndarray  # U, (vocabulary, dimensions)
    doc_vectors: np.ndarray  # V, (documents, dimensions); all zero for an empty document
    total: float  # the sum of the squares of X
    notes: tuple[Note, ...] = ()

    @property
    def n_dims(self) -> int:
        return len(self.singular_values)

    @property
    def doc_points(self) -> np.ndarray:
        """V S: where the documents lie, and where `fold_in` would put them."""
        return self.doc_vectors * self.singular_values

    @property
    def word_points(self) -> np.ndarray:
        """U S: where the words lie."""
        return self.word_vectors * self.singular_values

    @cached_property
    def doc_directions(self) -> np.ndarray:
        """`doc_points` at unit length, so that a dot product is a cosine."""
        return unit_rows(self.doc_points)

    @cached_property
    def word_directions(self) -> np.ndarray:
        return unit_rows(self.word_points)

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say("map.summary", dimensions=self.n_dims, documents=len(self.terms), words=self.terms.n_words)
        return line, self.scree().head()

    def scree(self) -> pd.DataFrame:
        """dimension (from 1), singular_value, and share of the sum of the squares of X."""
        values = self.singular_values.astype(float)
        table = {"dimension": range(1, self.n_dims + 1), "singular_value": values}
        return pd.DataFrame({**table, "share": values**2 / self.total})

    def fold_in(self, counts: sp.csr_matrix) -> np.ndarray:
        """Uᵀq for each row of `counts`, which is over the vocabulary or the lexicon: (texts, dimensions)."""
        return self.weighting.apply(counts[:, : self.terms.n_words]) @ self.word_vectors

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """New texts, preprocessed as the corpus was and folded in."""
        return self.fold_in(self.terms.count([texts] if isinstance(texts, str) else list(texts)))


def lsi(
    terms: Terms, n_dims: int = USUAL_DIMS, weighting: str = "tfidf", *, rows: np.ndarray | None = None
) -> LsiSpace:
    """With `rows` (numbers or a mask), only those documents shape the space; the others are folded in."""
    require_whole("n_dims", n_dims, 1)
    counts = terms.counts if rows is None else terms.counts[rows]
    if not counts.nnz:
        raise TextvizError("map.no_words")
    weights = Weighting.fit(counts, weighting)
    matrix = weights.apply(counts)
    with one_blas_thread():
        values, words = truncated_svd(matrix, n_dims)
    words *= _signs(words, terms.vocabulary)
    docs = (matrix if rows is None else weights.apply(terms.counts)) @ words / values
    total = float(np.square(matrix.data).sum(dtype=float))
    notes = (note("map.capped", asked=n_dims, kept=len(values)),) if len(values) < n_dims else ()
    return LsiSpace(terms, weights, values, words, docs, total, notes)


def _signs(words: np.ndarray, vocabulary: list[str]) -> np.ndarray:
    """Each axis points to its weightiest word; among equals, to the first by spelling."""
    sizes = np.abs(words)
    leaders = [min(np.flatnonzero(x), key=vocabulary.__getitem__) for x in (sizes >= 0.999 * sizes.max(0)).T]
    return np.sign(words[leaders, np.arange(words.shape[1])])
