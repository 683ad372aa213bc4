"""Applies phrases, negation, synonyms and stop words to a stream, word by word, not token by token."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textviz.text import lemmas
from textviz.text.characters import LETTER, characters
from textviz.text.negation import Negations, negated
from textviz.text.rules import Rules
from textviz.text.wordlists import short_adjectives

NO_WORD, CONTINUED = -1, -2  # a symbol or stop word; a later token of a phrase


@dataclass(frozen=True, eq=False, repr=False)
class Words:
    """A stream's forms, grouped into words and symbols."""

    names: list[str]
    ids: dict[str, int]
    of_form: np.ndarray  # (forms,)
    initials: np.ndarray  # (names,): each one's first code point

    @classmethod
    def group(cls, words: list[str]) -> "Words":
        ids: dict[str, int] = {}
        of_form = np.array([ids.setdefault(word, len(ids)) for word in words], np.int32)
        names = list(ids)
        return cls(names, ids, of_form, np.array(names, "U1").view(np.uint32))


class Applier:
    """The rules as arrays for one stream. Its `names` are the stream's words, then those that rules add."""

    def __init__(self, words: Words, rules: Rules, batches: list[np.ndarray]) -> None:
        self.words, self.names, self._added = words, list(words.names), {}  # type: ignore[var-annotated]
        self._steps: dict[int, int] = {}  # a trie of the phrases: node * len(words) + word -> node
        phrase_at = {}
        for first in rules.phrases.keys() & words.ids.keys():
            for pieces, phrase in rules.phrases[first].items():
                if all(piece in words.ids for piece in pieces):
                    phrase_at[self._add_path(pieces)] = phrase
        phrase_ids = {phrase: self._id(phrase) for phrase in sorted(phrase_at.values())}
        self._phrase = np.full(len(self._steps) + 1, NO_WORD, np.int32)
        self._phrase[list(phrase_at)] = [phrase_ids[phrase] for phrase in phrase_at.values()]
        self._edges = np.array(sorted(self._steps.items()), np.int64).reshape(-1, 2).T
        self._negations: Negations | None = None
        self._add_negated(rules, batches)

        sources = sorted(self._present(rules.synonyms.keys()))
        targets = [self._id(rules.synonyms[self.names[i]]) for i in sources]
        self.merged = np.arange(len(self.names), dtype=np.int32)  # the word that each becomes
        self.merged[sources] = targets
        self.is_word = np.ones(len(self.names), bool)
        self.is_word[: len(words.names)] = characters().kind[words.initials] >= LETTER
        self.stopped = self.mask(rules.stopped)
        self.stopped |= self.stopped[self.merged] | self.mask(rules.default_stopped)

    def _id(self, word: str) -> int:
        if word not in self.words.ids and word not in self._added:
            self._added[word] = len(self.names)
            self.names.append(word)
        return self.words.ids[word] if word in self.words.ids else self._added[word]

    def _add_path(self, pieces: tuple[str, ...]) -> int:
        node = 0
        for piece in pieces:
            node = self._steps.setdefault(
                node * len(self.words.names) + self.words.ids[piece], len(self._steps) + 1
            )
        return node

    def _add_negated(self, rules: Rules, batches: list[np.ndarray]) -> None:
        """Names the negation of each word that has one in `batches`, unless it is too short or stopped."""
        if rules.least_negated is None:
            return
        added = np.array(list(self._added), "U1").view(np.uint32)
        negations = Negations(self.words.ids, np.append(self.words.initials, added))
        if not negations.roles.any():
            return
        self._negations, self._negated = negations, np.full(len(self.names), NO_WORD, np.int32)
        heads = [ids[negations.find(ids)[1]] for ids in map(self._with_phrases, batches)]
        stopped = rules.stopped | (lemmas.default_stop_words() - rules.kept)
        for head in np.unique(np.concatenate(heads)).tolist():
            word = rules.synonyms.get(self.names[head], self.names[head])
            length = len(word) + (word in short_adjectives())
            if length >= rules.least_negated and not (word in stopped or self.names[head] in rules.stopped):
                self._negated[head] = self._id(negated(word))

    def _present(self, wanted: Iterable[str]) -> list[int]:
        return [ids[word] for ids in (self.words.ids, self._added) for word in ids.keys() & wanted]

    def mask(self, wanted: Iterable[str]) -> np.ndarray:
        found = np.zeros(len(self.names), bool)
        found[self._present(wanted)] = True
        return found

    def tokens(self, form_ids: np.ndarray) -> np.ndarray:
        """Each token's place in `names`, before synonyms and stop words; CONTINUED inside a phrase."""
        ids = self._with_phrases(form_ids)
        if self._negations:
            starts, heads = self._negations.find(ids)
            words = self._negated[ids[heads]]
            starts, heads, words = (x[words >= 0] for x in (starts, heads, words))
            ids[starts], ids[starts + 1], ids[heads] = words, CONTINUED, CONTINUED
        return ids

    def _with_phrases(self, form_ids: np.ndarray) -> np.ndarray:
        ids = self.words.of_form.take(form_ids)
        if not self._steps:
            return ids
        (edges, nodes), n_words = self._edges, len(self.words.names)
        opens = np.zeros(n_words, bool)
        opens[edges[edges < n_words]] = True
        starts = at = np.flatnonzero(opens.take(ids))
        ends, phrases = np.zeros_like(starts), np.full(len(starts), NO_WORD)
        alive, node = np.arange(len(starts)), np.zeros_like(starts)
        while len(alive):  # all candidates walk the trie together, and the longest match is written last
            key = node * n_words + ids[at]
            edge = np.minimum(np.searchsorted(edges, key), len(edges) - 1)
            goes_on = edges[edge] == key
            alive, node, at = alive[goes_on], nodes[edge[goes_on]], at[goes_on] + 1
            whole = self._phrase[node] >= 0
            ends[alive[whole]], phrases[alive[whole]] = at[whole], self._phrase[node[whole]]
            at = at + (ids[at] == self.words.ids.get("\n", NO_WORD))
        done = 0
        for start, end, phrase in np.array([starts, ends, phrases]).T[phrases >= 0].tolist():
            if start >= done:
                ids[start], ids[start + 1 : end], done = phrase, CONTINUED, end
        return ids

    def outcome(self) -> np.ndarray:
        """By token value, CONTINUED included: the word that it counts as, or NO_WORD."""
        return np.append(np.where(self.is_word & ~self.stopped, self.merged, NO_WORD), [NO_WORD] * 2).astype(
            np.int32
        )
