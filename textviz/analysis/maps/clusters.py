"""Groups in LSI space: documents by k-means on their directions, and near-synonyms by complete linkage."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from threadpoolctl import threadpool_limits

from textviz import progress
from textviz.analysis.distinctive import distinctive_words
from textviz.analysis.maps.layout import sample
from textviz.models.lsi import LsiSpace
from textviz.models.topic_model import largest
from textviz.models.weighting import weigh
from textviz.threads import one_blas_thread

FITTED_DOCUMENTS, GROUPED_WORDS, SCANNED_TOKENS = 20_000, 3000, 5_000_000


def clusters(space: LsiSpace, n_clusters: int = 10, seed: int = 0) -> np.ndarray:
    """(documents,): each one's cluster, the largest first, or -1 where it has no words."""
    from sklearn.cluster import KMeans

    rows = np.flatnonzero(space.terms.filled)
    points = space.doc_directions[sample(rows, FITTED_DOCUMENTS)]
    n_clusters = max(1, min(n_clusters, len(np.unique(points[:, :3].round(4), axis=0))))
    progress.report(0.2)
    with one_blas_thread(), threadpool_limits(1, "openmp"):  # the same clusters on any number of cores
        means = KMeans(n_clusters, n_init=5, max_iter=50, random_state=seed).fit(points)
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
    """Groups of common words in which every pair has at least this cosine, each led by its commonest word.

    Synonyms can take each other's place in a sentence and mere companions cannot, so the groups whose words
    have the most alike neighbours come first.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    columns = largest(space.terms.spread, GROUPED_WORDS)
    if len(columns) < 2:
        return []
    directions = space.word_directions[columns]
    distances = squareform(1 - directions @ directions.T, checks=False).clip(0)
    numbers = fcluster(linkage(distances, "complete"), 1 - similarity + 1e-6, "distance")
    groups = [columns[numbers == x] for x in np.flatnonzero(np.bincount(numbers) > 1)]
    ids, size = space.terms.token_ids[:SCANNED_TOKENS], len(space.terms.lexicon)
    following = sp.csr_matrix((np.ones(len(ids) - 1, np.float32), (ids[:-1], ids[1:])), (size, size))
    contexts = weigh(sp.hstack([following, following.T], "csr"))

    def likeness(group: np.ndarray) -> float:
        return squareform((contexts[group] @ contexts[group].T).toarray(), checks=False).mean()

    return [[space.terms.lexicon[i] for i in group] for group in sorted(groups, key=likeness, reverse=True)]


def synonym_table(groups: list[list[str]]) -> pd.DataFrame:
    """word, the commonest of each group, and the other words."""
    return pd.DataFrame([(group[0], " · ".join(group[1:])) for group in groups], columns=["word", "words"])
