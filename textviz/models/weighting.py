"""Term weighting: a local weight for a word's count in a text, times a global weight for the word.

    count        count
    binary       1 where the word occurs
    tfidf        (1 + log count) x (1 + log((1 + N) / (1 + n))), for a word in n of N documents
    log-entropy  log(1 + count) x (1 - H / log(N + 1)), H being the entropy of the word over the documents

The last two give each text unit length, so that long documents do not outweigh short ones.
"""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from textviz.arrays import row_sums
from textviz.checks import require_among
from textviz.text.terms import Terms, count_matrix

WEIGHTINGS = ("tfidf", "log-entropy", "count", "binary")


@dataclass(frozen=True, eq=False)
class Weighting:
    """One of the WEIGHTINGS, with the global weights that it learned from a corpus."""

    name: str
    word_weights: np.ndarray  # (words,)

    @classmethod
    def fit(cls, counts: sp.csr_matrix, name: str = "tfidf") -> "Weighting":
        """Learns the global weights of the weighting `name` from `counts`, which is (documents, words)."""
        require_among("weighting", name, WEIGHTINGS)
        n_docs, n_words = counts.shape
        weights = np.ones(n_words)
        if name == "tfidf":
            weights += np.log((1 + n_docs) / (1 + np.bincount(counts.indices, minlength=n_words)))
        elif name == "log-entropy":
            shares = counts.data / np.bincount(counts.indices, counts.data, n_words)[counts.indices]
            weights += np.bincount(counts.indices, shares * np.log(shares), n_words) / np.log(n_docs + 1)
        return cls(name, weights.astype(np.float32))

    def apply(self, counts: sp.csr_matrix, *, unit: bool | None = None) -> sp.csr_matrix:
        """The `counts` of any texts, weighted, in float32. `unit` overrides the scaling to length 1."""
        cells = counts.data.astype(np.float32)
        if self.name == "binary":
            cells = np.sign(cells)
        elif self.name == "tfidf":
            # A count below 1 is a query word that was given less weight; it stays as it is.
            cells = np.minimum(cells, 1) + np.log(np.maximum(cells, 1))
        elif self.name == "log-entropy":
            cells = np.log1p(cells)
        cells *= self.word_weights[counts.indices]
        if self.name in ("tfidf", "log-entropy") if unit is None else unit:
            cells /= np.repeat(np.sqrt(row_sums(counts, cells * cells)), np.diff(counts.indptr))
        return sp.csr_matrix((cells, counts.indices.copy(), counts.indptr.copy()), counts.shape)


def body_counts(terms: Terms) -> sp.csr_matrix:
    """(documents, lexicon), without boilerplate, as new text is counted."""
    return count_matrix(terms.token_ids, terms.offsets, len(terms.lexicon))


def weigh(counts: sp.csr_matrix, name: str = "tfidf", *, unit: bool | None = None) -> sp.csr_matrix:
    """`counts` under the weighting `name`, learned from themselves. `unit` is as in `Weighting.apply`."""
    return Weighting.fit(counts, name).apply(counts, unit=unit)
