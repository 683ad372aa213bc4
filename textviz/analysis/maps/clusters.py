"""Clusters of documents, by k-means on their directions in LSI space."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from textviz import progress
from textviz.analysis.words.keywords import distinctive_words
from textviz.arrays import sample
from textviz.models.lsi import LsiSpace
from textviz.threads import one_blas_thread

FITTED_DOCUMENTS = 20_000


def usual_clusters(space: LsiSpace) -> int:
    return int(np.clip(len(space.terms) // 3, 2, 10))


def clusters(space: LsiSpace, n_clusters: int | None = None, seed: int = 0) -> np.ndarray:
    """(documents,): each one's cluster, the largest first, or -1 where it has no words."""
    from sklearn.cluster import KMeans

    rows = np.flatnonzero(space.terms.filled)
    points = space.doc_directions[sample(rows, FITTED_DOCUMENTS)]
    n_clusters = max(
        1, min(n_clusters or usual_clusters(space), len(np.unique(points[:, :3].round(4), axis=0)))
    )
    progress.report(0.2)
    with one_blas_thread(), threadpool_limits(1, "openmp"):  # the same clusters on any number of cores
        means = KMeans(n_clusters, n_init=5, max_iter=50, random_state=seed).fit(points)
        nearest = means.predict(space.doc_directions)[rows]
    found = np.full(len(space.terms), -1)
    found[rows] = np.argsort(np.argsort(-np.bincount(nearest), kind="stable"))[nearest]
    return found


def cluster_table(space: LsiSpace, found: np.ndarray, n_words: int = 8) -> pd.DataFrame:
    """cluster (from 1), documents, words, and covered: the share that has one of the first three."""
    terms, rows = space.terms, []
    for cluster in range(found.max() + 1):
        progress.report(cluster / (found.max() + 1))
        own = np.flatnonzero(found == cluster)
        words = distinctive_words(terms, own, n_words)
        holding = terms.counts[own][:, [terms.word_ids[word] for word in words[:3]]].getnnz(1) > 0
        rows.append((cluster + 1, len(own), " · ".join(words), holding.sum() / max(len(own), 1)))
    return pd.DataFrame(rows, columns=["cluster", "documents", "words", "covered"])


def members(space: LsiSpace, rows: np.ndarray) -> np.ndarray:
    """`rows`, the most typical of them first."""
    directions = space.doc_directions[rows]
    return rows[np.argsort(-directions @ directions.sum(0), kind="stable")]
