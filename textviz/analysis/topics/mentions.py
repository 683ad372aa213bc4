"""The passages behind the counts."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from textviz import han
from textviz.analysis.passages import Mark, Passage, around
from textviz.cache import cached
from textviz.checks import require_type
from textviz.models.codebook.code import Code
from textviz.models.codebook.coder import Coder
from textviz.models.independence import documents_of
from textviz.models.passages import FOUND_BY, Mentions
from textviz.models.subjects import names_a_subject
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms


def mention_table(model: TopicModel) -> pd.DataFrame:
    """A row for each passage that is counted under a topic, in reading order.

    model  a TopicModel. Where documents count under their main subject, the passage is the whole document.

    The columns are doc (row number), topic, topic_title, start, end, text (as written), tone (from -1 to 1)
    and found_by ("rule", "learning" or "user").
    """
    require_type("model", model, TopicModel)
    own = model.passages
    columns = {
        "doc": own.rows,
        "topic": own.topics.astype(int),
        "start": own.starts,
        "end": own.ends,
        "text": pd.array(own.texts(model.terms), "str"),
        "tone": model.tones,
        "found_by": pd.array(np.array(FOUND_BY, object)[own.found_by], "str"),
    }
    return model.titled(pd.DataFrame(columns))


def mention_marks(mentions: Mentions, row: int, topics: Collection[int]) -> list[Mark]:
    """Where the document `row` mentions any of the `topics`."""
    own = mentions.take(np.arange(*np.searchsorted(mentions.rows, [row, row + 1])))
    marks = zip(own.starts.tolist(), own.ends.tolist(), own.topics.tolist(), strict=True)
    return [mark for mark in marks if mark[2] in topics]


def in_context(text: str, marks: list[Mark], width: int) -> Passage:
    """About `width` letters of `text`, round the first of the `marks`."""
    sample = text[:1000]
    start, end, _ = marks[0]
    return around(text, marks, start, end, round(width * (len(sample) + 1) / (han.width(sample) + 1)))


def word_mentions(model: TopicModel, word: str) -> pd.DataFrame:
    """topic and share: how many of the uses of `word` are in its mentions. The largest comes first."""
    own, column = model.passages, model.terms.word_ids[word]
    uses = own.counts(model.terms)[:, column].toarray().ravel()
    shares = np.bincount(own.topics, uses, model.n_topics) / model.terms.frequencies[column]
    return pd.DataFrame({"topic": np.argsort(-shares, kind="stable"), "share": -np.sort(-shares)})


def with_word(model: TopicModel, topic: int, word: str) -> tuple[TopicModel, np.ndarray]:
    """The rows that use `word` of `topic`, and a model whose mentions of it are only those with the word."""
    column = model.terms.word_ids[word]
    if not model.is_of_mentions:
        return model, model.terms.counts[:, column].nonzero()[0]
    own, kept = model.passages, model.passages.topics != topic
    kept[~kept] = own.take(~kept).counts(model.terms)[:, column].toarray().ravel() > 0
    narrowed = model.keeping(kept)
    return narrowed, np.flatnonzero(narrowed.members[:, topic])


def clauses_with(terms: Terms, phrases: Collection[str]) -> np.ndarray:
    """(clauses, 3): the row, start and end of each clause in which a code finds any of the `phrases`."""
    found = Coder(terms, (Code("new", tuple(phrases), by_name=False),), learn=False).mentions(terms)
    return np.column_stack([found.rows, found.starts, found.ends])


def uncounted(model: TopicModel) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the rows of documents that no topic counts: those that name a subject, and those that do not.

    Only a model of mentions tells the two apart.
    """
    documents = documents_of(model.terms.corpus)
    left = model.unclear & ~documents.sums(model.members.sum(1) > 0)[documents.of_row]
    if not model.is_of_mentions:
        return left, np.zeros_like(left)
    has_subject = documents.sums(cached(names_a_subject, model.terms))[documents.of_row]
    return left & has_subject, left & ~has_subject
