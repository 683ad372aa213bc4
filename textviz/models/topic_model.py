"""The one record that every topic model returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.arrays import largest, mixtures, unit_rows
from textviz.errors import TextvizError
from textviz.models.naming import name_topics
from textviz.models.settings import TopicSettings
from textviz.summary import Summarised
from textviz.text.terms import Terms
from textviz.wording import Note, say

_LEAST_USES = 0.2  # a word that a topic is expected to use less is there only by the prior


@dataclass(frozen=True, eq=False, repr=False)
class TopicModel(Summarised):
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
        tokens = topic_sizes(self.terms, self.doc_topic)
        return tokens / tokens.sum()

    @cached_property
    def leading(self) -> np.ndarray:
        """(documents,): each document's largest topic, or -1 where it is empty."""
        return np.where(self.doc_topic.any(1), self.doc_topic.argmax(1), -1)

    @property
    def word_directions(self) -> np.ndarray:
        """(vocabulary, topics): p(topic | word) at unit length."""
        return unit_rows(self.topic_term.T * self.shares)

    def top_words(self, topic: int, n: int = 10, *, relevance: float = 1.0) -> list[str]:
        """Ranked by relevance (Sievert and Shirley 2014): 1 is by probability, 0 by lift. At most `n`."""
        chance = np.maximum(self.topic_term[topic], 1e-30)
        score = np.log(chance) - (1 - relevance) * self._log_word_shares
        best = largest(score, n)
        used = chance[best] * self.shares[topic] * self.terms.lengths.sum() >= _LEAST_USES
        return [self.terms.vocabulary[i] for i in (best[used] if used.any() else best)]

    @cached_property
    def _log_word_shares(self) -> np.ndarray:
        return np.log(np.maximum(np.einsum("k,kw->w", self.shares, self.topic_term), 1e-30))

    @cached_property
    def names(self) -> list[str]:
        return name_topics(self)

    @property
    def titles(self) -> list[str]:
        """Each topic's number and name, as every view and export shows them."""
        return [f"{topic + 1}. {name}" for topic, name in enumerate(self.names)]

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """(texts, topics): the topic weights of new text; all zero where it has no known word."""
        return self.fold_in(self.terms.count([texts] if isinstance(texts, str) else list(texts)))

    def fold_in(self, counts: sp.csr_matrix) -> np.ndarray:
        """As `transform`, for counts whose columns follow the vocabulary or the lexicon."""
        from textviz.models.engine.em import fold_in

        counts = sp.csr_matrix(counts)
        if counts.shape[1] not in (self.terms.n_words, len(self.terms.lexicon)):
            raise TextvizError("models.other_columns", given=counts.shape[1], words=self.terms.n_words)
        return mixtures(fold_in(counts[:, : self.terms.n_words], self.topic_term, self.alpha))

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say(
            "models.summary", method=self.settings.method, topics=self.n_topics, documents=len(self.terms)
        )
        first = self.shown[:20]
        return line, pd.DataFrame(
            {
                "topic": [self.titles[k] for k in first],
                "share": self.shares[first].round(3),
                "words": [" ".join(self.top_words(k)) for k in first],
            }
        )


def topic_sizes(terms: Terms, doc_topic: np.ndarray) -> np.ndarray:
    """Each topic's tokens. einsum, unlike BLAS, adds in the same order on any number of cores."""
    return np.einsum("d,dk->k", terms.lengths.astype(float), doc_topic)
