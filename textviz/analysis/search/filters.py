"""Which documents a search may return: those with some labels, dates or topics, or meeting a condition."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from textviz.analysis.search.postings import Postings
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest.dates import between
from textviz.models.topic_model import TopicModel
from textviz.text.conditions import Matches, meeting
from textviz.text.phrases import QUOTED, unquoted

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
    """A mask of the documents that satisfy the condition `where`, have any of `labels`, lie between
    `since` and `until` (a year or a month counts whole) and are led by any of the `topics` of `model`."""
    require_type("where", where, str)
    corpus = postings.terms.corpus
    kept = matching(postings, where).found if where.strip() else np.ones(len(corpus), bool)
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
        kept &= model.members[:, list(topics)].any(1)
    return kept


def matching(postings: Postings, condition: str) -> Matches:
    """The documents that meet `condition`. If it cannot be read, a TextvizError says why."""
    return meeting(condition, lambda piece: _holding(postings, piece))


def _holding(postings: Postings, piece: str) -> np.ndarray:
    if QUOTED.fullmatch(piece):
        return postings.texts.counts(unquoted(piece)) > 0
    found = postings.texts.counts(piece) > 0
    if word := postings.whole_word(piece):
        found |= postings.rows(postings.forms(word) + postings.negated.get(word, []))
    return found
