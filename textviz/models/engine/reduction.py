"""Documents as points in a few dimensions: a rough truncated SVD of their TF-IDF weights.

Subspace iteration from a random projection (Halko, Martinsson and Tropp 2011). A start needs the
leading directions only roughly, which takes a fraction of the time of LSI's exact solver.
"""

import numpy as np

from textviz import progress
from textviz.models.engine.cells import SparseCounts, padded, table
from textviz.threads import each, slices

PASSES = 5
# A dimension weighs as this power of its singular value. Above LSI's 1, seeds agree more, as the last
# dimensions are the ones that the projection leaves to chance.
EMPHASIS = 1.5


def reduce(docs: SparseCounts, n_dims: int, rng: np.random.Generator) -> np.ndarray:
    """(documents, dimensions), with rows of length 1. `n_dims` is a multiple of 16."""
    by_doc, by_word = _weighted(docs)
    # The shorter side is the cheaper one to keep orthonormal.
    short, long = (by_doc, by_word) if docs.shape[0] < docs.shape[1] else (by_word, by_doc)
    basis = padded(rng.random((short.shape[0], n_dims), np.float32) - np.float32(0.5))
    across, image, shift = table(long.shape[0], n_dims), table(*basis.shape), 0.0
    for done in range(PASSES):
        progress.report(done / PASSES)
        short.times(long.times(basis, across), image)
        eigenvalues = _orthonormalise(image, basis, shift) + shift
        # Centring the unwanted eigenvalues on zero makes them fade about twice as fast.
        shift = eigenvalues[0] / 2 if done else 0.0
    if short is by_doc:
        eigenvalues = _orthonormalise(by_word.times(basis, across), across, 0) ** 2
        basis, across = across, basis
    basis *= (eigenvalues ** ((EMPHASIS - 1) / 2)).astype(np.float32)
    points = by_doc.times(basis, across)
    points /= np.maximum(np.sqrt(np.einsum("ij,ij->i", points, points)), 1e-20)[:, None]
    return points


def _weighted(docs: SparseCounts) -> tuple[SparseCounts, SparseCounts]:
    """Sublinear TF-IDF, by document and by word. Long documents keep the square root of their norm."""
    words = docs.flipped
    n_docs = np.diff(words.starts)
    idf = (np.log((1 + docs.shape[0]) / (1 + n_docs)) + 1).astype(np.float32)
    by_doc, by_word = each(lambda cells: np.log(cells.values) + 1, [docs, words])
    scales = docs.holding(by_doc * by_doc).times(padded(idf[:, None] ** 2))[:, 0] ** np.float32(-0.25)

    def weigh(side: tuple[SparseCounts, np.ndarray, np.ndarray, np.ndarray]) -> SparseCounts:
        cells, values, of_rows, of_columns = side
        values *= np.repeat(of_rows, np.diff(cells.starts))
        values *= of_columns.take(cells.columns)
        return cells.holding(values)

    first, second = each(weigh, [(docs, by_doc, scales, idf), (words, by_word, idf, scales)])
    return first, second


def _orthonormalise(image: np.ndarray, basis: np.ndarray, shift: float) -> np.ndarray:
    """Writes to `basis` one for `image - shift * basis`, and returns its singular values, least first."""
    parts = slices(len(image), 1024)

    def products(rows: slice) -> np.ndarray:
        if shift:
            image[rows] -= np.float32(shift) * basis[rows]
        return image[rows].T @ image[rows]

    squares, axes = np.linalg.eigh(np.sum(each(products, parts), 0, dtype=float))
    turn = (axes / np.sqrt(np.maximum(squares, 1e-6 * squares[-1]))).astype(np.float32)
    each(lambda rows: np.matmul(image[rows], turn, out=basis[rows]), parts)
    return np.sqrt(np.maximum(squares, 0))
