"""What documents are compared by: their words, the characters of those words, and what they mean.

Wording and static meaning follow from a document's counts over the lexicon. So the user's stop words,
synonyms and boilerplate have their usual effect, and new text is described as the fitted text was.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from textviz.arrays import sample, unit_rows
from textviz.models.engine.kernel import SparseCounts
from textviz.models.engine.start import reduced
from textviz.models.semantic import static
from textviz.models.weighting import Weighting, body_counts
from textviz.text.rules import ADDED, KEPT, RARE, SHORT
from textviz.text.terms import Terms
from textviz.threads import each, slices

N_DIMS = 128
# What the cosine of wording weighs beside that of each kind of meaning. Outside English it weighs most, as
# the small multilingual models are weak there; but where languages are mixed, wording would part them.
BESIDE_STATIC, BESIDE_SENTENCES, BESIDE_MULTILINGUAL = 0.3, 0.15, 1.5
STATIC_WEIGHT = 0.5  # of the static vectors, beside sentence vectors
FUNCTION_WORDS = 1.5  # what one weighs in the static vectors, where another word weighs 2
_SAMPLE = 2000  # documents from which principal components are found


class Described(NamedTuple):
    """Some documents. The rows of both tables have length 1, or are zero."""

    wording: sp.csr_matrix  # TF-IDF of words and of their characters
    meaning: np.ndarray  # (documents, dimensions); no dimensions where nothing tells what words mean
    wording_weight: float = BESIDE_STATIC

    def take(self, rows: np.ndarray) -> "Described":
        return self._replace(wording=self.wording[rows], meaning=self.meaning[rows])


class Features:
    """Describes any documents in the terms of one corpus."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        in_use = np.ones(len(terms.lexicon), np.float32)
        if terms.removed:  # too rare or short to count in LDA, a word still has characters and a meaning
            in_use[:] = np.isin(terms.removed.reasons, (KEPT, RARE, SHORT, ADDED))
        words = sp.diags(in_use, format="csr")
        self._parts = words, words @ static.character_grams(terms.lexicon)
        self.counts = body_counts(terms).astype(np.float32)
        self._weightings = [Weighting.fit(self.counts @ part) for part in self._parts]
        self.has_static = terms.lists.languages[:1] == ["en"]
        if self.has_static:
            self._vectors = static.lexicon_vectors(terms) * in_use[:, None]

    def wording(self, counts: sp.csr_matrix) -> sp.csr_matrix:
        """(documents, features), from `counts` over the lexicon."""
        words, grams = (x.apply(counts @ part) for x, part in zip(self._weightings, self._parts, strict=True))
        return sp.hstack([words, grams], "csr") * 0.5**0.5

    def describe(self, counts: sp.csr_matrix) -> Described:
        """Any documents, by their `counts` over the lexicon alone."""
        counts = counts.astype(np.float32, copy=False)
        if not self.has_static:
            return Described(self.wording(counts), np.zeros((counts.shape[0], 0), np.float32))
        return Described(self.wording(counts), self._axes.place(counts @ self._vectors))

    def describe_own(self, rows: np.ndarray, vectors: np.ndarray | None) -> tuple[Described, np.ndarray]:
        """The corpus's `rows`, by all that is known of them, and their points, weightiest dimension first.

        `vectors` holds the sentence vectors of all documents, if there are any.
        """
        counts, terms = self.counts[rows], self.terms
        wording = self.wording(counts)
        if vectors is not None and len(terms.lists.languages) > 1:
            meaning = _principal(_centred_by_language(vectors[rows], terms.doc_languages[rows]))
            return Described(wording, meaning, BESIDE_SENTENCES), meaning
        if self.has_static:
            function_words = FUNCTION_WORDS * static.function_word_vectors(terms, rows)
            meaning = _principal(counts @ self._vectors + function_words)
            if vectors is None:
                return Described(wording, meaning), meaning
            meaning = _principal(np.hstack([_principal(vectors[rows]), meaning * STATIC_WEIGHT**0.5]))
            return Described(wording, meaning, BESIDE_SENTENCES), meaning
        both = sp.hstack([counts @ part for part in self._parts], "csr")
        lsi = reduced(SparseCounts(both), 64, np.random.default_rng(0))
        lsi = unit_rows(lsi - lsi.mean(0))
        if vectors is None:
            return Described(wording, lsi[:, :0]), lsi
        meaning = _principal(vectors[rows])
        return Described(wording, meaning, BESIDE_MULTILINGUAL), _principal(np.hstack([meaning, lsi]))

    @cached_property
    def _axes(self) -> "Axes":
        return Axes(self.counts[sample(np.flatnonzero(self.terms.filled), _SAMPLE)] @ self._vectors)


class Axes:
    """The principal components of the directions of some vectors."""

    def __init__(self, vectors: np.ndarray) -> None:
        directions = unit_rows(vectors.astype(np.float32))
        self._mean = directions.mean(0)
        centred = unit_rows(directions - self._mean)
        axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :N_DIMS]
        self._axes = np.ascontiguousarray(axes)

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Rows of length 1."""

        def some(rows: slice) -> np.ndarray:
            return unit_rows((unit_rows(vectors[rows].astype(np.float32)) - self._mean) @ self._axes)

        return np.vstack(each(some, slices(len(vectors), 1024)))


def _principal(vectors: np.ndarray) -> np.ndarray:
    return Axes(vectors[sample(np.arange(len(vectors)), _SAMPLE)]).place(vectors)


def _centred_by_language(vectors: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """Takes out what the texts of each language have in common."""
    vectors = unit_rows(vectors.astype(np.float32))
    for language in np.unique(languages):
        vectors[languages == language] -= vectors[languages == language].mean(0)
    return vectors
