"""Texts to streams of numbered forms: the costly step, which no stop word, synonym or threshold affects.

A form is a token as spelled after folding: `Models` has the form `models`, and later the word `model`.
Only a short word in capitals amid prose keeps them, since it may be an acronym.
"""

import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from textviz import progress
from textviz.text import characters, chinese, clean, languages
from textviz.text.characters import END, FIRST_HAN, HAN, LETTER, PAST_HAN, PAST_UNICODE, code_points, string
from textviz.text.settings import Cutting, WordLists
from textviz.threads import in_turns

BATCH_CHARACTERS = 300_000
LEARNING_CHARACTERS = 5_000_000  # new words are learned from at most so many, taken evenly
NO_WORD, CONTINUED = -1, -2  # in place of a word: a symbol or stop word; a later token of a phrase
_THAI_AND_LAO = range(0xE00, 0xF00)


class Folded(NamedTuple):
    """One batch of documents, cleaned and folded."""

    raw: np.ndarray  # the cleaned texts' code points, each text closed by PAST_UNICODE
    origin: np.ndarray  # each of `codes`'s place in `raw`
    codes: np.ndarray
    kinds: np.ndarray
    lengths: np.ndarray  # of the Chinese word that begins at each place; empty if there is no Chinese
    guessed: np.ndarray  # as `chinese.cut_words` returns it


class Cut(NamedTuple):
    """One batch of documents, with forms numbered within it."""

    n_docs: int
    ids: np.ndarray  # (tokens,)
    starts: np.ndarray  # (tokens,): in each one's document as written
    widths: np.ndarray  # (tokens,)
    hashes: np.ndarray  # (forms,)
    counts: np.ndarray  # (forms, 2): how often each began without and with a capital
    spelling: np.ndarray  # the forms' code points, each followed by a space


@dataclass(frozen=True, eq=False, repr=False)
class Stream:
    batches: list[np.ndarray]  # int32 places in `forms`; whole documents, each closed by END
    starts: list[np.ndarray]  # for each batch, as in Cut
    widths: list[np.ndarray]
    first_docs: list[int]  # for each batch, the number of its first document
    forms: list[str]
    hashes: np.ndarray  # (forms,) uint64, the same in every stream
    counts: np.ndarray  # (forms,)
    capitals: np.ndarray  # (forms,): how often each began with a capital

    @cached_property
    def initials(self) -> np.ndarray:
        """(forms,): each form's first code point."""
        return np.array(self.forms, "U1").view(np.uint32)


def compact(places: np.ndarray) -> np.ndarray:
    """A copy in the smallest unsigned type that holds the numbers."""
    return places.astype(np.min_scalar_type(int(places.max(initial=0))))


def _simplify(codes: np.ndarray) -> None:
    """Converts only the documents that need it, as OpenCC is slow. Japanese and Korean are left alone."""
    bounds = np.append(-1, np.flatnonzero(codes == END))
    needed = characters.traditional()[codes]
    needed[characters.taiwan_zhe(codes)] = True
    for doc in np.unique(np.searchsorted(bounds, np.flatnonzero(needed))):
        text = codes[bounds[doc - 1] + 1 : bounds[doc]]
        if not languages.is_japanese_or_korean(written := string(text)):
            text[:] = code_points(characters.simplified(written))


def _forms(spelling: np.ndarray) -> list[str]:
    """NFKC here joins accents to their letters and parts ligatures, which changes lengths."""
    forms = string(spelling).split(" ")[:-1]
    unusual = np.flatnonzero((spelling > 127) & (characters.characters().kind[spelling] == LETTER))
    for i in set(np.searchsorted(np.flatnonzero(spelling == ord(" ")), unusual).tolist()):
        if ord(forms[i][0]) not in _THAI_AND_LAO:  # NFKC would take one of their vowels apart
            forms[i] = "".join(unicodedata.normalize("NFKC", forms[i]).lower().split())
    return forms


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    ends = np.cumsum([len(text) + 1 for text in texts])
    # Small batches share the cores evenly; large ones repeat fewer forms.
    batch_of = ends // np.clip(ends[-1] // 100, BATCH_CHARACTERS, 5 * BATCH_CHARACTERS)
    return [texts[a:b] for a, b in pairwise([0, *(np.flatnonzero(np.diff(batch_of)) + 1), len(texts)])]


def _stream(cuts: list[Cut]) -> Stream:
    """Numbers the forms of all batches alike."""
    numbers, hashes = pd.factorize(np.concatenate([cut.hashes for cut in cuts]), size_hint=1 << 17)
    small, capitals = (np.bincount(numbers, x) for x in np.concatenate([cut.counts for cut in cuts]).T)
    forms: list[str] = []
    done = 0
    for cut in cuts:
        shared = numbers[done : done + len(cut.hashes)].astype(np.int32)
        done += len(shared)
        sizes = np.diff(np.flatnonzero(cut.spelling == ord(" ")), prepend=-1)
        forms += _forms(cut.spelling[np.repeat(shared >= len(forms), sizes)])
        cut.ids[:] = shared.take(cut.ids)
    starts, widths = [cut.starts for cut in cuts], [cut.widths for cut in cuts]
    first_docs = [0, *accumulate(cut.n_docs for cut in cuts)]
    return Stream(
        [cut.ids for cut in cuts], starts, widths, first_docs, forms, hashes, small + capitals, capitals
    )


def _by_language(stream: Stream, texts: Sequence[str], codes: tuple[str, ...]) -> Stream:
    """Gives the documents of each language but the first forms of their own, which are marked with it."""
    if len(codes) < 2:
        return stream
    of_doc = np.array([codes.index(languages.language_of(text, codes)) for text in texts])
    ids = np.concatenate(stream.batches)
    is_end = (stream.initials == END)[ids]
    is_letter = (characters.characters().kind[stream.initials] == LETTER)[ids]
    numbers, keys = pd.factorize(ids + len(stream.forms) * is_letter * of_doc[np.cumsum(is_end) - is_end])
    places, old = np.divmod(keys, len(stream.forms))
    forms = [
        languages.marked(stream.forms[form], codes[place]) if place else stream.forms[form]
        for form, place in zip(old.tolist(), places.tolist(), strict=True)
    ]
    batches = np.split(numbers.astype(np.int32), np.cumsum(list(map(len, stream.batches)))[:-1])
    counts = np.bincount(numbers).astype(float)
    capitals = counts * (stream.capitals / stream.counts)[old]
    return replace(
        stream, batches=batches, forms=forms, hashes=stream.hashes[old], counts=counts, capitals=capitals
    )


@dataclass(frozen=True)
class Tokeniser:
    """All that decides how a text is cut."""

    unit: str
    dictionary: tuple[str, ...] = ()  # lines that are added to jieba's
    mentions: bool = True  # whether @names give tokens
    furniture: tuple[str, ...] = ()  # of posts; with none, RT and emoticons give tokens too
    simplify: bool = True
    alphabetic: tuple[str, ...] = ()  # the languages that a word in letters may be of

    @classmethod
    def of(cls, cutting: Cutting, lists: WordLists) -> "Tokeniser":
        dictionary = (*lists.mixed_words, *cutting.user_words, *lists.new_words)
        simplify = languages.is_chinese_script(lists.languages)
        alphabetic = languages.alphabetic(lists.languages)
        return cls(cutting.unit, dictionary, cutting.mentions, tuple(lists.furniture), simplify, alphabetic)

    def _fold(self, texts: Sequence[str]) -> Folded:
        from textviz.text import scan  # numba is slow to import

        text = "\n".join([*(clean.clean(text, unwrap=self.unit != "segmented") for text in texts), ""])
        raw = code_points(text).copy()
        for opening, start, end in clean.mentions(text):
            raw[opening if self.furniture else start : start if self.mentions else end] = ord(" ")
        if self.furniture:
            is_chinese = not text.isascii() and bool(((raw >= FIRST_HAN) & (raw < PAST_HAN)).any())
            for start, end in clean.furniture(text, self.furniture if is_chinese else ()):
                raw[start:end] = ord(" ")
        raw[np.cumsum([len(text) + 1 for text in texts]) - 1] = PAST_UNICODE
        codes, kinds, origin = (np.empty(len(raw), dtype) for dtype in (np.uint32, np.uint8, np.uint32))
        n = scan.fold(raw, *characters.characters(), codes, kinds, origin)
        codes, kinds, guessed = codes[:n], kinds[:n], np.zeros(0, np.uint8)
        lengths = np.zeros(n if kinds.max() == HAN else 0, np.int32)
        if len(lengths) and self.simplify:
            _simplify(codes)
        if len(lengths) and self.simplify and self.unit == "words":
            guessed = chinese.cut_words(codes, lengths, self.dictionary)
        elif len(lengths):
            chinese.cut_plainly(kinds, lengths, self.unit)
        return Folded(raw, origin, codes, kinds, lengths, guessed)

    def _cut(self, batch: Folded) -> Cut:
        from textviz.text import scan

        raw, origin, codes, kinds, lengths, _ = batch
        # Unsigned places spare the kernels a test for negative ones.
        starts, ends = np.empty(len(codes), np.uint32), np.empty(len(codes), np.uint32)
        n = scan.scan(codes, kinds, lengths, self.unit == "segmented", starts, ends)
        starts, ends, places = starts[:n], ends[:n], np.empty((2, n), np.uint32)
        scan.locate(raw, origin, starts, ends, places)
        ids, hashes, counts = np.empty(n, np.int32), np.empty(n, np.uint64), np.zeros((n, 2), np.int32)
        slots, spelling = np.zeros(1 << (n + 8).bit_length(), np.uint32), np.empty(3 * len(codes), np.uint32)
        n_forms, n_spelled = scan.number(codes, kinds, starts, ends, slots, ids, hashes, counts, spelling)
        forms = hashes[:n_forms].copy(), counts[:n_forms].copy(), spelling[:n_spelled].copy()
        return Cut(int(np.count_nonzero(codes == END)), ids, compact(places[0]), compact(places[1]), *forms)

    def segment(self, texts: Sequence[str]) -> Stream:
        """`texts` is not empty."""
        cuts = list(in_turns(lambda some: self._cut(self._fold(some)), _batches(texts)))
        return _by_language(_stream(cuts), texts, self.alphabetic)

    def segment_learning(self, texts: Sequence[str], refused: Container[str]) -> tuple[Stream, list[str]]:
        """As `segment`, but first adds the new words of `texts` to the dictionary, and returns them too."""
        from textviz.text.new_words import find_new_words

        step = sum(map(len, texts)) // LEARNING_CHARACTERS + 1
        with progress.part(0, 0.6 / step):
            batches = list(in_turns(self._fold, _batches(texts[::step])))
        found = find_new_words([(x.codes, x.lengths, x.guessed) for x in batches if len(x.guessed)])
        words = [word for word in found if word not in refused]
        learned = replace(self, dictionary=(*self.dictionary, *words))

        def cut_again(batch: Folded) -> Cut:
            if words and len(batch.guessed):
                chinese.cut_words(batch.codes, batch.lengths, learned.dictionary, only=words)
            return self._cut(batch)

        with progress.part(0.6 / step, 1):
            if step > 1:
                return learned.segment(texts), words
            return _by_language(_stream(list(in_turns(cut_again, batches))), texts, self.alphabetic), words
