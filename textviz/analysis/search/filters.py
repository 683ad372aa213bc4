"""Which documents a search may return."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from textviz.analysis.search.boolean import matching
from textviz.analysis.search.postings import Postings
from textviz.errors import TextvizError
from textviz.ingest.dates import between
from textviz.models.topic_model import TopicModel

Day = str | int | date | np.datetime64 | None


def allowed(
    postings: Postings,
    *,
    where: str = "",
    labels: str | Iterable[str] = (),
    since: Day = None,
    until: Day = None,
    topics: Iterable[int] = (),
    model: TopicModel | None = None,
) -> np.ndarray:
    """A mask of the documents that satisfy the Boolean filter `where`, have any of `labels`, lie between the
    two dates (a year or a month counts whole) and are led by any of the `topics` of `model`."""
    corpus = postings.terms.corpus
    kept = matching(postings, where) if where.strip() else np.ones(len(corpus), bool)
    if names := [labels] if isinstance(labels, str) else list(labels):
        for name in set(names) - corpus.label_rows.keys():
            raise TextvizError("search.no_such_label", label=name, known=", ".join([*corpus.label_rows][:8]))
        kept &= np.isin(np.arange(len(corpus)), np.concatenate([corpus.label_rows[x] for x in names]))
    if since or until:
        if np.isnat(corpus.dates).all():
            raise TextvizError("search.no_dates")
        kept &= between(corpus.dates, since, until)
    if topics := list(topics):
        assert model
        if not set(topics) <= set(range(model.n_topics)):
            raise TextvizError("search.no_such_topic", n=model.n_topics)
        kept &= np.isin(model.leading, topics)
    return kept
