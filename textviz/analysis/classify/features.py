"""What a classifier sees of a document.

Features are learned from the text of all documents, never from their labels, and so serve for any split.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import unit_rows
from textviz.cache import cached
from textviz.checks import require_among, require_memory, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.embeddings import Embedding, embed
from textviz.models.encoder import SentenceVectors
from textviz.models.fit import fit
from textviz.models.lsi import lsi
from textviz.models.settings import LAST_SEED, TopicSettings, ignored_notes
from textviz.models.weighting import Weighting
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note

Points: TypeAlias = sp.csr_matrix | np.ndarray

# For each kind: what is made of the word counts, and which vectors are trained.
KINDS: dict[str, tuple[str | None, str | None]] = {
    "tfidf": ("tfidf", None),
    "lsi": ("lsi", None),
    "plsa": ("plsa", None),
    "lda": ("lda", None),
    "doc2vec": (None, "doc2vec"),
    "lda_word2vec": ("lda", "word2vec"),
    "lda_doc2vec": ("lda", "doc2vec"),
}
QUICK = tuple(kind for kind, (_, vectors) in KINDS.items() if not vectors)
SENTENCES = "sentences"  # one more kind, where there are sentence vectors: they and TF-IDF
# Their part in a score, for texts that the model read whole and for those that it cut short.
_WHOLE, _CUT = 0.55, 0.25
N_DIMS = 220
MOST = 1000  # topics or dimensions


def kinds_with(vectors: SentenceVectors | None) -> list[str]:
    """The kinds of features that can be made."""
    return list(KINDS) if vectors is None else [SENTENCES, *KINDS]


def usual_kind(vectors: SentenceVectors | None) -> str:
    """A user's own vectors are not the default, as new text could not be labelled with them."""
    return SENTENCES if vectors is not None and vectors.digest else "tfidf"


def sizes_of(kind: str) -> list[str]:
    """Those of "n_topics" and "n_dims" that shape a kind of features."""
    counted, trained = KINDS.get(kind, KINDS["tfidf"])
    sizes = ["n_topics"] if counted in ("lda", "plsa") else []
    return [*sizes, "n_dims"] if counted == "lsi" or trained else sizes


@dataclass(frozen=True)
class FeatureSettings:
    n_topics: int | None = None  # None: `usual_topics`
    n_dims: int = N_DIMS
    seed: int = 0
    vectors: SentenceVectors | None = None

    def __post_init__(self) -> None:
        if self.n_topics is not None:
            require_whole("n_topics", self.n_topics, 2, MOST)
        require_whole("n_dims", self.n_dims, 2, MOST)
        require_whole("seed", self.seed, 0, LAST_SEED)
        require_type("vectors", self.vectors, SentenceVectors, type(None))

    def ignored_by(self, kind: str) -> tuple[Note, ...]:
        """Names the sizes that are set, but do not shape this kind of features."""
        given = {"n_topics": self.n_topics is not None, "n_dims": self.n_dims != N_DIMS}
        return ignored_notes(kind, [size for size in given if given[size] and size not in sizes_of(kind)])


def usual_topics(terms: Terms) -> int:
    """More topics than this would each rest on a handful of documents."""
    return min(100, max(5, len(terms) // 16))


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    terms: Terms
    kind: str
    space: Any  # a Weighting, an LsiSpace, a TopicModel or None
    embedding: Embedding | None
    seconds: float = field(compare=False)
    vectors: SentenceVectors | None = None  # their columns follow those of the words

    @property
    def of_all_words(self) -> bool:
        """Whether it is TF-IDF, which also counts the words that topic models leave out."""
        return isinstance(self.space, Weighting)

    @property
    def sentence_share(self) -> float:
        """The part of the sentence vectors in a score."""
        return 0.0 if self.vectors is None else _WHOLE - (_WHOLE - _CUT) * float(self.vectors.cut.mean())

    @cached_property
    def points(self) -> Points:
        """(documents, features), at unit length."""
        if self.embedding:
            return self._scaled(self._of_vectors(self.embedding.doc_vectors))
        if self.of_all_words:
            return self._with_sentences(self.space.apply(self.terms.all_counts), self.terms.corpus.texts)
        return self._scaled(self.space.doc_points if self.kind == "lsi" else self.space.doc_topic)

    @property
    def n_words(self) -> int:
        """How many of the lexicon's words count."""
        return len(self.terms.lexicon) if self.of_all_words else self.terms.n_words

    @property
    def n_topics(self) -> int:
        """Of its topic model, or 0."""
        return self.space.n_topics if "n_topics" in sizes_of(self.kind) else 0

    @cached_property
    def doc_frequency(self) -> np.ndarray:
        """(lexicon,): the number of documents that hold each word."""
        return self.terms.all_counts.getnnz(axis=0)

    def count(self, texts: Sequence[str]) -> sp.csr_matrix:
        """New text, counted as the documents were: under TF-IDF, with its headers and signatures."""
        return self.terms.count(texts, boilerplate=self.of_all_words)

    def knows(self, counts: sp.csr_matrix, points: Points) -> np.ndarray:
        """Which texts hold a word that counts, or have a sentence vector."""
        if self.vectors is not None:
            return np.diff(sp.csr_matrix(points).indptr) > 0
        return np.diff(counts[:, : self.n_words].indptr) > 0

    def transform(self, texts: Sequence[str]) -> tuple[Points, np.ndarray]:
        """The points of new texts, and which of them hold a word that counts."""
        if self.embedding:
            vectors = self.embedding.transform(texts)
            return self._scaled(self._of_vectors(vectors)), np.abs(vectors).sum(1) > 0
        counts = self.count(texts)
        points = self._with_sentences(self._of_counts(counts), texts)
        return points, self.knows(counts, points)

    def _with_sentences(self, points: Points, texts: Sequence[str]) -> Points:
        if self.vectors is None:
            return points
        sentences = sp.csr_matrix(self.vectors.centred(self.vectors.transform(texts)))
        return sp.hstack([points, sentences], "csr", np.float32)

    def leaving_out(self, text: str, columns: np.ndarray) -> Points:
        """The text's point without each of the words in `columns`, in turn. Its sentence vector stays."""
        counts = self.count([text])[np.zeros(len(columns), int)]
        counts.data[counts.indices == np.repeat(columns, np.diff(counts.indptr))] = 0
        counts.eliminate_zeros()
        if not self.embedding:
            return self._with_sentences(self._of_counts(counts), [text] * len(columns))
        # Inferring Doc2Vec's vector anew would mostly show how the word's neighbours changed. So the
        # text's direction is moved as the mean of its words' vectors moves, which for Word2Vec is exact.
        words = self.embedding.word_vectors
        rest, whole = (
            unit_rows(x[:, : len(words)].astype(np.float32) @ words) for x in (counts, self.count([text]))
        )
        return self._scaled(self._of_vectors(unit_rows(self.embedding.transform([text])) + rest - whole))

    def _of_counts(self, counts: sp.csr_matrix) -> Points:
        if self.of_all_words:
            return self.space.apply(counts)
        return self._scaled(self.space.fold_in(counts[:, : self.terms.n_words]))

    @one_blas_thread()
    def _of_vectors(self, vectors: np.ndarray) -> np.ndarray:
        assert self.embedding
        return self.embedding.topic_distances(self.space, vectors) if self.space else unit_rows(vectors)

    @one_blas_thread()
    def _scaled(self, raw: np.ndarray) -> np.ndarray:
        if self.embedding:
            centre, axes = self._whitening
            raw = (raw - centre) @ axes
        elif self.kind != "lsi":  # between square roots, a cosine is the topic mixtures' Hellinger affinity
            raw = np.sqrt(raw)
        return unit_rows(raw).astype(np.float32)

    @cached_property
    def _whitening(self) -> tuple[np.ndarray, np.ndarray]:
        """Distances to related topics move together, which would drown the differences between them."""
        assert self.embedding
        raw = self._of_vectors(self.embedding.doc_vectors)
        centre = raw.mean(0)
        if not self.space:
            return centre, np.eye(len(centre), dtype=np.float32)
        variances, axes = np.linalg.eigh(((raw - centre).T @ (raw - centre)).astype(float) / len(raw))
        return centre, (axes / np.sqrt(np.abs(variances) + 0.1 * variances.mean() + 1e-12)).astype(np.float32)


def _timed(make: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return make(*arguments), time.perf_counter() - start


def _count_space(terms: Terms, name: str, size: int, seed: int) -> object:
    if name == "tfidf":  # over the words that topic models leave out too: a rare name can settle a label
        require_memory(28 * len(terms.token_ids), "classify.memory")
        return Weighting.fit(terms.all_counts)
    return lsi(terms, size) if name == "lsi" else fit(terms, TopicSettings(name, size, seed))


def make_features(terms: Terms, kind: str, settings: FeatureSettings) -> Features:
    """Each costly part is cached, so that kinds share it."""
    require_among("features", kind, [*KINDS, SENTENCES])
    if kind == SENTENCES:
        if settings.vectors is None:
            raise TextvizError("encoder.needed")
        require_memory(24 * settings.vectors.values.size, "classify.memory")
        words = make_features(terms, "tfidf", settings)
        return replace(words, kind=kind, vectors=settings.vectors.of(terms.corpus.texts))
    counted, trained = KINDS[kind]
    space, embedding, middle = (None, 0.0), (None, 0.0), 0.1 if trained else 1
    if counted:
        size = {"tfidf": 0, "lsi": settings.n_dims}.get(counted, settings.n_topics or usual_topics(terms))
        with progress.part(0, middle):
            space = cached(_timed, _count_space, terms, counted, size, settings.seed)
    if trained:
        with progress.part(middle, 1):
            embedding = cached(_timed, embed, terms, trained, settings.n_dims, settings.seed)
    return Features(terms, kind, space[0], embedding[0], space[1] + embedding[1])
