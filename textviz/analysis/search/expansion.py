"""Query expansion: the words that lie nearest to the query's own, in LSI or PLSA space."""

import numpy as np

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.arrays import largest, unit_rows
from textviz.han import HAN
from textviz.text.terms import Terms

SPACES = ("lsi", "plsa")
NEAR = 0.4  # the least cosine
PLSA_TOPICS = 50


def plsa_directions(terms: Terms) -> np.ndarray:
    """(vocabulary, topics): p(z|w) at unit length, under a PLSA model fine enough to tell words apart."""
    from textviz.models.fit import plsa

    model = plsa(terms, n_topics=max(2, min(PLSA_TOPICS, len(terms) // 4)))
    return model.word_directions.astype(np.float32)


def near_words(postings: Postings, query: Query, directions: np.ndarray, n: int = 6) -> list[str]:
    """Up to `n` words near one of the query's and near it as a whole, by (vocabulary, any) `directions`.

    Where the corpus has both Chinese and English, a third of the places are kept for the other language.
    """
    terms = postings.terms
    asked = postings.tfidf.apply(query.vector(postings).maximum(0))[:, : terms.n_words]
    if not asked.nnz:
        return []
    leading = asked.indices[largest(asked.data, 20)]
    closeness = (directions @ directions[leading].T).max(1)
    whole = directions @ unit_rows(asked @ directions)[0]
    spread = np.diff(postings.counts.indptr)[: terms.n_words]
    merit = (closeness + whole) * spread / (spread + 3)  # a word of two documents is near by chance
    merit[closeness < NEAR] = merit[asked.indices] = 0
    words = [terms.lexicon[i] for i in largest(merit, 8 * n) if merit[i] > 0]
    chinese = bool(HAN.search("".join(query.wanted)))
    foreign = [word for word in words if bool(HAN.search(word)) != chinese and word.isalpha()]
    close = [x for x in foreign if merit[terms.word_ids[x]] >= 0.8 * merit.max()][: n // 3]
    chosen = list(dict.fromkeys(close + words))[:n]
    return [word for word in words if word in chosen]
