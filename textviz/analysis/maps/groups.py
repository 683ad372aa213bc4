"""The groups by which a map is coloured, and where on the map each group's name belongs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from textviz.analysis.maps.layout import Layout
from textviz.arrays import largest
from textviz.checks import require_type
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel

MOST_GROUPS = 20  # the colours that can be told apart


@dataclass(frozen=True, eq=False)
class Groups:
    """Documents sorted into named groups, each into one at most."""

    of: np.ndarray  # (documents,): a place in `names`, which is also its colour, or -1
    names: list[str]


def by_topic(model: TopicModel) -> Groups:
    """By the leading topic in `model`."""
    return Groups(np.where(np.isin(model.leading, model.shown), model.leading, -1), model.titles)


def by_label(corpus: Corpus, foremost: Sequence[str] = ()) -> Groups:
    """By the largest labels of `corpus`. A document with several takes one of `foremost`, or its rarest."""
    require_type("corpus", corpus, Corpus)
    wanted = [name for name in dict.fromkeys(foremost) if name in corpus.label_rows][-MOST_GROUPS:]
    names = [name for name in corpus.label_rows if name not in wanted][: MOST_GROUPS - len(wanted)] + wanted
    of = np.full(len(corpus), -1)
    for number, name in enumerate(names):
        of[corpus.label_rows[name]] = number
    return Groups(of, names)


def main_groups(groups: Groups, most: int = MOST_GROUPS) -> np.ndarray:
    """The numbers of the largest groups that have documents, largest first."""
    sizes = np.bincount(groups.of[groups.of >= 0], minlength=len(groups.names))
    return largest(sizes, min(most, int(np.count_nonzero(sizes))))


def regions(layout: Layout, groups: Groups, most: int = 30, cells: int = 48) -> list[tuple[int, np.ndarray]]:
    """Each large group's number, and the place of its own where its documents are densest and least mixed."""
    points, of = layout.docs[layout.drawn], groups.of[layout.drawn]
    cell = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-9) * (cells - 1)).astype(int) @ [cells, 1]

    def density(chosen: np.ndarray) -> np.ndarray:
        counts = np.bincount(chosen, minlength=cells**2).astype(float)
        return gaussian_filter(counts.reshape(cells, cells), 2).ravel()

    everyone, found = density(cell), []
    for group in main_groups(groups, most):
        if len(own := cell[of == group]):
            fitness = density(own)[own] ** 2 / everyone[own]
            found.append((int(group), points[of == group][fitness.argmax()]))
    return found
