"""The documents and sentences behind a node or an edge."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from textviz.analysis.passages import Passage, around, best_passage
from textviz.checks import require_type
from textviz.han import HAN
from textviz.models.settings import WINDOW
from textviz.text.terms import Terms


def occurrences(
    terms: Terms, words: Sequence[str], *, window: int = WINDOW, rows: np.ndarray | None = None
) -> pd.DataFrame:
    """doc (row number) and count: the documents that hold one word, or two near each other.

    terms   the Terms of the documents
    words   one or two words, as the vocabulary spells them
    window  how many tokens apart two may stand
    rows    the row numbers among which to look; all by default

    Those where the two stand closest come first, then those that hold them most often.
    """
    require_type("terms", terms, Terms)
    words = [words] if isinstance(words, str) else words
    places = np.flatnonzero(terms.token_ids == terms.word_ids.get(words[0], -1))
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
    """The stretch of the document in `row` in which the words stand closest, with them marked.

    `terms`, `words` and `window` are those of `occurrences`.
    """
    require_type("terms", terms, Terms)
    words = [words] if isinstance(words, str) else words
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
