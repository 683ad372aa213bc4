"""The topic models. All return a TopicModel, and give the same bits for the same seed.

Importing this loads numba.
"""

from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, ParamSpec

import numpy as np
from numpy.typing import ArrayLike

from textviz import progress
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.encoder import Encoder, hub, own, sentence_vectors
from textviz.models.settings import CODEBOOK, TopicSettings, ignored_notes, resolved
from textviz.models.topic_model import TopicModel
from textviz.models.training import Fitter
from textviz.text.terms import Terms

if TYPE_CHECKING:
    from textviz.models.codebook.files import Codebook

P = ParamSpec("P")


def fit(
    terms: Terms, settings: TopicSettings, rows: ArrayLike | None = None, *, vectors: np.ndarray | None = None
) -> TopicModel:
    """The topic model that some settings describe.

    terms     the Terms of the documents
    settings  TopicSettings; options of other methods have no effect, and leave a note
    rows      row numbers, which may repeat, or a mask. Only these documents and their labels shape the
              topics, and the others are folded in.
    vectors   (documents, dimensions): sentence vectors, which only mentions and semantic topics use
    """
    return Fitter(terms, settings, rows, vectors).fit(settings.n_topics)


def _fit_with_encoder(terms: Terms, settings: TopicSettings, encoder: "Encoder | None") -> TopicModel:
    require_type("terms", terms, Terms)
    settings.in_effect()  # a mistake is refused before the long work
    if encoder is None:
        return fit(terms, settings)
    corpus = terms.corpus
    if own.is_own(encoder) or resolved(settings, corpus).method == "semantic":
        with progress.part(0, 0.9):
            encoded = sentence_vectors(corpus, encoder)
        with progress.part(0.9, 1):
            model = fit(terms, settings, vectors=encoded.values)
        return replace(model, notes=(*encoded.notes, *model.notes))
    # Mentions and codes take the model alone, and encode words and clauses with it.
    encoder = hub.suitable(corpus.texts) if encoder == "auto" else encoder
    with progress.part(0, 0.4):
        encoded = sentence_vectors(corpus.take(np.arange(len(corpus))[:1]), encoder)
    with progress.part(0.4, 1):
        return Fitter(terms, settings, vectors=encoded).fit(settings.n_topics)


def code(
    terms: Terms, codebook: "Codebook", *, learn: bool = True, encoder: "Encoder | None" = None
) -> TopicModel:
    """Counts the documents that mention each of your own codes. The topics keep the codes' order and names.

    terms     the Terms of the documents
    codebook  a dict from each name to its words, or from each theme to such a dict; a list of names or Codes;
              lines of "name: words"; a DataFrame; or the path of a CSV file or a workbook
    learn     also count clauses that say the same in other words; False gives the rules alone
    encoder   a sentence model to learn with: "auto", a name on the Hugging Face hub or a folder
    """
    from textviz.models.codebook.files import as_codes

    if learn and own.is_own(encoder):
        raise TextvizError("codebook.own_vectors")
    settings = TopicSettings(CODEBOOK, codes=as_codes(codebook), learn=learn)
    return _fit_with_encoder(terms, settings, encoder if learn else None)


def _noting_other_options(method: Callable[P, TopicModel]) -> Callable[P, TopicModel]:
    """Lets a method take the options of the others, so that one call can try several. Each leaves a note."""
    others = {x.name for x in fields(TopicSettings)} - {"method", *signature(method).parameters}

    @wraps(method)
    def call(*args: P.args, **keywords: P.kwargs) -> TopicModel:
        ignored = [name for name in keywords if name in others]
        for name in ignored:
            del keywords[name]
        model = method(*args, **keywords)
        return replace(model, notes=model.notes + ignored_notes(method.__name__, ignored))

    return call


@_noting_other_options
def mentions(
    terms: Terms,
    n_topics: int = 20,
    *,
    seed: int = 0,
    encoder: "Encoder | None" = None,
    seed_words: Iterable[str | Iterable[str]] = (),
) -> TopicModel:
    """Topics for reviews and survey answers: a document counts under every subject that a clause of it names.

    terms       the Terms of the documents
    n_topics    how many of the commonest subjects to count
    seed        used only for texts of one clause, which get `semantic` topics; the subjects draw nothing
    encoder     as in `semantic`. A sentence model here tells what the words mean.
    seed_words  a list of words for each topic that is to be counted in any case; words like them join it
    """
    settings = TopicSettings("mentions", n_topics, seed, seed_words=seed_words)  # type: ignore[arg-type]
    return _fit_with_encoder(terms, settings, encoder)


@_noting_other_options
def semantic(
    terms: Terms,
    n_topics: int = 10,
    *,
    seed: int = 0,
    encoder: "Encoder | None" = None,
    seed_words: Iterable[str | Iterable[str]] = (),
) -> TopicModel:
    """Topics for short texts: groups of documents that are alike in wording and meaning.

    terms       the Terms of the documents
    n_topics    the number of topics
    seed        the same seed gives the same topics
    encoder     None downloads nothing. Or a sentence model: "auto", a name on the Hugging Face hub or a
                folder. Or the documents' own vectors, as a (documents, dimensions) array.
    seed_words  a list of words, or a short description, for each topic that is to form around them
    """
    settings = TopicSettings("semantic", n_topics, seed, seed_words=seed_words)  # type: ignore[arg-type]
    return _fit_with_encoder(terms, settings, encoder)


@_noting_other_options
def lda(
    terms: Terms,
    n_topics: int = 10,
    *,
    seed: int = 0,
    inference: str = "fast",
    alpha: float | None = None,
    beta: float | None = None,
    seed_words: Iterable[Iterable[str]] = (),
) -> TopicModel:
    """Latent Dirichlet allocation.

    terms        the Terms of the documents
    n_topics     the number of topics
    seed         the same seed gives the same topics
    inference    "fast", "gibbs" (collapsed Gibbs sampling) or "gensim" (online variational Bayes)
    alpha, beta  the priors of documents and of topics; None learns them
    seed_words   a list of words for each topic that is to be drawn towards them
    """
    return fit(terms, TopicSettings("lda", n_topics, seed, inference, alpha, beta, seed_words))  # type: ignore[arg-type]


@_noting_other_options
def plsa(
    terms: Terms,
    n_topics: int = 10,
    *,
    seed: int = 0,
    tempering: float = 1.0,
    normalise: bool = False,
    label_start: bool = False,
) -> TopicModel:
    """Probabilistic latent semantic analysis.

    terms        the Terms of the documents
    n_topics     the number of topics
    seed         the same seed gives the same topics
    tempering    the exponent of tempered EM, from 0.5 to 1; lower values smooth the topics
    normalise    divide the counts by document length and word frequency
    label_start  each document begins on its labels' topics
    """
    settings = TopicSettings("plsa", n_topics, seed)
    return fit(terms, replace(settings, tempering=tempering, normalise=normalise, label_start=label_start))


@_noting_other_options
def labeled_lda(
    terms: Terms, *, seed: int = 0, alpha: float | None = None, beta: float | None = None
) -> TopicModel:
    """Labeled LDA: one topic for each label. Documents without a label are folded in.

    terms        the Terms of documents with labels
    seed         used only by `topic_quality`, as the fit draws nothing
    alpha, beta  the priors of documents and of topics; None is 0.1 and 0.01
    """
    return fit(terms, TopicSettings("labeled_lda", seed=seed, alpha=alpha, beta=beta))


@_noting_other_options
def nmf(terms: Terms, n_topics: int = 10, *, seed: int = 0) -> TopicModel:
    """Non-negative matrix factorisation of the TF-IDF weights.

    terms     the Terms of the documents
    n_topics  the number of topics
    seed      the same seed gives the same topics
    """
    return fit(terms, TopicSettings("nmf", n_topics, seed))


@_noting_other_options
def hdp(terms: Terms, *, seed: int = 0) -> TopicModel:
    """The hierarchical Dirichlet process, which picks its own number of topics.

    terms  the Terms of the documents
    seed   the same seed gives the same topics
    """
    return fit(terms, TopicSettings("hdp", seed=seed))
