"""Which documents a search may return.

Boolean filters: words and "quoted phrases" under AND, OR, NOT and brackets.

NOT binds tightest, then AND, which may be left out, then OR. A bare word is preprocessed as the corpus was.
A phrase is looked for in the text as written, stop words and all.
"""

import re
from collections.abc import Iterable
from datetime import date

import numpy as np

from textviz.analysis.search.phrases import MARKS, written
from textviz.analysis.search.postings import Postings
from textviz.errors import TextvizError
from textviz.han import HAN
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


MOST_PIECES = 200
_PIECES = re.compile(r'"[^"]*"?|[()]|[^\s()"]+')


def matching(postings: Postings, expression: str) -> np.ndarray:
    """A mask of the documents that satisfy `expression`."""
    pieces = _PIECES.findall(expression.translate(MARKS))[::-1]
    if len(pieces) > MOST_PIECES:
        raise TextvizError("search.filter_too_long", limit=MOST_PIECES)

    def take(piece: str) -> bool:
        return pieces[-1:] == [piece] and bool(pieces.pop())

    def either() -> np.ndarray:
        found = both()
        while take("OR"):
            found = found | both()
        return found

    def both() -> np.ndarray:
        found = single()
        while take("AND") or (pieces and pieces[-1] not in ("OR", ")")):
            found = found & single()
        return found

    def single() -> np.ndarray:
        if take("NOT"):
            return ~single()
        if take("("):
            found = either()
            if not take(")"):
                raise TextvizError("search.filter_brackets")
            return found
        if not pieces or pieces[-1] in ("AND", "OR", ")"):
            raise TextvizError("search.filter_missing_word")
        return _operand(postings, pieces.pop())

    found = either()
    if pieces:
        raise TextvizError("search.filter_brackets")
    return found


def _operand(postings: Postings, piece: str) -> np.ndarray:
    texts = postings.terms.corpus.texts
    if piece.startswith('"'):
        if len(piece) < 2 or not piece.endswith('"'):
            raise TextvizError("search.filter_quotes")
        return written(texts, piece[1:-1])
    if piece in ("and", "or", "not"):
        raise TextvizError("search.filter_capitals", word=piece, capitals=piece.upper())
    spans = postings.terms.analyse(piece)
    if len(spans) != 1 or spans[0].end - spans[0].start < len(piece):
        return written(texts, piece)
    found = postings.rows(postings.forms(spans[0].word))
    # A Chinese word may stand within a longer one, or across two.
    return found | written(texts, piece) if HAN.search(piece) else found
