"""The topics, their words and their documents."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textviz.arrays import row_numbers
from textviz.cache import cached
from textviz.checks import require_type, require_whole, require_within
from textviz.errors import TextvizError
from textviz.models.independence import documents_of
from textviz.models.topic_model import RELEVANCE, TopicModel
from textviz.models.typical import typical_sentences
from textviz.text.terms import Terms

OPENING = 80  # characters
LEAST_WEIGHT = 0.2
_SENTENCE = 240  # characters


def topic_table(model: TopicModel, n_words: int = 10, *, relevance: float = RELEVANCE) -> pd.DataFrame:
    """The topics, from the one with most documents down; indexed by topic.

    model      a TopicModel
    n_words    how many words each topic lists
    relevance  ranks the words by probability (1), by lift (0) or in between

    The columns are number, name, documents (those counted under it), document_share (of those that have an
    answer), share (of the tokens), words, and a typical sentence.
    """
    require_type("model", model, TopicModel)
    require_whole("n_words", n_words, 0)
    require_within("relevance", relevance, 0, 1)
    shown = by_size(model)
    return pd.DataFrame(
        {
            "number": [topic + 1 for topic in shown],
            "name": [model.names[topic] for topic in shown],
            "documents": model.sizes[shown],
            "document_share": model.document_shares[shown],
            "share": model.shares[shown],
            "words": [", ".join(model.top_words(topic, n_words, relevance=relevance)) for topic in shown],
            "sentence": [sentence_of(model, topic) for topic in shown],
        },
        index=shown,
    )


def by_size(model: TopicModel) -> list[int]:
    """The shown topics of `model`, from the one with most documents down."""
    return sorted(model.shown, key=lambda topic: -model.sizes[topic])


def sentence_of(model: TopicModel, topic: int) -> str:
    """The typical sentence of a `topic` of `model`, on one line; "" if it has no documents."""
    if not (place := cached(typical_sentences, model)[topic]):
        return ""
    row, start, end = place
    sentence = " ".join(model.terms.corpus.texts[row][start:end].split())
    return sentence if len(sentence) <= _SENTENCE else f"{sentence[:_SENTENCE]}…"


def word_table(model: TopicModel, topic: int, n: int = 15, *, relevance: float = RELEVANCE) -> pd.DataFrame:
    """word, probability, in_topic (its expected uses in the topic) and count (its uses in the corpus)."""
    words = model.top_words(topic, n, relevance=relevance)
    columns = [model.terms.word_ids[word] for word in words]
    count = model.terms.frequencies[columns]
    if model.is_of_mentions:
        own = model.passages.take(model.passages.topics == topic)
        in_topic = own.counts(model.terms)[:, columns].sum(0).A1
    else:
        in_topic = count * _topic_given_word(model, columns)[topic]
    return pd.DataFrame(
        {"word": words, "probability": model.topic_term[topic, columns], "in_topic": in_topic, "count": count}
    )


def word_shares(model: TopicModel, topic: int, words: Sequence[str]) -> pd.Series:
    """The share of a topic's documents that use each word in its passages, the largest first."""
    own = model.passages.take(model.passages.topics == topic)
    uses = own.counts(model.terms)[:, [model.terms.word_ids[word] for word in words]].toarray() > 0
    documents = documents_of(model.terms.corpus).of_row[own.rows]
    return pd.DataFrame(uses, columns=words).groupby(documents).any().mean().sort_values(ascending=False)


def _topic_given_word(model: TopicModel, columns: list[int]) -> np.ndarray:
    joint = model.shares[:, None] * model.topic_term[:, columns]
    return joint / np.maximum(joint.sum(0), 1e-300)


def word_topics(model: TopicModel, word: str) -> pd.DataFrame:
    """How a word's uses are shared among the topics, the largest share first.

    model  a TopicModel
    word   as typed: it is read as the corpus was

    The columns are word (as the model spells it), topic, topic_title, share, probability and hidden. Hidden
    topics are kept, so that the shares sum to 1.
    """
    require_type("model", model, TopicModel)
    terms, topics = model.terms, np.arange(model.n_topics)
    columns = typed_columns(terms, word)
    if len(columns) > 1:
        raise TextvizError("topics.several_words", words=", ".join(terms.lexicon[i] for i in columns))
    table = pd.DataFrame(
        {
            "word": terms.lexicon[columns[0]],
            "topic": topics,
            "share": _topic_given_word(model, columns)[:, 0],
            "probability": model.topic_term[:, columns[0]],
            "hidden": np.isin(topics, model.hidden),
        }
    )
    return model.titled(table).sort_values("share", ascending=False, kind="stable", ignore_index=True)


def typed_columns(terms: Terms, typed: str) -> list[int]:
    """The vocabulary's column for what was typed, or one for each of its words. None may be missing."""
    require_type("word", typed, str)
    typed = typed.strip()
    if not typed:
        raise TextvizError("topics.no_word")
    if (column := terms.column(typed)) is not None:
        return [column]
    words = list(dict.fromkeys(span.word for span in terms.analyse(typed)))
    if len(words) < 2:  # a part of what was typed would be another word's answer
        raise TextvizError("topics.unknown_word", word=typed)
    for word in words:
        if terms.word_ids.get(word, terms.n_words) >= terms.n_words:
            raise TextvizError("topics.unknown_word", word=word)
    return [terms.word_ids[word] for word in words]


def document_table(model: TopicModel, rows: Sequence[int] | np.ndarray | None = None) -> pd.DataFrame:
    """Each document's topic weights; indexed as the DataFrame that was read, or else by row.

    model  a TopicModel
    rows   the row numbers to list, or True or False for each document; all by default

    The columns are id, labels, date (if the corpus has any), opening, leading_topic (its number from 1, or
    missing for a document without words), clear (whether it counts under that topic) and a weight under each
    topic's title. Hidden topics are kept, so that a row's weights sum to 1. Where a document can count under
    several topics, counted_under has all their numbers.
    """
    require_type("model", model, TopicModel)
    corpus = model.terms.corpus
    kept = np.arange(len(corpus)) if rows is None else row_numbers(rows, len(corpus))
    about = corpus.listing(kept, OPENING).set_axis(kept)
    if np.isnat(corpus.dates).all():
        about = about.drop(columns="date")
    if model.mentions is not None:
        about["counted_under"] = ["; ".join(map(str, np.flatnonzero(x) + 1)) for x in model.members[kept]]
    about["leading_topic"] = pd.arrays.IntegerArray(model.leading[kept] + 1, model.leading[kept] < 0)
    about["clear"] = model.clear[kept]
    table = pd.concat([about, pd.DataFrame(model.doc_topic[kept], kept, model.titles)], axis=1)
    frame = (corpus if corpus.whole is None else corpus.whole).frame
    return table if frame is None else table.set_axis(frame.index[corpus.whole_rows[kept]])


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
    """doc (row number) and weight of the documents that show some topics best.

    model   a TopicModel
    topics  one topic or several, counted from 0; the weights of several are added
    n       how many documents at most; None for all
    rows    the row numbers among which to look, or True or False for each document; all by default

    A document of three words can be all one topic by chance, so the order is by weight shrunk towards zero
    for short documents, and for those with no word of the automatic name. Those under the `least_weight` are
    left out, and exact duplicates are given once.
    """
    require_type("model", model, TopicModel)
    topics = model.checked(topics)
    lengths = np.diff(model.terms.counts.indptr)
    kept = np.arange(len(lengths)) if rows is None else row_numbers(rows, len(lengths))
    weight = model.doc_topic[kept[:, None], topics].sum(1)
    words = model.terms.count(model.automatic_names[topic] for topic in topics).indices
    named = model.terms.counts[:, words[words < model.terms.n_words]].getnnz(1)[kept] > 0
    score = weight * lengths[kept] / (lengths[kept] + 5) * np.where(named, 1, 0.75)
    order = np.flatnonzero((score > 0) & (weight >= least_weight(model, topics)))
    order = order[np.argsort(-score[order], kind="stable")]
    order = order[~pd.Index(model.terms.corpus.first_copies[kept[order]]).duplicated()][:n]
    return pd.DataFrame({"doc": kept[order], "weight": weight[order]})


def _spread(rows: np.ndarray, weights: np.ndarray, n: int | None) -> pd.DataFrame:
    """`rows` in an order whose every beginning is spread evenly over the weights: the median comes first."""
    golden_steps = (0.5 + np.arange(len(rows)) * (np.sqrt(5) - 1) / 2) % 1
    order = np.argsort(-weights, kind="stable")[golden_steps.argsort().argsort()][:n]
    return pd.DataFrame({"doc": rows[order], "weight": weights[order]})


def typical_documents(
    model: TopicModel, topic: int, n: int | None = 10, *, rows: Sequence[int] | np.ndarray | None = None
) -> pd.DataFrame:
    """doc (row number) and weight of documents that a topic counts, the sure and the less sure alike.

    model  a TopicModel
    topic  counted from 0
    n      how many documents at most; None for all that it counts
    rows   the row numbers among which to look, or True or False for each document; all by default
    """
    require_type("model", model, TopicModel)
    require_whole("topic", topic, 0, model.n_topics - 1)
    if n is not None:
        require_whole("n", n, 0)
    counted = np.flatnonzero(model.members[:, topic])
    if rows is not None:
        counted = np.intersect1d(counted, row_numbers(rows, len(model.terms)))
    return _spread(counted, model.doc_topic[counted, topic], n)


def unclear_documents(model: TopicModel, n: int | None = 10) -> pd.DataFrame:
    """doc (row number) and largest weight of documents that fit no topic clearly.

    model  a TopicModel
    n      how many documents at most; None for all
    """
    require_type("model", model, TopicModel)
    if n is not None:
        require_whole("n", n, 0)
    rows = np.flatnonzero(model.unclear)
    return _spread(rows, model.doc_topic[rows].max(1), n)


def topic_labels(model: TopicModel) -> dict[str, tuple[str, ...]]:
    """Each shown topic's name, with the ids of the documents that it counts: a Refinement's `added_labels`.

    model  a TopicModel
    """
    require_type("model", model, TopicModel)
    labels: dict[str, tuple[str, ...]] = {}
    for topic in model.shown:
        if ids := tuple(model.terms.corpus.ids[row] for row in np.flatnonzero(model.members[:, topic])):
            labels[model.names[topic]] = labels.get(model.names[topic], ()) + ids
    return labels


def marked_words(model: TopicModel, topics: int | Sequence[int], relevance: float = RELEVANCE) -> list[str]:
    """The words to highlight in the documents of one or several topics."""
    return [word for k in np.atleast_1d(topics) for word in model.top_words(k, 30, relevance=relevance)]
