"""What every ranking returns: a score for each document, and what it is made of."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy.sparse as sp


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
