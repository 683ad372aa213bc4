"""The hits for one query, and why each of them ranks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textviz.analysis.passages import Passage, best_passage
from textviz.analysis.search.by_words import Scores
from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest
from textviz.checks import require_whole
from textviz.models.space import DocumentSpace
from textviz.summary import Summarised
from textviz.wording import Note, say


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Summarised):
    """What `Index.rank` returns. A `row` is a document's row in the corpus."""

    space: DocumentSpace
    postings: Postings
    query: Query
    scores: Scores
    hits: np.ndarray  # rows, in the order of the corpus
    notes: tuple[Note, ...]

    def summary(self) -> tuple[str, pd.DataFrame]:
        return " ".join([say("search.n_hits", n=len(self.hits)), *map(str, self.notes)]), self.described(5)

    def best(self, top: int | None = None) -> np.ndarray:
        """The rows of the `top` best hits, or of all, in order."""
        if top is not None:
            require_whole("top", top, 1)
        # A hit that only a phrase or an operator has brought in comes after all that have a score.
        merit = np.where(self.scores.found[self.hits], self.scores.total[self.hits], -np.inf)
        return self.hits[largest(merit, top or len(merit))]

    def table(self, top: int | None = 10) -> pd.DataFrame:
        """doc (the row) and score of the `top` best hits; None gives all."""
        rows = self.best(top)
        values = np.where(self.scores.found[rows], self.scores.total[rows], 0)
        table = pd.DataFrame({"doc": rows, "score": values.astype(float)})
        table.attrs["notes"] = [str(note) for note in self.notes]
        return table

    @cached_property
    def _wanted(self) -> np.ndarray:
        """(lexicon,): each word's weight in the query, as itself or as a related form."""
        return self.query.members(self.postings, 1.0) @ np.maximum(list(self.query.weights.values()), 0)

    @cached_property
    def holds_a_word(self) -> np.ndarray:
        """(documents,): whether each shares a word with the query, or meets its phrases and operators."""
        if self.query.required is not None:
            return self.query.required
        holds = self.postings.rows(np.flatnonzero(self._wanted).tolist())
        return holds if self.query.written is None else holds | self.query.written

    def by_words(self) -> "Ranking":
        """Without the hits that were found by meaning alone."""
        return replace(self, hits=self.hits[self.holds_a_word[self.hits]])

    def marked(self, row: int, n: int = 8) -> list[str]:
        """What to highlight: the quoted phrases, and the query's `n` weightiest words in the document.

        Where it has none of them, its words that lie nearest to the query.
        """
        terms, phrases = self.postings.terms, [f'"{phrase}"' for phrase in self.query.phrases]
        own = self.postings.tfidf.apply(terms.all_counts[row])
        merit = own.data * self._wanted[own.indices]
        if not merit.any() and self.query.written is not None and self.query.written[row]:
            return [f'"{piece}"' for piece in self.query.as_written]
        if not merit.any() and not phrases and self.scores.direction is not None:
            modelled = own.indices < terms.n_words
            cosines = self.space.word_directions[own.indices[modelled]] @ self.scores.direction
            merit[modelled], n = own.data[modelled] * cosines, 3
        leading = largest(merit, max(n, len(self.query.typed)))
        return phrases + [terms.lexicon[own.indices[i]] for i in leading if merit[i] > 0]

    def passage(self, row: int) -> Passage:
        """The stretch of a document that best shows why it was found."""
        marked, phrases = self.marked(row), len(self.query.phrases)
        return best_passage(self.postings.terms, row, marked, needed=marked[:phrases])

    def _parts(self, row: int) -> list[tuple[str, str, float]]:
        if not self.scores.found[row]:
            return []
        parts = self.scores.parts(row)
        found = [("word", self.scores.words[i], float(parts[i])) for i in np.flatnonzero(parts)]
        found += [(kind, "", float(x[row])) for kind, x in self.scores.others.items() if x[row]]
        return sorted(found, key=lambda x: -abs(x[2]))

    def why(self, row: int) -> pd.DataFrame:
        """kind, word and part; the parts add up to the score. The kinds besides "word" belong to the default
        ranking: "together" for query words that stand near each other, and "meaning"."""
        return pd.DataFrame(self._parts(row), columns=["kind", "word", "part"])

    def described(self, top: int | None = 10) -> pd.DataFrame:
        """The `top` best hits, or all: rank, id, labels, score, why (its leading parts) and the passage."""
        hits = self.table(top)
        rows = hits.doc.tolist()
        reasons = [
            ", ".join(f"{word or f'({kind})'} {part:.2f}" for kind, word, part in self._parts(row)[:5])
            for row in rows
        ]
        passages = [" ".join(self.passage(row).text.split()) for row in rows]
        table = self.postings.terms.corpus.listing(rows)[["id", "labels"]]
        table.insert(0, "rank", range(1, len(rows) + 1))
        return table.assign(score=hits.score, why=reasons, text=passages)
