"""Runs the inference that some settings choose, and makes a TopicModel of its result."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textviz import progress
from textviz.arrays import largest, mixtures
from textviz.cache import cached
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.models.codebook.coder import Coder
from textviz.models.codebook.counting import coded_model
from textviz.models.encoder import SentenceVectors
from textviz.models.engine import em, labelled, online
from textviz.models.engine import lda as lda_engine
from textviz.models.engine import nmf as nmf_engine
from textviz.models.engine.kernel import SparseCounts, State
from textviz.models.engine.lda import Priors
from textviz.models.engine.start import Start
from textviz.models.fitted import Fit, size_order
from textviz.models.guidance import followed_seeds, label_matrix, seed_prior
from textviz.models.semantic.grouping import Neighbourhood
from textviz.models.semantic.scoring import Scorer
from textviz.models.settings import CODEBOOK, MOST_TOPICS, TopicSettings, choose_method, ignored_notes
from textviz.models.subjects import Subjects
from textviz.models.topic_model import TopicModel
from textviz.models.weighting import body_counts
from textviz.text.languages import language
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note, note

_START = 0.35  # the start's part of the progress
_LEAST_IN_LANGUAGE = 8  # documents, for a language to have topics of its own


class Fitter:
    """Fits one set of documents. Fits with different numbers of topics share their start."""

    def __init__(
        self,
        terms: Terms,
        settings: TopicSettings,
        rows: ArrayLike | None = None,
        vectors: np.ndarray | SentenceVectors | None = None,
    ) -> None:
        require_type("terms", terms, Terms)
        require_type("settings", settings, TopicSettings)
        settings, why = choose_method(settings, terms.corpus)
        chosen = np.arange(len(terms))
        if rows is not None:
            chosen = chosen[np.asarray(rows)] if np.size(rows) else chosen[:0]
        self.rows = chosen[terms.filled[chosen]]
        if not len(self.rows):
            raise TextvizError("models.no_words")
        if settings.method == "mentions":
            if not isinstance(vectors, SentenceVectors):
                _checked_vectors(vectors, len(terms))
            self.subjects = cached(Subjects, terms, chosen, vectors)
            if not self.subjects.groups and not settings.seed_words:
                settings, why = replace(settings, method="lda"), (note("models.chose_no_subjects"),)
        self.terms, self.given, self.settings = terms, settings, settings.in_effect()
        self.is_semantic = settings.method == "semantic"
        self.vectors = _checked_vectors(vectors, len(terms)) if self.is_semantic else None
        self.encoder = vectors if isinstance(vectors, SentenceVectors) else None
        self.seeds, unfollowed = followed_seeds(terms, self.settings)
        if self.seeds and self.settings.inference == "gensim":
            raise TextvizError("models.seed_gensim")
        self.names: list[str] = []
        self.notes = [*why, *unfollowed, *ignored_notes(settings.method, settings.ignored)]
        if self.settings.method == "labeled_lda" or self.settings.label_start:
            names, members, notes = label_matrix(terms.corpus, self.rows)
            self.labels = members.T.tocsr()
        if self.settings.method == "labeled_lda":
            known = np.diff(self.labels.indptr) > 0
            self.rows, self.labels = self.rows[known], self.labels[known]
            self.names = names
            self.notes += notes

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
        if len(self.seeds) > k:
            raise TextvizError("models.seed_groups", groups=len(self.seeds), topics=k)
        tables = (16 * len(self.terms) + 24 * self.terms.n_words) * (k + 32)
        counts = (36 if self.settings.method == "nmf" else 24) * self.terms.counts.nnz
        if self.is_semantic:
            counts = 150 * len(self.terms.token_ids) + 2500 * len(self.rows) + 1024 * len(self.terms.lexicon)
        require_memory(counts + tables, "models.too_large")
        return k, notes

    def priors(self, k: int) -> Priors:
        columns = [sorted({self.terms.word_ids[word] for word in group}) for group in self.seeds.values()]
        seeds = seed_prior(columns, self.docs.flipped.sums, k)
        return Priors(seeds, self.docs.sums.sum(), self.settings.alpha, self.settings.beta)

    def fit(self, n_topics: int) -> TopicModel:
        if self.settings.method == CODEBOOK:
            return coded_model(self.terms, self.given, self.encoder)
        if self.settings.method == "mentions":
            return self._mentioned(n_topics)
        k, notes = self.size(n_topics)
        shares = self._topics_by_language(k)
        with one_blas_thread():
            state = self._infer_by_language(shares) if shares else self._infer(k)
        if self.is_semantic and len(state.alpha) < k:
            notes = [note("models.too_alike", asked=int(n_topics), topics=len(state.alpha))]
        topic_term = state.word_topic.T.astype(float, order="C")
        topic_term /= topic_term.sum(1, keepdims=True)
        doc_topic = self._all_documents(state, topic_term)
        alpha, beta, history = state.alpha, state.beta, np.array(state.history)
        del state
        order = size_order(self.terms, doc_topic)
        settings = replace(self.given, n_topics=n_topics)
        topic_term, doc_topic = topic_term[order], doc_topic.take(order, 1)
        return TopicModel.of(
            Fit(self.terms, settings, topic_term, doc_topic, alpha[order], history, beta, self.vectors),
            notes=(*self.notes, *notes, *self._language_notes(shares), *_no_answers(self.terms)),
            name=[self.names[topic] for topic in order] if self.names else (),
            seed=[dict(enumerate(self.seeds)).get(topic) for topic in order.tolist()],
        )

    def _mentioned(self, n_topics: int) -> TopicModel:
        """The commonest subjects, as a codebook that counts by its rules alone."""
        asked = self.size(n_topics)[0], tuple(self.seeds.values())
        codes, scene = self.subjects.codes(*asked), self.subjects.set_apart(*asked)
        found = Coder(self.terms, codes, learn=False).mentions(self.terms)
        order = largest((found.by_document(len(self.terms), len(codes)) > 0).sum(0), len(codes))
        codes = tuple(codes[topic] for topic in order)
        found = found.with_topics(order.argsort()[found.topics])
        fewer = note("models.few_subjects", asked=int(n_topics), topics=len(codes))
        return TopicModel.of(
            Fit.of_codes(self.terms, replace(self.given, n_topics=n_topics), codes, found),
            notes=(
                *self.notes,
                *[fewer] * (len(codes) < n_topics),
                *[note("models.scene", names=", ".join(scene))] * bool(scene),
                *self._language_notes([]),
                *_no_answers(self.terms),
            ),
            seed=[dict(enumerate(self.seeds)).get(topic) for topic in order.tolist()],
        )

    def _all_documents(self, state: State, topic_term: np.ndarray) -> np.ndarray:
        """The weights of the documents that were fitted, and of the others, which are folded in."""
        doc_topic = np.zeros((len(self.terms), len(topic_term)), np.float32)
        doc_topic[self.rows] = mixtures(state.doc_topic)
        rest = self.terms.filled.copy()
        rest[self.rows] = False
        if not rest.any():
            return doc_topic
        with progress.part(0.99, 1):
            if self.is_semantic:
                doc_topic[rest] = Scorer(self.terms, doc_topic).weights(body_counts(self.terms)[rest])
            else:
                doc_topic[rest] = mixtures(em.fold_in(self.terms.counts[rest], topic_term, state.alpha))
        return doc_topic

    @cached_property
    def _by_language(self) -> list["Fitter"]:
        """One for the documents of each language, where they are to be fitted apart. They share no words,
        so a fit of all would lump a smaller language into one topic."""
        terms, of_rows = self.terms, self.terms.doc_languages[self.rows]
        is_guided = self.seeds or self.names or self.settings.label_start or self.settings.method == "hdp"
        sizes = np.bincount(of_rows)
        if is_guided or self.vectors is not None or np.count_nonzero(sizes >= _LEAST_IN_LANGUAGE) < 2:
            return []
        of_rows = np.where(sizes[of_rows] < _LEAST_IN_LANGUAGE, sizes.argmax(), of_rows)
        fitters = []
        for place in np.unique(of_rows).tolist():
            own = replace(terms, lists=replace(terms.lists, languages=[terms.lists.languages[place]]))
            fitters.append(Fitter(own, self.settings, self.rows[of_rows == place]))
        return fitters

    def _topics_by_language(self, k: int) -> list[int]:
        """How `k` topics are shared out. Fewer documents still have most of the subjects, so the shares go
        by the square roots of their numbers."""
        sizes = np.array([len(fitter.rows) for fitter in self._by_language])
        if not 0 < len(sizes) <= k:
            return []
        shares = np.ones(len(sizes), int)
        for _ in range(k - len(sizes)):
            shares[(np.sqrt(sizes) / (shares + 0.5) * (shares < sizes)).argmax()] += 1
        return shares.tolist()

    def _infer_by_language(self, shares: list[int]) -> State:
        states = []
        for done, (fitter, k) in enumerate(zip(self._by_language, shares, strict=True)):
            with progress.part(done / len(shares), (done + 1) / len(shares)):
                states.append(fitter._infer(k))
        word_topic = np.hstack([state.word_topic / state.word_topic.sum(0) for state in states])
        doc_topic, first = np.zeros((len(self.terms), word_topic.shape[1]), np.float32), 0
        for fitter, state in zip(self._by_language, states, strict=True):
            doc_topic[fitter.rows, first : first + len(state.alpha)] = state.doc_topic
            first += len(state.alpha)
        alpha = np.concatenate([state.alpha for state in states])
        return em.scored(self.docs, word_topic, doc_topic[self.rows], alpha)._replace(beta=states[0].beta)

    def _language_notes(self, shares: list[int]) -> list[Note]:
        if shares:
            names = (language(fitter.terms.lists.languages[0]).both_names for fitter in self._by_language)
            return [note("models.by_language", topics=", ".join(map("{}: {}".format, names, shares)))]
        if len(self.terms.lists.languages) < 2:
            return []
        return [note("models.among_languages" if self.vectors is None else "models.across_languages")]

    def _infer(self, k: int) -> State:
        docs, chosen = self.docs, self.settings
        if self.is_semantic:
            return self._group(k)
        if chosen.method == "labeled_lda":
            return labelled.labeled_lda(docs.flipped.matrix, self.labels, chosen.alpha, chosen.beta)
        if chosen.method == "hdp":
            return online.hdp(docs, chosen.seed)
        if chosen.inference == "gensim":
            return online.gensim_lda(docs, k, chosen.alpha, chosen.beta, chosen.seed)
        priors = self.priors(k)
        if chosen.inference == "gibbs":
            return lda_engine.gibbs(docs, priors, np.random.default_rng(chosen.seed))
        with progress.part(0, _START):
            if chosen.label_start:
                start = self.start.by_label(k, self.labels)
            else:
                start = self.start.weights(k, priors.seeds)
        with progress.part(_START, 0.99):
            if chosen.method == "nmf":
                return nmf_engine.nmf(docs, start)
            if chosen.method == "plsa":
                return (em.normalised_plsa if chosen.normalise else em.plsa)(docs, start, chosen.tempering)
            return lda_engine.lda(docs, start, priors)

    def _group(self, k: int) -> State:
        """Semantic topics. Their words are those of their documents."""
        with progress.part(0, 0.7):
            neighbourhood = cached(Neighbourhood, self.terms, self.rows, self.vectors)
        with progress.part(0.7, 0.99):
            doc_topic = neighbourhood.weights(k, self.settings.seed, tuple(self.seeds.values()))
        word_topic = self.docs.matrix.T @ doc_topic + np.float32(labelled.BETA)
        word_topic /= word_topic.sum(0)
        return em.scored(self.docs, word_topic, doc_topic, np.full(doc_topic.shape[1], labelled.ALPHA))


def _checked_vectors(vectors: Any, n_docs: int) -> np.ndarray | None:
    if vectors is not None:
        require_type("vectors", vectors, np.ndarray)
        if vectors.ndim != 2 or len(vectors) != n_docs or not vectors.size or not np.isfinite(vectors).all():
            raise TextvizError("models.other_vectors", documents=n_docs)
    return vectors


def _no_answers(terms: Terms) -> list[Note]:
    """Counts the documents that have no topic because they say nothing."""
    n = 0 if terms.filled.all() else int(terms.corpus.no_answer[~terms.filled].sum())
    return [note("models.no_answers", n=n, documents=len(terms))] if n else []
