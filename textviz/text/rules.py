"""Reads the user's lists as the text is read, so that any case, script or inflection of a word matches."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from textviz.text import lemmas
from textviz.text.characters import END, LEADING_DOT, fold
from textviz.text.segment import Stream, segment
from textviz.text.settings import TextSettings, WordLists
from textviz.text.wordlists import dictionary_entry

_is_wordlike = re.compile(r"[^\W_]").search


def words_of(stream: Stream, settings: TextSettings, choices: Mapping[str, str]) -> list[str]:
    return lemmas.words_of(stream, lemmas.latin_lemmas(stream, settings.lemmas), choices)


@dataclass(eq=False, repr=False)
class Rules:
    """The user's lists, in the words that the corpus has for them."""

    phrases: dict[str, dict[tuple[str, ...], str]] = field(default_factory=dict)  # by first token
    synonyms: dict[str, str] = field(default_factory=dict)
    stopped: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)  # user words and merged words: never too short or too common
    default_stopped: frozenset[str] = frozenset()
    typed: dict[str, str] = field(default_factory=dict)  # each entry's word
    least_negated: int | None = None  # the length of the shortest word that is joined to 不; None for none

    @classmethod
    def of(cls, settings: TextSettings, lists: WordLists, choices: Mapping[str, str]) -> "Rules":
        rules = cls()
        if settings.negation and settings.unit == "words":
            rules.least_negated = settings.min_length
        user = [dictionary_entry(line)[0] for line in settings.user_words]
        pairs = [word for pair in settings.synonyms for word in reversed(pair)]
        rules._read([*user, *pairs, *settings.keep_words, *settings.stop_words], settings, choices)

        def known(entries: Iterable[str]) -> set[str]:
            return {rules.typed[entry] for entry in entries if entry in rules.typed}

        steps = {rules.typed[a]: rules.typed[b] for a, b in settings.synonyms if {a, b} <= rules.typed.keys()}
        rules.synonyms = {word: _last(word, steps) for word in steps}
        rules.stopped, rules.kept = known(settings.stop_words), known(settings.keep_words)
        rules.named = {word for word in known(user) if len(word) > 1} | set(rules.synonyms.values())
        if settings.default_stop_words:
            rules.default_stopped = frozenset(lists.stop_words) - rules.kept - steps.keys()
        return rules

    def _read(self, entries: list[str], settings: TextSettings, choices: Mapping[str, str]) -> None:
        """Cuts the entries as the text is cut. One that comes out in pieces is a phrase."""
        entries = list(filter(_is_wordlike, dict.fromkeys(entries)))
        if not entries:
            return
        stream = segment(entries, settings.unit, settings.user_words)
        words = words_of(stream, settings, choices)
        tokens = " ".join([words[i] for batch in stream.batches for i in batch.tolist()])
        for entry, cut in zip(entries, tokens.split(chr(END)), strict=False):
            pieces = tuple(cut.split())
            if len(pieces) > 1 and any(map(_is_wordlike, pieces)):
                spelled = fold(entry).replace(chr(LEADING_DOT), ".")
                self.typed[entry] = self.phrases.setdefault(pieces[0], {}).setdefault(pieces, spelled)
            elif pieces:
                self.typed[entry] = pieces[0]


def _last(word: str, steps: dict[str, str]) -> str:
    """The end of a chain of synonyms; of a circle, its alphabetically first word."""
    seen: dict[str, int] = {}
    while word in steps and word not in seen:
        seen[word] = len(seen)
        word = steps[word]
    return min(list(seen)[seen[word] :]) if word in seen else word
