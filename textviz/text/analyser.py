"""Treats further text as a corpus was treated: a document to highlight, a query, a text to fold in."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textviz.text.applier import CONTINUED, Applier, Words
from textviz.text.boilerplate import Boilerplate, Reader
from textviz.text.characters import END
from textviz.text.rules import Rules, words_of
from textviz.text.segment import Stream, segment
from textviz.text.settings import TextSettings, WordLists
from textviz.threads import in_turns


class Placed(NamedTuple):
    """All the tokens of one text, symbols and stop words among them."""

    names: list[str]
    tokens: np.ndarray  # places in `names`, before synonyms and stop words
    words: np.ndarray  # places in `names`; negative for a symbol or stop word
    stopped: np.ndarray
    aside: np.ndarray  # inside boilerplate
    starts: np.ndarray
    ends: np.ndarray


class Analyser:
    def __init__(
        self, settings: TextSettings, lists: WordLists, choices: Mapping[str, str], boilerplate: Boilerplate
    ) -> None:
        self.settings, self.lists, self.boilerplate = settings, lists, boilerplate
        self.choices = {**choices, **dict(zip(lists.forms, lists.lemmas, strict=True))}

    @cached_property
    def rules(self) -> Rules:
        return Rules.of(self.settings, self.lists, self.choices)

    def _applier(self, stream: Stream) -> Applier:
        return Applier(Words.group(words_of(stream, self.settings, self.choices)), self.rules, stream.batches)

    def _aside(self, stream: Stream) -> list[np.ndarray]:
        if not len(self.boilerplate):
            return [np.zeros(len(ids), bool) for ids in stream.batches]
        reader = Reader(stream, self.settings.unit)
        return list(
            in_turns(lambda ids: reader.mask(ids, reader.stretches(ids), self.boilerplate), stream.batches)
        )

    def place(self, text: str) -> Placed:
        stream = segment([text], self.settings.unit, self.settings.user_words)
        applier = self._applier(stream)
        tokens = applier.tokens(stream.batches[0])
        firsts = np.flatnonzero(tokens != CONTINUED)
        starts = stream.starts[0].astype(int)
        starts, ends = starts[firsts[:-1]], (starts + stream.widths[0])[firsts[1:] - 1]
        tokens, aside = tokens[firsts[:-1]], self._aside(stream)[0][firsts[:-1]]
        return Placed(
            applier.names, tokens, applier.outcome()[tokens], applier.stopped[tokens], aside, starts, ends
        )

    def number(
        self, texts: Sequence[str], word_ids: Mapping[str, int], boilerplate: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """The texts' known words, as the `token_ids` and `offsets` of Terms."""
        from textviz.text.tally import gathered, joined  # numba is slow to import

        stream = segment(texts, self.settings.unit, self.settings.user_words)
        applier = self._applier(stream)
        place = np.array([*(word_ids.get(name, -1) for name in applier.names), -1], np.int32)
        outcome, end = place[applier.outcome()], applier.words.ids[chr(END)]
        found = joined(
            gathered(stream, batch, applier.tokens(stream.batches[batch]), ~aside | boilerplate, outcome, end)
            for batch, aside in enumerate(self._aside(stream))
        )
        return found["token_ids"], found["offsets"]
