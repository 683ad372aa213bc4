"""The words and documents nearest to a word, a document or a query, by cosine in LSI space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from textviz.analysis.search.blend import UNRELATED
from textviz.analysis.search.engine import Index
from textviz.analysis.search.query import row_of
from textviz.arrays import largest, unit_rows
from textviz.errors import TextvizError
from textviz.models.lsi import LsiSpace


@dataclass(frozen=True, eq=False)
class Focus:
    """Something in the space: a document, a word or, if it is neither, a query."""

    name: str
    point: np.ndarray  # (dimensions,)
    row: int | None = None
    column: int | None = None


def document_focus(space: LsiSpace, row: int) -> Focus:
    return Focus(f"#{space.terms.corpus.ids[row]}", space.doc_vectors[row] * space.singular_values, row=row)


def word_focus(space: LsiSpace, column: int) -> Focus:
    return Focus(
        space.terms.lexicon[column], space.word_vectors[column] * space.singular_values, column=column
    )


def find(index: Index, text: str) -> Focus:
    """`text` is "#" and a document's id, or a word, or a query."""
    space, terms, text = index.space, index.terms, text.strip()
    if text.startswith(("#", "＃")) and (text[1:].isdigit() or text[1:] in terms.corpus.ids):
        focus = document_focus(space, row_of(terms.corpus, text))
        if not focus.point.any():
            raise TextvizError("search.empty_document")
        return focus
    query = index.query(text)
    if not query.weights:
        raise query.problem()
    if len(query.weights) == 1 and terms.word_ids.get(query.wanted[0], terms.n_words) < terms.n_words:
        return word_focus(space, terms.word_ids[query.wanted[0]])
    point = space.fold_in(query.vector(index.postings))[0]
    if not point.any():  # words too rare for the space lie where their documents do
        point = space.fold_in(terms.counts[np.unique(query.counts(index.postings).indices)]).mean(0)
    if not point.any():
        raise TextvizError("search.too_rare")
    return Focus(text, point)


def nearest_words(space: LsiSpace, focus: Focus, n: int = 10) -> pd.DataFrame:
    """word and similarity. In a large corpus the rarest words are passed over, as chance placed them."""
    cosines = space.word_directions @ unit_rows(focus.point)
    cosines[space.terms.doc_frequency < min(5, len(space.terms) // 100)] = 0
    columns = [i for i in largest(cosines, n + 1) if i != focus.column and cosines[i] > UNRELATED][:n]
    return pd.DataFrame({"word": [space.terms.lexicon[i] for i in columns], "similarity": cosines[columns]})


def nearest_documents(space: LsiSpace, focus: Focus, n: int = 10) -> pd.DataFrame:
    """doc and similarity."""
    cosines = space.doc_directions @ unit_rows(focus.point)
    rows = [i for i in largest(cosines, n + 1) if i != focus.row and cosines[i] > UNRELATED][:n]
    return pd.DataFrame({"doc": np.array(rows, int), "similarity": cosines[rows]})
