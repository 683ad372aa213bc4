"""Decides which words of a stream count, word by word and not token by token.

An `Applier` applies phrases, negation, synonyms and stop words. `trim` then chooses the words that the models
see; the others stay in the lexicon, where search finds them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.text import chinese
from textviz.text.characters import DIGIT, END, HAN, LETTER, NUMERALS, characters, code_points, is_number
from textviz.text.negation import ANY_CHARACTER, HEAD, WORD, Negators, negated
from textviz.text.segment import CONTINUED, NO_WORD, Stream
from textviz.text.settings import TextSettings
from textviz.threads import each
from textviz.wording import Note, note

REASONS = ("kept", "number", "short", "word_class", "boilerplate", "common", "rare", "added")
KEPT, NUMBER, SHORT, WORD_CLASS, BOILERPLATE, COMMON, RARE, ADDED = range(len(REASONS))
USUAL_MIN_DOCS, USUAL_MAX_SHARE = 2, 0.8
_OFTEN, _OFTEN_SHARE = 10, 1 / 5000  # a word that one document uses so often is its subject, and not rare


class Words:
    """A stream's forms, grouped into words and symbols. All arrays but `of_form` are by name."""

    def __init__(self, stream: Stream, lemmas: Mapping[str, str]) -> None:
        """`lemmas` has the word for each form that is not its own."""
        words = map(lemmas.get, stream.forms, stream.forms)
        numbered: defaultdict[str, int] = defaultdict(count().__next__)  # as each word is first met
        self.of_form = np.fromiter(map(numbered.__getitem__, words), np.int32, len(stream.forms))
        numbered.default_factory = None
        self.ids, self.names = numbered, list(numbered)
        self.initials = np.array(self.names, "U1").view(np.uint32)
        self.lengths = np.fromiter(map(len, self.names), np.int32, len(self.names))
        self.kinds = characters().kind[self.initials]
        maybe = (self.kinds == DIGIT) | np.isin(
            self.initials, code_points(NUMERALS + "第多余xyz"), kind="table"
        )
        self.is_number = np.zeros(len(maybe), bool)
        self.is_number[maybe] = [bool(is_number(self.names[i])) for i in np.flatnonzero(maybe).tolist()]


@dataclass(eq=False, repr=False)
class Rules:
    """The lists, in the words that the corpus has for them."""

    negators: Negators | None = None
    min_length: int = 0
    short_words: Iterable[str] = ()  # count as two characters
    built_in: frozenset[str] = frozenset()  # the built-in stop words, which are never negated
    use_built_in: bool = True
    phrases: dict[tuple[str, ...], str] = field(default_factory=dict)  # by their pieces
    compounds: list[str] = field(default_factory=list)  # Chinese phrases that match however they are cut
    synonyms: dict[str, str] = field(default_factory=dict)
    stopped: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)  # user words and merged words: never too short or too common
    typed: dict[str, str] = field(default_factory=dict)  # each entry's word

    @property
    def built_in_stopped(self) -> frozenset[str]:
        return self.built_in.difference(self.kept, self.synonyms) if self.use_built_in else frozenset()


class Applier:
    """The rules as arrays for one stream. Its `names` are the stream's words, then those that rules add."""

    def __init__(self, words: Words, rules: Rules, batches: list[np.ndarray]) -> None:
        self.words, self.rules, self.batches = words, rules, batches
        self.names, self._added = list(words.names), dict[str, int]()
        self.end = words.ids[chr(END)]
        # For each batch, arrays whose rows are the starts, ends and words of the tokens that are joined.
        self._joins: list[list[np.ndarray]] = [[] for _ in batches]
        self._stopped = set(rules.stopped)  # and their negations
        self.negated_words: set[str] = set()  # those that occur negated, in their plain spelling
        self._join_phrases()
        if rules.negators:
            self._join_negations(rules.negators)
        sources = sorted(self._present(rules.synonyms.keys()))
        targets = [self._id(rules.synonyms[self.names[i]]) for i in sources]
        self.merged = np.arange(len(self.names), dtype=np.int32)  # the word that each becomes
        self.merged[sources] = targets
        self.is_word = self.padded(words.kinds >= LETTER, True)
        self.stopped = self.mask(self._stopped)
        self.stopped |= self.stopped[self.merged]
        self.stopped |= self.mask(rules.built_in_stopped)
        counted = np.where(self.is_word & ~self.stopped, self.merged, NO_WORD)
        # By token value, the two negative ones included: the word that it counts as, or NO_WORD.
        self.outcome = np.append(counted, [NO_WORD, NO_WORD]).astype(np.int32)

    def _id(self, word: str) -> int:
        number = self.words.ids.get(word, self._added.get(word))
        if number is None:
            number = self._added[word] = len(self.names)
            self.names.append(word)
        return number

    def _present(self, wanted: Iterable[str]) -> list[int]:
        return [ids[word] for ids in (self.words.ids, self._added) for word in wanted if word in ids]

    def mask(self, wanted: Iterable[str]) -> np.ndarray:
        """(names,): which are among `wanted`."""
        found = np.zeros(len(self.names), bool)
        found[self._present(wanted)] = True
        return found

    def padded(self, array: np.ndarray, value: int) -> np.ndarray:
        """An array of `words`, with `value` for each added name."""
        return np.append(array, np.full(len(self.names) - len(array), value, array.dtype))

    def is_short(self) -> np.ndarray:
        """(names,): which are under the minimum length."""
        lengths = self.padded(self.words.lengths, self.rules.min_length)
        lengths[self.mask(self.rules.short_words)] = 2
        return lengths < self.rules.min_length

    def is_han(self) -> np.ndarray:
        return self.padded(self.words.kinds == HAN, False)

    def tokens(self, batch: int) -> np.ndarray:
        """Each token's place in `names`, before synonyms and stop words; CONTINUED inside a phrase."""
        ids = self.words.of_form.take(self.batches[batch])
        for starts, ends, words in self._joins[batch]:
            ids[covered(starts, ends)] = CONTINUED
            ids[starts] = words
        return ids

    def outside(self, tokens: np.ndarray, boilerplate: np.ndarray) -> np.ndarray:
        """Which tokens the models may see: those outside `boilerplate`, and the words to keep."""
        if not self.rules.kept:
            return ~boilerplate
        return ~boilerplate | np.append(self.mask(self.rules.kept), False)[self.outcome[tokens]]

    def _cuts(self, word: str) -> Iterator[tuple[str, ...]]:
        """The ways to cut `word` into words of the stream."""
        if not word:
            yield ()
        for size in range(1, len(word) + 1):
            if word[:size] in self.words.ids:
                yield from ((word[:size], *rest) for rest in self._cuts(word[size:]))

    def _join_phrases(self) -> None:
        ids, n_words = self.words.ids, len(self.words.names)
        phrases = {cut: word for word in self.rules.compounds for cut in self._cuts(word) if len(cut) > 1}
        steps: dict[int, int] = {}  # a trie of the phrases: node * n_words + word -> node
        phrase_at = {}
        for pieces, phrase in (phrases | self.rules.phrases).items():
            if all(piece in ids for piece in pieces):
                node = 0
                for piece in pieces:
                    node = steps.setdefault(node * n_words + ids[piece], len(steps) + 1)
                phrase_at[node] = self._id(phrase)
        if steps:
            node_phrase = np.full(len(steps) + 1, NO_WORD, np.int32)
            node_phrase[list(phrase_at)] = list(phrase_at.values())
            edges, nodes = np.array(sorted(steps.items()), np.int64).T
            for batch, joins in enumerate(self._joins):
                joins.append(self._find_phrases(self.tokens(batch), edges, nodes, node_phrase))

    def _find_phrases(
        self, ids: np.ndarray, edges: np.ndarray, nodes: np.ndarray, node_phrase: np.ndarray
    ) -> np.ndarray:
        n_words = len(self.words.names)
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
            whole = node_phrase[node] >= 0
            ends[alive[whole]], phrases[alive[whole]] = at[whole], node_phrase[node[whole]]
            at = at + (ids[at] == self.words.ids.get("\n", NO_WORD))
        taken: list[list[int]] = []
        for match in np.array([starts, ends, phrases]).T[phrases >= 0].tolist():
            if not taken or match[0] >= taken[-1][1]:
                taken.append(match)
        return np.array(taken, np.int32).reshape(-1, 3).T

    def _join_negations(self, negators: Negators) -> None:
        from textviz.text.tally import find_negations  # numba is slow to import

        rules, words = self.rules, self.words
        is_word, also = self.padded(words.kinds >= LETTER, True), negators.listed["also:"]
        is_long = ~self.is_short() | (self.is_han() & (ANY_CHARACTER in also and rules.min_length <= 2))
        is_head = is_word & is_long & ~self.padded(words.is_number, False)
        is_head &= ~self.mask(rules.built_in.difference(also))
        is_head |= self.mask([*rules.kept, *rules.synonyms])
        initials = np.append(words.initials, np.array(list(self._added), "U1").view(np.uint32))
        tables = negators.tables(words.ids, HEAD * is_head + WORD * is_word, initials)

        def find(batch: int) -> np.ndarray:
            tokens = self.tokens(batch)
            found = np.empty((len(tokens) // 2 + 1, 5), np.int32)
            return found[: find_negations(tokens, initials, tables, found)].copy()

        found = each(find, range(len(self.batches)))
        rows, size = np.concatenate(found), len(self.names) + 1
        numbers, keys = pd.factorize(rows[:, 2:] @ [size * size, size, 1])
        distinct, ids = np.empty((len(keys), 3), int), []
        distinct[numbers] = rows[:, 2:]
        for prefix, adjective, head in zip(*distinct.T.tolist(), strict=True):
            written = self.names[head]
            is_kept = negated(negators.prefixes[prefix], written) in rules.kept
            word = written if is_kept else rules.synonyms.get(written, written)
            whole = word if adjective < 0 else f"{self.names[adjective]} {word}"
            ids.append(self._id(name := negated(negators.prefixes[prefix], whole)))
            self.negated_words |= {written, word}
            if not is_kept and (written in rules.stopped or word in rules.stopped):
                self._stopped.add(name)
        rows[:, 2] = np.take(ids, numbers)
        bounds = np.cumsum([len(some) for some in found])[:-1]
        for joins, some in zip(self._joins, np.split(rows, bounds), strict=True):
            joins.append(some[:, :3].T)


def covered(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """All the places from each start to its end."""
    sizes = ends - starts
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


class Trimmed(NamedTuple):
    reasons: np.ndarray  # by word, a place in REASONS
    min_docs: int
    max_share: float
    notes: tuple[Note, ...]


def by_spelling(applier: Applier, settings: TextSettings, used: np.ndarray) -> np.ndarray:
    """(names,): the reason that each `used` word's own form gives for trimming it, or KEPT."""
    reasons, short = np.zeros(len(applier.names), np.uint8), applier.is_short()
    reasons[short & ~applier.is_han() if settings.unit in ("characters", "bigrams") else short] = SHORT
    if not settings.numbers:
        reasons[applier.padded(applier.words.is_number, False)] = NUMBER
    if settings.word_classes:
        asked = np.flatnonzero(used & (reasons == KEPT))
        tags = chinese.tags([applier.names[i] for i in asked], settings.user_words)
        unwanted = [bool(tag) and chinese.word_class(tag) not in settings.word_classes for tag in tags]
        reasons[asked[np.array(unwanted, bool)]] = WORD_CLASS
    return reasons


def trim(
    applier: Applier,
    settings: TextSettings,
    counts: np.ndarray,
    doc_frequency: np.ndarray,
    n_docs: int,
) -> Trimmed:
    """`counts` and `doc_frequency` are each word's tokens and documents, outside boilerplate.

    A threshold that the user left open gives way where it would take much of the corpus, as it would
    from a few documents or from copies of one.
    """
    reasons, notes = by_spelling(applier, settings, doc_frequency > 0), []
    named = applier.mask(applier.rules.named)
    reasons[named] = KEPT
    reasons[doc_frequency == 0] = BOILERPLATE
    total = counts[reasons == KEPT].sum()

    def loss(dropped: np.ndarray) -> float:
        return counts[dropped & (reasons == KEPT)].sum() / max(total, 1)

    max_share = settings.max_share
    if max_share is None:
        gentle = n_docs >= 20 and loss(doc_frequency > USUAL_MAX_SHARE * n_docs) <= 0.25
        max_share = USUAL_MAX_SHARE if gentle else 1.0
    min_docs, spared = settings.min_docs, np.zeros(len(counts), bool)
    if min_docs is None:
        spared = counts >= max(_OFTEN, total * _OFTEN_SHARE)
        min_docs = USUAL_MIN_DOCS if n_docs > 5 and loss(doc_frequency < USUAL_MIN_DOCS) <= 0.6 else 1
    elif min_docs > n_docs > 0:
        notes.append(note("text.min_docs_capped", asked=min_docs, documents=n_docs))
        min_docs = n_docs
    reasons[(reasons == KEPT) & (doc_frequency > max_share * n_docs) & ~named] = COMMON
    reasons[(reasons == KEPT) & (doc_frequency < min_docs) & ~spared] = RARE
    reasons[applier.mask(applier.rules.kept) & (doc_frequency > 0)] = KEPT
    if not (reasons == KEPT).any():
        lost = np.bincount(reasons, counts, len(REASONS))
        cause = REASONS[lost.argmax()] if lost.any() else "stopped"
        raise TextvizError(
            f"text.empty_{cause}", length=settings.min_length, documents=min_docs, share=max_share
        )
    return Trimmed(reasons, min_docs, max_share, tuple(notes))
