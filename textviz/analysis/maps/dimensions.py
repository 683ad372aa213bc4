"""What the LSI dimensions hold: the words and documents at their ends, and the matrices of a small corpus."""

import numpy as np
import pandas as pd

from textviz.arrays import largest
from textviz.errors import TextvizError
from textviz.models.lsi import LsiSpace

MOST_DOCUMENTS, MOST_WORDS = 60, 1000  # for matrices that someone can read


def end(space: LsiSpace, dim: int, sign: int, n: int = 10) -> tuple[pd.DataFrame, pd.DataFrame]:
    """word and weight (U), and doc and weight (V), at the end of a dimension whose `sign` is 1 or -1."""
    if not 0 <= dim < space.n_dims:
        raise TextvizError("map.no_such_dimension", n=space.n_dims)
    u, v = space.word_vectors[:, dim], space.doc_vectors[:, dim]
    words, rows = ([i for i in largest(sign * x, n) if sign * x[i] > 1e-5] for x in (u, v))
    return (
        pd.DataFrame({"word": [space.terms.lexicon[i] for i in words], "weight": u[words]}),
        pd.DataFrame({"doc": np.array(rows, int), "weight": v[rows]}),
    )


def is_small(space: LsiSpace) -> bool:
    return len(space.terms) <= MOST_DOCUMENTS and space.terms.n_words <= MOST_WORDS


def matrices(space: LsiSpace, rank: int) -> dict[str, pd.DataFrame]:
    """X, and U, S and V cut to `rank` dimensions, and their product "rebuilt". Words are X's rows."""
    terms = space.terms
    if not is_small(space):
        raise TextvizError("map.too_large_to_print", documents=MOST_DOCUMENTS, words=MOST_WORDS)
    if not 1 <= rank <= space.n_dims:
        raise TextvizError("map.no_such_dimension", n=space.n_dims)
    u, s, v = space.word_vectors[:, :rank], space.singular_values[:rank], space.doc_vectors[:, :rank]
    words, ids, dims = terms.vocabulary, terms.corpus.ids, [str(k + 1) for k in range(rank)]
    return {
        "X": pd.DataFrame(space.weighting.apply(terms.counts).T.toarray(), words, ids),
        "U": pd.DataFrame(u, words, dims),
        "S": pd.DataFrame(np.diag(s), dims, dims),
        "V": pd.DataFrame(v, ids, dims),
        "rebuilt": pd.DataFrame(u * s @ v.T, words, ids),
    }
