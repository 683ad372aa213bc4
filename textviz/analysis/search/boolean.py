"""Boolean filters: words and "quoted phrases" under AND, OR, NOT and brackets.

NOT binds tightest, then AND, which may be left out, then OR. A bare word is preprocessed as the corpus was.
A phrase is looked for in the text as written, stop words and all.
"""

import re

import numpy as np

from textviz.analysis.search.phrases import MARKS, written
from textviz.analysis.search.postings import Postings
from textviz.errors import TextvizError
from textviz.han import HAN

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
