"""What every ranking returns: a score for each document, and what it is made of.

The hits for one query, and why each of them ranks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.analysis.passages import Passage, best_passage
from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest
from textviz.checks import require_whole
from textviz.ingest.corpus import Corpus
from textviz.models.lsi import LsiSpace
from textviz.summary import Summarised
from textviz.wording import Note, say


@dataclass(frozen=True, eq=False)
class Scores:
    total: np.ndarray  # (documents,)
    found: np.ndarray  # (documents,): a mask of those that the ranking has any evidence for
    words: list[str]
    parts: Callable[[int], np.ndarray]  # a document's row -> each word's part
    others: dict[str, np.ndarray] = field(default_factory=dict)  # parts that belong to no single word
    direction: np.ndarray | None = None  # what was looked for in LSI space, if anything was

    @classmethod
    def summed(cls, cells: sp.csc_matrix, words: list[str], wanted: np.ndarray) -> "Scores":
        """The sums of (documents, words), for the documents that hold a word in the mask `wanted`."""
        total = cells @ np.ones(len(words))
        return cls(total, holding(cells, wanted), words, lambda row: cells[row].toarray().ravel())


def holding(cells: sp.csc_matrix, wanted: np.ndarray) -> np.ndarray:
    found = np.zeros(cells.shape[0], bool)
    found[cells.indices[by_cell(cells, wanted)]] = True
    return found


def by_cell(cells: sp.csc_matrix, by_column: np.ndarray) -> np.ndarray:
    """Each stored cell's value of something that is given for each column."""
    return np.repeat(by_column, np.diff(cells.indptr))


def refilled(cells: sp.csc_matrix, values: np.ndarray) -> sp.csc_matrix:
    return sp.csc_matrix((values, cells.indices, cells.indptr), cells.shape)


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Summarised):
    space: LsiSpace
    postings: Postings
    query: Query
    scores: Scores | None  # None where the query has no known word
    hits: np.ndarray  # rows, in no order
    notes: tuple[Note, ...]

    def summary(self) -> tuple[str, pd.DataFrame]:
        return " ".join([say("search.n_hits", n=len(self.hits)), *map(str, self.notes)]), self.described(5)

    def best(self, top: int) -> np.ndarray:
        """The rows of the best hits, in order."""
        require_whole("top", top, 1)
        return self.hits[largest(self.scores.total[self.hits], top)] if self.scores else self.hits

    def table(self, top: int = 10) -> pd.DataFrame:
        rows = self.best(top)
        values = self.scores.total[rows] if self.scores else []
        table = pd.DataFrame({"doc": rows, "score": np.array(values, float)})
        table.attrs["notes"] = [str(note) for note in self.notes]
        return table

    @cached_property
    def _wanted(self) -> np.ndarray:
        """(lexicon,): each word's weight in the query, as itself or as a related form."""
        return self.query.members(self.postings, 1.0) @ np.maximum(list(self.query.weights.values()), 0)

    @cached_property
    def holds_a_word(self) -> np.ndarray:
        """(documents,): whether each shares a word with the query."""
        return self.postings.rows(np.flatnonzero(self._wanted).tolist())

    def marked(self, row: int, n: int = 8) -> list[str]:
        """The query's weightiest words in a document; where it has none, its words nearest to the query."""
        terms = self.postings.terms
        own = self.postings.tfidf.apply(terms.all_counts[row])
        merit = own.data * self._wanted[own.indices]
        if not merit.any() and self.scores and self.scores.direction is not None:
            modelled = own.indices < terms.n_words
            pulls = self.space.word_vectors[own.indices[modelled]] @ self.scores.direction
            merit[modelled], n = own.data[modelled] * pulls, 3
        return [
            terms.lexicon[own.indices[i]]
            for i in largest(merit, max(n, len(self.query.typed)))
            if merit[i] > 0
        ]

    def passage(self, row: int) -> Passage:
        return best_passage(self.postings.terms, row, self.marked(row))

    def why(self, row: int) -> pd.DataFrame:
        """kind, word and part; the parts add up to the score. The kinds besides "word" belong to the default
        ranking: "together" for query words that stand near each other, and "meaning"."""
        if not self.scores:
            return pd.DataFrame(columns=["kind", "word", "part"])
        parts = self.scores.parts(row)
        rows = [("word", self.scores.words[i], float(parts[i])) for i in np.flatnonzero(parts)]
        rows += [(kind, "", float(x[row])) for kind, x in self.scores.others.items() if x[row]]
        return pd.DataFrame(sorted(rows, key=lambda x: -abs(x[2])), columns=["kind", "word", "part"])

    def described(self, top: int = 10) -> pd.DataFrame:
        """The best hits: rank, id, labels, score, why (its leading parts) and the best passage."""
        hits = self.table(top)
        table = documents_table(self.postings.terms.corpus, hits.doc.to_numpy())
        reasons = (self.why(row).head(5).itertuples() for row in hits.doc)
        table.insert(0, "rank", range(1, len(table) + 1))
        table.insert(3, "score", hits.score)
        table.insert(
            4, "why", [", ".join(f"{x.word or f'({x.kind})'} {x.part:.2f}" for x in why) for why in reasons]
        )
        return table.assign(text=[" ".join(self.passage(row).text.split()) for row in hits.doc])


def documents_table(corpus: Corpus, rows: Sequence[int] | np.ndarray) -> pd.DataFrame:
    """id, labels and the whole text."""
    found = [(corpus.ids[row], "; ".join(corpus.labels[row]), corpus.texts[row]) for row in rows]
    return pd.DataFrame(found, columns=["id", "labels", "text"])
