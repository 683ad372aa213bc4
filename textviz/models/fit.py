"""Fits topic models."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textviz.errors import TextvizError
from textviz.models.settings import TopicSettings
from textviz.models.threads import one_blas_thread
from textviz.models.topic_model import TopicModel, mixtures
from textviz.text.terms import Terms


def fit(terms: Terms, settings: TopicSettings, rows: ArrayLike | None = None) -> TopicModel:
    """With `rows` (row numbers or a mask), only those documents shape the topics; the rest are folded in."""
    return next(fit_many(terms, settings, [settings.n_topics], rows))


def fit_many(
    terms: Terms, settings: TopicSettings, n_topics: Iterable[int], rows: ArrayLike | None = None
) -> Iterator[TopicModel]:
    """What `fit` gives for each number of topics in turn, sooner, as they share their start."""
    from textviz.models.engine import em, start
    from textviz.models.engine.cells import Cells

    used = np.arange(len(terms))[slice(None) if rows is None else np.asarray(rows)]
    used = used[np.diff(terms.counts.indptr)[used] > 0]
    if not len(used):
        raise TextvizError("models.no_words")
    docs = Cells(terms.counts[used])
    with one_blas_thread():
        points = start.embed(docs, np.random.default_rng(settings.seed))
    for k in n_topics:
        k, names = min(k, *docs.shape), []
        with one_blas_thread():
            if settings.method == "labeled_lda":
                names = list(terms.corpus.label_rows)
                if not names:
                    raise TextvizError("models.no_labels")
                k = len(names)
                first = np.array([[x in terms.corpus.labels[row] for x in names] for row in used]) + 1e-3
            else:
                first = np.eye(k)[start.cluster(points, k, np.random.default_rng(settings.seed))] + 0.1 / k
            priors = (0.0, 0.0, False) if settings.method == "plsa" else (0.1, 0.03, True)
            found = em.em(docs, first, *priors)
        order = np.argsort(-found.doc_topic.sum(0), kind="stable")
        topic_term = found.word_topic.T[order].astype(float, order="C")
        topic_term /= topic_term.sum(1, keepdims=True)
        doc_topic = np.zeros((len(terms), k), np.float32)
        doc_topic[used] = mixtures(found.doc_topic[:, order])
        model = TopicModel(
            terms,
            replace(settings, n_topics=k),
            topic_term,
            doc_topic,
            found.alpha[order],
            np.array(found.history),
            tuple(names[i] for i in order) if names else (),
        )
        if rows is not None:
            rest = np.setdiff1d(np.arange(len(terms)), used)
            doc_topic[rest] = model.fold_in(terms.counts[rest])
        yield model


def lda(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    return fit(terms, TopicSettings("lda", n_topics, **options))


def plsa(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    return fit(terms, TopicSettings("plsa", n_topics, **options))


def labeled_lda(terms: Terms, **options: Any) -> TopicModel:
    return fit(terms, TopicSettings("labeled_lda", **options))


def nmf(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    return fit(terms, TopicSettings("nmf", n_topics, **options))


def hdp(terms: Terms, **options: Any) -> TopicModel:
    return fit(terms, TopicSettings("hdp", **options))


def warm() -> None:
    """Compiles the kernels, or loads them from the cache."""
    lda(Terms.from_tokens([["a", "b"], ["b", "c"]]), 2)
