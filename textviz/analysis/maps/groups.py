"""The groups by which a map is coloured, where their names belong, and the words of its smaller parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
import scipy.sparse as sp

from textviz.analysis.maps.layout import MapLayout
from textviz.arrays import largest, sample
from textviz.checks import require_type
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel

MOST_GROUPS = 20  # the colours that can be told apart
MOST_NAMED = 40
_OWN_PART = 1 / 3  # a group's regions are where it has this share of the documents
_GRIDS, _READ = (6, 12, 24, 48), 20_000  # squares across the map, for local words; the documents to read


@dataclass(frozen=True, eq=False)
class Groups:
    """Documents sorted into named groups, each into one at most."""

    of: np.ndarray  # (documents,): a place in `names`, which is also its colour, or -1
    names: list[str]


def by_topic(model: TopicModel) -> Groups:
    """By the topic in `model` that a document counts under. Of several, it takes the one that marks it most.

    By mentions alone, a topic that most documents raise would cover the map.
    """
    if model.is_of_mentions:
        marking = np.zeros(model.doc_topic.shape)
        marking[:, model.shown] = (model.doc_topic / np.sqrt(model.sizes + 1))[:, model.shown]
        return Groups(np.where(marking.any(1), marking.argmax(1), -1), model.titles)
    counted = model.clear & np.isin(model.leading, model.shown)
    return Groups(np.where(counted, model.leading, -1), model.titles)


def by_label(corpus: Corpus, foremost: Sequence[str] = ()) -> Groups:
    """By the largest labels of `corpus`. A document with several takes one of `foremost`, or its rarest."""
    require_type("corpus", corpus, Corpus)
    wanted = [name for name in dict.fromkeys(foremost) if name in corpus.label_rows][-MOST_GROUPS:]
    names = [name for name in corpus.label_rows if name not in wanted][: MOST_GROUPS - len(wanted)] + wanted
    of = np.full(len(corpus), -1)
    for number, name in enumerate(names):
        of[corpus.label_rows[name]] = number
    return Groups(of, names)


def main_groups(groups: Groups) -> np.ndarray:
    """The numbers of the largest groups that have documents, largest first."""
    sizes = np.bincount(groups.of[groups.of >= 0], minlength=len(groups.names))
    return largest(sizes, min(MOST_NAMED, int(np.count_nonzero(sizes))))


def regions(layout: MapLayout, groups: Groups, cells: int = 48) -> list[tuple[int, np.ndarray]]:
    """Each large group's number, and a place in its largest region: where it is densest and least mixed."""
    points, of = layout.docs[layout.drawn], groups.of[layout.drawn]
    cell = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-9) * (cells - 1)).astype(int) @ [cells, 1]

    def density(chosen: np.ndarray) -> np.ndarray:
        counts = np.bincount(chosen, minlength=cells**2).astype(float)
        return scipy.ndimage.gaussian_filter(counts.reshape(cells, cells), 2).ravel()

    everyone, found = density(cell), []
    for group in main_groups(groups):
        if len(own := cell[of == group]):
            dense = density(own)
            region = scipy.ndimage.label((dense > _OWN_PART * everyone).reshape(cells, cells))[0].ravel()[own]
            in_largest = region == np.bincount(region, region > 0).argmax()
            fitness = in_largest * dense[own] ** 2 / everyone[own]
            found.append((int(group), points[of == group][fitness.argmax()]))
    return found


def local_words(layout: MapLayout) -> list[tuple[str, float, float]]:
    """The word that best marks each square of ever finer grids, and where its documents lie; coarse first."""
    terms, rows = layout.space.terms, sample(layout.placed, _READ)
    points, holds = layout.docs[rows], (terms.counts[rows] > 0).astype(np.float32)
    usual, by_word = np.asarray(holds.mean(0)).ravel(), holds.tocsc()
    found: list[tuple[str, float, float]] = []
    for across in _GRIDS:
        square = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-9) * across).astype(int)
        square = np.minimum(square, across - 1) @ [across, 1]
        within = sp.csr_matrix((np.ones(len(rows), np.float32), (square, np.arange(len(rows)))))
        counts = (within @ holds).tocoo()
        lift = counts.data / np.bincount(square)[counts.row] / usual[counts.col]
        score = np.where(counts.data >= 3, counts.data * np.log(lift / 2), 0)
        order = np.flatnonzero(score > 0)
        order = order[np.argsort(-score[order], kind="stable")]
        for best in order[np.sort(np.unique(counts.row[order], return_index=True)[1])]:
            word = counts.col[best]
            users = by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]]
            x, y = np.median(points[users[square[users] == counts.row[best]]], axis=0).tolist()
            found.append((terms.vocabulary[word], round(x, 4), round(y, 4)))
    return found
