"""Finds new subjects: groups of later documents that are like each other, and unlike the earlier ones.

Earlier and later documents are pooled, and each is joined to its nearest. Where nothing has changed, every
neighbourhood has the same share of later documents. One that has far more is new if it also outdoes every
neighbourhood that appears when "earlier" and "later" are shuffled (a scan statistic, Kulldorff 1997).
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components
from scipy.special import rel_entr

from textviz import progress
from textviz.arrays import sample, unit_rows
from textviz.models.independence import independent
from textviz.models.semantic.features import Described, Features
from textviz.models.semantic.neighbours import RANK_OFFSET, Candidates, averaging
from textviz.models.svd import truncated_svd
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

_EARLIER, _LATER = 6000, 3000  # documents in the pool; other later ones follow their nearest
_FEWEST_EARLIER, _SMALLEST, _MOST_SUBJECTS = 50, 8, 8
_DIMENSIONS, _LSI_WEIGHT = 100, 0.6
_REACHES = (8, 30)  # neighbours, for a small subject and for a large or loose one
_SHUFFLES, _LEVEL = 199, 0.02
# How many times the pool's odds of being later there are at the heart of a new subject, and at its edge.
# Under a lower heart, part of a topic that has merely doubled passes for a new subject.
_HEART, _EDGE = 8, 2.2
_PULL = 0.1  # the least part of a document's links that lead to the heart, in one step or two
NAME_WORDS = 3


class Subject(NamedTuple):
    """Documents that no topic explains."""

    rows: np.ndarray  # the most typical first
    columns: np.ndarray  # its words' places in the lexicon, the most telling first


def _links(nearest: np.ndarray, sources: np.ndarray, pool_sources: np.ndarray) -> sp.csr_matrix:
    """(documents, pool): rows that sum to 1. The documents of one source are no evidence for each other."""
    rows, ranks = np.nonzero((nearest >= 0) & (pool_sources[nearest] != sources[:, None]))
    weights = (ranks + RANK_OFFSET) ** -0.5
    return averaging(
        sp.csr_matrix((weights, (rows, nearest[rows, ranks])), (len(nearest), len(pool_sources)))
    )


def _surprise(graph: sp.csr_matrix, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each neighbourhood and column of `marks`: the marked share, and its log-likelihood ratio."""
    usual = marks.mean()
    near = graph @ (marks - usual)
    shares = (usual + (near + graph @ near) / 2).clip(0, 1)
    # How many documents a neighbourhood is worth shows in how little its share varies between the shuffles.
    sizes = usual * (1 - usual) / np.maximum(shares.var(1, keepdims=True), 1e-4 * usual)
    raised = np.maximum(shares, usual)
    return shares, sizes * (rel_entr(raised, usual) + rel_entr(1 - raised, 1 - usual))


def _regions(nearest: np.ndarray, is_later: np.ndarray, sources: np.ndarray) -> list[np.ndarray]:
    """The places of the later documents round each neighbourhood that is beyond chance, the surest first."""
    first, owners = np.unique(sources, return_index=True, return_inverse=True)[1:]
    rng = np.random.default_rng(0)
    marks = np.column_stack([is_later, *(rng.permutation(is_later[first])[owners] for _ in range(_SHUFFLES))])
    if not marks[:, 1:].any():
        return []
    graphs = [_links(nearest[:, :reach], sources, sources) for reach in _REACHES]
    shares, ratios = np.max([_surprise(graph, marks.astype(np.float32)) for graph in graphs], 0)
    odds = shares[:, 0] / np.maximum(1 - shares[:, 0], 1e-9) * (1 / is_later.mean() - 1)
    is_heart = (ratios[:, 0] > np.quantile(ratios[:, 1:].max(0), 1 - _LEVEL)) & (odds > _HEART)
    hearts = np.flatnonzero(is_heart)
    if not len(hearts):
        return []
    parts = connected_components(graphs[0][hearts][:, hearts], directed=False)[1]
    pull = np.zeros((len(nearest), parts.max() + 1))
    pull[hearts, parts] = 1
    pull += (both := averaging(graphs[-1] + graphs[-1].T)) @ pull
    pull += both @ pull
    order = np.argsort(-pull.max(1), kind="stable")
    order = order[(is_later & (odds > _EDGE) & (pull.max(1) > _PULL))[order]]
    return [order[pull[order].argmax(1) == part] for part in range(pull.shape[1])]


def _telling(own: sp.csr_matrix, earlier: sp.csr_matrix) -> np.ndarray:
    """Columns, by their part in the divergence of the `own` documents from the `earlier` ones."""
    share, usual = own.getnnz(0) / own.shape[0], (earlier.getnnz(0) + 0.5) / earlier.shape[0]
    weight = np.where(own.getnnz(0) > 1, share * np.log(np.maximum(share / usual, 1)), 0)
    return np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]


def _described(terms: Terms, in_pool: np.ndarray) -> Described:
    """As for semantic topics, and by the pool's own LSI, which joins words that no word vectors know."""
    features = Features(terms)
    docs = features.describe(features.counts)
    axes = truncated_svd(docs.wording[in_pool], min(_DIMENSIONS, in_pool.sum() // 10 + 1))[1]
    points = unit_rows(docs.wording @ axes)
    points = _LSI_WEIGHT * unit_rows(points - points.mean(0))
    return Described(docs.wording, np.hstack([docs.meaning, points], dtype=np.float32), 1)


def _groups(terms: Terms, earlier: np.ndarray, later: np.ndarray) -> list[np.ndarray]:
    """The rows of each region of `later` documents."""
    # Copies would fill a neighbourhood, and say no more than one.
    once = [x[np.unique(terms.corpus.first_copies[x], return_index=True)[1]] for x in (earlier, later)]
    pool = np.union1d(sample(once[0], _EARLIER), sample(once[1], _LATER))
    rows = np.union1d(pool, later)
    in_pool, is_later, sources = np.isin(rows, pool), np.isin(pool, later), independent(terms.corpus)[pool]
    with progress.part(0, 0.6):
        docs = _described(terms.take(rows), in_pool)
    with progress.part(0.6, 1):
        nearest = Candidates(docs.take(in_pool)).nearest(docs, np.where(in_pool, np.cumsum(in_pool) - 1, -1))
    near, groups = nearest[~in_pool, : _REACHES[0]], []
    n_later = (is_later[near] & (near >= 0)).sum(1)
    for region in _regions(nearest[in_pool], is_later, sources):
        follows = 2 * np.isin(near, region).sum(1) > n_later
        groups.append(np.append(pool[region], rows[~in_pool][follows]))
    return groups


def _is_known(model: TopicModel, holding: sp.csr_matrix, rows: np.ndarray) -> bool:
    """Whether `rows` are only more of a topic, whose fitted documents have their words a third as often."""
    members = model.members[: len(model.fit.terms)]
    usual = holding[: len(members)].T.astype(float) @ members / np.maximum(members.sum(0), 1)
    return bool((holding[rows].getnnz(0) / len(rows) <= 3 * usual.T).all(1).any())


def new_subjects(
    model: TopicModel, counts: sp.csr_matrix, earlier: np.ndarray, later: np.ndarray
) -> list[Subject]:
    """The new subjects of the `later` rows, largest first. `counts` has the lexicon's columns."""
    filled = counts.getnnz(1) > 0
    earlier, later = earlier[filled[earlier]], later[filled[later]]
    if len(earlier) < _FEWEST_EARLIER or len(later) < _SMALLEST:
        return []
    with one_blas_thread():
        groups = [rows for rows in _groups(model.terms, earlier, later) if len(rows)]
    if not groups:
        return []
    # Groups that would be named by much the same words are one.
    before = counts[sample(earlier, _EARLIER)]
    names = [set(_telling(counts[rows], before)[:NAME_WORDS]) for rows in groups]
    are_alike = np.array([[len(a & b) > 1 for a in names] for b in names])
    joined = connected_components(are_alike, directed=False)[1]
    placed = [row for row, _ in model.corrected]  # the user has given those a topic
    subjects = []
    for number in np.unique(joined):
        rows = np.concatenate([groups[place] for place in np.flatnonzero(joined == number)])
        if len(rows := rows[~np.isin(rows, placed)]) < _SMALLEST:
            continue
        columns = _telling(counts[rows], before)
        if len(columns) and not _is_known(model, counts[:, columns[:2]].astype(bool), rows):
            subjects.append(Subject(rows, columns))
    return sorted(subjects, key=lambda subject: -len(subject.rows))[:_MOST_SUBJECTS]
