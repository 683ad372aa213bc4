"""The topics, their words and their documents. Hidden topics are left out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.models.topic_model import RELEVANCE, TopicModel

OPENING = 80  # characters
LEAST_WEIGHT = 0.2


def topic_table(model: TopicModel, n_words: int = 10, *, relevance: float = RELEVANCE) -> pd.DataFrame:
    """number, name, share (of the tokens), documents (that it leads) and words; indexed by topic."""
    shown = model.shown
    return pd.DataFrame(
        {
            "number": [topic + 1 for topic in shown],
            "name": [model.names[topic] for topic in shown],
            "share": model.shares[shown],
            "documents": np.bincount(model.leading + 1, minlength=model.n_topics + 1)[1:][shown],
            "words": [", ".join(model.top_words(topic, n_words, relevance=relevance)) for topic in shown],
        },
        index=shown,
    )


def word_table(model: TopicModel, topic: int, n: int = 15, *, relevance: float = RELEVANCE) -> pd.DataFrame:
    """word, probability, in_topic (its expected uses in the topic) and count (its uses in the corpus)."""
    words = model.top_words(topic, n, relevance=relevance)
    columns = [model.terms.word_ids[word] for word in words]
    count = model.terms.frequencies[columns]
    in_topic = count * _topic_given_word(model, columns)[topic]
    return pd.DataFrame(
        {"word": words, "probability": model.topic_term[topic, columns], "in_topic": in_topic, "count": count}
    )


def _topic_given_word(model: TopicModel, columns: list[int]) -> np.ndarray:
    joint = model.shares[:, None] * model.topic_term[:, columns]
    return joint / np.maximum(joint.sum(0), 1e-300)


def word_topics(model: TopicModel, word: str) -> pd.DataFrame:
    """word (as the model spells it), topic, share (of the word's uses) and probability, largest first."""
    terms = model.terms
    if (column := terms.column(word)) is None:
        raise TextvizError("topics.unknown_word", word=word)
    shown = model.shown
    table = pd.DataFrame(
        {
            "word": terms.vocabulary[column],
            "topic": shown,
            "share": _topic_given_word(model, [column])[shown, 0],
            "probability": model.topic_term[shown, column],
        }
    )
    return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def document_table(model: TopicModel, rows: Sequence[int] | np.ndarray | None = None) -> pd.DataFrame:
    """id, labels, date (if the corpus has any), opening, leading_topic (its number; missing for an empty
    document) and a column of weights under each topic's title; indexed by row.

    Hidden topics are kept, so that a row's weights sum to 1.
    """
    corpus = model.terms.corpus
    kept = np.arange(len(corpus)) if rows is None else np.asarray(rows, int)
    days = np.where(np.isnat(corpus.dates[kept]), "", corpus.dates[kept].astype(str))
    about = pd.DataFrame(
        {
            "id": [corpus.ids[row] for row in kept],
            "labels": ["; ".join(corpus.labels[row]) for row in kept],
            **({} if np.isnat(corpus.dates).all() else {"date": days}),
            "opening": [" ".join(corpus.texts[row][: 4 * OPENING].split())[:OPENING] for row in kept],
            "leading_topic": pd.arrays.IntegerArray(model.leading[kept] + 1, model.leading[kept] < 0),
        },
        index=kept,
    )
    return pd.concat([about, pd.DataFrame(model.doc_topic[kept], kept, model.titles)], axis=1)


def least_weight(model: TopicModel, topics: int | Sequence[int]) -> float:
    """The weight from which a document shows these topics: less for those that fill no document."""
    return min(LEAST_WEIGHT, float(model.doc_topic[:, np.atleast_1d(topics)].sum(1).max()) / 2)


def leading_documents(
    model: TopicModel,
    topics: int | Sequence[int],
    n: int | None = 10,
    *,
    rows: Sequence[int] | np.ndarray | None = None,
) -> pd.DataFrame:
    """doc (row number) and weight of the documents, among `rows`, that show one or several topics best.

    A document of three words can be all one topic by chance, so the order is by weight shrunk towards zero
    for short documents. Those under the `least_weight` are left out, and exact duplicates are given once.
    """
    lengths = np.diff(model.terms.counts.indptr)
    kept = np.arange(len(lengths)) if rows is None else np.asarray(rows, int)
    weight = model.doc_topic[np.ix_(kept, np.atleast_1d(topics))].sum(1)
    score = weight * lengths[kept] / (lengths[kept] + 5)
    order = np.flatnonzero((score > 0) & (weight >= least_weight(model, topics)))
    order = order[np.argsort(-score[order], kind="stable")]
    order = order[~pd.Index(model.terms.corpus.first_copies[kept[order]]).duplicated()][:n]
    return pd.DataFrame({"doc": kept[order], "weight": weight[order]})


def marked_words(model: TopicModel, topics: int | Sequence[int], relevance: float = RELEVANCE) -> list[str]:
    """The words to highlight in the documents of one or several topics."""
    return [word for k in np.atleast_1d(topics) for word in model.top_words(k, 30, relevance=relevance)]
