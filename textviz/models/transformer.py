"""Topics as a step of a scikit-learn pipeline."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textviz.checks import require_type
from textviz.ingest.corpus import Corpus
from textviz.models.fit import fit
from textviz.models.settings import AUTO, TopicSettings
from textviz.text.preprocess import preprocess
from textviz.text.settings import TextSettings


class TopicTransformer(TransformerMixin, BaseEstimator):
    """Takes texts, and gives their topic weights. Once it is fitted, `model_` is the TopicModel.

    n_topics  the number of topics
    method    as in TopicSettings; "auto" chooses one for the texts
    seed      the same seed gives the same topics
    text      TextSettings, for other than the usual words

    The training texts are scored as new ones are, so that the next step learns from weights like those that
    it will be given.
    """

    def __init__(
        self, n_topics: int = 10, *, method: str = AUTO, seed: int = 0, text: TextSettings | None = None
    ) -> None:
        self.n_topics, self.method, self.seed, self.text = n_topics, method, seed, text

    def fit(self, X: Iterable[str], y: Any = None) -> "TopicTransformer":
        """`X` is a list, an array, a Series or one column of texts. `y` is not used."""
        require_type("text", self.text, TextSettings, type(None))
        terms = preprocess(_corpus(X), **vars(self.text or TextSettings()))
        self.model_ = fit(terms, TopicSettings(self.method, self.n_topics, self.seed))
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """(texts, topics); all zero for a text that has no topic."""
        check_is_fitted(self)
        return self.model_.transform(_corpus(X).texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The topics' titles."""
        check_is_fitted(self)
        return np.array(self.model_.titles, object)


def _corpus(texts: Any) -> Corpus:
    is_column = isinstance(texts, np.ndarray) and texts.shape[1:] == (1,)
    return Corpus.from_texts(texts[:, 0] if is_column else texts)
