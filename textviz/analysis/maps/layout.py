"""Where words and documents lie: on two LSI dimensions, or by t-SNE (van der Maaten and Hinton 2008).

This t-SNE has attraction among nearest neighbours and exact repulsion. For the few thousand points of a map,
a plain loop over all pairs uses the processor's vectors and is several times as quick as a Barnes-Hut tree.
It also repeats on any number of cores, and can be cancelled.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import sample, unit_rows
from textviz.cache import cached
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.jit import Array, compiled_loosely
from textviz.models.engine.neighbours import nearest
from textviz.models.lsi import LsiSpace
from textviz.models.space import DocumentSpace
from textviz.threads import each, slices
from textviz.wording import Note, note

DRAWN = 100_000  # documents that a browser draws smoothly
ARRANGED = 5000  # documents that t-SNE arranges within a second or two
PERPLEXITY = 30
STEPS, EARLY_STEPS, EXAGGERATION = 500, 250, 12
_ROWS, _SMALLEST = 640, 1e-4  # points in one part of the work; the least standard deviation of a layout


@dataclass(frozen=True, eq=False, repr=False)
class MapLayout:
    """The places of a space's documents on a map, from `plane` or `neighbourhoods`."""

    space: DocumentSpace
    docs: np.ndarray  # (documents, 2); NaN for a document with no words, which has no place
    dims: tuple[int, int] | None = None  # of an LSI plane
    word_scale: float = 1.0  # on an LSI plane
    fitted: np.ndarray | None = None  # the rows that t-SNE arranged
    notes: tuple[Note, ...] = ()
    most_drawn: int = DRAWN

    @cached_property
    def placed(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.docs[:, 0]))

    @cached_property
    def drawn(self) -> np.ndarray:
        return sample(self.placed, self.most_drawn)

    def words(self, columns: np.ndarray) -> np.ndarray:
        """(words, 2) for columns of the vocabulary."""
        points = self.space.word_points
        assert points is not None
        return self.place(points[columns]) * self.word_scale

    def place(self, points: np.ndarray) -> np.ndarray:
        """(texts, 2) for texts that were folded into the space."""
        if self.dims:
            return _on_plane(points, self.dims)
        return _among(unit_rows(points), self.space.doc_directions[self.fitted], self.docs[self.fitted])

    def inside(self, outline: np.ndarray) -> np.ndarray:
        """All the documents, drawn or not, within a closed line of (points, 2), by the even-odd rule."""
        rows = np.flatnonzero(((outline.min(0) <= self.docs) & (self.docs <= outline.max(0))).all(1))
        rows = rows[np.argsort(self.docs[rows, 1])]
        (x, y), within = self.docs[rows].T.astype(float), np.zeros(len(rows), bool)
        for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, 0), strict=True):
            if y0 != y1:
                level = slice(*np.searchsorted(y, sorted((y0, y1))))
                within[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
        return np.sort(rows[within])


def _on_plane(points: np.ndarray, dims: tuple[int, int]) -> np.ndarray:
    """A space of one dimension is drawn as a line."""
    return np.stack([points[:, k] if k < points.shape[1] else np.zeros(len(points)) for k in dims], 1)


def _empty(space: DocumentSpace) -> tuple[np.ndarray, list[Note]]:
    empty = ~space.terms.filled
    return empty, [note("map.empty_left_out", n=int(empty.sum()))] if empty.any() else []


def _usual_dims(n_dims: int) -> tuple[int, int]:
    """The first dimension mostly reflects frequency, so it is skipped if there are two more."""
    return (1, 2) if n_dims > 2 else (0, 1)


def plane(space: LsiSpace, dims: tuple[int, int] | None = None) -> MapLayout:
    """The documents (V S) and words (U S) of an LSI `space` on the two `dims`, counted from 0."""
    require_type("space", space, LsiSpace)
    if dims is None:
        dims = _usual_dims(space.n_dims)
    elif not all(0 <= k < max(2, space.n_dims) for k in dims):
        raise TextvizError("map.no_such_dimension", n=space.n_dims)
    empty, notes = _empty(space)
    docs = _on_plane(space.doc_points, dims)
    # In a large corpus the leading words lie far beyond the documents, and would shrink them to a dot.
    reach = np.quantile(np.linalg.norm(docs[~empty], axis=1), 0.999)
    words = np.sort(np.linalg.norm(_on_plane(space.word_points, dims), axis=1))[-3:].mean()
    docs[empty] = np.nan
    return MapLayout(
        space, docs, dims, float(reach / words) if 0 < 1.5 * reach < words else 1.0, notes=tuple(notes)
    )


def tsne_rows(space: DocumentSpace) -> np.ndarray:
    """The documents to arrange, ordered by content so that their order in the corpus does not matter."""
    rows = np.flatnonzero(~_empty(space)[0])
    order = np.argsort(space.doc_directions[rows, 0], kind="stable")
    return rows[order[sample(np.arange(len(rows)), ARRANGED)]]


def tsne(directions: np.ndarray) -> np.ndarray:
    """(points, 2) for `directions` of length 1. It starts from two of their dimensions."""
    n, n_dims = directions.shape
    start = _on_plane(directions, _usual_dims(n_dims))
    if n < 4 or n_dims < 2:
        return start
    start = 1e-4 * (start / max(start.std(), 1e-9) + np.random.default_rng(0).normal(0, 0.01, start.shape))
    return _arrange(directions, start)


def neighbourhoods(space: DocumentSpace) -> MapLayout:
    """t-SNE of the documents' directions in `space`. Beyond ARRANGED, the rest are placed among a sample."""
    require_type("space", space, DocumentSpace)
    (empty, notes), fitted, directions = _empty(space), tsne_rows(space), space.doc_directions
    docs = np.full((len(empty), 2), np.nan, np.float32)
    # Cached by the directions alone, so that a new label, which makes a new corpus, keeps the picture.
    docs[fitted] = cached(tsne, directions[fitted])
    if len(rest := np.flatnonzero(~empty & np.isnan(docs[:, 0]))):
        docs[rest] = _among(directions[rest], directions[fitted], docs[fitted])
        notes.append(note("map.fitted_sample", n=len(rest)))
    return MapLayout(space, docs, fitted=fitted, notes=tuple(notes))


def _among(directions: np.ndarray, known: np.ndarray, places: np.ndarray, k: int = 6) -> np.ndarray:
    """Places each point amid the largest group of its `k` nearest known points, not between two groups."""
    reach = 0.04 * np.ptp(places, axis=0).max() + 1e-9
    near, cosines = nearest(lambda rows: directions[rows] @ known.T, len(directions), min(k, len(known)))
    at = places[near]
    together = np.linalg.norm(at[:, :, None] - at[:, None], axis=3) < reach
    company = together / (1.02 - cosines[:, None]) ** 2
    chosen = company[np.arange(len(at)), company.sum(2).argmax(1)]
    return (chosen[:, :, None] * at).sum(1) / chosen.sum(1, keepdims=True)


def _affinities(directions: np.ndarray, perplexity: float) -> sp.csr_matrix:
    """(points, points), symmetric and summing to 1, for points of length 1."""
    n, k = len(directions), min(len(directions) - 1, int(3 * perplexity + 1))

    def with_others(rows: slice) -> np.ndarray:
        cosines = directions[rows] @ directions.T
        np.fill_diagonal(cosines[:, rows], -np.inf)
        return cosines

    near, cosines = nearest(with_others, n, k)
    log_sharpness = np.zeros((n, 1), np.float32)
    for step in 8 / 2 ** np.arange(16, dtype=np.float32):  # bisection, for each point's perplexity
        energies = (cosines[:, :1] - cosines) * np.exp(log_sharpness)
        chances = np.exp(-energies)
        total = chances.sum(1, keepdims=True)
        entropy = np.log(total) + (chances * energies).sum(1, keepdims=True) / total
        log_sharpness += np.where(entropy > np.log(perplexity), step, -step)
    one_way = sp.csr_matrix(((chances / total).ravel(), near.ravel(), np.arange(n + 1) * k), (n, n))
    return ((one_way + one_way.T) / (2 * n)).astype(np.float32)


@compiled_loosely
def _forces(
    first: int, last: int, at: Array, starts: Array, others: Array, ties: Array, pull: Array, push: Array
) -> float:
    """Fills `pull` and `push` for some points, and returns their part of the sum that scales `push`."""
    x, y, one, whole = at[0], at[1], np.float32(1), 0.0
    for i in range(first, last):
        across = up = total = np.float32(0)
        for j in range(len(x)):
            dx, dy = x[i] - x[j], y[i] - y[j]
            near = one / (one + dx * dx + dy * dy)
            across, up, total = across + near * near * dx, up + near * near * dy, total + near
        push[0, i], push[1, i] = across, up
        whole += float(total - one)
        across = up = np.float32(0)
        for cell in range(starts[i], starts[i + 1]):
            dx, dy = x[i] - x[others[cell]], y[i] - y[others[cell]]
            tie = ties[cell] / (one + dx * dx + dy * dy)
            across, up = across + tie * dx, up + tie * dy
        pull[0, i], pull[1, i] = across, up
    return whole


def _arrange(directions: np.ndarray, start: np.ndarray) -> np.ndarray:
    """(points, 2), by gradient descent with momentum and a gain for each coordinate."""
    n = len(directions)
    ties = _affinities(directions, min(PERPLEXITY, (n - 1) / 3))
    cells = ties.indptr.astype(np.uint32), ties.indices.astype(np.uint32), ties.data
    at, rate = np.ascontiguousarray(start.T, np.float32), min(max(n / 6, 8), 800)
    pull, push, speed, gains = np.zeros((4, 2, n), np.float32)
    for step in range(STEPS):
        progress.report(step / STEPS)
        if step in (0, EARLY_STEPS):
            speed[:], gains[:] = 0, 1
        exaggeration, momentum = (EXAGGERATION, 0.5) if step < EARLY_STEPS else (1, 0.8)
        whole = sum(each(lambda x: _forces(x.start, x.stop, at, *cells, pull, push), slices(n, _ROWS)))
        slope = exaggeration * pull - push / max(whole, 1e-12)
        gains = np.where(speed * slope < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        speed = momentum * speed - rate * gains * slope
        at[:] += speed
        # Exaggeration draws a small corpus into one point, where single precision would lose its shape.
        at[:] -= at.mean(1, keepdims=True)
        at[:] *= np.maximum(1, _SMALLEST / (at.std(1, keepdims=True) + 1e-30))
    return at.T.copy()
