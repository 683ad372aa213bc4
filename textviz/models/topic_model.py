"""The one record that every topic model returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.arrays import largest, mixtures, unit_rows
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.codebook.code import Code
from textviz.models.codebook.rules import name_words
from textviz.models.edits import Edits, Merge
from textviz.models.fitted import Fit, is_clear, leading_topics, topic_sizes
from textviz.models.independence import documents_of
from textviz.models.learning import Texts
from textviz.models.names import SEPARATOR, phrase_names
from textviz.models.passages import LEARNED, USER, Mentions
from textviz.models.scoring import Calibration, coded, scored
from textviz.models.settings import TopicSettings
from textviz.summary import Summarised
from textviz.text.added import extended_terms
from textviz.text.clauses import clauses_of
from textviz.text.terms import Terms
from textviz.wording import Note, say

_LEAST_USES = 0.2  # a word that a topic is expected to use less is there only by the prior
RELEVANCE = 0.6
_NAMING_WORDS = 20
_LAST_BATCH = 2**31  # new text comes after every batch


@dataclass(frozen=True)
class Topic:
    """Which topic this is, and how it is shown. Its number is its place in the model, and may change."""

    parts: tuple[str, ...]  # its id, and then those of the topics that were merged into it
    name: str = ""  # a label, a code's name or the user's
    found_name: str = ""  # the automatic name, once it has been found
    theme: str = ""
    hidden: bool = False
    seed: int | None = None  # the group of seed words that it grew from

    @property
    def id(self) -> str:
        return self.parts[0]


@dataclass(frozen=True, eq=False, repr=False)
class TopicModel(Summarised):
    """The topics of some documents; in a new fit, the one with most documents first.

    Topics and documents count from 0.

    terms        the Terms of the fitted documents, and then of any that were added
    fit          the Fit: the topics as they were found
    topics       a Topic for each: its id, name and theme
    topic_term   (topics, vocabulary); rows sum to 1
    doc_topic    (documents, topics); rows sum to 1, or are all zero for a document without a topic
    mentions     the Mentions by which documents are counted; None where each counts under its main subject
    notes        what the user should know about the fit
    edits        the Edits: how the user has changed the fit
    calibration  once documents have been added: how they are scored
    """

    terms: Terms
    fit: Fit
    topics: tuple[Topic, ...]
    topic_term: np.ndarray
    doc_topic: np.ndarray
    mentions: Mentions | None = None
    notes: tuple[Note, ...] = ()
    edits: Edits = field(default_factory=Edits)
    calibration: Calibration | None = None

    @classmethod
    def of(cls, fit: Fit, notes: Iterable[Note] = (), **about: Sequence[Any]) -> "TopicModel":
        """The model of a new `fit`. `about` has fields of Topic, with a value for each topic or none."""
        topics = [Topic((topic_id,)) for topic_id in fit.topic_ids]
        for k, code in enumerate(fit.codes):
            name = code.name if fit.settings.method == "codebook" else ""
            topics[k] = replace(topics[k], name=name, found_name=code.name, theme=code.theme)
        for name, values in about.items():
            topics[: len(values)] = (replace(x, **{name: y}) for x, y in zip(topics, values, strict=False))
        return cls(fit.terms, fit, tuple(topics), fit.topic_term, fit.doc_topic, fit.mentions, tuple(notes))

    @property
    def settings(self) -> TopicSettings:
        """The TopicSettings that made it."""
        return self.fit.settings

    @property
    def history(self) -> np.ndarray:
        """The log-likelihood per token after each pass of the fit."""
        return self.fit.history

    @property
    def alpha(self) -> np.ndarray:
        """(topics,): the prior of a document's weights. A topic that the user made has the mean."""
        alpha = self.fit.alpha[None, :]
        for step in self.edits.steps:
            if isinstance(step, Merge):
                alpha = step.applied(np.pad(alpha, ((0, 0), (0, len(step.numbers) - alpha.size)), "mean"))
        return np.pad(alpha[0], (0, self.n_topics - alpha.size), "mean")

    @property
    def beta(self) -> float | None:
        """The prior of the topics' words, as set or learned; None where the method has none."""
        return self.fit.beta

    @cached_property
    def vectors(self) -> np.ndarray | None:
        """(documents, dimensions): the sentence vectors that it was fitted with, if any.

        Adding must work without the sentence model, so an added document's topics' centres stand in for it.
        """
        known, size = self.fit.vectors, len(self.fit.terms)
        if known is None or size == len(self.terms):
            return known
        guessed = unit_rows(self.doc_topic[size:] @ unit_rows(self.doc_topic[:size].T @ known))
        return np.vstack([known, guessed.astype(known.dtype)])

    @property
    def is_of_mentions(self) -> bool:
        """Whether its topics were found in passages, or are codes, rather than documents' main subjects."""
        return self.fit.mentions is not None

    @property
    def n_topics(self) -> int:
        """The number of topics, with the hidden ones."""
        return len(self.topic_term)

    @property
    def shown(self) -> list[int]:
        """The topics that are not hidden."""
        return [k for k, topic in enumerate(self.topics) if not topic.hidden]

    @property
    def hidden(self) -> tuple[int, ...]:
        """The topics that tables and figures leave out."""
        return tuple(k for k, topic in enumerate(self.topics) if topic.hidden)

    @property
    def seeded(self) -> tuple[int, ...]:
        """The topics that grew from seed words, in the order of those."""
        return tuple(
            k for _, k in sorted((x.seed, k) for k, x in enumerate(self.topics) if x.seed is not None)
        )

    @property
    def corrected(self) -> tuple[tuple[int, int], ...]:
        """(row, topic) for each document, or passage of one, that the user has placed."""
        if self.is_of_mentions:
            own = self.passages.take(self.passages.found_by == USER)
            return tuple(sorted({*zip(own.rows.tolist(), own.topics.tolist(), strict=True)}))
        return tuple((row, int(self.leading[row])) for row in sorted({x.row for x in self.edits.placed}))

    @cached_property
    def codes(self) -> tuple[Code, ...]:
        """Each topic as a code, with all of its rules written out. One that no code found has none."""
        fitted, codes = dict(zip(self.fit.topic_ids, self.fit.codes, strict=False)), []
        for k, topic in enumerate(self.topics):
            own = [fitted[part] for part in topic.parts if part in fitted]
            names = [code.name for code in own if code.by_name or not code.words]
            words = [word for name in names for word in name_words(self.fit.terms, name)]
            words += (word for code in own for word in code.words)
            examples = tuple(example for code in own for example in code.examples)
            codes.append(Code(topic.name or topic.found_name, tuple(words), topic.theme, examples, False, k))
        return tuple(codes)

    def number_of(self, topic_id: str) -> int | None:
        """The topic that has this id, or that it was merged into; None if there is none."""
        return next((k for k, topic in enumerate(self.topics) if topic_id in topic.parts), None)

    def with_topics(self, topics: Iterable[int], **fields: Any) -> "TopicModel":
        """The same model, with other `fields` in the Topic of each of the `topics`."""
        changed = list(self.topics)
        for topic in topics:
            changed[topic] = replace(changed[topic], **fields)
        return replace(self, topics=tuple(changed))

    def checked(self, topics: int | Iterable[int]) -> list[int]:
        """`topics`, one or several, as a list. Refuses any that the model lacks."""
        chosen = list(topics) if isinstance(topics, Iterable) else [topics]
        if not chosen or not all(isinstance(x, Integral) and 0 <= x < self.n_topics for x in chosen):
            raise TextvizError("topics.no_such_topic", last=self.n_topics - 1)
        return [int(topic) for topic in chosen]

    # Counts

    @cached_property
    def shares(self) -> np.ndarray:
        """(topics,): each topic's share of the tokens."""
        tokens = topic_sizes(self.terms, self.doc_topic)
        return tokens / (tokens.sum() or 1)

    @cached_property
    def leading(self) -> np.ndarray:
        """(documents,): each document's largest topic, or -1 where it has none."""
        return leading_topics(self.doc_topic)

    @cached_property
    def clear(self) -> np.ndarray:
        """(documents,): whether it counts under its leading topic, by a mention or by a clear lead."""
        return self.leading >= 0 if self.is_of_mentions else is_clear(self.doc_topic)

    @cached_property
    def members(self) -> np.ndarray:
        """(documents, topics): whether the document is counted under the topic."""
        if self.mentions is None:
            return (self.leading[:, None] == np.arange(self.n_topics)) & self.clear[:, None]
        members = np.zeros(self.doc_topic.shape, bool)
        members[self.mentions.rows, self.mentions.topics] = True
        return members

    @cached_property
    def passages(self) -> Mentions:
        """Its `mentions`; or, where it has none, each counted document as one."""
        if self.mentions is not None:
            return self.mentions
        rows, topics = np.nonzero(self.members)
        found_by = np.where(np.isin(rows, [x.row for x in self.edits.placed]), USER, LEARNED)
        return Mentions.of(rows, 0, self.terms.corpus.lengths[rows], topics, found_by)

    @cached_property
    def tones(self) -> np.ndarray:
        """For each of the `passages`, from -1 (complaint) to 1 (praise), or as the user has set it."""
        from textviz.text.tone import tones

        own = self.passages
        found = tones(self.terms, own.rows, own.starts, own.ends).copy()
        for row, start, end, tone in self.edits.tones:
            found[(own.rows == row) & (own.starts == start) & (own.ends == end)] = tone
        return found

    @cached_property
    def answered(self) -> np.ndarray:
        """(documents,): whether it has an answer. Every share of documents is of these."""
        return ~self.terms.corpus.no_answer | self.members.any(1)

    @cached_property
    def unclear(self) -> np.ndarray:
        """(documents,): whether it has an answer, but is counted under no topic."""
        return self.answered & ~self.members.any(1)

    @cached_property
    def sizes(self) -> np.ndarray:
        """(topics,): the number of documents counted under each. The pieces of a split one count once."""
        return documents_of(self.terms.corpus).sums(self.members).sum(0)

    @cached_property
    def n_answered(self) -> int:
        """The number of documents that have an answer."""
        return int(documents_of(self.terms.corpus).sums(self.answered).sum())

    @property
    def document_shares(self) -> np.ndarray:
        """(topics,): `sizes` as shares of the documents that have an answer."""
        return self.sizes / max(self.n_answered, 1)

    def with_mentions(self, mentions: Mentions) -> "TopicModel":
        """The same topics, counted by other `mentions`."""
        if not self.is_of_mentions:
            return replace(self, mentions=mentions)
        doc_topic = mixtures(mentions.by_document(len(self.terms), len(self.topics)))
        return replace(self, mentions=mentions, doc_topic=doc_topic)

    def keeping(self, chosen: np.ndarray) -> "TopicModel":
        """The same topics, counted by only the `passages` that a mask chooses, such as the complaints."""
        return self.named.with_mentions(self.passages.take(chosen))

    def grouped(self, groups: Sequence[Sequence[int]], topics: Iterable[Topic]) -> "TopicModel":
        """The model in which each of the `groups` is one of the new `topics`."""
        numbers = {topic: place for place, group in enumerate(groups) for topic in group}
        merge, size = Merge(tuple(numbers[k] for k in range(self.n_topics))), len(self.fit.terms)
        tokens = topic_sizes(self.fit.terms, self.doc_topic[:size]) + 1e-6
        topic_term = np.array([np.average(self.topic_term[list(x)], 0, tokens[list(x)]) for x in groups])
        model = replace(
            self,
            topics=tuple(topics),
            topic_term=topic_term,
            doc_topic=merge.applied(self.doc_topic),
            edits=self.edits.with_step(merge),
        )
        if self.mentions is None:
            return model
        return model.with_mentions(merge.applied_to_mentions(self.mentions, self.fit, self.terms))

    @cached_property
    def by_theme(self) -> "TopicModel":
        """The model one level up: a theme counts each document once. A topic without a theme stands alone."""
        groups: dict[str | int, list[int]] = {}
        themes_given = [topic.theme for topic in self.topics]
        for k, topic in enumerate(self.topics):
            # A theme that only repeats one topic's automatic name would hide the name that the user gave it.
            is_echo = topic.theme == topic.found_name and themes_given.count(topic.theme) == 1
            stands_alone = not topic.theme or topic.hidden or is_echo
            groups.setdefault(k if stands_alone else topic.theme, []).append(k)
        if not any(isinstance(theme, str) for theme in groups):
            return self
        themes = (
            Topic(tuple(part for k in group for part in self.topics[k].parts), theme)
            if isinstance(theme, str)
            else self.named.topics[theme]
            for theme, group in groups.items()
        )
        # Added weights would make documents clear that none of the theme's topics counts.
        return replace(self, mentions=self.passages).grouped(list(groups.values()), themes)

    # Words and names

    @property
    def word_shares(self) -> np.ndarray:
        """(vocabulary,): each word's probability in the fitted documents."""
        return self.fit.word_shares

    @property
    def word_directions(self) -> np.ndarray:
        """(vocabulary, topics): p(topic | word) at unit length."""
        return unit_rows(self.topic_term.T * self.shares)

    def top_words(self, topic: int, n: int = 10, *, relevance: float = 1.0) -> list[str]:
        """At most `n` words of `topic`, ranked by `relevance` (Sievert and Shirley 2014).

        A relevance of 1 ranks them by probability, and one of 0 by lift.
        """
        (topic,) = self.checked([topic])
        chance = np.maximum(self.topic_term[topic], 1e-30)
        score = np.log(chance) - (1 - relevance) * self._log_word_shares
        best = largest(score, n)
        used = chance[best] * self.shares[topic] * self.terms.lengths.sum() >= _LEAST_USES
        return [self.terms.vocabulary[i] for i in (best[used] if used.any() else best)]

    @cached_property
    def _log_word_shares(self) -> np.ndarray:
        return np.log(self.word_shares)

    def _to_name(self, topics: list[int]) -> tuple[Terms, list[np.ndarray]]:
        """Texts, and those of each of the `topics`. Added documents are left out, to change no name."""
        fitted = self.fit.terms
        terms = fitted if self.members[: len(fitted), topics].any(0).all() else self.terms
        if not self.is_of_mentions:
            leading, clear = self.leading[: len(terms)], self.clear[: len(terms)]
            return terms, [np.flatnonzero((leading == topic) & clear) for topic in topics]
        clauses, passages = clauses_of(terms), self.passages
        every = Mentions.of(clauses.rows, clauses.starts, clauses.ends, 0)
        each = (passages.take(passages.topics == topic).with_topics(np.zeros(1)) for topic in topics)
        return clauses.terms, [np.flatnonzero(every.among(own)) for own in each]

    @cached_property
    def automatic_names(self) -> list[str]:
        """For each topic, a phrase that its documents use and that names no other; or else its top words."""
        names = [topic.found_name for topic in self.topics]
        wanted = [topic for topic, name in enumerate(names) if not name]
        if not wanted:
            return names
        words = [self.top_words(topic, _NAMING_WORDS, relevance=RELEVANCE) for topic in wanted]
        phrases = phrase_names(*self._to_name(wanted), taken=names, top_words=words)
        for topic, phrase, top in zip(wanted, phrases, words, strict=True):
            name = phrase or SEPARATOR.join(top[:2])
            names[topic] = f"{name} {topic + 1}" if name in names else name
        return names

    @cached_property
    def named(self) -> "TopicModel":
        """The same model with its automatic names written in its topics, so that its copies keep them."""
        if all(topic.found_name for topic in self.topics):
            return self
        pairs = zip(self.topics, self.automatic_names, strict=True)
        return replace(self, topics=tuple(replace(topic, found_name=name) for topic, name in pairs))

    @cached_property
    def names(self) -> list[str]:
        """Each topic's name: the one that it was given, or an automatic one. No two are the same."""
        given, names = {topic.name for topic in self.topics}, list[str]()
        for k, topic in enumerate(self.topics):
            name = topic.name or self.automatic_names[k]
            is_taken = name in names or (not topic.name and name in given)
            names.append(f"{name} {k + 1}" if is_taken else name)
        return names

    @property
    def titles(self) -> list[str]:
        """Each topic's number and name, as every view and export shows them."""
        return [f"{topic + 1}. {name}" for topic, name in enumerate(self.names)]

    def titled(self, table: pd.DataFrame, column: str = "topic") -> pd.DataFrame:
        """`table` with the titles of the topics in `column` beside it, as COLUMN_title; "" for -1."""
        table, titles = table.copy(deep=False), np.array([*self.titles, ""], object)
        table.insert(list(table).index(column) + 1, f"{column}_title", titles[table[column].to_numpy(int)])
        return table

    # New text

    def transform(self, texts: str | Iterable[str]) -> np.ndarray:
        """(texts, topics): the topic weights of new `texts`; all zero for one that has no topic."""
        new = Corpus.from_texts([texts] if isinstance(texts, str) else texts)
        if self.is_of_mentions:
            return mixtures(self.mentions_in(new.texts).by_document(len(new), self.n_topics))
        return self.fold_in(self.terms.count(new.texts))

    def mentions_in(self, texts: Sequence[str]) -> Mentions:
        """The mentions in new `texts`, under a model that `is_of_mentions`."""
        corpus = replace(Corpus.from_texts(texts), batches=np.full(len(texts), _LAST_BATCH))
        terms = extended_terms(self.terms.take(np.arange(0)), corpus)
        return self.edits.applied_to_mentions(coded(self.fit, terms), self.fit, terms)

    def fold_in(self, counts: sp.csr_matrix, *, batches: np.ndarray | None = None) -> np.ndarray:
        """The weights of texts whose `counts` follow the vocabulary or the lexicon.

        Their `batches` say which corrections hold for them; by default all do.
        """
        counts, n_columns = sp.csr_matrix(counts), len(self.terms.lexicon)
        if counts.shape[1] not in (self.terms.n_words, n_columns):
            raise TextvizError("models.other_columns", given=counts.shape[1], words=self.terms.n_words)
        counts = sp.csr_matrix((counts.data, counts.indices, counts.indptr), (counts.shape[0], n_columns))
        batches = np.full(counts.shape[0], _LAST_BATCH) if batches is None else batches
        return self.edits.applied(scored(self.fit, counts), Texts(self.fit, self.terms, counts, batches))

    def summary(self) -> tuple[str, pd.DataFrame]:
        line = say(
            "models.summary", method=self.settings.method, topics=self.n_topics, documents=len(self.terms)
        )
        first = self.shown[:20]
        return line, pd.DataFrame(
            {
                "topic": [self.titles[k] for k in first],
                "documents": self.sizes[first],
                "document_share": self.document_shares[first].round(3),
                "words": [" ".join(self.top_words(k)) for k in first],
            }
        )
