"""What became of any word that the user asks about, and which change of the settings would keep it."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import opencc

from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.han import HAN
from textviz.text.characters import fold
from textviz.text.negation import plain_word
from textviz.text.preprocess import make_terms, segment_corpus
from textviz.text.rules import KEPT, REASONS
from textviz.text.settings import TextSettings
from textviz.text.terms import Terms
from textviz.wording import say

_EXAMINED_DOCUMENTS, _MOST_OTHERS = 30, 6


class Fate(NamedTuple):
    """`reason` is "kept", "stopped", "merged", "merged_stopped", "form", "inside", "pieces", "mention",
    "only_negated", "no_word", "absent", or one of `rules.REASONS`."""

    word: str  # as the corpus would spell it
    reason: str
    uses: int  # of the word that it counts as; 0 if it counts as none
    others: tuple[str, ...] = ()  # the words that it counts as, lies inside or is cut into
    negated: tuple[str, ...] = ()  # its negations, which are counted apart

    def __str__(self) -> str:
        trimmed = self.reason in REASONS[1:]
        why = say(f"preprocess.reason_{self.reason}") if trimmed else ""
        values = {"word": self.word, "uses": self.uses, "others": " · ".join(self.others), "why": why}
        said = say(f"text.fate_{'trimmed' if trimmed else self.reason}", **values)
        return f"{said} {say('text.fate_negated', others=' · '.join(self.negated))}" if self.negated else said

    def can_be_kept(self, terms: Terms) -> bool:
        """Whether the `remedy` works. One that changes how text is cut is tried on some of the documents."""
        if self.reason not in ("inside", "pieces"):
            return self.reason not in ("kept", "absent", "no_word", "only_negated")
        settings = replace(terms.settings, **self.remedy(terms, terms.settings))
        some = terms.corpus.take([row for row, _, _ in _written(terms, self.word)])
        tried = make_terms(some, segment_corpus(some.texts, settings.cutting), settings)
        return tried.column(self.word) is not None

    def remedy(self, terms: Terms, settings: TextSettings) -> dict[str, Any]:
        """The fields to change in `settings` so that the models see the word, which `terms` lost."""
        typed, word = terms.analyser.rules.typed, self.word

        def is_it(entry: str) -> bool:
            return typed.get(entry, fold(entry)) == word

        changes: dict[str, Any] = {
            "keep_words": tuple(dict.fromkeys([*settings.keep_words, word])),
            "stop_words": tuple(entry for entry in settings.stop_words if not is_it(entry)),
            "synonyms": tuple(pair for pair in settings.synonyms if not is_it(pair[0])),
        }
        if self.reason in ("form", "inside", "pieces"):
            # A very high frequency makes it win over the longer words of the dictionary.
            line = f"{word} 100000000" if self.reason == "inside" and HAN.search(word) else word
            longer = (entry for entry in settings.user_words if typed.get(entry) not in self.others)
            changes["user_words"] = (*longer, line)
            wholes = {*terms.lists.new_words, *map(typed.get, terms.lists.keywords)}
            changes["refused_words"] = (*settings.refused_words, *(x for x in self.others if x in wholes))
        if self.reason == "mention":
            changes["mentions"] = True
        return changes


def _written(terms: Terms, word: str) -> list[tuple[int, int, int]]:
    """The row, start and end of the first use of `word` in each of the first documents that have it."""
    pattern = re.escape(word).replace(r"\ ", r"\s+")
    if HAN.search(word):
        pattern += "|" + opencc.OpenCC("s2t").convert(pattern)
    else:
        pattern = rf"{pattern}(?<![a-z].{{{len(word)}}})(?![a-z])"
    search = re.compile(pattern, re.IGNORECASE).search
    found = ((row, *use.span()) for row, use in enumerate(map(search, terms.corpus.texts)) if use)
    return list(islice(found, _EXAMINED_DOCUMENTS))


def _in_the_text(terms: Terms, word: str) -> Fate:
    """For a word that is no token: what covers the places where it is written."""
    places, inside, pieces = _written(terms, word), list[str](), list[str]()
    for row, start, end in places:
        for span in terms.spans(row, boilerplate=True):
            if span.start < end and span.end > start:
                (inside if span.start <= start and span.end >= end else pieces).append(span.word)
    if inside or pieces:
        reason, others = ("inside", inside) if len(inside) * 2 >= len(pieces) else ("pieces", pieces)
        return Fate(word, reason, 0, tuple(dict.fromkeys(others))[:_MOST_OTHERS])
    if not terms.settings.mentions and any(
        terms.corpus.texts[row][at - 1 : at] == "@" for row, at, _ in places
    ):
        return Fate(word, "mention", 0)
    several = len(terms.analyser.place(word).tokens) > 1  # all of them stop words
    return Fate(word, ("pieces" if several else "no_word") if places else "absent", 0)


def word_fate(terms: Terms, word: str) -> Fate:
    """What preprocessing did with `word`, a word or phrase in any case or script. Print it for a sentence."""
    require_type("terms", terms, Terms)
    require_type("word", word, str)
    if not terms.removed:
        raise TextvizError("text.no_steps")
    typed, removed = word.strip().removeprefix("@"), terms.removed
    if not fold(typed):
        raise TextvizError("text.no_word_given")
    placed, spelled = terms.analyser.place(typed), fold(typed, simplify=terms.analyser.tokeniser.simplify)
    own = placed.names[placed.tokens[0]] if len(placed.tokens) == 1 else spelled  # before synonyms
    if spelled in terms.word_ids and own.lower() != spelled:
        own = spelled
    counted = terms.analyser.rules.synonyms.get(own, own)
    negated = tuple(islice((x for x in terms.lexicon if x.endswith(own) and x != own == plain_word(x)), 3))
    if own in removed.stop_words:
        uses = int(removed.stop_counts[removed.stop_words.index(own)])
        if counted != own and own not in terms.analyser.rules.stopped:
            return Fate(own, "merged_stopped", uses, (counted,))
        return Fate(own, "stopped", uses)
    if counted not in terms.word_ids:
        found = _in_the_text(terms, spelled)
        if negated and set(found.others) <= set(negated) and found.reason in ("inside", "absent"):
            return Fate(own, "only_negated", 0, negated)
        return found
    place = terms.word_ids[counted]
    uses = int(np.count_nonzero(terms.token_ids == place) or np.count_nonzero(removed.token_ids == place))
    if counted != own:
        return Fate(own, "merged", uses, (counted,))
    if removed.reasons[place] != KEPT:
        return Fate(own, REASONS[removed.reasons[place]], uses, negated=negated)
    if own.lower() != spelled and spelled.isalpha() and not HAN.search(spelled) and _written(terms, spelled):
        return Fate(spelled, "form", uses, (own,))
    return Fate(own, "kept", uses, negated=negated)
