"""Labeled LDA (Ramage, Hall, Nallapati and Manning 2009): a document uses only its own labels' topics.

The words may be a million word pairs and the labels hundreds, so the words' counts are kept sparse,
and only one block of them at a time is laid out densely for the kernel.
"""

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.models.engine.cells import Cells, Rule, lanes, padded, table
from textviz.models.threads import slices

BLOCK_FLOATS = 1 << 24
PASSES = 30


class _Block:
    """Some of the words: their cells in documents with several labels, and their counts by label."""

    def __init__(self, counts: sp.csr_matrix, known: sp.csr_matrix, guess: sp.csr_matrix, width: int) -> None:
        self.docs = Cells(counts)
        self.start = (counts.T @ guess + known).tocoo()
        self.places = self.start.row.astype(np.intp) * width + self.start.col
        self.counts = self.start.data.astype(np.float32)
        self.known = np.asarray(known[self.start.row, self.start.col], np.float32).ravel()


def labelled_counts(
    counts: sp.csr_matrix, allowed: sp.csr_matrix, alpha: float, beta: float, n_kinds: int | None = None
) -> tuple[sp.csr_matrix, sp.csr_matrix, list[float]]:
    """The expected counts (labels, words) and (documents, labels), and the likelihood after each pass."""
    k, n_labels = allowed.shape[1], np.diff(allowed.indptr)
    lengths = np.asarray(counts.sum(1), float).ravel()
    known = (counts[n_labels == 1].T @ allowed[n_labels == 1]).astype(np.float32).tocsr()
    even = (sp.diags(1 / np.maximum(n_labels, 1)) @ allowed).astype(np.float32).tocsr()
    doc_label = (sp.diags(lengths) @ even).tocsr()
    unsure = np.flatnonzero((n_labels > 1) & (lengths > 0))
    if not len(unsure):
        return known.T.tocsr(), doc_label, [0.0]
    a, b, none = lanes(alpha, k), lanes(beta, k), lanes(0, k)
    mixed, guess = counts[unsure], even[unsure]
    parts = slices(counts.shape[1], BLOCK_FLOATS // len(a))
    blocks = [_Block(mixed[:, part], known[part], guess, len(a)) for part in parts]
    prior = padded(allowed[unsure].toarray()) * a
    doc = padded(doc_label[unsure].toarray()) + prior
    word, out = table(parts[0].stop, k), table(len(unsure), k)
    fixed = np.asarray(known.sum(0), float).ravel() + beta * (n_kinds or counts.shape[1])
    totals, history = (doc - prior).sum(0, dtype=float), []
    for step in range(PASSES):
        scale, new, score = lanes(1 / (fixed + totals[:k]), k), prior.copy(), 0.0
        totals = np.zeros(len(a))
        for block in blocks:
            word[:] = b
            word.ravel()[block.places] = block.counts + np.float32(beta)
            totals += block.docs.flipped.share_out(word, doc, Rule(scale, b, a, True, b), word)[0]
            block.counts = word.ravel()[block.places] - np.float32(beta) + block.known
            word.ravel()[block.places] += block.known
            score += block.docs.share_out(doc, word, Rule(scale, a, b, True, none), out, score=True)[1]
            new += out
        history.append((score - lengths[unsure] @ np.log(doc.sum(1))) / lengths[unsure].sum())
        doc = new
        progress.report(step / PASSES)
    rows, labels = allowed[unsure].nonzero()
    doc_label[unsure[rows], labels] = (doc - prior)[rows, labels]
    for block in blocks:
        block.start.data = block.counts
    return sp.vstack([block.start for block in blocks]).T.tocsr(), doc_label, history
