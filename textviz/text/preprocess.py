"""A Corpus to Terms: segment once, then apply the user's lists and thresholds as often as they change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from textviz import progress
from textviz.cache import cached
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text import boilerplate, languages, lemmas
from textviz.text.analyser import Analyser, Reading
from textviz.text.characters import fold
from textviz.text.rules import KEPT, RARE, Applier, Trimmed, Words, trim
from textviz.text.segment import NO_WORD, Stream, Tokeniser
from textviz.text.settings import Cutting, TextSettings, WordLists
from textviz.text.spellings import keys_of
from textviz.text.terms import Removed, Terms
from textviz.text.wordlists import dictionary_entry, packaged
from textviz.wording import Note, note

BYTES_PER_CHARACTER = 12  # Chinese takes 10 at the peak, with its count matrix; English takes less
_NAMED_IN_NOTE = 10


@dataclass(frozen=True, eq=False, repr=False)
class Segmented:
    """Texts cut into tokens, with all that follows from that alone. `texts` and `cutting` identify it."""

    texts: Sequence[str]
    cutting: Cutting
    stream: Stream = field(compare=False)
    lists: WordLists = field(compare=False)  # those that cutting used
    _latest_words: dict[Any, tuple[Words, lemmas.Lemmas]] = field(default_factory=dict, compare=False)

    @cached_property
    def repeated(self) -> tuple[boilerplate.Boilerplate, list[np.ndarray]]:
        """The boilerplate, and for each batch which tokens belong to it."""
        return boilerplate.find(boilerplate.Reader(self.stream, self.cutting.unit))

    def words(self, settings: TextSettings) -> tuple[Words, lemmas.Lemmas]:
        """The forms as words. They are kept, as most changes of `settings` leave them as they are."""
        key = settings.lemmas, (*settings.user_words, *filter(str.isupper, settings.keep_words))
        if not (found := self._latest_words.get(key)):
            resolved = lemmas.resolve(self.stream, self.lists.languages, *key)
            found = Words(self.stream, resolved.words), resolved
            self._latest_words.clear()
            self._latest_words[key] = found
        return found


def segment_corpus(texts: Sequence[str], cutting: Cutting) -> Segmented:
    """The costly step: cuts `texts` into tokens. `cutting` is `TextSettings.cutting`."""
    if not len(texts):
        raise TextvizError("text.empty_stopped")
    require_memory(BYTES_PER_CHARACTER * sum(map(len, texts)), "text.too_large")
    codes = languages.detect(texts) if cutting.language == "auto" else [cutting.language]
    added = [*packaged("mixed"), *packaged("dictionary_zh")]
    lists = WordLists(codes, mixed_words=added, furniture=list(packaged("post_furniture")))
    tokeniser = Tokeniser.of(cutting, lists)
    if cutting.new_words and cutting.unit == "words" and "zh" in codes:
        stream, new_words = tokeniser.segment_learning(texts, set(map(fold, cutting.refused_words)))
        return Segmented(texts, cutting, stream, replace(lists, new_words=new_words))
    return Segmented(texts, cutting, tokeniser.segment(texts), lists)


def _word_lists(corpus: Corpus, cut: WordLists, resolved: lemmas.Lemmas, settings: TextSettings) -> WordLists:
    stop_words, negators = languages.built_in_lists(cut.languages)
    in_words = settings.unit == "words"
    return replace(
        cut,
        stop_words=stop_words,
        negators=negators if settings.negation and in_words else [],
        short_words=list(packaged("short_adjectives")),
        keywords=list(corpus.keywords) if settings.new_words and in_words else [],
        acronyms=resolved.acronyms,
        forms=list(resolved.words),
        lemmas=list(resolved.words.values()),
    )


def _whole_keywords(
    reading: Reading, trimmed: Trimmed, keywords: list[str], refused: Iterable[str]
) -> list[str]:
    """Those that join tokens and are not `refused`. One that would be too rare is left in parts."""
    names, rules = reading.applier.names, reading.applier.rules
    usable = {names[i] for i in np.flatnonzero((reading.sums[0] > 0) & (trimmed.reasons != RARE))}
    usable &= set(rules.phrases.values()) - set(map(fold, refused))
    return [word for word in keywords if rules.typed.get(word) in usable]


def _unmatched_note(reading: Reading, settings: TextSettings, keywords: Iterable[str]) -> list[Note]:
    """Names the entries of the user's lists that changed nothing, in the texts or among the `keywords`."""
    applier, sources = reading.applier, [source for source, _ in settings.synonyms]
    user_words = [dictionary_entry(line)[0] for line in settings.user_words]
    entries = dict.fromkeys([*sources, *user_words, *settings.keep_words, *settings.stop_words])
    used = reading.sums[0] > 0
    used[applier.merged[used]] = True
    found = {applier.names[i] for i in np.flatnonzero(used & applier.mask(applier.rules.typed.values()))}
    found |= applier.negated_words
    if missing := [entry for entry in entries if applier.rules.typed.get(entry) not in found]:
        listed = {key for keyword in keywords for key in keys_of(keyword)}
        missing = [entry for entry in missing if keys_of(entry)[0] not in listed]
    return (
        [note("text.unmatched", count=len(missing), entries=_some(missing, _NAMED_IN_NOTE))]
        if missing
        else []
    )


def make_terms(corpus: Corpus, segmented: Segmented, settings: TextSettings) -> Terms:
    """The quick step: applies `settings` to `segmented`, which `segment_corpus` made of `corpus.texts`."""
    stream = segmented.stream
    with progress.part(0, 0.4):
        if settings.drop_boilerplate:
            repeated, masks = segmented.repeated
        else:
            repeated, masks = boilerplate.Boilerplate(), [np.zeros(len(ids), bool) for ids in stream.batches]
    words, resolved = segmented.words(settings)
    lists = _word_lists(corpus, segmented.lists, resolved, settings)

    def read(lists: WordLists) -> tuple[Reading, Trimmed]:
        rules = Analyser(settings, lists, resolved.choices | resolved.words, words.ids, repeated).rules
        reading = Reading(stream, Applier(words, rules, stream.batches), masks, corpus.no_answer)
        _, counts, doc_frequency = reading.sums
        return reading, trim(reading.applier, settings, counts, doc_frequency, int((~corpus.no_answer).sum()))

    if lists.keywords:
        with progress.part(0.4, 0.55):
            lists = replace(
                lists, keywords=_whole_keywords(*read(lists), lists.keywords, settings.refused_words)
            )
    with progress.part(0.55, 0.75):
        reading, (reasons, min_docs, max_share, capped) = read(lists)
    names, vocabulary = reading.applier.names, np.flatnonzero(reasons == KEPT)
    vocabulary = vocabulary[pd.array(list(map(names.__getitem__, vocabulary.tolist())), "str").argsort()]
    used = np.append(vocabulary, np.flatnonzero(reading.occurs & (reasons != KEPT)))
    places = np.full(len(names), NO_WORD)
    places[used] = np.arange(len(used))
    with progress.part(0.75, 1):
        body, repeats = reading.gather(places)
    removed = Removed(
        reasons[used],
        boilerplate=repeated,
        min_docs=min_docs,
        max_share=max_share,
        **reading.stop_words(),
        **repeats,
    )
    notes = [note for code in lists.languages for note in languages.language(code).notes()]
    notes += [*capped, *_unmatched_note(reading, settings, corpus.keywords)]
    notes += _empty_note(corpus, body["token_ids"], body["offsets"], len(vocabulary))
    return Terms(
        corpus,
        settings,
        lexicon=list(map(names.__getitem__, used.tolist())),
        n_words=len(vocabulary),
        notes=tuple(notes),
        lemma_choices=tuple(resolved.choices.items()),
        removed=removed,
        lists=lists,
        **body,
    )


def _some(items: Sequence[str], most: int) -> str:
    return ", ".join(item[:40] for item in items[:most]) + ("…" if len(items) > most else "")


def _empty_note(corpus: Corpus, token_ids: np.ndarray, offsets: np.ndarray, n_words: int) -> list[Note]:
    has_word = np.diff(offsets) > 0
    has_word[has_word] = np.minimum.reduceat(token_ids, offsets[:-1][has_word]) < n_words
    empty = np.flatnonzero(~has_word)
    ids = _some([f"#{corpus.ids[row]}" for row in empty[:6]], 5)
    return [note("text.empty_documents", count=len(empty), ids=ids)] if len(empty) else []


def preprocess(
    corpus: Corpus,
    *,
    stop_words: Iterable[str] = (),
    user_words: Iterable[str] = (),
    synonyms: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    keep_words: Iterable[str] = (),
    refused_words: Iterable[str] = (),
    min_docs: int | None = None,
    max_share: float | None = None,
    min_length: int = 2,
    unit: str = "words",
    language: str = "auto",
    word_classes: Iterable[str] = (),
    default_stop_words: bool = True,
    lemmas: bool = True,
    negation: bool = True,
    new_words: bool = True,
    drop_boilerplate: bool = True,
    numbers: bool = False,
    mentions: bool = False,
) -> Terms:
    """Cuts a corpus into words. An entry of a list applies in any case, script or inflection.

    corpus: the documents, from `read` or `Corpus.from_texts`.
    stop_words: words to leave out, besides the built-in lists.
    user_words: words and phrases to keep in one piece; or lines of a jieba dictionary.
    synonyms: each word, and the word that it becomes.
    keep_words: words to keep in spite of the built-in lists and all trimming.
    refused_words: new words and authors' keywords that are not to be kept whole.
    min_docs: the fewest documents that a word must be in. None chooses by the size of the corpus.
    max_share: the largest share of documents that a word may be in. None chooses likewise.
    min_length: the fewest characters in a word.
    unit: how Chinese is cut: "words", "characters", "bigrams", or "segmented" if spaces part the words.
    language: "auto", or a code such as "de": whose stop words and word forms are used.
    word_classes: the Chinese parts of speech to keep, of noun, name, verb, adjective, adverb and other.
    default_stop_words: whether the built-in stop lists are used.
    lemmas: whether the forms of a word are joined.
    negation: whether a negated word is a word of its own, as "not good" and 不新鲜.
    new_words: whether Chinese words that the corpus shows, and the authors' keywords, are kept whole.
    drop_boilerplate: whether headers and passages that recur are kept from the models.
    numbers: whether numbers are kept.
    mentions: whether the @names of posts are kept.
    """
    options = dict(locals())
    require_type("corpus", options.pop("corpus"), Corpus)
    settings = TextSettings(**options)
    with progress.part(0, 0.7):
        segmented = cached(segment_corpus, corpus.texts, settings.cutting)
    with progress.part(0.7, 1):
        return make_terms(corpus, segmented, settings)
