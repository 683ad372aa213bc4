"""How alike a chosen few documents are."""

from collections.abc import Sequence

import pandas as pd

from textviz.analysis.search.engine import Index
from textviz.checks import require_among
from textviz.errors import TextvizError

MOST_COMPARED = 500


def similarities(index: Index, rows: Sequence[int], by: str = "words") -> pd.DataFrame:
    """The cosines among some documents, by "words" (TF-IDF) or by "meaning" (LSI), labelled by their ids."""
    if len(rows) > MOST_COMPARED:
        raise TextvizError("search.too_many_compared", limit=MOST_COMPARED)
    require_among("by", by, ("words", "meaning"))
    if by == "words":
        vectors = index.postings.tfidf.apply(index.terms.all_counts[list(rows)])
        cosines = (vectors @ vectors.T).toarray()
    else:
        directions = index.space.doc_directions[list(rows)]
        cosines = directions @ directions.T
    ids = [index.terms.corpus.ids[row] for row in rows]
    return pd.DataFrame(cosines.clip(-1, 1), ids, ids)
