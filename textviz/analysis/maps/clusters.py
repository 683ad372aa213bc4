"""Groups in LSI space: documents by k-means on their directions, and near-synonyms by complete linkage."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from textviz import progress
from textviz.analysis.distinctive import distinctive_words
from textviz.analysis.maps.layout import sample
from textviz.models.lsi import LsiSpace
from textviz.models.topic_model import largest
from textviz.threads import one_blas_thread

FITTED_DOCUMENTS, GROUPED_WORDS = 20_000, 3000


def clusters(space: LsiSpace, n_clusters: int = 10, seed: int = 0) -> np.ndarray:
    """(documents,): each one's cluster, the largest first, or -1 where it has no words."""
    from sklearn.cluster import KMeans

    rows = np.flatnonzero(np.diff(space.terms.counts.indptr))
    points = space.doc_directions[sample(rows, FITTED_DOCUMENTS)]
    n_clusters = max(1, min(n_clusters, len(np.unique(points[:, :3].round(4), axis=0))))
    progress.report(0.2)
    with one_blas_thread(), threadpool_limits(1, "openmp"):  # the same clusters on any number of cores
        means = KMeans(n_clusters, n_init=2, max_iter=50, random_state=seed).fit(points)
        nearest = means.predict(space.doc_directions)[rows]
    found = np.full(len(space.terms), -1)
    found[rows] = np.argsort(np.argsort(-np.bincount(nearest), kind="stable"))[nearest]
    return found


def cluster_table(space: LsiSpace, found: np.ndarray, n_words: int = 8) -> pd.DataFrame:
    """cluster (from 1), documents and distinctive words."""
    rows = []
    for cluster in range(found.max() + 1):
        progress.report(cluster / (found.max() + 1))
        words = distinctive_words(space.terms, found == cluster, n_words)
        rows.append((cluster + 1, int((found == cluster).sum()), " · ".join(words)))
    return pd.DataFrame(rows, columns=["cluster", "documents", "words"])


def members(space: LsiSpace, rows: np.ndarray) -> np.ndarray:
    """`rows`, the most typical of them first."""
    directions = space.doc_directions[rows]
    return rows[np.argsort(-directions @ directions.sum(0), kind="stable")]


def synonym_groups(space: LsiSpace, similarity: float = 0.85) -> list[list[str]]:
    """Groups of common words whose every pair has at least this cosine; the commonest word and group first."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    columns = largest(space.terms.spread, GROUPED_WORDS)
    if len(columns) < 2:
        return []
    directions = space.word_directions[columns]
    distances = squareform(1 - directions @ directions.T, checks=False).clip(0)
    numbers = fcluster(linkage(distances, "complete"), 1 - similarity + 1e-6, "distance")
    groups: dict[int, list[str]] = {}
    for column, number in zip(columns, numbers, strict=True):
        groups.setdefault(number, []).append(space.terms.lexicon[column])
    return [group for group in groups.values() if len(group) > 1]


def synonym_table(groups: list[list[str]]) -> pd.DataFrame:
    """word, the commonest of each group, and the other words."""
    return pd.DataFrame([(group[0], " · ".join(group[1:])) for group in groups], columns=["word", "words"])
