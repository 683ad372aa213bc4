"""The one record that every topic model returns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
        tokens = np.asarray(self.terms.counts.sum(1)).ravel() @ self.doc_topic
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
        return np.log(np.maximum(self.shares @ self.topic_term, 1e-30))

    @cached_property
    def names(self) -> list[str]:
        given = self.given_names or ("",) * self.n_topics
        return [name or " · ".join(self.top_words(k, 3, relevance=0.6)) for k, name in enumerate(given)]

    @property
    def titles(self) -> list[str]:
        """Each topic's number and name, as every view and export shows them."""
        return [f"{topic + 1}. {name}" for topic, name in enumerate(self.names)]
