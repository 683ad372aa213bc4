"""Reads further text as a corpus was read: the user's lists, a query, a text to fold in."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textviz.han import HAN
from textviz.text.boilerplate import Boilerplate, Reader
from textviz.text.characters import LETTER, characters, fold
from textviz.text.languages import unmarked
from textviz.text.lemmas import lemmatiser
from textviz.text.negation import Negators
from textviz.text.rules import CONTINUED, Applier, Rules, Words
from textviz.text.segment import Stream, Tokeniser
from textviz.text.settings import TextSettings, WordLists
from textviz.text.wordlists import dictionary_entry, last_synonyms
from textviz.threads import in_turns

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

    def read(self, texts: Sequence[str]) -> tuple[Stream, Applier, list[np.ndarray]]:
        """The texts' stream, the rules for it, and which of its tokens are in boilerplate."""
        stream = self.tokeniser.segment(texts)
        applier = Applier(self._words(stream), self.rules, stream.batches)
        if not len(self.boilerplate):
            return stream, applier, [np.zeros(len(ids), bool) for ids in stream.batches]
        reader = Reader(stream, self.settings.unit)
        masks = in_turns(
            lambda ids: reader.mask(ids, reader.stretches(ids), self.boilerplate), stream.batches
        )
        return stream, applier, list(masks)

    def place(self, text: str) -> Placed:
        """The tokens of `text`, and their places in it."""
        stream, applier, masks = self.read([text])
        tokens, starts = applier.tokens(0), stream.starts[0].astype(int)
        in_boilerplate = ~applier.outside(tokens, masks[0])
        firsts = np.flatnonzero(tokens != CONTINUED)
        ends, firsts = (starts + stream.widths[0])[firsts[1:] - 1], firsts[:-1]
        tokens = tokens[firsts]
        words, stopped = applier.outcome[tokens], applier.stopped[tokens]
        return Placed(applier.names, tokens, words, stopped, in_boilerplate[firsts], starts[firsts], ends)

    def number(
        self, texts: Sequence[str], word_ids: Mapping[str, int], boilerplate: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of `texts` that are in `word_ids`, as the `token_ids` and `offsets` of Terms."""
        from textviz.text.tally import gathered, joined  # numba is slow to import

        stream, applier, masks = self.read(texts)
        place = np.array([*(word_ids.get(name, -1) for name in applier.names), -1], np.int32)
        outcome, batches = place[applier.outcome], []
        for batch, mask in enumerate(masks):
            tokens = applier.tokens(batch)
            chosen = applier.outside(tokens, mask) | boilerplate
            batches.append(gathered(stream, batch, tokens, chosen, outcome, applier.end))
        found = joined(batches)
        return found["token_ids"], found["offsets"]
