"""The one record that every topic model returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from textviz.models.settings import TopicSettings
from textviz.text.terms import Terms
from textviz.wording import Note


@dataclass(frozen=True, eq=False, repr=False)
class TopicModel:
    """Topics are ordered largest first."""

    terms: Terms
    settings: TopicSettings
    topic_term: np.ndarray  # (topics, vocabulary); rows sum to 1
    doc_topic: np.ndarray  # (documents, topics); rows sum to 1, or are all zero for an empty document
    alpha: np.ndarray  # (topics,): the prior with which new text is folded in
    history: np.ndarray  # the log-likelihood per token after each pass
    given_names: tuple[str, ...] = ()  # labels or the user's names; "" where the name is automatic
    hidden: tuple[int, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def n_topics(self) -> int:
        return len(self.topic_term)

    @property
    def shown(self) -> list[int]:
        return [topic for topic in range(self.n_topics) if topic not in self.hidden]

    @cached_property
    def shares(self) -> np.ndarray:
        """(topics,): each topic's share of the tokens."""
        tokens = np.einsum("d,dk->k", np.asarray(self.terms.counts.sum(1), float).ravel(), self.doc_topic)
        return tokens / tokens.sum()

    @cached_property
    def leading(self) -> np.ndarray:
        """(documents,): each document's largest topic, or -1 where it is empty."""
        return np.where(self.doc_topic.any(1), self.doc_topic.argmax(1), -1)

    def top_words(self, topic: int, n: int = 10, *, relevance: float = 1.0) -> list[str]:
        """Ranked by relevance (Sievert and Shirley 2014): 1 is by probability, 0 by lift."""
        chance = np.maximum(self.topic_term[topic], 1e-30)
        score = np.log(chance) - (1 - relevance) * self._log_word_shares
        return [self.terms.vocabulary[i] for i in np.argsort(-score, kind="stable")[:n]]

    @cached_property
    def _log_word_shares(self) -> np.ndarray:
        return np.log(np.maximum(np.einsum("k,kw->w", self.shares, self.topic_term), 1e-30))

    @cached_property
    def names(self) -> list[str]:
        given = self.given_names or ("",) * self.n_topics
        return [name or " · ".join(self.top_words(k, 3, relevance=0.6)) for k, name in enumerate(given)]

    @property
    def titles(self) -> list[str]:
        """Each topic's number and name, as every view and export shows them."""
        return [f"{topic + 1}. {name}" for topic, name in enumerate(self.names)]

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """(texts, topics): the topic weights of new text; all zero where it has no known word."""
        return self.fold_in(self.terms.count([texts] if isinstance(texts, str) else list(texts)))

    def fold_in(self, counts: sp.csr_matrix) -> np.ndarray:
        """As `transform`, for counts whose columns follow the vocabulary or the lexicon."""
        from textviz.models.engine.cells import Cells
        from textviz.models.engine.em import fold_in

        docs = Cells(sp.csr_matrix(counts)[:, : self.terms.n_words])
        weights = fold_in(docs, self.topic_term, self.alpha)
        weights[docs.sums == 0] = 0
        return mixtures(weights)


def mixtures(weights: np.ndarray) -> np.ndarray:
    """Rows scaled to sum to 1, in single precision; a row of zeros stays."""
    sums = np.maximum(weights.sum(1, keepdims=True, dtype=float), 1e-300)
    return np.divide(weights, sums, out=np.empty(weights.shape, np.float32))
