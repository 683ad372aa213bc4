"""A Corpus to Terms: segment once, then apply the user's lists and thresholds as often as they change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from textviz import progress
from textviz.cache import cached
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text import boilerplate, lemmas
from textviz.text.applier import Applier, Words
from textviz.text.characters import END, fold
from textviz.text.rules import Rules
from textviz.text.segment import Stream, segment
from textviz.text.settings import Cutting, TextSettings, WordLists
from textviz.text.terms import Removed, Terms
from textviz.text.trimming import KEPT, Shapes, trim
from textviz.threads import in_turns
from textviz.wording import Note, note

BYTES_PER_CHARACTER = 17  # at the peak, for Chinese; English takes less


@dataclass(frozen=True, eq=False, repr=False)
class Segmented:
    """Texts cut into tokens, with all that follows from that alone. `texts` and `cutting` identify it."""

    texts: Sequence[str]
    cutting: Cutting
    stream: Stream = field(compare=False)
    _words: dict[bool, tuple[Words, Shapes, dict[str, str]]] = field(default_factory=dict, compare=False)

    @cached_property
    def repeated(self) -> tuple[boilerplate.Boilerplate, list[np.ndarray]]:
        return boilerplate.find(boilerplate.Reader(self.stream, self.cutting.unit))

    def words(self, lemmatise: bool) -> tuple[Words, Shapes, dict[str, str]]:
        """The forms as words, and the choices that were made in grouping them."""
        if lemmatise not in self._words:
            bases = lemmas.latin_lemmas(self.stream, lemmatise)
            choices = lemmas.choose(self.stream, bases) if lemmatise else {}
            own = (fold(line) for line in self.cutting.user_words if line.isascii() and line.isalpha())
            choices |= {word: word for word in own}  # a user's AIDS is no plural
            words = Words.group(lemmas.words_of(self.stream, bases, choices))
            self._words[lemmatise] = words, Shapes.of(words.names, words.initials), choices
        return self._words[lemmatise]


def segment_corpus(texts: Sequence[str], cutting: Cutting) -> Segmented:
    """The costly step: cuts `texts` into tokens. `cutting` is `TextSettings.cutting`."""
    if not len(texts):
        raise TextvizError("text.empty_stopped")
    require_memory(BYTES_PER_CHARACTER * sum(map(len, texts)), "text.too_large")
    return Segmented(texts, cutting, segment(texts, cutting.unit, cutting.user_words))


def make_terms(corpus: Corpus, segmented: Any, settings: Any = None) -> Terms:
    """The quick step: applies `settings` to `segmented`, which `segment_corpus` made of `corpus.texts`."""
    from textviz.text.tally import gathered, joined, tally  # numba is slow to import

    if settings is None:  # as Project still calls it
        return _in_two_steps(corpus, segmented)
    cut = segmented
    batches = cut.stream.batches
    with progress.part(0, 0.5):
        if settings.drop_boilerplate:
            repeated, aside = cut.repeated
        else:
            repeated, aside = boilerplate.Boilerplate(), [np.zeros(len(batch), bool) for batch in batches]
    words, shapes, choices = cut.words(settings.lemmas)
    pairs = zip(cut.stream.forms, map(words.names.__getitem__, words.of_form.tolist()), strict=True)
    changed = [(form, word) for form, word in pairs if form != word]
    lists = WordLists(
        stop_words=sorted(lemmas.default_stop_words()),
        forms=[form for form, _ in changed],
        lemmas=[word for _, word in changed],
    )
    rules = Rules.of(settings, lists, choices)
    applier = Applier(words, rules, batches)
    names, outcome, end = applier.names, applier.outcome(), words.ids[chr(END)]

    seen, counts, spread = np.zeros((3, len(names)), np.int64)
    doc, last_doc = 0, np.full(len(names), -1, np.int32)
    for number, (batch, mask) in enumerate(zip(batches, aside, strict=True)):
        progress.report(0.5 + 0.25 * number / len(batches))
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

    def gather(number: int) -> tuple[Any, ...]:
        tokens, mask = applier.tokens(batches[number]), aside[number]
        return tuple(gathered(cut.stream, number, tokens, chosen, outcome, end) for chosen in (~mask, mask))

    with progress.part(0.75, 1):
        body, repeats = map(joined, zip(*in_turns(gather, range(len(batches))), strict=True))
    stopped = np.flatnonzero(applier.stopped & applier.is_word & (seen > 0))
    removed = Removed(
        trimmed.reasons[used], [names[i] for i in stopped], seen[stopped], repeated,
        min_docs=trimmed.min_docs, max_share=trimmed.max_share, **repeats,
    )  # fmt: skip
    notes = trimmed.notes + _empty_note(corpus, body["token_ids"], body["offsets"], n_words)
    lexicon = [names[i] for i in used.tolist()]
    return Terms(
        corpus, settings, lexicon, n_words, **body, notes=notes, lemma_choices=tuple(choices.items()),
        removed=removed, lists=lists,
    )  # fmt: skip


def _empty_note(corpus: Corpus, token_ids: np.ndarray, offsets: np.ndarray, n_words: int) -> tuple[Note, ...]:
    has_word = np.diff(offsets) > 0
    has_word[has_word] = np.minimum.reduceat(token_ids, offsets[:-1][has_word]) < n_words
    empty = np.flatnonzero(~has_word)
    first = ", ".join(f"#{corpus.ids[row]}" for row in empty[:5]) + "…" * (len(empty) > 5)
    return (note("text.empty_documents", count=len(empty), ids=first),) if len(empty) else ()


def _in_two_steps(corpus: Corpus, settings: TextSettings) -> Terms:
    with progress.part(0, 0.7):
        segmented = cached(segment_corpus, corpus.texts, settings.cutting)
    with progress.part(0.7, 1):
        return make_terms(corpus, segmented, settings)


def preprocess(
    corpus: Corpus,
    *,
    stop_words: Iterable[str] = (),
    user_words: Iterable[str] = (),
    synonyms: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    keep_words: Iterable[str] = (),
    min_docs: int | None = None,
    max_share: float | None = None,
    min_length: int = 2,
    unit: str = "words",
    word_classes: Iterable[str] = (),
    default_stop_words: bool = True,
    lemmas: bool = True,
    negation: bool = True,
    drop_boilerplate: bool = True,
    numbers: bool = False,
) -> Terms:
    """Cuts a corpus into words. An entry of a list applies in any case, script or inflection.

    corpus: the documents, from `read` or `Corpus.from_texts`.
    stop_words: words to leave out, besides the built-in lists.
    user_words: words and phrases to keep in one piece; or lines of a jieba dictionary.
    synonyms: each word, and the word that it becomes.
    keep_words: words to keep in spite of the built-in lists and all trimming.
    min_docs: the fewest documents that a word must be in. None chooses by the size of the corpus.
    max_share: the largest share of documents that a word may be in. None chooses likewise.
    min_length: the fewest characters in a word.
    unit: how Chinese is cut: "words", "characters", "bigrams", or "segmented" if spaces part the words.
    word_classes: the Chinese parts of speech to keep, of noun, name, verb, adjective, adverb and other.
    default_stop_words: whether the built-in stop lists are used.
    lemmas: whether the forms of a word are joined.
    negation: whether a negated word is a word of its own, as "not good" and 不新鲜.
    drop_boilerplate: whether headers and passages that recur are kept from the models.
    numbers: whether numbers are kept.
    """
    options = dict(locals())
    require_type("corpus", options.pop("corpus"), Corpus)
    return _in_two_steps(corpus, TextSettings(**options))
