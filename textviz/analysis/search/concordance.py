"""A word in context: its concordance, its collocates by logDice (Rychlý 2008), and its use over time."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.passages import Passage, excerpt
from textviz.analysis.search.engine import Index
from textviz.analysis.search.phrases import MARKS, wording
from textviz.analysis.topics.trends import period_starts, usual_period
from textviz.checks import require_among
from textviz.errors import TextvizError
from textviz.summary import Summarised
from textviz.text.characters import fold
from textviz.text.negation import NOT
from textviz.text.terms import Span, Terms
from textviz.wording import say

ORDERS = ("document", "left", "right")
_REACH = 200  # characters of stop words and spaces that a phrase may have at either end


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Summarised):
    """Neighbours and distances are counted among the words that are not stop words."""

    terms: Terms
    places: np.ndarray  # where in terms.token_ids each use begins, in the order of the lines
    words: tuple[str, ...]  # what was looked for
    order: str = "document"
    phrase: str = ""  # the wording that each use has; empty for one word in any of its forms

    def __len__(self) -> int:
        return len(self.places)

    def summary(self) -> tuple[str, pd.DataFrame]:
        return self.heading(), self.lines(5)

    def heading(self) -> str:
        words = self.phrase or self.words[0]
        return say("search.uses", words=words, n=len(self), documents=len(np.unique(self.rows)))

    @property
    def length(self) -> int:
        return len(self.words)

    @property
    def rows(self) -> np.ndarray:
        return np.searchsorted(self.terms.offsets, self.places, side="right") - 1

    def neighbours(self, step: int) -> np.ndarray:
        """The word `step` places after each use, or before it if negative; -1 beyond the document."""
        at, rows = self.places + step + (self.length - 1) * (step > 0), self.rows
        inside = (self.terms.offsets[rows] <= at) & (at < self.terms.offsets[rows + 1])
        return np.where(inside, self.terms.token_ids[at * inside], -1)

    def beside(self, word: str, window: int = 5) -> "Concordance":
        """The uses that have `word` within `window` words."""
        steps = (step for step in range(-window, window + 1) if step)
        near = np.any([self.neighbours(step) == self.terms.word_ids.get(word, -2) for step in steps], axis=0)
        return replace(self, places=self.places[near])

    def worded(self, phrase: str) -> "Concordance":
        """The uses that read `phrase` in the text as written, stop words and all."""
        pattern, kept, rows = wording(phrase), np.zeros(len(self), bool), self.rows
        spans_of = lru_cache(1)(self.terms.spans)
        search = lru_cache(1)(lambda row: pattern.search(self.terms.corpus.texts[row]))
        for use, (row, at) in enumerate(
            zip(rows.tolist(), self.places - self.terms.offsets[rows], strict=True)
        ):
            if search(row):
                progress.report(use / len(self))
                words = spans_of(row)[at : at + self.length]
                kept[use] = bool(_extent(pattern, self.terms.corpus.texts[row], words))
        return replace(self, places=self.places[kept], phrase=phrase)

    def contexts(
        self, start: int = 0, stop: int | None = None, width: int = 60
    ) -> list[tuple[int, Passage, str, Passage]]:
        """Each line's row, left side, keyword and right side, as written; the sorting word is marked."""
        spans_of, lines = lru_cache(1)(self.terms.spans), {}
        pattern = wording(self.phrase) if self.phrase else None
        places, rows = self.places[start:stop], self.rows[start:stop]
        for done, line in enumerate(np.argsort(places)):  # document by document, to cut each only once
            progress.report(done / len(places))
            row = int(rows[line])
            text, spans, at = (
                self.terms.corpus.texts[row],
                spans_of(row),
                places[line] - self.terms.offsets[row],
            )
            words = spans[at : at + self.length]
            a, b = (pattern and _extent(pattern, text, words)) or (words[0].start, words[-1].end)
            sorter = {"left": at - 1, "right": at + self.length}.get(self.order, -1)
            marks = [(spans[sorter].start, spans[sorter].end, -1)] if 0 <= sorter < len(spans) else []
            left, right = excerpt(text[:a], marks, max(0, a - width), a), text[b : b + width + 1]
            lines[line] = (
                row,
                left,
                text[a:b],
                excerpt(right, [(x - b, y - b, k) for x, y, k in marks], 0, width),
            )
        return [lines[line] for line in range(len(places))]

    def lines(self, most: int | None = None) -> pd.DataFrame:
        """id, left, keyword and right."""
        ids = self.terms.corpus.ids
        rows = [
            (ids[row], *(" ".join(text.split()) for text in (left.text, keyword, right.text)))
            for row, left, keyword, right in self.contexts(0, most)
        ]
        return pd.DataFrame(rows, columns=["id", "left", "keyword", "right"])

    def collocates(self, n: int = 20, window: int = 5) -> pd.DataFrame:
        """word; left and right, the uses that have it on that side within `window`; and log_dice."""
        size = len(self.terms.lexicon)
        sides = [np.stack([self.neighbours(side * x) for x in range(1, window + 1)]) for side in (-1, 1)]

        def uses(near: np.ndarray) -> np.ndarray:
            near = np.sort(near, axis=0)
            return np.bincount(near[np.diff(near, axis=0, prepend=-1) > 0], minlength=size)

        together, everywhere = uses(np.vstack(sides)), np.bincount(self.terms.token_ids, minlength=size)
        together[self.terms.token_ids[self.places[:, None] + np.arange(self.length)]] = 0
        found = np.flatnonzero(together >= (2 if len(self) > 10 else 1))
        dice = 14 + np.log2(2 * np.minimum(together, everywhere)[found] / (len(self) + everywhere[found]))
        order = np.argsort(-dice, kind="stable")[:n]
        words, (before, after) = found[order], map(uses, sides)
        table = {"word": [self.terms.lexicon[i] for i in words], "left": before[words], "right": after[words]}
        return pd.DataFrame({**table, "log_dice": dice[order]})

    def over_time(self, period: str | None = None) -> pd.DataFrame:
        """period (its first day), count, and rate per 10,000 words; empty unless the dates differ."""
        dates, lengths = self.terms.corpus.dates, np.diff(self.terms.offsets)
        dated = ~np.isnat(dates) & (lengths > 0)
        if len(np.unique(dates[dated])) < 2:
            return pd.DataFrame(columns=["period", "count", "rate"])
        period = period or usual_period(dates[dated])
        periods, which = np.unique(period_starts(dates[dated], period), return_inverse=True)
        counts = np.bincount(which, np.bincount(self.rows, minlength=len(dates))[dated]).astype(int)
        rates = 1e4 * counts / np.bincount(which, lengths[dated])
        return pd.DataFrame({"period": periods, "count": counts, "rate": rates})


def _extent(pattern: re.Pattern[str], text: str, words: list[Span]) -> tuple[int, int] | None:
    """Where the match that runs through `words` begins and ends, if there is one."""
    at = max(0, words[0].start - _REACH)
    while (found := pattern.search(text, at, words[-1].end + _REACH)) and found.start() < words[0].end:
        if found.end() > words[-1].start:
            return min(found.start(), words[0].start), max(found.end(), words[-1].end)
        at = found.start() + 1
    return None


def _is_one_word(terms: Terms, typed: str, known: tuple[str, ...]) -> bool:
    """Whether it is the corpus's one word `known` and no more. 不太新鲜 says more than its word, 不新鲜."""
    whole = terms.analyse(typed) == [(word, 0, len(typed)) for word in known]
    return whole and (not known[0].startswith(NOT) or fold(typed) == known[0])


def concordance(index: Index, phrase: str, order: str = "document") -> Concordance:
    """Every use of a word in any of its forms, or of a phrase or a quoted word as it is typed.

    Sorted by "left" or "right", the commonest neighbour is first.
    """
    require_among("order", order, ORDERS)
    query, terms = index.query(phrase), index.terms
    if query.notes:
        raise query.problem()
    forms = [index.postings.forms(word) for word in query.typed]
    if not forms:
        raise TextvizError("search.phrase_too_long")
    wanted = np.zeros(len(terms.lexicon), bool)
    wanted[forms[0]] = True
    places = np.flatnonzero(wanted[terms.token_ids])
    for step, columns in enumerate(forms[1:], 1):
        places = places[np.isin(Concordance(terms, places, query.typed[:1]).neighbours(step), columns)]
    found, typed = Concordance(terms, places, query.typed, order), phrase.strip()
    if not _is_one_word(terms, typed, query.typed):
        quoted = re.fullmatch('"([^"]+)"', typed.translate(MARKS))
        found = found.worded(typed[1:-1] if quoted else typed)
    if order != "document":
        keys = []
        for step in (3, 2, 1):
            words = found.neighbours(-step if order == "left" else step) + 1
            keys += [words, np.where(words > 0, -np.bincount(words)[words], 0)]
        found = replace(found, places=found.places[np.lexsort(keys)])
    return found
