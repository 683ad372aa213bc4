"""Reads further text as a corpus was read: the user's lists, a query, a text to fold in."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from textviz.han import HAN
from textviz.text.boilerplate import Boilerplate, Reader
from textviz.text.characters import LETTER, characters, fold
from textviz.text.languages import unmarked
from textviz.text.lemmas import lemmatiser
from textviz.text.negation import Negators
from textviz.text.rules import Applier, Rules, Words
from textviz.text.segment import CONTINUED, NO_WORD, Stream, Tokeniser
from textviz.text.settings import TextSettings, WordLists
from textviz.text.wordlists import dictionary_entry, last_synonyms
from textviz.threads import each, in_turns

_is_wordlike = re.compile(r"[^\W_]").search
_LONGEST_COMPOUND = 12


class Placed(NamedTuple):
    """All the tokens of one text, symbols and stop words among them."""

    names: list[str]
    tokens: np.ndarray  # places in `names`, before synonyms and stop words
    words: np.ndarray  # places in `names`; negative for a symbol or stop word
    stopped: np.ndarray
    in_boilerplate: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class Reading:
    """A stream under one set of rules. `masks` mark its boilerplate, and `blank` documents have no words."""

    def __init__(
        self, stream: Stream, applier: Applier, masks: list[np.ndarray], blank: np.ndarray | None = None
    ) -> None:
        self.stream, self.applier, self._masks, self._blank = stream, applier, masks, blank

    def tokens(self, batch: int) -> tuple[np.ndarray, np.ndarray]:
        """One batch's tokens, and which of them the models may see."""
        tokens = self.applier.tokens(batch)
        if self._blank is not None and self._blank.any():
            is_end = tokens == self.applier.end
            tokens[self._blank[self.stream.first_docs[batch] + np.cumsum(is_end) - is_end] & ~is_end] = (
                NO_WORD
            )
        return tokens, self.applier.outside(tokens, self._masks[batch])

    @cached_property
    def sums(self) -> np.ndarray:
        """(3, names): each one's tokens; and outside boilerplate, its uses and documents as a word."""
        from textviz.text.tally import tally  # numba is slow to import

        outcome, end, first_docs = self.applier.outcome, self.applier.end, self.stream.first_docs

        def count(batches: range) -> np.ndarray:
            sums = np.zeros((len(outcome), 4), np.int32)
            for batch in batches:
                tally(*self.tokens(batch), outcome, end, first_docs[batch], sums)
            return sums

        every = range(len(self._masks))
        return np.add(*each(count, [every[::2], every[1::2]]), dtype=int)[:-2, :3].T

    @cached_property
    def occurs(self) -> np.ndarray:
        """(names,): which occur as words."""
        return np.isin(np.arange(len(self.applier.names)), self.applier.outcome[np.flatnonzero(self.sums[0])])

    def stop_words(self) -> dict[str, Any]:
        """Those that occur, and their uses, as fields of Removed."""
        stopped = np.flatnonzero(self.applier.stopped & self.applier.is_word & (self.sums[0] > 0))
        return {"stop_words": [self.applier.names[i] for i in stopped], "stop_counts": self.sums[0, stopped]}

    def places_in(self, word_ids: Mapping[str, int]) -> np.ndarray:
        """(names,): each one's id, or NO_WORD."""
        return np.array([word_ids.get(name, NO_WORD) for name in self.applier.names], np.int32)

    def gather(self, places: np.ndarray) -> list[dict[str, Any]]:
        """The words outside boilerplate and those inside, as fields of Terms. `places` numbers the names."""
        from textviz.text.tally import gathered, joined

        outcome = np.append(places, NO_WORD).astype(np.int32)[self.applier.outcome]

        def gather(batch: int) -> list[Any]:
            tokens, outside = self.tokens(batch)
            return [
                gathered(self.stream, batch, tokens, x, outcome, self.applier.end)
                for x in (outside, ~outside)
            ]

        return list(map(joined, zip(*in_turns(gather, range(len(self._masks))), strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class Analyser:
    settings: TextSettings
    lists: WordLists
    lemmas: Mapping[str, str]  # the word for each form that the corpus decided on
    known: Container[str]  # the corpus's words, each of which stands for itself
    boilerplate: Boilerplate

    @cached_property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser.of(self.settings.cutting, self.lists)

    def _words(self, stream: Stream) -> Words:
        lemma, decided = lemmatiser(self.lists.languages, self.settings.lemmas), self.lemmas.get

        def word(form: str) -> str:
            if form in self.lemmas or form in self.known:
                return decided(form, form)
            if form != form.lower():
                plain = form.removesuffix("'s")
                return plain if plain in self.lists.acronyms else word(form.lower())
            return decided(base := lemma(form), base)

        alphabetic = np.flatnonzero(characters().kind[stream.initials] == LETTER).tolist()
        return Words(stream, {stream.forms[i]: word(stream.forms[i]) for i in alphabetic})

    @cached_property
    def rules(self) -> Rules:
        """The lists as they are read in text, so that any case, script or inflection of a word matches."""
        settings, lists = self.settings, self.lists
        negators = Negators(lists.negators) if lists.negators else None
        plain = Rules(
            negators, settings.min_length, lists.short_words, frozenset(lists.stop_words),
            settings.default_stop_words,
        )  # fmt: skip
        user_words = [dictionary_entry(line)[0] for line in settings.user_words]
        pairs = [word for pair in settings.synonyms for word in reversed(pair)]
        entries = [*user_words, *pairs, *settings.keep_words, *settings.stop_words, *lists.keywords]
        typed, phrases = dict[str, str](), dict[tuple[str, ...], str]()
        for entry, pieces in self._pieces(entries, plain):
            if len(pieces) > 1 and any(map(_is_wordlike, pieces)):
                typed[entry] = phrases.setdefault(pieces, fold(entry, simplify=self.tokeniser.simplify))
            elif pieces:
                # Alone, a word has no language: it is the one that counts, and not another's stop word.
                typed[entry] = word if (word := unmarked(pieces[0])[0]) in self.known else pieces[0]

        def words(entries: Iterable[str]) -> set[str]:
            return {typed[entry] for entry in entries if entry in typed}

        steps = {typed[a]: typed[b] for a, b in settings.synonyms if a in typed and b in typed}
        synonyms = last_synonyms(steps)
        compounds = [x for x in words(lists.keywords) if len(x) == len(HAN.findall(x)) <= _LONGEST_COMPOUND]
        return replace(
            plain,
            phrases=phrases,
            compounds=sorted(compounds),
            synonyms=synonyms,
            stopped=words(settings.stop_words),
            kept=words(settings.keep_words),
            named={word for word in words(user_words) if len(word) > 1} | set(synonyms.values()),
            typed=typed,
        )

    def _pieces(self, entries: list[str], plain: Rules) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Cuts each entry as text is cut. A negated word is one piece, in its usual spelling."""
        entries = list(filter(_is_wordlike, dict.fromkeys(entries)))
        if not entries:
            return
        stream = self.tokeniser.segment(entries)
        words = self._words(stream)
        applier = Applier(words, plain, stream.batches)
        apart = words.of_form[np.concatenate(stream.batches)].tolist()
        joined = np.concatenate([applier.tokens(batch) for batch in range(len(stream.batches))]).tolist()
        start = 0
        for entry in entries:
            end = apart.index(applier.end, start)
            whole = [token for token in joined[start:end] if token != CONTINUED]
            pieces = (applier.names[i] for i in (whole if len(whole) == 1 else apart[start:end]))
            yield entry, tuple(piece for piece in pieces if piece != "\n")
            start = end + 1

    def read(self, texts: Sequence[str], blank: np.ndarray | None = None) -> Reading:
        """Those of `texts` that are `blank` give no words."""
        stream = self.tokeniser.segment(texts)
        masks = [np.zeros(len(ids), bool) for ids in stream.batches]
        if len(known := self.boilerplate):
            reader = Reader(stream, self.settings.unit)
            masks = list(in_turns(lambda ids: reader.mask(ids, reader.stretches(ids), known), stream.batches))
        return Reading(stream, Applier(self._words(stream), self.rules, stream.batches), masks, blank)

    def place(self, text: str) -> Placed:
        """The tokens of `text`, and their places in it."""
        reading = self.read([text])
        stream, applier, (tokens, outside) = reading.stream, reading.applier, reading.tokens(0)
        starts, in_boilerplate = stream.starts[0].astype(int), ~outside
        firsts = np.flatnonzero(tokens != CONTINUED)
        ends, firsts = (starts + stream.widths[0])[firsts[1:] - 1], firsts[:-1]
        tokens = tokens[firsts]
        words, stopped = applier.outcome[tokens], applier.stopped[tokens]
        return Placed(applier.names, tokens, words, stopped, in_boilerplate[firsts], starts[firsts], ends)
