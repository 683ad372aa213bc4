"""The clauses of documents: the passages in which mentions are found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from textviz import progress
from textviz.cache import cached
from textviz.han import UNSPACED_RANGES
from textviz.ingest.corpus import Corpus
from textviz.text.segment import compact
from textviz.text.terms import Removed, Terms

_HAN = f"[{UNSPACED_RANGES}]"
_ABBREVIATED = "|".join(
    rf"(?<=\b{word}\.)" for word in ("[A-Z]", "[MDS][rst]", "Mrs", "vs", r"e\.g", r"i\.e", r"[ap]\.m")
)
# A clause ends with its sentence, at a comma, a dash or a line's end, and before "but". Chinese joins with
# commas, or with spaces, what English parts with full stops. The pattern lists what does not end one.
_CLAUSE = re.compile(
    rf"""[^\s.,;!?。，；！？～~…-]
    (?: [^\s.,;!?。，；！？～~…]++
      | [^\S\n]++ (?! (?:but|although|however|whereas)\b | [-–—]+\s | {_HAN} | $ | \n )
      | (?<!{_HAN}) [^\S\n]++ (?={_HAN})
      | \n (?=[a-z])                                    # a wrapped line
      | \. (?: (?=\d) | (?<!{_HAN}\.)(?=[a-z]) | (?<=\b[A-Z]\.) | {_ABBREVIATED} )
      | , (?: (?<=\d,)\d | (?<!{_HAN},) (?! \s*+ (?:[\w'’]++\ [\w$£€] | {_HAN} | $) ) )  # a number or a list
      | ; (?: (?<=&amp;) | (?<=&quot;) | (?<=&nbsp;) | (?<=&[lg]t;) | (?<=&\#\d\d;) )
      | [~～] (?=\d)
    )*+
    (?: [.!?。！？…]++ [”’"'」』）)]*+ )?""",
    re.VERBOSE,
)
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Clauses:
    """One entry for each clause, sorted by row and start. A non-answer has none."""

    rows: np.ndarray
    starts: np.ndarray  # the clause is texts[row][start:end]
    ends: np.ndarray
    terms: Terms  # a "document" for each clause, over the same lexicon; its texts are the clauses as written

    def __len__(self) -> int:
        return len(self.rows)

    def at(self, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """The numbers of the clauses in which some passages begin."""
        return np.searchsorted(self.rows << 32 | self.ends, rows << 32 | starts, "right").clip(
            max=len(self) - 1
        )


def are_single_clauses(texts: Sequence[str]) -> bool:
    """Whether most of what the `texts` say is in those of one clause, as with headlines."""
    single = sum(len(text) for text in texts if len(_CLAUSE.findall(text)) < 2)
    return single > sum(map(len, texts)) / 2


def _places(corpus: Corpus) -> np.ndarray:
    """(3, clauses): rows, starts and ends."""
    answered, parts = np.flatnonzero(~corpus.no_answer), [np.zeros((3, 0), np.int64)]
    for first in range(0, len(answered), _ROWS_AT_ONCE):
        progress.report(first / len(answered))
        rows = answered[first : first + _ROWS_AT_ONCE]
        spans = [list(map(re.Match.span, _CLAUSE.finditer(corpus.texts[row]))) for row in rows.tolist()]
        places = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int64).reshape(-1, 2)
        parts.append(np.vstack([np.repeat(rows, list(map(len, spans))), places.T]))
    return np.hstack(parts)


def _split(terms: Terms) -> Clauses:
    corpus = terms.corpus
    rows, starts, ends = _places(corpus)
    # Places are compared as if the documents were one long text.
    origins = np.append(0, np.cumsum(corpus.lengths + 1))[:-1]
    firsts, lasts = origins[rows] + starts, origins[rows] + ends

    def by_clause(tokens: Terms | Removed) -> dict[str, Any]:
        """The tokens, laid out by clause. Each goes to the clause that holds its last character."""
        places = np.repeat(origins, np.diff(tokens.offsets)) + tokens.starts
        token_ends = places + np.maximum(tokens.widths, 1)
        owners = np.searchsorted(firsts, token_ends) - 1
        inside = token_ends <= np.append(lasts, -1)[owners]
        owners, token_ends = owners[inside], token_ends[inside]
        places = np.maximum(places[inside], firsts[owners])
        return {
            "token_ids": tokens.token_ids[inside],
            "offsets": np.append(0, np.cumsum(np.bincount(owners, minlength=len(rows)))),
            "starts": compact(places - firsts[owners]),
            "widths": compact(token_ends - places),
        }

    owners = rows.tolist()
    texts = [corpus.texts[x][a:b] for x, a, b in zip(owners, starts.tolist(), ends.tolist(), strict=True)]
    ids, no_columns = [corpus.ids[row] for row in owners], pd.DataFrame(index=range(len(rows)))
    pieces = Corpus(texts, [[]] * len(rows), ids, corpus.dates[rows], rows, no_columns)
    removed = terms.removed and replace(terms.removed, **by_clause(terms.removed))
    return Clauses(rows, starts, ends, replace(terms, corpus=pieces, removed=removed, **by_clause(terms)))


def clauses_of(terms: Terms) -> Clauses:
    """The clauses of the documents of `terms`. Those of one document depend on it alone."""
    return cached(_split, terms)
