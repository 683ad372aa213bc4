"""A phrase in context: its concordance, its collocates by logDice (Rychlý 2008), and its use over time."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textviz.analysis.passages import Passage, excerpt
from textviz.analysis.search.engine import Index
from textviz.analysis.topics.trends import period_starts, usual_period
from textviz.checks import require_among, require_type, require_whole
from textviz.errors import TextvizError
from textviz.summary import Summarised
from textviz.text.phrases import normalised, unquoted
from textviz.text.terms import Removed, Terms
from textviz.wording import Note, note, say

ORDERS = ("document", "left", "right")
LONGEST_PHRASE = 2000  # characters
NAMED = 6  # longer words or other forms in a note


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Summarised):
    """The uses of a word or phrase, as `concordance` finds them. Each array has an entry for each use.

    Neighbours and distances are counted among the words that are not stop words.
    """

    terms: Terms
    phrase: str
    rows: np.ndarray
    starts: np.ndarray  # in the document as written
    ends: np.ndarray
    order: str = "document"
    other_forms: tuple[str, ...] = ()  # of the same word, the commonest first
    with_forms: bool = False  # whether their uses are among these

    def __len__(self) -> int:
        return len(self.rows)

    def summary(self) -> tuple[str, pd.DataFrame]:
        return " ".join([f"{self.heading()}.", *map(str, self.notes)]), self.lines(5)

    def heading(self) -> str:
        """The numbers of uses and of documents, worded."""
        return say("search.uses", words=self.phrase, n=len(self), documents=len(np.unique(self.rows)))

    def _overlapped(self, tokens: Terms | Removed) -> tuple[np.ndarray, np.ndarray]:
        """Each use overlaps the `tokens` from the first place up to, and not including, the second."""
        low, high = tokens.offsets[self.rows], tokens.offsets[self.rows + 1]
        first = _bisect(tokens.starts, low, high, self.starts)
        if len(tokens.starts):
            first -= (first > low) & (_token_ends(tokens, first - 1) > self.starts)
        return first, _bisect(tokens.starts, first, high, self.ends)

    @cached_property
    def _tokens(self) -> tuple[np.ndarray, np.ndarray]:
        return self._overlapped(self.terms)

    @cached_property
    def in_boilerplate(self) -> np.ndarray:
        """A mask of the uses that stand in headers, signatures and other text that the models skip."""
        if not self.terms.removed:
            return np.zeros(len(self), bool)
        first, last = self._overlapped(self.terms.removed)
        return (first < last) & (self._tokens[0] == self._tokens[1])

    @cached_property
    def within(self) -> np.ndarray:
        """For a use that begins or ends inside a word, the whole of the longer wording; else ""."""
        (first, last), texts = self._tokens, self.terms.corpus.texts
        uses = np.flatnonzero(first < last)
        starts = np.minimum(self.terms.starts[first[uses]], self.starts[uses])
        ends = np.maximum(_token_ends(self.terms, last[uses] - 1), self.ends[uses])
        longer, found = ends - starts > (self.ends - self.starts)[uses], np.full(len(self), "", object)
        spans = np.column_stack([self.rows[uses], starts, ends])[longer].tolist()
        found[uses[longer]] = [" ".join(texts[row][a:b].lower().split()) for row, a, b in spans]
        return found

    @property
    def notes(self) -> tuple[Note, ...]:
        """Why this count differs from the word's count in the other tables."""
        found, longer = [], self.within[self.within != ""]
        if len(longer):
            words = [f"{word} {n:,}" for word, n in Counter(longer).most_common()]
            found.append(note("search.within_longer", n=len(longer), words=_some(words)))
        if self.in_boilerplate.any():
            found.append(note("search.in_boilerplate", n=int(self.in_boilerplate.sum())))
        if n := int(((self._tokens[0] == self._tokens[1]) & ~self.in_boilerplate).sum()):
            found.append(note("search.as_stop_word", n=n))
        if self.other_forms:
            key = "search.forms_counted" if self.with_forms else "search.forms_left_out"
            found.append(note(key, words=_some(list(self.other_forms))))
        return tuple(found)

    def _beside(self, step: int) -> np.ndarray:
        """The place of the token `step` words after each use, or before it if negative; or -1."""
        first, last = self._tokens
        at = first + step if step < 0 else last + step - 1
        inside = (self.terms.offsets[self.rows] <= at) & (at < self.terms.offsets[self.rows + 1])
        return np.where(inside & ~self.in_boilerplate, at, -1)

    def neighbours(self, step: int) -> np.ndarray:
        """The word `step` places after each use, or before it if negative; -1 beyond the document."""
        at = self._beside(step)
        return np.where(at >= 0, self.terms.token_ids[at], -1)

    def take(self, uses: np.ndarray) -> "Concordance":
        """Some of the `uses`, by a mask or by their positions."""
        return replace(self, rows=self.rows[uses], starts=self.starts[uses], ends=self.ends[uses])

    def beside(self, word: str, window: int = 5) -> "Concordance":
        """The uses that have `word` within `window` words."""
        steps = (step for step in range(-window, window + 1) if step)
        column = self.terms.word_ids.get(word, -2)
        return self.take(np.any([self.neighbours(step) == column for step in steps], axis=0))

    def contexts(
        self, start: int = 0, stop: int | None = None, width: int = 60
    ) -> list[tuple[int, Passage, str, Passage]]:
        """The row, left side, keyword and right side of the lines from `start` to `stop`, as written.

        A side has `width` characters, and the word that the lines are sorted by is marked.
        """
        terms, shown, lines = self.terms, self.take(np.arange(len(self))[start:stop]), []
        sorters = shown._beside(-1 if self.order == "left" else 1)
        columns = (x.tolist() for x in (shown.rows, shown.starts, shown.ends, sorters))
        for row, a, b, sorter in zip(*columns, strict=True):
            text, marks = terms.corpus.texts[row], []
            if sorter >= 0 and self.order != "document":
                first = int(terms.starts[sorter])
                marks.append((first, first + int(terms.widths[sorter]), -1))
            far = max(0, a - width - 1)  # one character more than is shown, so that the cut gets its "…"
            left = excerpt(text[far:a], _moved(marks, far), max(0, a - width) - far, a - far)
            lines.append((row, left, text[a:b], excerpt(text[b : b + width + 1], _moved(marks, b), 0, width)))
        return lines

    def lines(self, most: int | None = None) -> pd.DataFrame:
        """The first `most` lines, or all: id, left, keyword, right, within (a longer word), boilerplate."""
        ids = self.terms.corpus.ids
        rows = [
            (ids[row], *(" ".join(text.split()) for text in (left.text, keyword, right.text)))
            for row, left, keyword, right in self.contexts(0, most)
        ]
        return pd.DataFrame(rows, columns=["id", "left", "keyword", "right"]).assign(
            within=self.within[:most], boilerplate=self.in_boilerplate[:most]
        )

    def collocates(self, n: int | None = 20, window: int = 5) -> pd.DataFrame:
        """The `n` closest companions, or all: word, left, right and log_dice.

        Left and right count the uses that have the word on that side, within `window` words.
        """
        require_whole("window", window, 1)
        size = len(self.terms.lexicon)
        sides = [np.stack([self.neighbours(side * x) for x in range(1, window + 1)]) for side in (-1, 1)]

        def uses(near: np.ndarray) -> np.ndarray:
            near = np.sort(near, axis=0)
            return np.bincount(near[np.diff(near, axis=0, prepend=-1) > 0], minlength=size)

        together, everywhere = uses(np.vstack(sides)), np.bincount(self.terms.token_ids, minlength=size)
        first, last = self._tokens
        own = (first < last) & (self.within == "")
        together[self.terms.token_ids[np.r_[first[own], last[own] - 1]]] = 0
        found = np.flatnonzero(together >= (2 if len(self) > 10 else 1))
        dice = 14 + np.log2(2 * np.minimum(together, everywhere)[found] / (len(self) + everywhere[found]))
        order = np.argsort(-dice, kind="stable")[:n]
        words, (before, after) = found[order], map(uses, sides)
        table = {"word": [self.terms.lexicon[i] for i in words], "left": before[words], "right": after[words]}
        return pd.DataFrame({**table, "log_dice": dice[order]})

    def over_time(self, period: str | None = None) -> pd.DataFrame:
        """period (its first day), count, rate per 10,000 words, and the period's documents.

        `period` is as in `trends`. The table is empty unless the dates differ.
        """
        dates, lengths = self.terms.corpus.dates, np.diff(self.terms.offsets)
        dated = ~np.isnat(dates)
        if len(np.unique(dates[dated])) < 2:
            return pd.DataFrame(columns=["period", "count", "rate", "documents"])
        starts = period_starts(dates[dated], period or usual_period(dates[dated]))
        periods, which, sizes = np.unique(starts, return_inverse=True, return_counts=True)
        counts = np.bincount(which, np.bincount(self.rows, minlength=len(dates))[dated]).astype(int)
        words = np.maximum(np.bincount(which, lengths[dated]), np.maximum(counts, 1))
        return pd.DataFrame(
            {"period": periods, "count": counts, "rate": 1e4 * counts / words, "documents": sizes}
        )


def _bisect(values: np.ndarray, low: np.ndarray, high: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each sorted stretch values[low:high], the first place that holds `wanted` or more."""
    low, high = low.copy(), high.copy()
    while len(going := np.flatnonzero(low < high)):
        middle = (low[going] + high[going]) // 2
        below = values[middle] < wanted[going]
        low[going[below]] = middle[below] + 1
        high[going[~below]] = middle[~below]
    return low


def _token_ends(tokens: Terms | Removed, places: np.ndarray) -> np.ndarray:
    return tokens.starts[places].astype(int) + tokens.widths[places]


def _moved(marks: list[tuple[int, int, int]], origin: int) -> list[tuple[int, int, int]]:
    return [(start - origin, end - origin, topic) for start, end, topic in marks]


def _some(words: list[str]) -> str:
    return ", ".join(words[:NAMED]) + (", …" if len(words) > NAMED else "")


def written_forms(index: Index, typed: str) -> list[str]:
    """How the corpus writes the word `typed`, normalised and the commonest first; none for a phrase."""
    terms = index.terms
    column = terms.word_ids.get(index.postings.whole_word(typed) or "")
    places = np.flatnonzero(terms.token_ids == column) if column is not None else np.zeros(0, int)
    rows = np.searchsorted(terms.offsets, places, "right") - 1
    spans = zip(
        rows.tolist(), terms.starts[places].tolist(), _token_ends(terms, places).tolist(), strict=True
    )
    written = Counter(terms.corpus.texts[row][start:end] for row, start, end in spans)
    return list(dict.fromkeys(filter(None, (normalised(form) for form, _ in written.most_common()))))


def concordance(index: Index, phrase: str, order: str = "document", *, forms: bool = False) -> Concordance:
    """Every use of a word or phrase in the text itself, whatever its case, width and script.

    Stop words and boilerplate count, and so does a Chinese word inside a longer one; `notes` says how often.

    Args:
        index: From `index`.
        phrase: What to look for, with or without quotation marks around it.
        order: "document"; or "left" or "right", to sort by the neighbour on that side, the commonest first.
        forms: Whether to count a word's other forms too, such as "went" for "go", and its synonyms.
    """
    require_type("index", index, Index)
    require_type("phrase", phrase, str)
    require_among("order", order, ORDERS)
    typed = unquoted(phrase).strip()
    if len(typed) > LONGEST_PHRASE:
        raise TextvizError("search.phrase_too_long")
    if not (wanted := normalised(typed)):
        raise TextvizError("search.no_keyword")
    others = tuple(form for form in written_forms(index, typed) if form != wanted)
    places = index.postings.texts.find(typed, *(others if forms else ()))
    found = Concordance(index.terms, typed, *places, order, others, forms)
    if order == "document":
        return found
    keys = []
    for step in (3, 2, 1):
        words = found.neighbours(-step if order == "left" else step) + 1
        keys += [words, np.where(words > 0, -np.bincount(words)[words], 0)]
    return found.take(np.lexsort(keys))
