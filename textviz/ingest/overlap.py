"""Recognises the rows of a new export that a corpus already has.

Equal cells do not always prove it: two people may write "good" and give five stars. So equal rows count as
known only where they lie among enough shared text to show that the two exports overlap.
"""

import numpy as np
import pandas as pd

from textviz.han import width
from textviz.ingest.corpus import Corpus

EVIDENCE = 50  # columns of text that two people would not both write
_PLACES = ("file", "folder", "index", "speaker")  # columns that say where a row was kept, and not what it is


def _counts_rows(cells: pd.Series) -> bool:
    """Whether a column numbers its rows from the top, as each export does anew."""
    numbers = pd.to_numeric(cells.drop_duplicates().head(100), errors="coerce").to_numpy()
    return bool(
        numbers[0] in (0, 1) and (np.diff(numbers) == 1).all() and len(numbers) > min(9, len(cells) / 2)
    )


def _keys(corpus: Corpus, columns: list[str], dated: bool) -> pd.Series:
    """Each row's text and cells, as a tuple. A spreadsheet may write 5 as 5.0."""
    cells = [corpus.column(name).str.strip().str.removesuffix(".0").tolist() for name in columns]
    if dated:
        cells.append(corpus.dates.tolist())
    return pd.Series(list(zip(map(str.strip, corpus.texts), *cells, strict=True)), dtype=object)


def _in_overlap(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """Which of `rows`, all of which the new export seems to have, it really has.

    Rows with dates are judged together, and the others in runs of neighbours.
    """
    texts = pd.Series([corpus.texts[row].strip() for row in rows], dtype=object)
    runs = np.cumsum(np.diff(rows, prepend=-2) > 1)
    runs[~np.isnat(corpus.dates[rows])] = 0
    widths = texts.map(lambda text: width(text[:EVIDENCE])).to_numpy()
    evidence = np.where(texts.duplicated(keep=False) & (widths < EVIDENCE), 0, widths)
    return np.bincount(runs, evidence)[runs] >= EVIDENCE


def known_rows(corpus: Corpus, new: Corpus) -> np.ndarray:
    """A mask of the documents of `new` that `corpus` has. Their columns have been matched."""
    texts = set(map(str.strip, new.texts))
    rows = np.flatnonzero([text.strip() in texts for text in corpus.texts])
    if not len(rows):
        return np.zeros(len(new), bool)
    layouts = new.origin.layouts
    unused = {*_PLACES, *(name for layout in layouts for name in layout.text)}
    shared = [x for x in new.columns if x in corpus.columns and x not in unused]
    shared = [name for name in shared if not _counts_rows(new.column(name))]
    ids = [name for name in shared if all(layout.id == name for layout in layouts) and layouts]
    # With an id, other cells may have changed between exports, as a ticket's status does.
    dated = not (ids or np.isnat(new.dates).all())
    # A date is compared by its day, unless it has a time of day: exports write days in many ways.
    columns = ids or [x for x in shared if x in new.metadata or all(y.date != x for y in layouts)]
    old_keys, new_keys = _keys(corpus.take(rows), columns, dated), _keys(new, columns, dated)
    codes = pd.factorize(pd.concat([old_keys, new_keys]))[0]
    old_codes, new_codes = codes[: len(rows)], codes[len(rows) :]
    equal = np.isin(old_codes, new_codes)
    if equal.any() and not ids and not np.isin(new_codes, old_codes).all():
        equal[equal] = _in_overlap(corpus, rows[equal])
    # A row that the corpus has twice and the export three times is known twice.
    copies = np.bincount(old_codes[equal], minlength=codes.max() + 1)
    return pd.Series(new_codes).groupby(new_codes).cumcount().to_numpy() < copies[new_codes]
