"""Forms to words. English forms are grouped by simplemma's dictionary, corrected by what the corpus shows."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from textviz.text.segment import Stream
from textviz.text.wordlists import packaged

_EVIDENCE = 20  # the occurrences that it takes to overrule the dictionary


@cache
def default_stop_words() -> frozenset[str]:
    return frozenset(packaged("stop_en") + packaged("stop_zh"))


@cache
def _look_up() -> Callable[[str], str | None]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en").get


def _plain(form: str) -> str:
    return form[:-2] if form.endswith("'s") and form not in default_stop_words() else form


def lemma(form: str) -> str:
    """Follows the dictionary to its end (landings, landing, land), but never into a stop word (evening)."""
    form, stop_words, look_up = _plain(form), default_stop_words(), _look_up()
    if len(form) < 3 or form in stop_words or not form.isalpha():
        return form
    for _ in range(3):
        found = look_up(form)
        if found is None or (found := found.lower()) == form or found in stop_words or not found.isalpha():
            break
        form = found
    return form


def latin_lemmas(stream: Stream, lemmatise: bool) -> dict[int, str]:
    """The lemma of each form in the Latin alphabet, by its place. A possessive 's goes in any case."""
    latin = np.flatnonzero((stream.initials >= ord("a")) & (stream.initials < 0x250)).tolist()
    return dict(
        zip(latin, map(lemma if lemmatise else _plain, map(stream.forms.__getitem__, latin)), strict=True)
    )


def choose(stream: Stream, lemmas: dict[int, str]) -> dict[str, str]:
    """The forms and lemmas for which this corpus wants another word than the dictionary's.

    A form that is capitalised while its lemma is not is a name (Windows, AIDS). A plural that the dictionary
    lacks joins its singular. A group is shown by a noun that is commoner than its lemma (landing, media).
    """
    counts = stream.counts
    place, capitalised = {stream.forms[i]: i for i in lemmas}, stream.capitals / counts
    choices, plurals, nouns = {}, {}, []
    for form, i in place.items():
        base = lemmas[i]
        if form == base:
            if form[-1] == "s" and len(form) > 3 and form[-2] not in "sui" and form[:-1] in place:
                one, people = place[form[:-1]], form.endswith("ans") and len(form) > 6
                common_noun = _look_up()(form) is None and capitalised[i] < 0.5
                if (people or common_noun) and counts[one] * 5 >= counts[i]:
                    plurals[form] = lemmas[one]
        elif counts[i] >= _EVIDENCE and "'" not in form:
            if capitalised[i] > max(0.6, 0.35 + (capitalised[place[base]] if base in place else 0)):
                choices[form] = form
            elif form.endswith(("ing", "a")):
                nouns.append((-counts[i], form, base))
    for negated, form, base in sorted(nouns):
        if -negated > sum(counts[place[x]] for x in (base, f"{base}s") if x in place and x not in choices):
            choices.setdefault(base, form)
    stop_words = default_stop_words()
    return choices | {x: choices.get(base, base) for x, base in plurals.items() if not stop_words & {x, base}}


def words_of(stream: Stream, lemmas: dict[int, str], choices: Mapping[str, str]) -> list[str]:
    """The word for each form."""
    words, chosen = list(stream.forms), choices.get
    for i, base in lemmas.items():
        words[i] = chosen(words[i]) or chosen(base, base)
    return words
