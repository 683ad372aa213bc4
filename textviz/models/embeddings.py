"""Word2Vec (Mikolov et al. 2013) and Doc2Vec (Le and Mikolov 2014), trained by gensim.

Doc2Vec is trained on paragraphs, and a document's vector is the mean of its paragraphs'. Under Word2Vec it
is the mean of its words'. One thread trains, and each new paragraph is inferred from the seed afresh, so
that results repeat.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.sparse as sp

from textviz import progress
from textviz.arrays import largest, ones_at, unit_rows
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.ingest.sentences import PARAGRAPH_END
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Span, Terms

# gensim's options. The stop words are gone, so that a word's nearest neighbours already tell much about it;
# with more of them, PV-DM leaves too little for the paragraph's vector to learn.
METHODS: dict[str, dict[str, Any]] = {
    "doc2vec": {"dm": 1, "dm_mean": 1, "window": 1, "alpha": 0.05},
    "word2vec": {"window": 30, "alpha": 0.1},
}
SHORTEST, LONGEST = 100, 5_000  # words in a paragraph; gensim ignores those past 10,000
TOP_WORDS = 300  # that make a topic's vector
_WORDS_A_STEP = 200_000

Paragraphs = list[np.ndarray]  # of one text, as columns of the vocabulary


def paragraphs(terms: Terms, text: str, spans: Sequence[Span] | None = None) -> Paragraphs:
    """A short paragraph is joined to the next, and a very long one is cut."""
    spans = terms.analyse(text, boilerplate=False) if spans is None else spans
    columns = np.array([terms.word_ids.get(span.word, terms.n_words) for span in spans], np.int32)
    known = columns < terms.n_words
    starts, columns = np.array([span.start for span in spans], int)[known], columns[known]
    cuts = [0]
    for cut in np.searchsorted(starts, [found.end() for found in PARAGRAPH_END.finditer(text)]).tolist():
        if cuts[-1] + SHORTEST <= cut <= len(columns) - SHORTEST:
            cuts.append(cut)
    whole = [columns[a:b] for a, b in pairwise([*cuts, len(columns)]) if b > a]
    return [piece for words in whole for piece in np.array_split(words, -(-len(words) // LONGEST))]


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    terms: Terms
    method: str
    seed: int
    word_vectors: np.ndarray  # (vocabulary, dimensions); zero for a word that no document holds
    doc_vectors: np.ndarray  # (documents, dimensions); zero for an empty document
    trained: Any = field(default=None, compare=False)  # gensim's Doc2Vec

    def transform(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, dimensions). A text's vector does not depend on the texts that come with it."""
        if self.trained is None:
            return _means(self.terms.count(texts)[:, : self.terms.n_words], self.word_vectors)
        vectors = np.zeros((len(texts), self.word_vectors.shape[1]), np.float32)
        for row, text in enumerate(texts):
            progress.report(row / len(texts))
            if pieces := paragraphs(self.terms, text):
                vectors[row] = np.mean([self._infer(words) for words in pieces], axis=0)
        return vectors

    def _infer(self, words: np.ndarray) -> np.ndarray:
        """As gensim's infer_vector, whose start and random numbers differ from call to call."""
        from gensim.models.doc2vec_inner import train_document_dm

        trained = copy.copy(self.trained)
        trained.random = np.random.RandomState(self.seed)
        vector = np.zeros((1, trained.vector_size), np.float32)
        tokens = [self.terms.lexicon[i] for i in words]
        fixed = {"learn_words": False, "learn_hidden": False, "doctags_lockf": np.ones(1, np.float32)}
        for rate in np.linspace(trained.alpha, trained.min_alpha, trained.epochs):
            train_document_dm(trained, tokens, [0], rate, doctag_vectors=vector, **fixed)
        return vector[0]

    def topic_distances(self, model: TopicModel, vectors: np.ndarray) -> np.ndarray:
        """(texts, topics): LDA + Doc2Vec's cosine distances, after Ning, Mo, Wang and Tong.

        A topic's vector is the sum of its top words' vectors, weighted by their probabilities.
        """
        top = np.array([largest(chances, TOP_WORDS) for chances in model.topic_term])
        weights = np.take_along_axis(model.topic_term, top, axis=1)
        topics = np.einsum("kw,kwd->kd", weights, self.word_vectors[top]).astype(np.float32)
        return 1 - unit_rows(vectors) @ unit_rows(topics).T


def _corpus_paragraphs(terms: Terms) -> list[Paragraphs]:
    docs = []
    for row, text in enumerate(terms.corpus.texts):
        progress.report(row / len(terms))
        ids = terms.ids(row)
        words = ids[ids < terms.n_words]
        if len(words) >= 2 * SHORTEST:  # long enough to cut
            docs.append(paragraphs(terms, text, terms.spans(row)))
        else:
            docs.append([words] if len(words) else [])
    return docs


def _train(trained: Any, pieces: Paragraphs, sentence: Callable[[int], Any], seed: int) -> None:
    """In shuffled steps, between which the work can be cancelled; a corpus is often sorted by label."""
    n_steps = min(len(pieces), 1 + sum(map(len, pieces)) // _WORDS_A_STEP)
    passes, first, last = trained.epochs, trained.alpha, trained.min_alpha
    rates, random = np.linspace(first, last, passes * n_steps + 1), np.random.default_rng(seed)
    steps = (x for _ in range(passes) for x in np.array_split(random.permutation(len(pieces)), n_steps))
    for done, places in enumerate(steps):
        progress.report(done / len(rates))
        batch = list(map(sentence, places.tolist()))
        start, end = rates[done : done + 2]
        trained.train(batch, total_examples=len(batch), epochs=1, start_alpha=start, end_alpha=end)
    trained.epochs, trained.alpha, trained.min_alpha = passes, first, last


def embed(terms: Terms, method: str = "doc2vec", n_dims: int = 220, seed: int = 0) -> Embedding:
    """`method` is "doc2vec" (PV-DM) or "word2vec" (CBOW)."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument
    from gensim.models.word2vec import Word2Vec

    n_tokens = int(terms.lengths.sum())
    if not n_tokens:
        raise TextvizError("classify.no_words")
    require_memory(4 * n_dims * (3 * len(terms) + 4 * terms.n_words + n_tokens / SHORTEST), "classify.memory")
    with progress.part(0, 0.1):
        docs = _corpus_paragraphs(terms)
    pieces = [words for doc in docs for words in doc]
    options = {
        "vector_size": n_dims,
        "seed": seed,
        "workers": 1,
        "min_count": 1,
        "epochs": int(np.clip(20_000_000 // n_tokens, 10, 60)),
        "sample": max(3e-5, 20 / n_tokens),  # frequent words are thinned, but not those of a small corpus
        **METHODS[method],
    }
    is_doc2vec = method == "doc2vec"
    trained = (Doc2Vec if is_doc2vec else Word2Vec)(**options)
    # gensim takes numbers as words without complaint, but then draws negative samples by the wrong counts.
    spelling = np.array(terms.vocabulary, object)

    def sentence(place: int) -> Any:
        words = spelling[pieces[place]].tolist()
        return TaggedDocument(words, [place]) if is_doc2vec else words

    trained.build_vocab(map(sentence, range(len(pieces))))
    with progress.part(0.1, 1):
        _train(trained, pieces, sentence, seed)
    words = np.zeros((terms.n_words, n_dims), np.float32)
    columns = [terms.word_ids[word] for word in trained.wv.index_to_key]
    words[columns] = trained.wv.vectors
    if not is_doc2vec:
        return Embedding(terms, method, seed, words, _means(terms.counts, words))
    owners = np.repeat(np.arange(len(docs)), [len(doc) for doc in docs])
    owned = ones_at(owners, np.arange(len(pieces)), (len(docs), len(pieces)))
    return Embedding(terms, method, seed, words, _means(owned, trained.dv.vectors), trained)


def _means(counts: sp.csr_matrix, vectors: np.ndarray) -> np.ndarray:
    counts = counts.astype(np.float32)
    return counts @ vectors / np.maximum(np.asarray(counts.sum(1)), 1)
