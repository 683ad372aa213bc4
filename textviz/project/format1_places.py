"""Finds the places of the words that format 1 stored: it kept them in order, but not where they stood.

The texts are read again, and each stored word takes the place of its match. One that is now cut in another
way is looked for between its neighbours. If it is not there either, its place is empty.
"""

from bisect import bisect
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from textviz import progress
from textviz.text.characters import code_points, string
from textviz.text.languages import language
from textviz.text.phrases import normal_forms
from textviz.text.segment import compact
from textviz.text.settings import WordLists
from textviz.text.terms import Removed, Terms
from textviz.text.wordlists import packaged

# Format 1 stored a word as 不X where the text has one of these, perhaps a word of degree, and X.
_NEGATORS = ("不", "不太", "不够", "不怎么", "从不", "从来不", "绝不", "决不", "毫不", "永不")
_OTHER_NEGATORS = ("不是", "没", "没有")
_DEGREES = ("很", "太", "特别", "非常", "十分", "那么", "怎么", "够")
_STRETCH = 1000  # words


def _pairs(old: list[int], new: list[int]) -> dict[int, int]:
    """For places in `old`, those in `new` that match them. difflib takes a stretch at a time, for speed."""
    pairs: dict[int, int] = {}
    first = first_new = 0
    while first < len(old):
        matcher = SequenceMatcher(None, old[first : first + _STRETCH], new[first_new : first_new + _STRETCH])
        blocks = matcher.get_matching_blocks()
        found = {first + a + i: first_new + b + i for a, b, size in blocks for i in range(size)}
        pairs |= found
        last = max(found, default=first + _STRETCH - 1)
        first, first_new = last + 1, found.get(last, first_new - 1) + 1
    return pairs


def _spelled(word: str, plain: str, start: int, end: int) -> tuple[int, int] | None:
    """The start and width of `word` in a part of a normalised text."""
    for spelling in (word, *(x + word[1:] for x in (*_NEGATORS, *_OTHER_NEGATORS) if word[0] == "不")):
        if (found := plain.find(spelling, start, end)) >= 0:
            return found, len(spelling)
    return None


def _places(terms: Terms, stored: Terms | Removed, read: dict[str, Any]) -> dict[str, Any]:
    """The `starts` and `widths` of the `stored` tokens, from those that were `read` again."""
    places = np.zeros((len(stored.token_ids), 2), np.int64)
    for row, text in enumerate(terms.corpus.texts):
        progress.report(row / len(terms))
        before, now = slice(*stored.offsets[row : row + 2]), slice(*read["offsets"][row : row + 2])
        old, found = stored.token_ids[before].tolist(), places[before]
        pairs = _pairs(old, read["token_ids"][now].tolist())
        found[list(pairs)] = np.column_stack([read["starts"][now], read["widths"][now]])[list(pairs.values())]
        plain, matched = string(normal_forms()[code_points(text)]), list(pairs)
        for i in sorted(set(range(len(old))) - pairs.keys()):
            following = bisect(matched, i)
            last_start, last_width = found[i - 1] if i else (0, 0)
            end = found[matched[following]].sum() if following < len(matched) else len(text)
            start = last_start + (last_width > 0)  # pairs of characters overlap
            found[i] = _spelled(terms.lexicon[old[i]], plain, start, end) or (last_start, 0)
    return {"starts": compact(places[:, 0]), "widths": compact(places[:, 1])}


def with_places(terms: Terms) -> Terms:
    """`terms` from a format 1 file, with its tokens' places and its word lists. No word changes."""
    if not (
        removed := terms.removed
    ):  # the words were given, and the text is those words with spaces between
        given = Terms.from_tokens([terms.lexicon[i] for i in terms.ids(row)] for row in range(len(terms)))
        return replace(terms, starts=given.starts, widths=given.widths)
    settings = replace(terms.settings, new_words=False, mentions=True)
    terms = replace(terms, settings=settings, lists=_lists(terms))
    with progress.listening(None):
        reading = terms.analyser.read(terms.corpus.texts)
        body, repeats = reading.gather(reading.places_in(terms.word_ids))
    removed = replace(removed, **_places(terms, removed, repeats))
    return replace(terms, removed=removed, **_places(terms, terms, body))


def _lists(terms: Terms) -> WordLists:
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
    )
