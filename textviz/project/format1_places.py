"""Finds the places of the words that format 1 stored: it kept them in order, but not where they stood.

The texts and the stored words are both taken apart into pieces: Latin words, single Chinese characters and
symbols. Each document's words are then looked for from left to right. How today's tokeniser would join the
pieces plays no part.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from textviz import progress
from textviz.text import lemmas
from textviz.text.characters import END, string
from textviz.text.languages import language
from textviz.text.segment import Tokeniser, compact
from textviz.text.settings import WordLists
from textviz.text.terms import Removed, Terms
from textviz.text.wordlists import packaged

# Format 1 stored a word as 不X where the text has one of these, perhaps a word of degree, and X.
_NEGATORS = ("不", "不太", "不够", "不怎么", "从不", "从来不", "绝不", "决不", "毫不", "永不")
_OTHER_NEGATORS = ("不是", "没", "没有")
_DEGREES = ("很", "太", "特别", "非常", "十分", "那么", "怎么", "够")
_NOWHERE = (2**62, 2**62)
_CODES = 0x110000

Finder = Callable[[str, int, int], tuple[int, int]]  # (pieces, word, from where) -> its first and past piece


class _Pieces:
    """Writes a text with one character for each piece, so that finding a word is finding a substring."""

    def __init__(self, terms: Terms) -> None:
        assert terms.removed
        self._stored = {*terms.lexicon, *terms.removed.stop_words}
        self._choices, self._lemmatise = dict(terms.lemma_choices), terms.settings.lemmas
        self._codes: dict[str, int] = {}
        self.changed: dict[str, str] = {}  # each form that was stored as another word

    def _code(self, form: str) -> int:
        word = small = form.lower()
        if small not in self._stored and "a" <= small < "\u0250":
            base = lemmas.lemma(small) if self._lemmatise else small.removesuffix("'s")
            word = self._choices.get(small) or self._choices.get(base, base)
            if word != small:
                self.changed[small] = word
        return self._codes.setdefault(word, len(self._codes) % _CODES)

    def of(self, texts: Sequence[str]) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """For each text: its pieces, without line ends, and where each starts and ends."""
        stream = Tokeniser("characters").segment(texts)
        codes = np.array(list(map(self._code, stream.forms)), np.uint32)
        for ids, starts, widths in zip(stream.batches, stream.starts, stream.widths, strict=True):
            kept = stream.initials[ids] != ord("\n")
            ids, starts = ids[kept], starts[kept].astype(int)
            pieces, ends, first = string(codes[ids]), starts + widths[kept], 0
            for last in np.flatnonzero(stream.initials[ids] == END).tolist():
                yield pieces[first:last], starts[first:last], ends[first:last]
                first = last + 1

    def spell(self, words: Sequence[str]) -> list[str]:
        return [pieces for pieces, _, _ in self.of(words)] if words else []


def _finder(terms: Terms, pieces: _Pieces) -> Finder:
    """A word may be written as any synonym that became it, or with any negator."""
    assert terms.removed
    spelled, sources = pieces.spell(terms.lexicon), dict[str, list[str]]()
    for pair in terms.settings.synonyms:
        source, target = pieces.spell(pair)
        sources.setdefault(target, []).append(source)
    plain_negator = pieces.spell(["不"])[0]
    negators = pieces.spell(list(map("".join, product(_NEGATORS + _OTHER_NEGATORS, ("", *_DEGREES)))))
    # 上 is not looked for inside the stop word 以上, nor 不 inside 不过.
    stop_words = {x for x in pieces.spell(terms.removed.stop_words) if len(x) > 1}

    def with_synonyms(word: str) -> list[str]:
        found = [word]
        for target in found:
            found += [source for source in sources.get(target, ()) if source not in found]
        return found

    def any_of(spellings: list[str]) -> str:
        return "|".join(map(re.escape, sorted(filter(None, spellings), key=len, reverse=True)))

    @cache
    def pattern(word: int) -> re.Pattern[str] | None:
        spellings, options = with_synonyms(spelled[word]), []
        if heads := [x[1:] for x in spellings if x[1:] and x[0] == plain_negator and terms.settings.negation]:
            heads = [head for x in heads for head in with_synonyms(x)]
            before = [x for x in negators if len(heads[0]) > 1 or x[-1] != plain_negator]  # not 从不同
            options.append(f"(?:{any_of(before)})(?:{any_of(heads)})")
        if options or len(spellings) > 1:
            return re.compile("|".join([*options, any_of(spellings)]))
        return None

    def find(text: str, word: int, start: int) -> tuple[int, int]:
        if several := pattern(word):
            found = several.search(text, start)
            return found.span() if found else _NOWHERE
        size, at = len(spelled[word]), text.find(spelled[word], start)
        while at > start and any(
            text[first : at + size + more] in stop_words
            for first in range(max(start, at - 3), at)
            for more in (0, 1)
        ):
            if not 0 <= (later := text.find(spelled[word], at + 1)) < at + 12:
                break
            at = later
        return (at, at + size) if at >= 0 and size else _NOWHERE

    return find


def _align(text: str, find: Finder, lists: list[list[int]], overlap: bool) -> list[list[tuple[int, int]]]:
    """The pieces of each word in the two `lists`, the body's and the boilerplate's, which the text mingles.

    The list whose next word comes first has the turn. A word that is not found gets no pieces.
    """
    found: list[list[tuple[int, int]]] = [[], []]
    cursor = 0

    def upcoming(side: int, ahead: int, start: int) -> tuple[int, int]:
        number = len(found[side]) + ahead
        return find(text, lists[side][number], start) if number < len(lists[side]) else _NOWHERE

    def next_place(side: int) -> tuple[int, int]:
        while len(found[side]) < len(lists[side]):
            place = upcoming(side, 0, cursor)
            if place != _NOWHERE and not is_later_use(side, place):
                return place
            found[side].append((0, 0))
        return _NOWHERE

    def is_later_use(side: int, place: tuple[int, int]) -> bool:
        """Whether the words that should follow it fit better before it, so that its own use was missed."""
        if place[0] - cursor < 3 or len(found[side]) + 1 == len(lists[side]):
            return False
        return reach(side, cursor) <= place[0] < reach(side, place[1]) - 30

    def reach(side: int, start: int) -> int:
        """Where the three words after the next would end."""
        for ahead in range(1, min(4, len(lists[side]) - len(found[side]))):
            start = upcoming(side, ahead, min(start, len(text)))[1]
        return start

    places = [next_place(0), next_place(1)]
    while min(places) != _NOWHERE:
        side = int(places[1][0] < places[0][0])
        if places[0][0] == places[1][0]:
            turns = [(-places[x][1], upcoming(x, 1, places[x][1])[0]) for x in (0, 1)]
            side = int(turns[1] < turns[0])
        found[side].append(places[side])
        cursor = places[side][0] + 1 if overlap else places[side][1]
        places[side] = next_place(side)
        if places[1 - side][0] < cursor:
            places[1 - side] = next_place(1 - side)
    return found


def with_places(terms: Terms) -> Terms:
    """`terms` from a format 1 file, with its tokens' places and its word lists. No word changes."""
    if not terms.removed:  # the words were given, and the text is those words with spaces between
        given = Terms.from_tokens([terms.lexicon[i] for i in terms.ids(row)] for row in range(len(terms)))
        return replace(terms, starts=given.starts, widths=given.widths)
    pieces = _Pieces(terms)
    parts: list[Terms | Removed] = [terms, terms.removed]
    find = _finder(terms, pieces)
    places = [np.zeros((2, len(part.token_ids)), np.uint32) for part in parts]
    with progress.listening(None):
        texts = list(pieces.of(terms.corpus.texts))
    for row, (text, starts, ends) in enumerate(texts):
        progress.report(row / len(terms))
        slices = [slice(*part.offsets[row : row + 2]) for part in parts]
        lists = [part.token_ids[some].tolist() for part, some in zip(parts, slices, strict=True)]
        for side, found in enumerate(_align(text, find, lists, terms.settings.unit == "bigrams")):
            if found and text:
                first, past = np.array(found).T
                start = np.maximum.accumulate(np.where(past > 0, starts[first], 0))
                places[side][:, slices[side]] = start, np.where(past > 0, ends[past - 1] - start, 0)
    (starts, widths), repeats = (list(map(compact, rows)) for rows in places)
    return replace(
        terms,
        starts=starts,
        widths=widths,
        settings=replace(terms.settings, new_words=False, mentions=True),
        removed=replace(terms.removed, starts=repeats[0], widths=repeats[1]),
        lists=_lists(terms, pieces.changed),
    )


def _lists(terms: Terms, changed: dict[str, str]) -> WordLists:
    """The lists under which a query gives the stored words. Format 1 negated only with 不."""
    assert terms.removed
    built_in = language("en").stop_words | language("zh").stop_words
    if terms.settings.default_stop_words:
        built_in = built_in.difference(terms.lexicon).union(terms.removed.stop_words)
    negators = [" ".join(line) for line in (("不", *_NEGATORS), ("不+", "不是"), ("between:", *_DEGREES))]
    return WordLists(
        stop_words=sorted(built_in),
        negators=negators if terms.settings.negation and terms.settings.unit == "words" else [],
        short_words=list(packaged("short_adjectives")),
        mixed_words=list(packaged("mixed")),
        forms=list(changed),
        lemmas=list(changed.values()),
    )
