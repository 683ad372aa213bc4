"""The words and documents nearest to a word, a document or a query, by cosine in a space of meaning."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textviz.analysis.search.by_words import UNRELATED
from textviz.analysis.search.engine import Index
from textviz.analysis.search.query import row_of
from textviz.arrays import largest, unit_rows
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.lsi import LsiSpace
from textviz.models.space import DocumentSpace


@dataclass(frozen=True, eq=False)
class Focus:
    """Something in the space: a document, a word or, if it is neither, a query."""

    name: str
    point: np.ndarray  # (dimensions,); for a document or a word, its direction
    row: int | None = None
    column: int | None = None


def document_focus(space: DocumentSpace, row: int) -> Focus:
    """The document in `row`."""
    return Focus(f"#{space.terms.corpus.ids[row]}", space.doc_directions[row], row=row)


def word_focus(space: DocumentSpace, column: int) -> Focus:
    """The word in this `column` of the vocabulary."""
    return Focus(space.terms.lexicon[column], space.word_directions[column], column=column)


def find(index: Index, text: str) -> Focus:
    """Where `text` lies in the space of `index`. It is "#" and a document's id, or a word, or a query."""
    require_type("index", index, Index)
    require_type("text", text, str)
    space, terms, text = index.space, index.terms, text.strip()
    if text.startswith(("#", "＃")) and (text[1:].isdigit() or text[1:] in terms.corpus.ids):
        focus = document_focus(space, row_of(terms.corpus, text))
        if not focus.point.any():
            raise TextvizError("search.empty_document")
        return focus
    query = index.query(text)
    if not query.weights:
        if query.point is None or isinstance(space, LsiSpace):
            raise query.problem()
        # A sentence model knows words that the corpus lacks.
        return Focus(text, space.transform(query.text)[0])
    column = terms.word_ids.get(query.wanted[0], terms.n_words)
    if len(query.weights) == 1 and column < terms.n_words and space.word_directions[column].any():
        return word_focus(space, column)
    if not isinstance(space, LsiSpace):
        return Focus(text, space.transform(query.text)[0])
    point = space.fold_in(query.vector(index.postings))[0]
    if not point.any():  # words too rare for the space lie where their documents do
        point = space.fold_in(terms.counts[np.unique(query.counts(index.postings).indices)]).mean(0)
    if not point.any():
        raise TextvizError("search.too_rare")
    return Focus(text, point)


def nearest_words(space: DocumentSpace, focus: Focus, n: int = 10) -> pd.DataFrame:
    """The `n` words of `space` nearest to `focus`, but for the rarest: word and similarity."""
    require_type("space", space, DocumentSpace)
    require_type("focus", focus, Focus)
    cosines = space.word_directions @ unit_rows(focus.point)
    cosines[space.terms.doc_frequency < min(5, len(space.terms) // 100)] = 0
    columns = [i for i in largest(cosines, n + 1) if i != focus.column and cosines[i] > UNRELATED][:n]
    return pd.DataFrame({"word": [space.terms.lexicon[i] for i in columns], "similarity": cosines[columns]})


def nearest_documents(space: DocumentSpace, focus: Focus, n: int = 10) -> pd.DataFrame:
    """The `n` documents of `space` nearest to `focus`: doc (the row) and similarity."""
    require_type("space", space, DocumentSpace)
    require_type("focus", focus, Focus)
    cosines = space.doc_directions @ unit_rows(focus.point)
    rows = [i for i in largest(cosines, n + 1) if i != focus.row and cosines[i] > UNRELATED][:n]
    return pd.DataFrame({"doc": np.array(rows, int), "similarity": cosines[rows]})
