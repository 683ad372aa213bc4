"""How topics relate: to those of another fit, and to each other.

Two fits of the same documents are matched by the correlation of their weights over those, which serves LSI
too. Fits of different documents are matched by their words.
The map and the tree of one fit rest on the Hellinger distance between the topics' word distributions.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from textviz.arrays import largest, unit_rows
from textviz.checks import require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.space import DocumentSpace
from textviz.models.topic_model import RELEVANCE, TopicModel

_RELATED = 0.2  # a lower correlation is no match
_WORDS = 8


def correlations(first: TopicModel, second: TopicModel | DocumentSpace) -> np.ndarray:
    """(first's topics, second's topics or dimensions)"""
    weights = second.doc_topic if isinstance(second, TopicModel) else second.doc_directions
    a, b = (x[first.leading >= 0] for x in (first.doc_topic, weights))
    a, b = a - a.mean(0), b - b.mean(0)
    return a.T @ b / np.maximum(np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)), 1e-6)


def word_similarities(first: TopicModel, second: TopicModel) -> np.ndarray:
    """(first's topics, second's topics): from 0 for no telling word in common to 1 for the same words.

    It is the cosine between the topics' excess over their corpora's words, on the square-root scale. So the
    words that are common everywhere make no two topics alike.
    """
    words = pd.Index(first.terms.vocabulary).union(pd.Index(second.terms.vocabulary))
    spread = np.zeros((first.n_topics + second.n_topics, len(words)))
    usual = np.zeros(len(words))
    for model, rows in ((first, slice(first.n_topics)), (second, slice(first.n_topics, None))):
        columns = words.get_indexer(pd.Index(model.terms.vocabulary))
        spread[rows, columns] = model.topic_term
        usual[columns] += model.word_shares / 2
    excess = unit_rows(np.maximum(np.sqrt(spread) - np.sqrt(usual), 0))
    return excess[: first.n_topics] @ excess[first.n_topics :].T


def _similarities(first: TopicModel, second: TopicModel | DocumentSpace) -> np.ndarray:
    if first.terms.corpus.texts == second.terms.corpus.texts:
        return correlations(first, second)
    if not isinstance(second, TopicModel):
        raise TextvizError("topics.other_documents")
    return word_similarities(first, second)


def compare(first: TopicModel, second: TopicModel | DocumentSpace) -> pd.DataFrame:
    """Matches the topics of two fits.

    first   a TopicModel
    second  another TopicModel, or a DocumentSpace such as LSI's of the same documents

    The columns are first and second (topics, or -1 for none), each with its title; similarity; sign;
    first_words and second_words. The similarity is the correlation of the topics' weights or, where the fits
    have different documents, the likeness of their words.

    Topics are paired one to one, and each that is left over then joins its closest, which shows a split or a
    fusion. A dimension has two ends: `sign` says which one matches, and the words are that end's.
    """
    require_type("first", first, TopicModel)
    require_type("second", second, TopicModel, DocumentSpace)
    signed = _similarities(first, second)
    similar = signed if isinstance(second, TopicModel) else np.abs(signed)
    ours, theirs = scipy.optimize.linear_sum_assignment(
        np.where(similar < _RELATED, 0, similar), maximize=True
    )
    pairs = {pair for pair in zip(ours, theirs, strict=True) if similar[pair] >= _RELATED}
    left, right = {a for a, _ in pairs}, {b for _, b in pairs}
    pairs |= {(a, x.argmax() if x.max() >= _RELATED else -1) for a, x in enumerate(similar) if a not in left}
    pairs |= {
        (x.argmax() if x.max() >= _RELATED else -1, b) for b, x in enumerate(similar.T) if b not in right
    }
    rows = []
    for a, b in sorted(pairs, key=lambda pair: (pair[0] < 0, pair[0], -similar[pair], pair[1])):
        matched = min(a, b) >= 0
        sign = -1 if matched and signed[a, b] < 0 else 1
        if a not in first.hidden:
            words = [", ".join(x) for x in (side_words(first, a), side_words(second, b, sign))]
            rows.append((a, b, similar[a, b] if matched else np.nan, sign, *words))
    columns = ["first", "second", "similarity", "sign", "first_words", "second_words"]
    table = first.titled(pd.DataFrame(rows, columns=columns), "first")
    if isinstance(second, TopicModel):
        return second.titled(table, "second")
    ends = [
        f"dim {x.second + 1} {'+' if x.sign > 0 else '−'}" if x.second >= 0 else ""
        for x in table.itertuples()
    ]
    table.insert(3, "second_title", ends)
    return table


def side_words(fit: TopicModel | DocumentSpace, topic: int, sign: int = 1, n: int = _WORDS) -> list[str]:
    """The top words of a topic, or of one end of a dimension."""
    if topic < 0:
        return []
    if isinstance(fit, TopicModel):
        return fit.top_words(topic, n, relevance=RELEVANCE)
    if (points := fit.word_points) is None:
        return []
    return [fit.terms.lexicon[i] for i in largest(sign * points[:, topic], n)]


def topic_words(model: TopicModel, n: int = 10) -> pd.DataFrame:
    """The topics side by side, as papers print them.

    model  a TopicModel
    n      how many words of each

    After the column rank, each topic has two: its likeliest words under its title, and their probabilities
    under "p (NUMBER)".
    """
    require_type("model", model, TopicModel)
    require_whole("n", n, 1)
    columns = {}
    for topic in model.shown:
        words = model.top_words(topic, n)
        chances = model.topic_term[topic, [model.terms.word_ids[word] for word in words]]
        columns[model.titles[topic]] = pd.Series(words, dtype=str)
        columns[f"p ({topic + 1})"] = pd.Series(chances)
    table = pd.DataFrame(columns)
    table.insert(0, "rank", table.index + 1)
    return table


def end_rows(space: DocumentSpace, dimension: int, sign: int) -> np.ndarray:
    """The documents at one end of a dimension, the farthest out first."""
    reach = sign * space.doc_points[:, dimension]
    return np.argsort(-reach, kind="stable")[: np.count_nonzero(reach > 0)]


@dataclass(frozen=True)
class Branch:
    """One topic of the tree, or two branches joined."""

    topics: tuple[int, ...]
    distance: float  # at which its two children join; 0 for a single topic
    place: float  # along the row of leaves
    children: tuple[int, ...] = ()  # positions in the list of branches


def topic_distances(model: TopicModel) -> np.ndarray:
    """(shown, shown): 0 for the same words in the same amounts, 1 for no word in common."""
    roots = np.sqrt(model.topic_term[model.shown], dtype=np.float32)
    distances = np.sqrt(np.clip(1 - roots @ roots.T, 0, 1), dtype=float)
    np.fill_diagonal(distances, 0)
    return distances


def topic_map(model: TopicModel) -> pd.DataFrame:
    """topic, x, y and share: the plane that keeps the most of the distances between topics."""
    squares = topic_distances(model) ** 2
    values, vectors = np.linalg.eigh(
        (squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()) / 2
    )
    places = np.zeros((len(squares), 2))
    places[:, : len(squares)] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    places *= np.where(places[0] > 0, -1, 1)  # an axis has no sign of its own
    shown = model.shown
    table = pd.DataFrame({"topic": shown, "x": places[:, 0], "y": places[:, 1], "share": model.shares[shown]})
    return model.titled(table)


def topic_tree(model: TopicModel) -> list[Branch]:
    """The single topics, then each joining of two branches, the closest first."""
    shown = model.shown
    if len(shown) < 2:
        return [Branch((topic,), 0.0, 0.0) for topic in shown]
    joins = scipy.cluster.hierarchy.linkage(topic_distances(model)[np.triu_indices(len(shown), 1)], "average")
    places = np.argsort(scipy.cluster.hierarchy.leaves_list(joins))
    tree = [Branch((topic,), 0.0, float(place)) for topic, place in zip(shown, places, strict=True)]
    for left, right, distance, _ in joins:
        a, b = tree[int(left)], tree[int(right)]
        topics = tuple(sorted(a.topics + b.topics))
        tree.append(Branch(topics, float(distance), (a.place + b.place) / 2, (int(left), int(right))))
    return tree
