"""Clusters of documents, by spherical k-means on their directions."""

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.words.keywords import distinctive_words
from textviz.arrays import sample, unit_rows
from textviz.checks import require_type, require_whole
from textviz.models.engine.clusters import Space
from textviz.models.engine.kernel import padded
from textviz.models.space import DocumentSpace
from textviz.threads import one_blas_thread

FITTED_DOCUMENTS = 20_000
RUNS, PASSES = 4, 10  # the runs that are pooled, and the passes of k-means after that


def usual_clusters(space: DocumentSpace) -> int:
    """Ten, or fewer for a tiny corpus."""
    return int(np.clip(len(space.terms) // 3, 2, 10))


def clusters(space: DocumentSpace, n_clusters: int | None = None, seed: int = 0) -> np.ndarray:
    """(documents,): each one's cluster, the largest first, or -1 where it has no words.

    Args:
        space: Such as `lsi` gives.
        n_clusters: How many; there are fewer if the documents differ too little. The default is up to ten.
        seed: Another seed starts k-means elsewhere.
    """
    require_type("space", space, DocumentSpace)
    n_clusters = usual_clusters(space) if n_clusters is None else n_clusters
    require_whole("n_clusters", n_clusters, 1)
    rows = np.flatnonzero(space.terms.filled)
    points = padded(space.doc_directions[sample(rows, FITTED_DOCUMENTS)].round(5))  # copies are one point
    k_means = Space(points, np.ones(len(points)), np.random.default_rng(seed))
    with one_blas_thread():  # the same clusters on any number of cores
        centres = k_means.refine(k_means.pooled(n_clusters, RUNS), PASSES)[0]
        nearest = (space.doc_directions @ unit_rows(centres)[:, : space.n_dims].T).argmax(1)[rows]
    found = np.full(len(space.terms), -1)
    found[rows] = np.argsort(np.argsort(-np.bincount(nearest), kind="stable"))[nearest]
    return found


def cluster_table(space: DocumentSpace, found: np.ndarray, n_words: int = 8) -> pd.DataFrame:
    """A row for each cluster that `clusters` has `found` in `space`.

    The columns are cluster (from 1), documents, its `n_words` distinctive words, and covered: the share of
    its documents that hold one of the first three.
    """
    require_type("space", space, DocumentSpace)
    terms, rows = space.terms, []
    for cluster in range(found.max() + 1):
        progress.report(cluster / (found.max() + 1))
        own = np.flatnonzero(found == cluster)
        words = distinctive_words(terms, own, n_words)
        holding = terms.counts[own][:, [terms.word_ids[word] for word in words[:3]]].getnnz(1) > 0
        rows.append((cluster + 1, len(own), " · ".join(words), holding.sum() / max(len(own), 1)))
    return pd.DataFrame(rows, columns=["cluster", "documents", "words", "covered"])


def members(space: DocumentSpace, rows: np.ndarray) -> np.ndarray:
    """`rows`, the most typical of them first."""
    directions = space.doc_directions[rows]
    return rows[np.argsort(-directions @ directions.sum(0), kind="stable")]
