"""Finds groups of later documents that are like each other, and unlike the earlier ones.

Earlier and later documents are pooled, and each is joined to its nearest. Where nothing has changed, every
neighbourhood has the same share of later documents. A region that has far more is new if it also outweighs
the regions that appear when "earlier" and "later" are shuffled (a cluster-mass permutation test).
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components

from textviz import progress
from textviz.arrays import sample, unit_rows
from textviz.models.independence import independent
from textviz.models.svd import truncated_svd
from textviz.models.topic_model import TopicModel
from textviz.models.weighting import Weighting
from textviz.threads import in_turns, one_blas_thread, slices

_EARLIER, _LATER = 6000, 3000  # documents in the pool; other later ones follow their nearest
_DIMENSIONS, _NEIGHBOURS = 100, 10
_ODDS = 2.7  # how many times the pool's odds of being later a new neighbourhood has
_SHUFFLES, _LEVEL = 199, 0.01
_SMALLEST, _MOST_THEMES = 5, 8
NAME_WORDS = 3
_APART = 0.85  # the mean cosine distance at which two groups are two themes
_EXPLAINED = 0.8  # the cosine with a topic at which a theme is only more of that topic


class Theme(NamedTuple):
    """Documents that no topic explains."""

    rows: np.ndarray  # the most typical first
    columns: np.ndarray  # its words' places in the lexicon, the most telling first


def _nearest(
    points: np.ndarray, pool: np.ndarray, sources: np.ndarray, pool_sources: np.ndarray
) -> np.ndarray:
    """(points, neighbours): places in `pool`. Pieces of one source are no evidence for each other."""

    def part(rows: slice) -> np.ndarray:
        distances = -(points[rows] @ pool.T)
        distances[sources[rows, None] == pool_sources] = np.inf
        order = np.argpartition(distances, min(_NEIGHBOURS, len(pool) - 1))
        return order[:, :_NEIGHBOURS].copy()  # a view would keep all of it in memory

    return np.vstack(list(in_turns(part, slices(len(points), 500))))


def _regions(near: np.ndarray, is_later: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each document's region of later documents, or -1; and each region's mass."""
    share = is_later[near].mean(1)
    share = (share + share[near].mean(1)) / 2
    usual = is_later.mean()
    excess = share - _ODDS * usual / (1 + (_ODDS - 1) * usual)
    inside = np.flatnonzero(is_later & (excess > 0))
    regions = np.full(len(near), -1)
    regions[inside] = np.arange(len(inside))
    ends = regions[near[inside]]
    edges = np.nonzero(ends >= 0)[0], ends[ends >= 0]
    graph = sp.csr_matrix((np.ones(len(edges[0])), edges), (len(inside), len(inside)))
    regions[inside] = connected_components(graph, directed=False)[1]
    return regions, np.bincount(regions[inside], excess[inside])


def _beyond_chance(near: np.ndarray, is_later: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """A mask of the documents in regions that outweigh nearly all those of shuffled sources."""
    first, owners = np.unique(sources, return_index=True, return_inverse=True)[1:]
    random, by_chance = np.random.default_rng(0), []
    for done in range(_SHUFFLES):
        progress.report(done / _SHUFFLES)
        by_chance.append(_regions(near, random.permutation(is_later[first])[owners])[1].max(initial=0))
    regions, masses = _regions(near, is_later)
    large = np.bincount(regions[regions >= 0]) >= _SMALLEST
    return np.isin(regions, np.flatnonzero(large & (masses > np.quantile(by_chance, 1 - _LEVEL))))


def _centres(points: np.ndarray) -> np.ndarray:
    """The directions of the groups among `points`, the largest group first."""
    groups = fcluster(linkage(points, "average", "cosine"), _APART, "distance")
    sizes = np.bincount(groups)
    order = np.argsort(-sizes, kind="stable")[:_MOST_THEMES]
    order = order[sizes[order] >= min(max(_SMALLEST, len(points) / 25), sizes.max())]
    return unit_rows(np.array([points[groups == group].sum(0) for group in order]))


def _telling(own: sp.csr_matrix, earlier: sp.csr_matrix) -> np.ndarray:
    """Columns, by their part in the divergence of the `own` documents from the `earlier` ones."""
    share, usual = own.getnnz(0) / own.shape[0], (earlier.getnnz(0) + 0.5) / earlier.shape[0]
    weight = np.where(own.getnnz(0) > 1, share * np.log(np.maximum(share / usual, 1)), 0)
    return np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]


class _Space:
    """An LSI of the documents in `pool`, over the words that at least two of them have."""

    def __init__(self, counts: sp.csr_matrix, pool: np.ndarray) -> None:
        self._counts, self._columns = counts, np.flatnonzero(counts[pool].getnnz(0) > 1)
        shared = counts[pool][:, self._columns]
        self._weighting = Weighting.fit(shared)
        self._axes = truncated_svd(self._weighting.apply(shared), min(_DIMENSIONS, len(pool) // 10))[1]

    def documents(self, rows: np.ndarray) -> np.ndarray:
        return unit_rows(self._weighting.apply(self._counts[rows][:, self._columns]) @ self._axes)

    def topics(self, model: TopicModel) -> np.ndarray:
        known = self._columns < model.terms.n_words
        weighted = model.topic_term[:, self._columns[known]] * self._weighting.word_weights[known]
        return unit_rows(weighted @ self._axes[known])


def _unfamiliar(space: _Space, pool: np.ndarray, later: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Those of the `later` rows that lie in new regions."""
    points = space.documents(pool)
    pool, points = pool[points.any(1)], points[points.any(1)]
    if len(pool) <= _NEIGHBOURS:
        return later[:0]
    is_later = np.isin(pool, later)
    with progress.part(0, 0.5):
        near = _nearest(points, points, sources[pool], sources[pool])
    with progress.part(0.5, 0.8):
        is_new = _beyond_chance(near, is_later, sources[pool])
    others = np.setdiff1d(later, pool)
    others = others[space.documents(others).any(1)]
    if not (is_new.any() and len(others)):
        return pool[is_new]
    with progress.part(0.8, 1):
        near = _nearest(space.documents(others), points[is_later], sources[others], sources[pool[is_later]])
    return np.append(pool[is_new], others[is_new[is_later][near].mean(1) >= 0.5])


def _groups(space: _Space, rows: np.ndarray, counts: sp.csr_matrix, earlier: sp.csr_matrix) -> np.ndarray:
    """The group of each of `rows`. Groups that would be named by much the same words are one."""
    groups = (space.documents(rows) @ _centres(space.documents(sample(rows, _LATER))).T).argmax(1)
    groups = np.unique(groups, return_inverse=True)[1]
    names = [set(_telling(counts[rows[groups == x]], earlier)[:NAME_WORDS]) for x in range(groups.max() + 1)]
    alike = np.array([[len(a & b) > 1 for a in names] for b in names])
    return connected_components(alike, directed=False)[1][groups]


def new_themes(
    model: TopicModel, counts: sp.csr_matrix, earlier: np.ndarray, later: np.ndarray
) -> list[Theme]:
    """The themes of the `later` rows, largest first. `counts` has the lexicon's columns."""
    filled = counts.getnnz(1) > 0
    earlier, later = sample(earlier[filled[earlier]], _EARLIER), later[filled[later]]
    pool = np.append(earlier, sample(later, min(_LATER, len(earlier))))
    if min(len(earlier) / _NEIGHBOURS, len(later), (counts[pool].getnnz(0) > 1).sum()) < _SMALLEST:
        return []
    with progress.part(0, 0.4):
        space = _Space(counts, pool)
    with progress.part(0.4, 1), one_blas_thread():
        found = _unfamiliar(space, pool, later, independent(model.terms.corpus))
    found = np.setdiff1d(found, [row for row, _ in model.corrected])  # the user has given those a topic
    if len(found) < _SMALLEST:
        return []
    before, topics, themes = counts[earlier], space.topics(model), []
    groups = _groups(space, found, counts, before)
    for rows in (found[groups == group] for group in np.unique(groups)):
        points = space.documents(rows)
        centre = unit_rows(points.sum(0))
        if len(rows) >= _SMALLEST and (topics @ centre).max() < _EXPLAINED:
            themes.append(
                Theme(rows[np.argsort(-points @ centre, kind="stable")], _telling(counts[rows], before))
            )
    return sorted(themes, key=lambda theme: -len(theme.rows))
