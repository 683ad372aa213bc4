"""Finds the documents that are most like others, by wording and meaning together.

Every document is compared with a bounded number of candidates, so the time grows with the number of
documents and not with its square.
"""

import numpy as np
import scipy.sparse as sp

from textviz.jit import Array, compiled
from textviz.models.engine.neighbours import nearest
from textviz.models.semantic.features import Described

FEWEST, MOST = 4, 30  # neighbours of a document
TOPIC_PART = 0.3  # between those limits, they number this part of an average topic's documents
RANK_OFFSET = 2  # the neighbour of rank r, from 0, weighs 1 / (r + this)
_SHARED_FEATURES = 3  # the mean number of features in common that a comparison may cost


class Candidates:
    """The documents among which neighbours are sought."""

    def __init__(self, docs: Described) -> None:
        self.size = len(docs.meaning)
        self._meaning = np.ascontiguousarray(docs.meaning.T)
        postings = docs.wording.T.tocsr()
        # In long texts, the commonest features would take most of the time and tell the least.
        holders = np.diff(postings.indptr)
        order = np.argsort(holders, kind="stable")
        cost = np.cumsum(holders[order].astype(float) ** 2)
        too_common = np.zeros(len(holders), bool)
        too_common[order] = cost > _SHARED_FEATURES * max(self.size, 3000) ** 2
        postings.data *= np.repeat(np.where(too_common, 0, docs.wording_weight), holders)
        postings.eliminate_zeros()
        self._postings = postings

    def nearest(self, docs: Described, own_places: np.ndarray | None = None) -> np.ndarray:
        """(docs, MOST): the candidates most like each, in order; then -1, where no more are like it at all.

        `own_places` says which candidate each of `docs` is, or -1. No document is its own neighbour.
        """
        wording = docs.wording

        def cosines(rows: slice) -> np.ndarray:
            found = docs.meaning[rows] @ self._meaning
            starts = wording.indptr[rows.start : rows.stop + 1]
            _add_wording(found, starts, wording.indices, wording.data, *_arrays(self._postings))
            if own_places is not None:
                among = np.flatnonzero(own_places[rows] >= 0)
                found[among, own_places[rows][among]] = 0
            return found

        return nearest(cosines, len(docs.meaning), MOST, 0)[0]


def links(ranked: np.ndarray, n_candidates: int, n_topics: int) -> sp.csr_matrix:
    """(documents, candidates): weights that fall with the rank in `ranked`. Small topics take few links."""
    ranked = ranked[:, : int(np.clip(TOPIC_PART * n_candidates / n_topics, FEWEST, MOST))]
    found = ranked >= 0
    weights = 1 / (np.nonzero(found)[1].astype(np.float32) + RANK_OFFSET)
    starts = np.append(0, np.cumsum(found.sum(1)))
    return sp.csr_matrix((weights, ranked[found], starts), (len(ranked), n_candidates))


def _arrays(matrix: sp.csr_matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Unsigned places spare numba's test for negative ones."""
    return matrix.indptr, matrix.indices.view(f"u{matrix.indices.itemsize}"), matrix.data


@compiled
def _add_wording(
    cosines: Array, starts: Array, features: Array, values: Array,
    posting_starts: Array, holders: Array, held: Array,
) -> None:  # fmt: skip
    for i in range(len(cosines)):
        row = cosines[i]
        for cell in range(starts[i], starts[i + 1]):
            feature, value = features[cell], values[cell]
            for at in range(np.uint64(posting_starts[feature]), np.uint64(posting_starts[feature + 1])):
                row[holders[at]] += value * held[at]


def averaging(links: sp.csr_matrix) -> sp.csr_matrix:
    """`links` with rows that sum to 1, where they have any."""
    totals = np.asarray(links.sum(1)).ravel()
    return sp.diags(1 / np.where(totals > 0, totals, 1)) @ links
