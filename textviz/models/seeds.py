"""Seed words: a larger beta for chosen words in chosen topics."""

import numpy as np
import scipy.sparse as sp

from textviz.errors import TextvizError
from textviz.text.terms import Terms

STRENGTH = 0.02  # a group's words share this part of an average topic's tokens, beside their own counts


def seed_columns(terms: Terms, groups: tuple[tuple[str, ...], ...]) -> list[list[int]]:
    """Each group's places in the vocabulary, its words read as the corpus was read."""
    return [sorted({column for word in group for column in _columns(terms, word)}) for group in groups]


def _columns(terms: Terms, seed: str) -> list[int]:
    words = [seed] if seed in terms.word_ids else [span.word for span in terms.analyse(seed)]
    if not words:
        raise TextvizError("models.seed_stopped", word=seed)
    if any(word not in terms.word_ids for word in words):
        raise TextvizError("models.seed_absent", word=seed)
    columns = [terms.word_ids[word] for word in words]
    if max(columns) >= terms.n_words:
        raise TextvizError("models.seed_trimmed", word=seed)
    return columns


def seed_prior(columns: list[list[int]], word_counts: np.ndarray, n_topics: int) -> sp.coo_matrix:
    """(words, topics): what is added to beta. Group i seeds topic i."""
    if len(columns) > n_topics:
        raise TextvizError("models.seed_groups", groups=len(columns), topics=n_topics)
    words = np.array([column for group in columns for column in group], int)
    topics = np.repeat(np.arange(len(columns)), [len(group) for group in columns])
    extra = word_counts[words] + STRENGTH * word_counts.sum() / n_topics / np.bincount(topics)[topics]
    return sp.coo_matrix((extra.astype(np.float32), (words, topics)), (len(word_counts), n_topics))
