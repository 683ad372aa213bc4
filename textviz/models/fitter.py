"""Takes one set of documents through the method that the settings name, and makes the TopicModel."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from textviz import progress
from textviz.arrays import mixtures
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.models.engine import em, gibbs, labelled, lda, nmf, online
from textviz.models.engine.cells import SparseCounts
from textviz.models.engine.priors import Priors
from textviz.models.engine.start import Start
from textviz.models.engine.state import State
from textviz.models.labels import label_matrix
from textviz.models.seeds import seed_columns, seed_prior
from textviz.models.settings import MOST_TOPICS, TopicSettings
from textviz.models.topic_model import TopicModel, topic_sizes
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note, note

_START = 0.35  # the start's part of the progress


class Fitter:
    """Holds what fits with different numbers of topics share."""

    def __init__(self, terms: Terms, settings: TopicSettings, rows: ArrayLike | None = None) -> None:
        self.terms, self.given, self.settings = terms, settings, settings.in_effect()
        self.seeds = seed_columns(terms, self.settings.seed_words)
        if self.seeds and self.settings.inference == "gensim":
            raise TextvizError("models.seed_gensim")
        chosen = np.arange(len(terms))
        if rows is not None:
            chosen = chosen[np.asarray(rows)] if np.size(rows) else chosen[:0]
        self.rows = chosen[terms.filled[chosen]]
        if not len(self.rows):
            raise TextvizError("models.no_words")
        self.names: list[str] = []
        self.notes: list[Note] = []
        if self.settings.method == "labeled_lda" or self.settings.label_start:
            names, members, notes = label_matrix(terms.corpus, self.rows)
            self.labels = members.T.tocsr()
        if self.settings.method == "labeled_lda":
            known = np.diff(self.labels.indptr) > 0
            self.rows, self.labels = self.rows[known], self.labels[known]
            self.names, self.notes = names, notes

    @cached_property
    def docs(self) -> SparseCounts:
        whole = np.array_equal(self.rows, np.arange(len(self.terms)))
        return SparseCounts(self.terms.counts if whole else self.terms.counts[self.rows])

    @cached_property
    def start(self) -> Start:
        return Start(self.docs, self.settings.seed)

    def size(self, n_topics: int) -> tuple[int, list[Note]]:
        """The number of topics that there can be, if they fit in memory."""
        asked = replace(self.settings, n_topics=n_topics).in_effect().n_topics
        k, notes = int(min(asked, len(self.rows), self.terms.n_words, MOST_TOPICS)), []
        if self.settings.method in ("labeled_lda", "hdp"):
            k = len(self.names) or online.HDP_MOST_TOPICS
        elif k < asked:
            values = {"documents": len(self.rows), "words": self.terms.n_words, "most": MOST_TOPICS}
            notes = [note("models.capped", asked=int(asked), topics=k, **values)]
        tables = (16 * len(self.terms) + 24 * self.terms.n_words) * (k + 32)
        cells = (36 if self.settings.method == "nmf" else 24) * self.terms.counts.nnz
        require_memory(cells + tables, "models.too_large")
        return k, notes

    def priors(self, k: int) -> Priors:
        seeds = seed_prior(self.seeds, self.docs.flipped.sums, k)
        return Priors(seeds, self.docs.sums.sum(), self.settings.alpha, self.settings.beta)

    def fit(self, n_topics: int) -> TopicModel:
        k, notes = self.size(n_topics)
        with one_blas_thread():
            state = self._infer(k)
        topic_term = state.word_topic.T.astype(float, order="C")
        topic_term /= topic_term.sum(1, keepdims=True)
        doc_topic = self._all_documents(state, topic_term)
        alpha, history = state.alpha, np.array(state.history)
        del state
        order = np.argsort(-topic_sizes(self.terms, doc_topic), kind="stable")
        names = tuple(self.names[topic] for topic in order) if self.names else ()
        return TopicModel(
            self.terms,
            replace(self.given, n_topics=n_topics),
            topic_term[order],
            doc_topic.take(order, 1),
            alpha[order],
            history,
            given_names=names,
            notes=(*self.notes, *notes),
        )

    def _all_documents(self, state: State, topic_term: np.ndarray) -> np.ndarray:
        """The weights of the documents that were fitted, and of the others, which are folded in."""
        doc_topic = np.zeros((len(self.terms), len(topic_term)), np.float32)
        doc_topic[self.rows] = mixtures(state.doc_topic)
        rest = self.terms.filled.copy()
        rest[self.rows] = False
        if rest.any():
            with progress.part(0.99, 1):
                doc_topic[rest] = mixtures(em.fold_in(self.terms.counts[rest], topic_term, state.alpha))
        return doc_topic

    def _infer(self, k: int) -> State:
        docs, chosen = self.docs, self.settings
        if chosen.method == "labeled_lda":
            return labelled.labeled_lda(docs.flipped.matrix, self.labels, chosen.alpha, chosen.beta)
        if chosen.method == "hdp":
            return online.hdp(docs, chosen.seed)
        if chosen.inference == "gensim":
            return online.gensim_lda(docs, k, chosen.alpha, chosen.beta, chosen.seed)
        priors = self.priors(k)
        if chosen.inference == "gibbs":
            return gibbs.gibbs(docs, priors, np.random.default_rng(chosen.seed))
        with progress.part(0, _START):
            if chosen.label_start:
                start = self.start.by_label(k, self.labels)
            else:
                start = self.start.weights(k, priors.seeds)
        with progress.part(_START, 0.99):
            if chosen.method == "nmf":
                return nmf.nmf(docs, start)
            if chosen.method == "plsa":
                return (em.normalised_plsa if chosen.normalise else em.plsa)(docs, start, chosen.tempering)
            return lda.lda(docs, start, priors)
