"""A model's documents as every share, mean and test takes them: whole, answered, and with their sources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.arrays import mixtures
from textviz.checks import require_type
from textviz.models.independence import Documents, documents_of, independent
from textviz.models.topic_model import TopicModel

# A calibration is taken to be as uncertain as a mean of the fitted documents, or of at most so many.
_CALIBRATED_ON = 5000


@dataclass(frozen=True, eq=False)
class Evidence:
    """Arrays with a row for each document. A split text counts once, under each topic that a piece has."""

    documents: Documents
    answered: np.ndarray  # the base of every share
    members: np.ndarray  # (documents, topics)
    weights: np.ndarray  # (documents, topics)
    sources: np.ndarray  # documents with the same number are one piece of evidence
    doubt: np.ndarray  # for `regress`: added documents share the error of their calibration

    @classmethod
    def of(cls, model: TopicModel, source: str | None = None) -> "Evidence":
        """`source` names a column to take in place of the corpus's own sources."""
        require_type("model", model, TopicModel)
        corpus = model.terms.corpus
        if source is not None:
            corpus = replace(corpus, sources=covariates.sources(corpus, source))
        documents, weights = documents_of(corpus), model.doc_topic
        if len(documents.rows) < len(corpus):
            weights = mixtures(documents.sums(weights))
        answered, members = documents.sums(model.answered), documents.sums(model.members)
        sources, is_added = independent(corpus)[documents.rows], documents.rows >= len(model.fit.terms)
        n_fitted = min(len(np.unique(sources[~is_added])), _CALIBRATED_ON)
        doubt = is_added * (bool(model.calibration) / np.sqrt(n_fitted))
        return cls(documents, answered, members, weights, sources, doubt)

    @property
    def rows(self) -> np.ndarray:
        """Each document's first row in the corpus, which has its date and its other cells."""
        return self.documents.rows

    def among(self, rows: np.ndarray) -> np.ndarray:
        """The answered documents that have any of the corpus's `rows`."""
        return np.flatnonzero(self.documents.holding(rows) & self.answered)

    def measure(self, *, counted: bool) -> np.ndarray:
        """The members if `counted`, and else the weights."""
        return self.members if counted else self.weights

    def shares(
        self, by: str, names: np.ndarray, parts: Sequence[np.ndarray], topics: list[int]
    ) -> pd.DataFrame:
        """A row for each of the `parts` of the documents, named in the column `by`, and each of `topics`."""
        sizes = np.repeat([len(part) for part in parts], len(topics))
        counts = np.concatenate([self.members[part].sum(0)[topics] for part in parts])
        columns = {
            by: np.repeat(names, len(topics)),
            "topic": np.tile(topics, len(parts)),
            "documents": sizes,
            "topic_documents": counts,
            "document_share": counts / sizes,
            "share": np.concatenate([self.weights[part].mean(0, float)[topics] for part in parts]),
        }
        return pd.DataFrame(columns)
