"""A Corpus to Terms: segment once, then apply the user's lists and thresholds as often as they change."""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cached_property
from typing import Any

import numpy as np

from textviz import progress
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text import boilerplate, lemmas
from textviz.text.applier import Applier, Words
from textviz.text.characters import END, fold
from textviz.text.rules import Rules
from textviz.text.segment import Stream, segment
from textviz.text.settings import TextSettings
from textviz.text.terms import Removed, Terms
from textviz.text.trimming import KEPT, Shapes, trim
from textviz.threads import in_turns
from textviz.wording import Note, note

BYTES_PER_CHARACTER = 14  # at the peak, for Chinese; English takes less
CACHED_CORPORA, CACHED_TOKENS = 6, 100_000_000  # the latest is kept whatever its size


class Segmented:
    """A corpus's stream, with all that follows from it alone."""

    def __init__(self, stream: Stream, unit: str, user_words: tuple[str, ...]) -> None:
        self.stream, self.unit, self.user_words = stream, unit, user_words
        self.n_tokens = sum(map(len, stream.batches))
        self._words: dict[bool, tuple[Words, Shapes, dict[str, str]]] = {}

    @cached_property
    def repeated(self) -> tuple[boilerplate.Boilerplate, list[np.ndarray]]:
        return boilerplate.find(boilerplate.Reader(self.stream, self.unit))

    def words(self, lemmatise: bool) -> tuple[Words, Shapes, dict[str, str]]:
        """The forms as words, and the choices that were made in grouping them."""
        if lemmatise not in self._words:
            bases = lemmas.latin_lemmas(self.stream, lemmatise)
            choices = lemmas.choose(self.stream, bases) if lemmatise else {}
            own = (fold(line) for line in self.user_words if line.isascii() and line.isalpha())
            choices |= {word: word for word in own}  # a user's AIDS is no plural
            words = Words.group(lemmas.words_of(self.stream, bases, choices))
            self._words[lemmatise] = words, Shapes.of(words.names, words.initials), choices
        return self._words[lemmatise]


_cache: dict[tuple[Any, ...], Segmented] = {}
_cache_lock = threading.Lock()


def segmented(corpus: Corpus, settings: TextSettings) -> Segmented:
    """Cached by the texts themselves, whose hashes Python keeps, so other labels find it too."""
    key = (tuple(corpus.texts), settings.unit, settings.user_words)
    found = _cache.get(key)
    if found is None:
        require_memory(BYTES_PER_CHARACTER * sum(map(len, corpus.texts)), "text.too_large")
        found = Segmented(segment(*key), *key[1:])
    with _cache_lock:
        _cache.pop(key, None)
        while len(_cache) >= CACHED_CORPORA or (
            _cache and found.n_tokens + sum(x.n_tokens for x in _cache.values()) > CACHED_TOKENS
        ):
            del _cache[next(iter(_cache))]
        _cache[key] = found
    return found


def make_terms(corpus: Corpus, settings: TextSettings) -> Terms:
    from textviz.text.tally import gathered, joined, tally  # numba is slow to import

    if not len(corpus):
        raise TextvizError("text.empty_stopped")
    with progress.part(0, 0.7):
        cut = segmented(corpus, settings)
    batches = cut.stream.batches
    with progress.part(0.7, 0.85):
        if settings.drop_boilerplate:
            repeated, aside = cut.repeated
        else:
            repeated, aside = boilerplate.Boilerplate(), [np.zeros(len(batch), bool) for batch in batches]
    words, shapes, choices = cut.words(settings.lemmas)
    rules = Rules.of(settings, choices)
    applier = Applier(words, rules, batches)
    names, outcome, end = applier.names, applier.outcome(), words.ids[chr(END)]

    seen, counts, spread = np.zeros((3, len(names)), np.int64)
    doc, last_doc = 0, np.full(len(names), -1, np.int32)
    for number, (batch, mask) in enumerate(zip(batches, aside, strict=True)):
        progress.report(0.85 + 0.07 * number / len(batches))
        doc = tally(applier.tokens(batch), mask, outcome, end, doc, seen, counts, spread, last_doc)
    n_with_words = sum(map(bool, corpus.texts))
    trimmed = trim(applier, rules, shapes, settings, counts, spread, n_with_words)

    present = np.zeros(len(names) + 1, bool)
    present[outcome[np.flatnonzero(seen)]] = True
    vocabulary = sorted(np.flatnonzero(trimmed.reasons == KEPT).tolist(), key=names.__getitem__)
    used = np.append(vocabulary, np.flatnonzero(present[:-1] & (trimmed.reasons != KEPT)))
    n_words = len(vocabulary)
    place = np.full(len(names) + 1, -1, np.int32)
    place[used] = np.arange(len(used))
    outcome = place[outcome]

    def gather(number: int) -> tuple[Any, Any]:
        tokens, mask = applier.tokens(batches[number]), aside[number]
        return gathered(tokens, ~mask, outcome, end), gathered(tokens, mask, outcome, end)

    with progress.part(0.92, 1):
        body, repeats = map(joined, zip(*in_turns(gather, range(len(batches))), strict=True))
    stopped = np.flatnonzero(applier.stopped & applier.is_word & (seen > 0))
    removed = Removed(
        trimmed.reasons[used], [names[i] for i in stopped], seen[stopped], repeated, *repeats,
        trimmed.min_docs, trimmed.max_share,
    )  # fmt: skip
    notes = trimmed.notes + _empty_note(corpus, *body, n_words)
    lexicon = [names[i] for i in used.tolist()]
    return Terms(corpus, settings, lexicon, n_words, *body, notes, tuple(choices.items()), removed)


def _empty_note(corpus: Corpus, token_ids: np.ndarray, offsets: np.ndarray, n_words: int) -> tuple[Note, ...]:
    has_word = np.diff(offsets) > 0
    has_word[has_word] = np.minimum.reduceat(token_ids, offsets[:-1][has_word]) < n_words
    empty = np.flatnonzero(~has_word)
    first = ", ".join(f"#{corpus.ids[row]}" for row in empty[:5]) + "…" * (len(empty) > 5)
    return (note("text.empty_documents", count=len(empty), ids=first),) if len(empty) else ()


def _setting(value: Any) -> Any:
    if isinstance(value, Mapping):
        return tuple(value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(_setting, sorted(value) if isinstance(value, set | frozenset) else value))
    return value


def preprocess(corpus: Corpus, **options: Any) -> Terms:
    """`options` are the fields of `TextSettings`. Lists may be any iterable, and synonyms a dict."""
    lists = {field.name for field in fields(TextSettings) if field.default == ()}
    given = {name: [x] if name in lists and isinstance(x, str) else x for name, x in options.items()}
    settings = TextSettings(**{name: _setting(x) for name, x in given.items() if x is not None})
    return make_terms(corpus, settings)
