"""Where words and documents lie: on two LSI dimensions, or by t-SNE."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textviz.arrays import sample, unit_rows
from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.models.lsi import LsiSpace
from textviz.threads import in_turns, one_blas_thread, slices
from textviz.wording import Note, note

DRAWN = 5000  # documents that a browser draws without delay, and that t-SNE arranges within seconds


@dataclass(frozen=True, eq=False, repr=False)
class Layout:
    space: LsiSpace
    docs: np.ndarray  # (documents, 2); NaN for a document with no words, which has no place
    dims: tuple[int, int] | None = None  # of an LSI plane
    word_scale: float = 1.0  # on an LSI plane
    fitted: np.ndarray | None = None  # the rows that t-SNE arranged
    notes: tuple[Note, ...] = ()

    @cached_property
    def placed(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.docs[:, 0]))

    @cached_property
    def drawn(self) -> np.ndarray:
        return sample(self.placed, DRAWN) if self.fitted is None else np.sort(self.fitted)

    def words(self, columns: np.ndarray) -> np.ndarray:
        """(words, 2) for columns of the vocabulary."""
        points = self.space.word_vectors[columns] * self.space.singular_values
        return _on_plane(points, self.dims) * self.word_scale if self.dims else self.place(points)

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


def _empty(space: LsiSpace) -> tuple[np.ndarray, list[Note]]:
    empty = ~space.terms.filled
    return empty, [note("map.empty_left_out", n=int(empty.sum()))] if empty.any() else []


def _usual_dims(n_dims: int) -> tuple[int, int]:
    """The first dimension mostly reflects frequency, so it is skipped if there are two more."""
    return (1, 2) if n_dims > 2 else (0, 1)


def plane(space: LsiSpace, dims: tuple[int, int] | None = None) -> Layout:
    """V S and U S on two dimensions, counted from 0."""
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
    return Layout(
        space, docs, dims, float(reach / words) if 0 < 1.5 * reach < words else 1.0, notes=tuple(notes)
    )


def tsne_rows(space: LsiSpace) -> np.ndarray:
    """The documents to arrange, ordered by content so that their order in the corpus does not matter."""
    rows = np.flatnonzero(~_empty(space)[0])
    return rows[np.argsort(space.doc_directions[rows, 0], kind="stable")[sample(np.arange(len(rows)), DRAWN)]]


def tsne(directions: np.ndarray) -> np.ndarray:
    """(points, 2), starting from the usual LSI plane."""
    from textviz.analysis.maps.tsne import arrange  # loads numba

    n, n_dims = directions.shape
    start = _on_plane(directions, _usual_dims(n_dims))
    if n < 4 or n_dims < 2:
        return start
    start = 1e-4 * (start / max(start.std(), 1e-9) + np.random.default_rng(0).normal(0, 0.01, start.shape))
    return arrange(directions, start)


def neighbourhoods(space: LsiSpace) -> Layout:
    """t-SNE of the documents' LSI directions. Beyond DRAWN, the rest are placed among a sample."""
    (empty, notes), fitted, directions = _empty(space), tsne_rows(space), space.doc_directions
    docs = np.full((len(empty), 2), np.nan, np.float32)
    # Cached by the directions alone, so that a new label, which makes a new corpus, keeps the picture.
    docs[fitted] = cached(tsne, directions[fitted])
    if len(rest := np.flatnonzero(~empty & np.isnan(docs[:, 0]))):
        docs[rest] = _among(directions[rest], directions[fitted], docs[fitted])
        notes.append(note("map.fitted_sample", n=len(rest)))
    return Layout(space, docs, fitted=fitted, notes=tuple(notes))


def _among(directions: np.ndarray, known: np.ndarray, places: np.ndarray, k: int = 6) -> np.ndarray:
    """Puts each amid those of its `k` nearest known ones that lie together, and so not between groups."""
    reach = 0.04 * np.ptp(places, axis=0).max() + 1e-9

    def put(part: slice) -> np.ndarray:
        cosines = directions[part] @ known.T
        lines, weights, near = np.arange(len(cosines)), [], []
        for _ in range(min(k, len(known))):
            nearest = cosines.argmax(1)
            near.append(places[nearest])
            weights.append(1 / (1.02 - cosines[lines, nearest]) ** 2)
            cosines[lines, nearest] = -2
        at = np.stack(near, 1)
        company = (np.linalg.norm(at[:, :, None] - at[:, None], axis=3) < reach) * np.stack(weights, 1)[
            :, None
        ]
        chosen = company[lines, company.sum(2).argmax(1)]
        return (chosen[:, :, None] * at).sum(1) / chosen.sum(1, keepdims=True)

    with one_blas_thread():
        return np.vstack([np.zeros((0, 2)), *in_turns(put, slices(len(directions), 500))])
