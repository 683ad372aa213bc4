"""The models that come from scikit-learn and gensim. Their documents are folded in like new text."""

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
HDP_CHUNK, HDP_UPDATES = 256, 60  # documents in one update, and updates
HDP_MOST_TOPICS = 50
HDP_SAME = 0.75  # topics with this Bhattacharyya coefficient are copies of one
HDP_LEAST_SHARE = 0.01


def _state(docs: Cells, topic_term: np.ndarray, alpha: np.ndarray | float) -> State:
    k = len(topic_term)
    topic_term = topic_term / np.maximum(topic_term.sum(1, keepdims=True), 1e-30)
    topic_term += 1e-4 / docs.shape[1]  # NMF gives many words no weight in any topic
    topic_term /= topic_term.sum(1, keepdims=True)
    alpha = np.full(k, alpha, float)
    doc_topic = fold_in(docs.matrix, topic_term, alpha)
    last = docs.likelihood(padded(doc_topic), padded(topic_term.T), Rule.plain(lanes(1, k)))
    return State(topic_term.T, doc_topic, alpha, [last])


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
    with progress.part(0.99, 1):
        return _state(docs, topic_term, 0)


class _Bags:
    """The documents as gensim reads them, telling how far it has read."""

    def __init__(self, counts: sp.csr_matrix, passes: float) -> None:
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

    # gensim divides by zero where there is nothing to learn.
    learned = "auto" if k > 1 else "symmetric"
    model = LdaModel(
        _Bags(docs.matrix, GENSIM_PASSES), k, FakeDict(docs.shape[1]), passes=GENSIM_PASSES,
        alpha=alpha or learned, eta=beta or learned, eval_every=None, random_state=seed,
    )  # fmt: skip
    with progress.part(0.99, 1):
        return _state(docs, model.get_topics(), model.alpha)


def hdp(docs: Cells, seed: int) -> State:
    """Online HDP (Wang, Paisley and Blei 2011), without its copies of topics and its tiny ones."""
    from gensim.models import HdpModel
    from gensim.utils import FakeDict

    # An online method is misled by documents that come sorted by subject.
    rows = np.random.default_rng(seed).permutation(docs.shape[0])[: HDP_CHUNK * HDP_UPDATES]
    bags = _Bags(docs.matrix[rows], HDP_UPDATES / -(-len(rows) // HDP_CHUNK))
    # With gensim's own step sizes, most of the random start is still there after thousands of documents.
    model = HdpModel(
        bags, FakeDict(docs.shape[1]), max_chunks=HDP_UPDATES, chunksize=HDP_CHUNK, kappa=0.6, tau=1, K=10,
        T=HDP_MOST_TOPICS, eta=0.1, var_converge=1e-3, random_state=seed,
    )  # fmt: skip
    counts = np.maximum(model.m_lambda, 0) + 1e-12
    roots = np.sqrt(counts / counts.sum(1, keepdims=True))
    first_copy = (roots @ roots.T >= HDP_SAME).argmax(1)
    for topic in range(len(counts) - 1, -1, -1):
        if first_copy[topic] < topic:
            counts[first_copy[topic]] += counts[topic]
            counts[topic] = 0
    sizes = counts.sum(1)
    kept = np.argsort(-sizes, kind="stable")[
        : min(*docs.shape, (sizes >= HDP_LEAST_SHARE * sizes.sum()).sum())
    ]
    with progress.part(0.99, 1):
        return _state(docs, counts[kept] + 0.01, ALPHA)
