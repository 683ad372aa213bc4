"""The clauses that a code's rules find, and what is wrong with a rule.

A rule is a word or phrase in any of its forms, or a condition that one clause must meet. A rule that only
negates, as "NOT seat belt", is an exception to the code's other rules.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz import han
from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.models.codebook.code import Code, has_operators
from textviz.text.clauses import clauses_of
from textviz.text.clean import mentions
from textviz.text.conditions import meeting
from textviz.text.lemmas import lemmatiser
from textviz.text.negation import plain_word
from textviz.text.phrases import DOUBLE_MARKS, LETTER, QUOTED, normalised, unquoted
from textviz.text.terms import Terms
from textviz.text.word_index import WordIndex, units_of
from textviz.wording import Note

_ASIDE = re.compile(r"^[A-Z]?\d+(?:\.\d+)*(?:[.、)]\s*|\s+)|[(（].*?[)）]")  # a number, or a remark
# A search joins words by AND, where a code means a phrase. The index reads "_" as a space.
_WITHIN_PHRASE = re.compile(rf"(?<={LETTER})(?<!\bAND)(?<!\bOR)(?<!\bNOT) +(?!(?:AND|OR|NOT)\b)(?={LETTER})")
_JOINING = re.compile(
    r"\s+(?:and|or|vs\.?)\s+|[&/+,·、，:：]|(?<=\w\w)(?:以及|[和与及或])(?=\w\w)", re.IGNORECASE
)


class Ruled(NamedTuple):
    """What the rules of a code decide. Clauses are given by their numbers, in order."""

    found: np.ndarray
    excepted: np.ndarray  # a condition names one of their words, and they do not meet it
    words: list[str]  # the words and phrases that are enough by themselves
    faults: dict[str, Note]  # the rules that cannot be read, and why
    unmatched: list[str]  # the words and phrases that no text has


def _without_names(text: str) -> str:
    """A post to @CityHotel is not about hotels. All else keeps its place."""
    for _, start, end in mentions(text) if "@" in text else ():
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def name_words(terms: Terms, name: str) -> list[str]:
    """What a name such as "2.1 Food and drink" says to look for. "Other" and "A" say nothing."""
    parts = [x.strip() for x in _JOINING.split(_ASIDE.sub("", name)) if han.width(x.strip()) > 1]
    stopped = terms.analyser.rules.built_in_stopped
    return [x for x in parts or [name] if han.width(x) > 1 and normalised(x) not in stopped]


class Finder:
    """Applies rules to the clauses of some documents. Get one with `finder_of`."""

    def __init__(self, terms: Terms) -> None:
        self.terms, self.clauses = terms, clauses_of(terms)
        texts = (
            terms.corpus.texts if terms.settings.mentions else list(map(_without_names, terms.corpus.texts))
        )
        self.index = WordIndex(texts, lemmatiser(terms.lists.languages, True))
        origins = self.index.origins[self.clauses.rows]
        self._starts, self._ends = origins + self.clauses.starts, np.append(origins + self.clauses.ends, 0)

    @cached_property
    def words(self) -> sp.csc_matrix:
        """(clauses, lexicon)"""
        return self.clauses.terms.all_counts.tocsc()

    def holding(self, piece: str, *, exact: bool = False) -> np.ndarray:
        """The clauses in which a word or phrase begins, some perhaps twice. A quoted one is exact."""
        exact, units = exact or bool(QUOTED.fullmatch(piece)), units_of(unquoted(piece))
        places = self.index.find(units, exact=exact)
        if not exact and len(units) == 2 and "".join(units).isascii():  # "leg room" is also "legroom"
            places = np.append(places, self.index.find(["".join(units)]))
        found = np.searchsorted(self._starts, places, "right") - 1
        # A space that ends a Chinese clause also ends its word: 很好 用完 has no 好用.
        reach = len(units) - 1 if len(han.HAN.findall(piece)) == len(piece) else 0
        found = found[places + reach < self._ends[found]]
        # The word of the tables also stands for the user's synonyms, and "not work" for "doesn't work".
        word = normalised(piece)
        column = self.terms.word_ids.get(self.terms.analyser.rules.synonyms.get(word, word))
        if column is None:
            return found
        return np.append(found, self.words.indices[self.words.indptr[column] : self.words.indptr[column + 1]])

    def mask(self, clauses: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self.clauses), bool)
        found[clauses] = True
        return found

    def with_words(self, chosen: np.ndarray) -> np.ndarray:
        """A mask of the clauses that hold any of the words that a mask over the lexicon has `chosen`."""
        return self.mask(self.words[:, np.flatnonzero(chosen)].indices)

    def apply(self, code: Code) -> Ruled:
        """A faulty rule is left out, and the others hold."""
        found, named, barred = np.zeros((3, len(self.clauses)), bool)
        words, faults, unmatched, asks = [], {}, [], False

        def holding(piece: str) -> np.ndarray:
            if not len(clauses := self.holding(piece)):
                unmatched.append(piece.replace("_", " "))
            return clauses

        for rule in code.words:
            if not has_operators(rule) and set(rule).isdisjoint(f"()（）{DOUBLE_MARKS}"):
                found[holding(rule)] = asks = True
                words.append(rule)
                continue
            condition = _WITHIN_PHRASE.sub("_", rule)
            try:
                met, wanted = meeting(condition, lambda piece: self.mask(holding(piece)))
            except TextvizError as error:
                faults[rule] = error.note
                continue
            if not wanted:
                barred |= ~met
                continue
            found, asks = found | met, True
            for piece in wanted:
                named[self.holding(piece)] = True
            is_enough = meeting(condition, np.array(wanted).__eq__).found  # in texts of one piece each
            words += (piece.replace("_", " ") for piece in compress(wanted, is_enough))
        for word in name_words(self.terms, code.name) if code.by_name or not asks else ():
            clauses = self.holding(word) if asks else holding(word)
            if not named[clauses].all() or not len(clauses):  # else a condition has the last word
                found[clauses[~named[clauses]]] = True
                words.append(word)
        found &= ~barred
        excepted = (named | barred) & ~found
        return Ruled(np.flatnonzero(found), np.flatnonzero(excepted), words, faults, unmatched)

    def written_as(self, passages: Sequence[str]) -> np.ndarray:
        """The clauses that are one of `passages`."""
        return np.flatnonzero(self._texts.isin(passages)) if passages else np.zeros(0, int)

    @cached_property
    def _texts(self) -> pd.Series:
        return pd.Series(self.clauses.terms.corpus.texts, dtype=object)

    def near_spellings(self, piece: str) -> list[str]:
        """The corpus's words that `piece` may be a slip for."""
        word = normalised(unquoted(piece))
        return get_close_matches(
            word, self._by_initial.get(word[:1], []), cutoff=0.75 if word.isascii() else 0.5
        )

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        """Few slips are in the first letter, and comparing a word with all others would be slow."""
        words: dict[str, list[str]] = {}
        for word in dict.fromkeys(map(plain_word, self.terms.vocabulary)):
            words.setdefault(word[0], []).append(word)
        return words


def finder_of(terms: Terms) -> Finder:
    return cached(Finder, terms)
