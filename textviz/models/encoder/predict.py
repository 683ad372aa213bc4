"""Encodes a sample of a large corpus, and predicts the other texts' vectors from their tokens."""

import numpy as np
import scipy
import scipy.sparse as sp

from textviz import progress, threads
from textviz.arrays import largest, unit_rows
from textviz.models.encoder.bert import Bert, Tokens

# Tokens times layers times dimensions squared. It is counted in work, not seconds, so that results repeat.
MOST_WORK = 400_000 * 6 * 384**2
_FEWEST_TEXTS = 2000  # to learn from, however long they are and however large the model
_COMMON_TOKENS = 5000  # have weights of their own; the others speak through the model's token vectors
_RIDGE = 0.5
_TEXTS_A_STEP = 10_000


def sampled(model: Bert, tokens: Tokens) -> np.ndarray:
    """(texts,): whether each is in the sample, which is random and always the same. Blank ones all are."""
    lengths = np.array([len(ids) for ids in tokens], int)
    order = np.random.default_rng(0).permutation(np.flatnonzero(lengths))
    affordable = np.searchsorted(np.cumsum(lengths[order]), MOST_WORK // model.work_a_token, "right")
    chosen = np.ones(len(tokens), bool)
    chosen[order[max(int(affordable), _FEWEST_TEXTS) :]] = False
    return chosen


def predicted(model: Bert, known: Tokens, vectors: np.ndarray, others: Tokens) -> np.ndarray:
    """(others, dimensions): a ridge regression, learned from the texts `known` and their `vectors`."""
    counts = _counts(known, len(model.token_vectors))
    doc_frequency = counts.getnnz(0)
    idf = np.log((len(known) + 1) / (doc_frequency + 1)).astype(np.float32) + 1
    common = largest(doc_frequency, min(_COMMON_TOKENS, int(np.count_nonzero(doc_frequency))))

    def features(tokens: Tokens) -> tuple[sp.csr_matrix, np.ndarray]:
        weights = _counts(tokens, len(idf)).sqrt().multiply(idf).tocsr()
        lengths = np.sqrt(np.asarray(weights.power(2).sum(1)))
        weights = weights.multiply(1 / np.maximum(lengths, 1)).tocsr()
        return weights[:, common], unit_rows(weights @ model.token_vectors)

    with threads.one_blas_thread():
        words, means = features(known)
        across = words.T @ means
        gram = np.block([[(words.T @ words).toarray(), across], [across.T, means.T @ means]])
        gram[np.diag_indices_from(gram)] += _RIDGE
        centre = vectors.mean(0)
        targets = np.vstack([words.T @ (vectors - centre), means.T @ (vectors - centre)])
        progress.report(0.2)
        slopes = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram, overwrite_a=True), targets)
        of_words, of_means = np.split(np.ascontiguousarray(slopes), [len(common)])
        found = np.empty((len(others), model.n_dims), np.float32)
        for some in threads.slices(len(others), _TEXTS_A_STEP):
            progress.report(0.5 + some.start / len(others) / 2)
            words, means = features(others[some])
            found[some] = unit_rows(words @ of_words + means @ of_means + centre)
    return found


def _counts(tokens: Tokens, n_tokens: int) -> sp.csr_matrix:
    ids, offsets = np.concatenate(tokens), np.cumsum([0, *map(len, tokens)])
    counts = sp.csr_matrix((np.ones(len(ids), np.float32), ids, offsets), (len(tokens), n_tokens))
    counts.sum_duplicates()
    return counts
