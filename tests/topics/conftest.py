import numpy as np
import pytest

import textviz as tv


def planted(n_topics, *, n_docs=400, length=60, seed=0, alpha=0.1, background=0.2, uneven=False):
    """Terms drawn from known topics. Topic k's own words are "k:0", "k:1", ...; all share the words "-:N"."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(1, 41)
    prior = alpha * (np.linspace(1.6, 0.4, n_topics) if uneven else np.ones(n_topics))
    docs, labels = [], []
    for mixture in rng.dirichlet(prior, n_docs):
        topics = rng.choice(n_topics, length, p=mixture).astype(str)
        topics[rng.random(length) < background] = "-"
        ranks = rng.choice(40, length, p=chances / chances.sum())
        docs.append([f"{topic}:{rank}" for topic, rank in zip(topics, ranks, strict=True)])
        labels.append(f"label {mixture.argmax()}")
    return tv.Terms.from_tokens(docs, labels)


@pytest.fixture(scope="session")
def plant():
    return planted


@pytest.fixture(scope="session")
def model():
    return tv.lda(planted(6), n_topics=6)


@pytest.fixture(scope="session")
def truth():
    """The planted topic behind each of a model's topics."""
    return lambda model: [
        int(model.top_words(k, 1, relevance=0.3)[0].split(":")[0]) for k in range(model.n_topics)
    ]
