"""What the user's edits have done to a fit: steps through which any text's weights or mentions pass in turn.

A step treats each text by itself. So added documents pass through the same steps, and move no earlier one.
"""

from dataclasses import dataclass, replace

import numpy as np

from textviz.models.codebook.code import Code
from textviz.models.codebook.coder import Coder
from textviz.models.fitted import Fit
from textviz.models.learning import Lesson, Texts, widened
from textviz.models.passages import USER, Mentions
from textviz.text.terms import Terms


def passage_texts(fit: Fit, terms: Terms, mentions: Mentions) -> Texts:
    return Texts(fit, terms, mentions.counts(terms), terms.corpus.batches[mentions.rows])


@dataclass(frozen=True)
class Merge:
    numbers: tuple[int, ...]  # each topic's number afterwards

    def applied(self, weights: np.ndarray, texts: Texts | None = None) -> np.ndarray:
        numbers = np.array(self.numbers)
        return np.column_stack([weights[:, numbers == k].sum(1) for k in range(numbers.max() + 1)])

    def applied_to_mentions(self, mentions: Mentions, fit: Fit, terms: Terms) -> Mentions:
        return mentions.with_topics(np.array(self.numbers)[mentions.topics])


@dataclass(frozen=True, eq=False)
class Split:
    """A text that scores above zero takes its whole weight in `topic` to the `new_topic`, the last."""

    topic: int
    new_topic: int
    words: list[str]
    coefficients: np.ndarray  # one for each word

    def leaves(self, texts: Texts) -> np.ndarray:
        return texts.scores(self.words, self.coefficients) > 0

    def applied(self, weights: np.ndarray, texts: Texts) -> np.ndarray:
        weights, leaves = widened(weights, self.new_topic + 1), self.leaves(texts)
        weights[leaves, self.new_topic], weights[leaves, self.topic] = weights[leaves, self.topic], 0
        return weights

    def applied_to_mentions(self, mentions: Mentions, fit: Fit, terms: Terms) -> Mentions:
        topics, own = mentions.topics.copy(), np.flatnonzero(mentions.topics == self.topic)
        topics[own[self.leaves(passage_texts(fit, terms, mentions.take(own)))]] = self.new_topic
        return mentions.with_topics(topics)


@dataclass(frozen=True)
class Examples:
    """What mentions learn from: for each topic, the passages that belong to it and those that do not.

    Only the documents of `batch` and later ones learn it.
    """

    codes: tuple[Code, ...]
    accepted: tuple[tuple[str, ...], ...]
    rejected: tuple[tuple[str, ...], ...]
    batch: int

    def applied(self, weights: np.ndarray, texts: Texts) -> np.ndarray:
        return widened(weights, len(self.accepted))

    def applied_to_mentions(self, mentions: Mentions, fit: Fit, terms: Terms) -> Mentions:
        """Gains and loses what the codes do by the examples, and keeps what earlier steps made."""
        topics = np.array([k for k in range(len(self.codes)) if self.accepted[k] or self.rejected[k]], int)
        accepted, rejected = ([x[k] for k in topics] for x in (self.accepted, self.rejected))
        codes = [self.codes[k] for k in topics]
        plain = Coder(fit.terms, codes, learn=fit.settings.learn, vectors=fit.clause_vectors)
        found = (x.mentions(terms) for x in (plain, replace(plain, accepted=accepted, rejected=rejected)))
        learns = terms.corpus.batches >= self.batch
        before, after = (x.with_topics(topics[x.topics]).take(learns[x.rows]) for x in found)
        lost = before.take(~before.among(after))
        gained = after.take((after.found_by == USER) | ~(after.among(before) | after.among(mentions)))
        return Mentions.joined(gained, mentions.take(~mentions.among(lost)))


Step = Merge | Split | Examples | Lesson


@dataclass(frozen=True)
class Placement:
    """The user's word on a document, or on the passage of it from `start` to `end`."""

    row: int
    topic: str = ""  # the id of the topic that it belongs to
    taken_from: tuple[str, ...] = ()  # the ids of those that a passage does not belong to
    start: int = 0
    end: int = 0


@dataclass(frozen=True, eq=False)
class Untaught:
    """A model's numbers before its last step, where that is a lesson. More corrections join that lesson."""

    topic_term: np.ndarray
    doc_topic: np.ndarray
    mentions: Mentions | None
    n_placed: int  # the placements that earlier lessons took


@dataclass(frozen=True, eq=False)
class Edits:
    """steps         in their order
    placed        the documents and passages that the user has placed, in their order
    tones         (row, start, end, tone) of each passage whose tone the user has set
    by_sentences  whether documents also count under the topics of their clauses
    """

    steps: tuple[Step, ...] = ()
    placed: tuple[Placement, ...] = ()
    tones: tuple[tuple[int, int, int, float], ...] = ()
    by_sentences: bool = False
    untaught: Untaught | None = None

    def applied(self, weights: np.ndarray, texts: Texts) -> np.ndarray:
        """The fit's `weights` of `texts`, after every step."""
        for step in self.steps:
            weights = step.applied(weights, texts)
        return weights

    def applied_to_mentions(self, mentions: Mentions, fit: Fit, terms: Terms) -> Mentions:
        """The `mentions` that the `fit` finds in `terms`, after every step."""
        for step in self.steps:
            assert not isinstance(step, Lesson)
            mentions = step.applied_to_mentions(mentions, fit, terms)
        return mentions

    def with_step(self, step: Merge | Split) -> "Edits":
        return replace(self, steps=(*self.steps, step), untaught=None)
