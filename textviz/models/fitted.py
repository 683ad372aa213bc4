"""What a fit found, before any edit or added document; and when a document's weights count."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from zlib import crc32

import numpy as np

from textviz.arrays import mixtures
from textviz.models.codebook.code import Code
from textviz.models.encoder import SentenceVectors
from textviz.models.passages import Mentions
from textviz.models.settings import TopicSettings
from textviz.text.terms import Terms

# A clear document has so many times more of its leading topic than of the next, and at least so much of it.
_CLEAR_RATIO, _CLEAR_WEIGHT = 1.5, 0.25


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The topics that a method found in some documents.

    terms       the Terms that were fitted
    settings    the TopicSettings that made it
    topic_term  (topics, vocabulary); rows sum to 1
    doc_topic   (documents, topics); rows sum to 1, or are all zero for a document without a topic
    alpha       (topics,): the prior with which new text is folded in
    history     the log-likelihood per token after each pass
    beta        the prior of the topics' words, as set or learned; None where the method has none
    vectors     (documents, dimensions): the sentence vectors that it was fitted with, if any
    mentions    where the topics were found in passages, those passages
    codes       and a Code for each topic, which finds them in any text
    clause_vectors  the sentence vectors of the clauses, if the codes learned with any
    """

    terms: Terms
    settings: TopicSettings
    topic_term: np.ndarray
    doc_topic: np.ndarray
    alpha: np.ndarray
    history: np.ndarray = field(default_factory=lambda: np.zeros(0))
    beta: float | None = None
    vectors: np.ndarray | None = None
    mentions: Mentions | None = None
    codes: tuple[Code, ...] = ()
    clause_vectors: SentenceVectors | None = None

    @classmethod
    def of_codes(
        cls,
        terms: Terms,
        settings: TopicSettings,
        codes: tuple[Code, ...],
        mentions: Mentions,
        clause_vectors: SentenceVectors | None = None,
    ) -> "Fit":
        """A topic's words are those of its passages; a document's weights, the shares of its mentions."""
        k = len(codes)
        topic_term, doc_topic = mentions.topic_words(terms, k), mixtures(mentions.by_document(len(terms), k))
        found = cls(terms, settings, topic_term, doc_topic, np.full(k, 0.1))
        return replace(found, mentions=mentions, codes=codes, clause_vectors=clause_vectors)

    @cached_property
    def topic_ids(self) -> list[str]:
        """No other fit has them; but a code keeps its id when the codebook changes."""
        if self.settings.method == "codebook":
            return [code.topic_id for code in self.codes]
        checksum = crc32(self.doc_topic[:200].tobytes(), crc32(self.topic_term[:, :200].tobytes()))
        return [f"{checksum:08x}-{k}" for k in range(len(self.topic_term))]

    @cached_property
    def word_shares(self) -> np.ndarray:
        """(vocabulary,): each word's probability under all topics together."""
        if self.mentions is not None:  # the passages may cover little of the text
            return np.maximum(self.terms.frequencies / max(self.terms.frequencies.sum(), 1), 1e-30)
        tokens = topic_sizes(self.terms, self.doc_topic)
        return np.maximum(np.einsum("k,kw->w", tokens / tokens.sum(), self.topic_term), 1e-30)


def topic_sizes(terms: Terms, doc_topic: np.ndarray) -> np.ndarray:
    """Each topic's tokens. einsum, unlike BLAS, adds in the same order on any number of cores."""
    return np.einsum("d,dk->k", terms.lengths.astype(float), doc_topic)


def is_clear(weights: np.ndarray) -> np.ndarray:
    """For each row of topic weights, whether the largest is substantial and well above the next."""
    if weights.shape[1] < 2:
        return weights[:, 0] > 0
    runner_up, largest_weight = np.partition(weights, -2, axis=1)[:, -2:].T
    return (largest_weight > _CLEAR_RATIO * runner_up) & (largest_weight >= _CLEAR_WEIGHT)


def leading_topics(weights: np.ndarray) -> np.ndarray:
    """Each row's largest topic, or -1 where it is empty."""
    return np.where(weights.any(1), weights.argmax(1), -1)


def size_order(terms: Terms, doc_topic: np.ndarray) -> np.ndarray:
    """The topics, from the one with most clear documents down; of equals, the one with more tokens first."""
    sizes = np.bincount(doc_topic.argmax(1)[is_clear(doc_topic)], minlength=doc_topic.shape[1])
    return np.lexsort((-topic_sizes(terms, doc_topic), -sizes))
