"""The documents and sentences behind a node or an edge."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from textviz.analysis.passages import Passage, around, best_passage
from textviz.han import HAN
from textviz.models.settings import WINDOW
from textviz.text.terms import Terms


def _places(terms: Terms, word: str) -> np.ndarray:
    return np.flatnonzero(terms.token_ids == terms.word_ids.get(word, -1))


def occurrences(
    terms: Terms, words: Sequence[str], *, window: int = WINDOW, rows: np.ndarray | None = None
) -> pd.DataFrame:
    """Columns doc and count: the documents, among `rows`, that hold one word, or two within `window` tokens.

    Those where the two stand closest come first, then those that hold them most often.
    """
    places = _places(terms, words[0])
    docs = np.searchsorted(terms.offsets, places, "right") - 1
    if rows is not None:
        wanted = np.isin(docs, rows)
        places, docs = places[wanted], docs[wanted]
    counts, gaps = np.ones(len(places), np.int64), np.zeros(len(places), np.int64)
    if len(words) == 2:
        counts[:], partner = 0, terms.word_ids.get(words[1], -1)
        first, end = terms.offsets[docs], terms.offsets[docs + 1]
        for gap in range(window, 0, -1):
            for near in (places - gap, places + gap):
                found = (first <= near) & (near < end) & (terms.token_ids.take(near, mode="clip") == partner)
                counts += found
                gaps[found] = gap
    hits = pd.DataFrame({"doc": docs, "count": counts, "gap": gaps})[counts > 0]
    table = hits.groupby("doc", as_index=False).agg({"count": "sum", "gap": "min"})
    table = table.sort_values(["gap", "count", "doc"], ascending=[True, False, True])
    return table[["doc", "count"]].reset_index(drop=True)


def sentence(terms: Terms, row: int, words: Sequence[str], *, window: int = WINDOW) -> Passage:
    """The stretch of a document in which `words` stand closest, with them marked."""
    text = terms.corpus.texts[row]
    width = 80 if HAN.search(text, 0, 200) else 160  # characters, for about as many lines
    found = [(place, span) for place, span in enumerate(terms.spans(row)) if span.word in words]
    meetings = [
        (b.start - a.end, a.start, b.end)
        for (i, a), (j, b) in pairwise(found)
        if a.word != b.word and j - i <= window
    ]
    if not meetings:
        return best_passage(terms, row, words, width=width)
    _, start, end = min(meetings)
    return around(text, [(x.start, x.end, -1) for _, x in found], start, end, width)
