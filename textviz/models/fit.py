"""The topic models. All return a TopicModel, and give the same bits for the same seed."""

from collections.abc import Iterable, Iterator
from typing import Any

from numpy.typing import ArrayLike

from textviz.models.settings import TopicSettings
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms


def fit(terms: Terms, settings: TopicSettings, rows: ArrayLike | None = None) -> TopicModel:
    """The model that `settings` describe. Options of other methods are ignored.

    With `rows` (row numbers, which may repeat, or a mask), only those documents and their labels shape
    the topics, and the others are folded in.
    """
    return next(fit_many(terms, settings, [settings.n_topics], rows))


def fit_many(
    terms: Terms, settings: TopicSettings, n_topics: Iterable[int], rows: ArrayLike | None = None
) -> Iterator[TopicModel]:
    """What `fit` gives for each number of topics in turn, but sooner, as they share their start."""
    from textviz.models.fitter import Fitter  # loads numba

    return map(Fitter(terms, settings, rows).fit, n_topics)


def lda(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    """Latent Dirichlet allocation. Options: seed, inference, alpha, beta, seed_words."""
    return fit(terms, TopicSettings("lda", n_topics, **options))


def plsa(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    """Probabilistic latent semantic analysis. Options: seed, tempering, normalise, label_start."""
    return fit(terms, TopicSettings("plsa", n_topics, **options))


def labeled_lda(terms: Terms, **options: Any) -> TopicModel:
    """One topic for each label. Documents without a label are folded in. Options: alpha, beta."""
    return fit(terms, TopicSettings("labeled_lda", **options))


def nmf(terms: Terms, n_topics: int = 10, **options: Any) -> TopicModel:
    """Non-negative matrix factorisation of the TF-IDF weights. Option: seed."""
    return fit(terms, TopicSettings("nmf", n_topics, **options))


def hdp(terms: Terms, **options: Any) -> TopicModel:
    """The hierarchical Dirichlet process, which picks its own number of topics. Option: seed."""
    return fit(terms, TopicSettings("hdp", **options))


def warm() -> None:
    """Compiles the kernels for up to 64 topics, or loads them from the cache. Safe beside a running fit."""
    terms = Terms.from_tokens([str(i), str(i + 1)] for i in range(50))
    list(fit_many(terms, TopicSettings(), [2, 17, 33, 49]))  # one of each width
