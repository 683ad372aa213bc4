"""How topics relate: a map by principal coordinates, and a tree by average linkage.

Both rest on the Hellinger distance between the topics' word distributions.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textviz.models.topic_model import TopicModel


@dataclass(frozen=True)
class Branch:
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
    return pd.DataFrame({"topic": shown, "x": places[:, 0], "y": places[:, 1], "share": model.shares[shown]})


def topic_tree(model: TopicModel) -> list[Branch]:
    """The single topics, then each joining of two branches, the closest first."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    shown = model.shown
    if len(shown) < 2:
        return [Branch((topic,), 0.0, 0.0) for topic in shown]
    joins = linkage(topic_distances(model)[np.triu_indices(len(shown), 1)], "average")
    places = np.argsort(leaves_list(joins))
    tree = [Branch((topic,), 0.0, float(place)) for topic, place in zip(shown, places, strict=True)]
    for left, right, distance, _ in joins:
        a, b = tree[int(left)], tree[int(right)]
        topics = tuple(sorted(a.topics + b.topics))
        tree.append(Branch(topics, float(distance), (a.place + b.place) / 2, (int(left), int(right))))
    return tree
