"""Rankings by meaning: the query is folded into LSI space or topic space, and compared by cosine."""

import numpy as np

from textviz.analysis.search.postings import Postings
from textviz.analysis.search.query import Query
from textviz.analysis.search.scores import Scores
from textviz.arrays import unit_rows
from textviz.models.lsi import LsiSpace
from textviz.models.topic_model import TopicModel

UNRELATED = 1e-3  # a smaller cosine is rounding error


def in_lsi_space(postings: Postings, query: Query, space: LsiSpace) -> Scores:
    asked = space.weighting.apply(query.vector(postings)[:, : space.terms.n_words])
    pulls = asked.data[:, None] * space.word_vectors[asked.indices]
    length = np.linalg.norm(pulls.sum(0))
    pulls *= 1 / length if length > 1e-6 and (asked.data > 0).any() else 0
    total = space.doc_directions @ pulls.sum(0)
    words = [space.terms.lexicon[i] for i in asked.indices]
    return Scores(
        total, total > UNRELATED, words, lambda row: pulls @ space.doc_directions[row], direction=pulls.sum(0)
    )


def in_topic_space(postings: Postings, query: Query, model: TopicModel) -> Scores:
    asked = query.vector(postings).maximum(0)[:, : model.terms.n_words].astype(np.float32)
    if not asked.nnz:
        return Scores(np.zeros(len(postings)), np.zeros(len(postings), bool), [], lambda _: np.zeros(0))
    mixture, docs = unit_rows(model.fold_in(asked)[0]), unit_rows(model.doc_topic)
    # Each topic's part in the cosine is shared among the query words by how much of the topic each brought.
    brought = model.topic_term[:, asked.indices] * mixture[:, None] + 1e-30
    brought *= asked.data / brought.sum(0)
    pulls = brought / brought.sum(1, keepdims=True) * mixture[:, None]
    total, words = docs @ mixture, [model.terms.lexicon[i] for i in asked.indices]
    return Scores(total, total > UNRELATED, words, lambda row: docs[row] @ pulls)
