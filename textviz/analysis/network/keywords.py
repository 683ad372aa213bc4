"""The keywords that a column lists for each document."""

import re
from itertools import chain

import numpy as np
import scipy.sparse as sp

from textviz.errors import TextvizError
from textviz.han import HAN
from textviz.ingest import cells
from textviz.ingest.corpus import Corpus
from textviz.text.settings import TextSettings
from textviz.text.spellings import usual_keywords
from textviz.wording import Note, note

_MANY_LABELS, _RARE = 50, 2  # labels are keywords if there are so many, and most have at most so many uses
_TRANSLATED = 0.2  # of the Chinese lists end in as many other keywords, where those are translations
_ACRONYM = re.compile(r"[A-Z\d]\S*[A-Z]\S*")
_LISTING = re.compile(r"[;；|┋]|^\[")


def label_column(corpus: Corpus) -> str:
    """The name of the column that holds the labels; "labels" if no one column does."""
    names = {name for layout in corpus.origin.layouts for name in layout.labels}
    return names.pop() if len(names) == 1 else "labels"


def _read_labels(corpus: Corpus) -> list[list[str]]:
    """The labels as the user has merged and dropped them, without those that were made, as with a lasso.

    A label that the file lacks is a merged one if each of its documents has lost another for it.
    """
    if corpus.whole is None:
        return corpus.labels
    read, made = corpus.whole.labels, set()
    for name in corpus.label_rows.keys() - corpus.whole.label_rows.keys():
        rows = corpus.label_rows[name]
        if any(set(read[corpus.whole_rows[row]]) <= set(corpus.labels[row]) for row in rows):
            made.add(name)
    return [[x for x in names if x not in made] for names in corpus.labels] if made else corpus.labels


def _lists_labels(corpus: Corpus) -> bool:
    return any(len(names) > 1 for names in _read_labels(corpus))


def labels_are_keywords(corpus: Corpus) -> bool:
    """Whether the labels are many, and most are too rare for a network of their own."""
    if len(corpus.label_rows) < _MANY_LABELS or not _lists_labels(corpus):
        return False
    uses = [len(set(corpus.whole_rows[rows].tolist())) for rows in corpus.label_rows.values()]
    return bool(np.median(uses) <= _RARE)


def usual_column(corpus: Corpus) -> str:
    """The column that co-word analysis opens on; "" for the text's words."""
    if labels_are_keywords(corpus):
        return label_column(corpus)
    return next((name for name in corpus.keyword_columns if corpus.column(name).ne("").any()), "")


def listing_columns(corpus: Corpus) -> list[str]:
    """The columns whose cells list several things, such as keywords or authors."""
    names = list(corpus.keyword_columns)
    if _lists_labels(corpus):
        names.append(label_column(corpus))
    some = corpus.metadata.iloc[:: len(corpus) // 200 + 1]
    names += [name for name, x in some.items() if sum(map(bool, map(_LISTING.search, x))) > len(x) / 4]
    return list(dict.fromkeys(names))


def _listed(corpus: Corpus, column: str) -> list[list[str]]:
    if column == label_column(corpus) and _lists_labels(corpus):
        return _read_labels(corpus)
    written = corpus.column(column).tolist()
    separator = cells.guess_separator(written, plural=True)
    if not separator and sum(bool(HAN.search(cell)) for cell in written) > sum(map(bool, written)) / 2:
        written, separator = [" ".join(cell.split()) for cell in written], " "  # no Chinese keyword has one
    found = {
        cell: [] if cells.is_non_answer(cell) else cells.labels_in(cell, separator) for cell in set(written)
    }
    return [found[cell] for cell in written]


def _without_translations(listed: list[list[str]]) -> list[list[str]]:
    """Chinese journals repeat their keywords in English. Each one's strongest link would be its translation.

    Keywords in letters stay if they are acronyms, or stand among the Chinese ones in some list.
    """
    ends = [max((i + 1 for i, x in enumerate(names) if HAN.search(x)), default=0) for names in listed]
    doubled = [len(names) - end >= max(2, end - 1) for names, end in zip(listed, ends, strict=True) if end]
    if not doubled or np.mean(doubled) < _TRANSLATED:
        return listed
    own = {x for names, end in zip(listed, ends, strict=True) for x in names[:end]}
    return [
        [x for x in names if not end or x in own or _ACRONYM.fullmatch(x)]
        for names, end in zip(listed, ends, strict=True)
    ]


def keyword_matrix(
    corpus: Corpus, column: str, settings: TextSettings
) -> tuple[list[str], sp.csr_matrix, tuple[Note, ...]]:
    """The keywords in `column`; (documents, keywords), 1 where the document lists the keyword; and notes.

    The spellings of a keyword are one, and the stop words and synonyms of `settings` apply. Of a document
    that was split, only the first piece lists them, so that it counts once.
    """
    rows, every = np.unique(corpus.whole_rows, return_index=True)[1].tolist(), _listed(corpus, column)
    written = [every[row] for row in rows]
    if column in (*corpus.keyword_columns, label_column(corpus)):
        listed = _without_translations(written)
        usual = usual_keywords(chain.from_iterable(listed), settings)
    else:  # such as authors, where Roberts is no plural
        listed, usual = written, cells.usual_spellings(chain.from_iterable(written))
    if not usual:
        raise TextvizError("network.no_keywords", column=column)
    places = {keyword: place for place, keyword in enumerate(sorted(set(usual.values()), key=cells.folded))}
    held = [
        (row, places[usual[x]]) for row, names in zip(rows, listed, strict=True) for x in names if x in usual
    ]
    matrix = sp.csr_matrix((np.ones(len(held), bool), tuple(np.array(held).T)), (len(corpus), len(places)))
    return list(places), matrix.astype(np.int64), () if listed is written else (note("network.translated"),)
