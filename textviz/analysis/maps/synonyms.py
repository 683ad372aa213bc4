"""Near-synonyms: groups of words that lie close in a space of meaning, by complete linkage."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.arrays import largest
from textviz.checks import require_type, require_within
from textviz.models.space import DocumentSpace
from textviz.models.weighting import weigh

GROUPED_WORDS, SCANNED_TOKENS = 3000, 5_000_000


def synonym_groups(space: DocumentSpace, similarity: float = 0.85) -> list[list[str]]:
    """Groups of common words in which every pair has a cosine of `similarity` in `space`, commonest first.

    Synonyms can take each other's place in a sentence and mere companions cannot, so the groups whose words
    have the most alike neighbours come first.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    require_type("space", space, DocumentSpace)
    require_within("similarity", similarity, 0.01, 1)
    columns = largest(space.terms.doc_frequency, GROUPED_WORDS)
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
