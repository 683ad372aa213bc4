"""How like a code's passages another passage is.

Passages are points. A code's direction leads from the mean of all passages to the mean of its own, and is
Fisher's discriminant: the ways in which all passages vary count for little. Likeness is 0 for an average
passage and 1 for an average one of the code's. Each code has a direction of its own, at the cost of one
product, so a change to one code moves no other.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import scipy.sparse as sp

from textviz.arrays import ones_at, sample, unit_rows
from textviz.cache import cached
from textviz.models.semantic import static
from textviz.models.weighting import Weighting
from textviz.text.clauses import clauses_of
from textviz.text.terms import Terms
from textviz.threads import each, slices

if TYPE_CHECKING:
    from textviz.models.encoder import SentenceVectors

_SAMPLE = 20_000  # passages that show how all of them vary
_FEW = 5  # passages that vary in one way say nothing yet about all of them
_N_DIMS = 256  # in which spelling stands in for meaning


class Points(NamedTuple):
    """Passages as `weights @ table`, which is too large to keep. Its rows have length 1, or are zero."""

    weights: sp.csr_matrix
    table: np.ndarray

    @classmethod
    def of(cls, counts: sp.csr_matrix, table: np.ndarray) -> "Points":
        parts = each(lambda rows: np.linalg.norm(counts[rows] @ table, axis=1), slices(counts.shape[0], 5000))
        lengths = np.concatenate([np.zeros(0, np.float32), *parts])
        return cls(sp.diags(1 / np.where(lengths > 0, lengths, np.inf)) @ counts, table)

    def centre(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(self.weights[rows].mean(0)).ravel() @ self.table


class Spread:
    """How some points vary."""

    def __init__(self, points: Points) -> None:
        some = points.weights[sample(np.arange(points.weights.shape[0]), _SAMPLE)] @ points.table
        self._mean = some.mean(0)
        scatter = (some - self._mean).T @ (some - self._mean)
        # Halfway to equal variances, as a rare direction would otherwise outweigh all the rest.
        evenly = (scatter.diagonal().mean() + _FEW) * np.eye(len(scatter))
        self._inverse = np.linalg.inv(scatter + evenly)

    def likeness(self, points: Points, centre: np.ndarray) -> np.ndarray:
        slope = self._inverse @ (centre - self._mean)
        slope = (slope / (slope @ (centre - self._mean) or np.inf)).astype(np.float32)
        return points.weights @ (points.table @ slope) - slope @ self._mean


class Meaning:
    """Places passages by sentence `vectors`, or else by the words of the fitted `terms`.

    English words have vectors. In other languages, words are alike as far as they are spelled alike.
    """

    def __init__(self, terms: Terms, vectors: "SentenceVectors | None") -> None:
        self.terms, self.vectors = terms, vectors
        self.is_english = terms.lists.languages[:1] == ["en"]

    @cached_property
    def word_vectors(self) -> np.ndarray:
        """(lexicon, dimensions)"""
        if self.is_english:
            return static.word_vectors(self.terms.lexicon)
        grams = static.character_grams(self.terms.lexicon)
        spelling = grams @ np.random.default_rng(0).standard_normal((grams.shape[1], _N_DIMS), np.float32)
        return unit_rows(spelling) * Weighting.fit(self.terms.all_counts).word_weights[:, None]

    def like_passages(self, passages: Sequence[str], terms: Terms) -> np.ndarray:
        """The likeness of each clause of `terms` to `passages`, which need not be in the corpus."""
        if self.vectors is not None:
            points = self.vectors.transform(list(passages))
        elif self.is_english:
            points = static.word_vectors(list(passages))
        else:
            points = self.terms.count(passages) @ self.word_vectors
        return self._spreads[0].likeness(self._place(terms)[0], unit_rows(points).mean(0))

    def like_clauses(self, clauses: np.ndarray, terms: Terms) -> list[np.ndarray]:
        """The likeness of the clauses of `terms` to some fitted `clauses`, and of its documents to theirs."""
        own = clauses, np.unique(clauses_of(self.terms).rows[clauses])
        levels = zip(self._spreads, self._place(terms), self._place(self.terms), own, strict=True)
        return [spread.likeness(points, fitted.centre(rows)) for spread, points, fitted, rows in levels]

    def of_words(self, words: Sequence[str]) -> np.ndarray:
        """(lexicon,): in English, each word's cosine with `words` together; else zeros."""
        if not self.is_english or not words:
            return np.zeros(len(self.terms.lexicon), np.float32)
        return self._word_directions @ unit_rows(unit_rows(static.word_vectors(list(words))).mean(0))

    @cached_property
    def _word_directions(self) -> np.ndarray:
        return unit_rows(self.word_vectors)

    @cached_property
    def _spreads(self) -> list[Spread]:
        """Of the fitted clauses, and of the fitted documents."""
        return list(map(Spread, self._place(self.terms)))

    def _place(self, terms: Terms) -> tuple[Points, Points]:
        """The clauses and the documents of `terms`, whose lexicon begins with the fitted one."""
        return cached(_placed, self.terms, self.vectors, terms)


def _placed(fitted: Terms, vectors: "SentenceVectors | None", terms: Terms) -> tuple[Points, Points]:
    clauses = clauses_of(terms)
    if vectors is None:
        table = cached(Meaning, fitted, None).word_vectors
        counts = clauses.terms.all_counts[:, : len(table)].astype(np.float32)
    else:
        table = vectors.of(clauses.terms.corpus.texts).points
        counts = sp.identity(len(table), np.float32, "csr")
    owned = ones_at(clauses.rows, np.arange(len(clauses)), (len(terms), len(clauses)))
    return Points.of(counts, table), Points.of(owned @ counts, table)
