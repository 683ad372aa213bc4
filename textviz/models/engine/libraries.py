"""The models that come from scikit-learn and gensim. Their documents are folded in like new text."""

import logging
import warnings
from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.models.engine.cells import Cells, Rule, lanes, padded
from textviz.models.engine.em import fold_in
from textviz.models.engine.priors import ALPHA
from textviz.models.engine.state import State
from textviz.models.weighting import weigh

NMF_ROUNDS = 20  # of ten iterations
GENSIM_PASSES = 10
HDP_CHUNK, HDP_UPDATES = 256, 40  # whole passes are made until there have been so many updates
HDP_MOST_TOPICS = 50
HDP_LEAST_SHARE = 0.01


def _state(docs: Cells, topic_term: np.ndarray, alpha: np.ndarray | float, history: list[float]) -> State:
    k = len(topic_term)
    topic_term = topic_term / np.maximum(topic_term.sum(1, keepdims=True), 1e-30)
    topic_term += 1e-4 / docs.shape[1]  # NMF gives many words no weight in any topic
    topic_term /= topic_term.sum(1, keepdims=True)
    alpha = np.full(k, alpha, float)
    doc_topic = fold_in(docs.matrix, topic_term, alpha)
    last = docs.likelihood(padded(doc_topic), padded(topic_term.T), Rule.plain(lanes(1, k)))
    return State(topic_term.T, doc_topic, alpha, [*history, last])


def nmf(docs: Cells, start: np.ndarray) -> State:
    """Least-squares NMF of the TF-IDF weights (Lee and Seung 1999), by coordinate descent."""
    from sklearn.decomposition import non_negative_factorization
    from sklearn.exceptions import ConvergenceWarning

    # It runs in short rounds so that it can be cancelled, and would warn after each.
    warnings.filterwarnings("ignore", "Maximum number of iterations 10 reached", ConvergenceWarning)
    weights = weigh(docs.matrix)
    doc_topic = start.astype(np.float32)
    topic_term = np.ascontiguousarray((weights.T @ doc_topic / doc_topic.sum(0)).T)
    for done in range(NMF_ROUNDS):
        progress.report(done / NMF_ROUNDS)
        before = topic_term.copy()
        doc_topic, topic_term, _ = non_negative_factorization(
            weights, doc_topic, topic_term, len(before), init="custom", max_iter=10
        )
        if np.abs(topic_term - before).sum() < 0.01 * before.sum():
            break
    with progress.listening(None):
        return _state(docs, topic_term, 0, [])


class _Bags:
    """The documents as gensim reads them, telling how far it has read."""

    def __init__(self, counts: sp.csr_matrix, passes: int) -> None:
        self._counts, self._passes, self._read = counts, passes, 0

    def __len__(self) -> int:
        return self._counts.shape[0]

    def __iter__(self) -> Iterator[list[tuple[int, float]]]:
        from gensim.matutils import Sparse2Corpus

        for bag in Sparse2Corpus(self._counts, documents_columns=False):
            progress.report(min(self._read / (self._passes * len(self)), 1))
            self._read += 1
            yield bag


def gensim_lda(docs: Cells, k: int, alpha: float | None, beta: float | None, seed: int) -> State:
    """Online variational Bayes (Hoffman, Blei and Bach 2010), as gensim's LdaModel does it."""
    from gensim.models import LdaModel
    from gensim.utils import FakeDict

    logging.getLogger("gensim").setLevel(logging.ERROR)
    model = LdaModel(
        _Bags(docs.matrix, GENSIM_PASSES), k, FakeDict(docs.shape[1]), passes=GENSIM_PASSES, alpha=alpha or "auto",
        eta=beta or "auto", eval_every=None, random_state=seed,
    )  # fmt: skip
    with progress.listening(None):
        return _state(docs, model.get_topics(), model.alpha, [])


def hdp(docs: Cells, seed: int) -> State:
    """Online HDP (Wang, Paisley and Blei 2011). The topics that hold a hundredth of the tokens are kept."""
    from gensim.models import HdpModel
    from gensim.utils import FakeDict

    # An online method is misled by documents that come sorted by subject.
    shuffled = docs.matrix[np.random.default_rng(seed).permutation(docs.shape[0])]
    per_pass = -(-docs.shape[0] // HDP_CHUNK)
    passes = -(-HDP_UPDATES // per_pass)
    model = HdpModel(
        _Bags(shuffled, passes), FakeDict(docs.shape[1]), max_chunks=passes * per_pass, chunksize=HDP_CHUNK,
        T=HDP_MOST_TOPICS, random_state=seed,
    )  # fmt: skip
    model.update_expectations()
    topic_term = model.m_lambda + model.m_eta
    with progress.listening(None):
        tokens = _state(docs, topic_term, ALPHA / 10, []).doc_topic.sum(0)
        kept = np.argsort(-tokens, kind="stable")[
            : min(*docs.shape, (tokens >= HDP_LEAST_SHARE * tokens.sum()).sum())
        ]
        return _state(docs, topic_term[kept], ALPHA, [])
