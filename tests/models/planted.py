"""Corpora drawn from known topics."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from textviz.text.terms import Terms


def planted(n_topics=5, n_docs=400, length=60, alpha=0.1, n_words=200, seed=0):
    """The terms, labelled by each document's largest topic, and the true topics and mixtures."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(n_words, 0.05), n_topics)
    mixtures = rng.dirichlet(np.broadcast_to(alpha, n_topics), n_docs)
    docs = [[f"w{i:04}" for i in rng.choice(n_words, length, p=chances)] for chances in mixtures @ topics]
    terms = Terms.from_tokens(docs, [f"topic {k}" for k in mixtures.argmax(1)])
    return terms, topics[:, [int(word[1:]) for word in terms.vocabulary]], mixtures


def matched(truth, found):
    """For each true topic, the found one that is paired with it, and their total variation distance."""
    distances = np.abs(truth[:, None] - found).sum(2) / 2
    rows, columns = linear_sum_assignment(distances)
    return columns, distances[rows, columns]
