"""Forms to words. English forms are grouped by simplemma's dictionary, corrected by what the corpus shows."""

import re
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from textviz.text.segment import Stream
from textviz.text.wordlists import packaged

_EVIDENCE = 20  # the occurrences that it takes to overrule the dictionary
_NO_SILENT_E = re.compile(r"([wxy]|[^aeiouy][dkmnp])(ed|es|ing)$|inging$")
_TAKES_ES = re.compile(r"([sxz]|[cs]h)$")
_DOUBLED = re.compile(r"[aeiou][^aeiou]+([eo]ll|err)$")  # in a later syllable, unlike spell and err


@cache
def default_stop_words() -> frozenset[str]:
    return frozenset(packaged("stop_en") + packaged("stop_zh"))


@cache
def _look_up() -> Callable[[str], str | None]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en").get


def _plain(form: str) -> str:
    return form[:-2] if form.endswith("'s") and form not in default_stop_words() else form


@cache
def _irregular() -> frozenset[str]:
    return frozenset(packaged("irregular"))


def _is_base(word: str) -> bool:
    """Whether it is a word that takes endings."""
    return len(word) > 2 and _look_up()(word if _TAKES_ES.search(word) else f"{word}s") == word


def _modern(form: str, found: str) -> str:
    """The dictionary often prefers an old spelling: fixe for fixed, cancell for cancelled, wive for wives."""
    look_up, stem = _look_up(), found[:-1]
    if form.endswith("ves") and form in _irregular():
        return form[:-3] + ("fe" if form.endswith("ives") else "f")
    if form.endswith("eed") and look_up(f"{form}s") == form:  # reed and weed are no past tenses
        return form
    if (verb := re.fullmatch("(.*[^aeiou]in)(ed|ing)", form)) and look_up(f"{verb[1]}e"):  # determine
        return f"{verb[1]}e"
    if not _is_base(stem) or (form == f"{found}s" and not _TAKES_ES.search(stem)):
        return found
    if found[-1] == "e" and form in (f"{stem}ed", f"{stem}es", f"{stem}ing"):
        old = _NO_SILENT_E.search(form) or stem in (look_up(f"{stem}ed"), look_up(f"{stem}ing"))
        return stem if old else found
    return stem if _DOUBLED.search(found) else found


def lemma(form: str) -> str:
    """Only inflections are taken from the dictionary, which would also make propeller propel.

    No word becomes a stop word, so evening and wells stay.
    """
    form = _plain(form)
    irregular = form in _irregular()
    if not (irregular or form.endswith(("s", "ed", "ing"))) or form in default_stop_words():
        return form
    found = (_look_up()(form) or form).lower()
    if found == form and form[-1] == "s":  # Muslims and Turks are listed only with their capitals
        found = (_look_up()(form.capitalize()) or form).lower()
    found = _modern(form, found) if found != form else found
    if found == form or len(found) < 3 or found in default_stop_words():
        return form
    if not (irregular or form.startswith(found[:-2] if found[-1] == "s" else found[:-1])):
        found = form[:-1] if form[-1] == "s" and _look_up()(form[:-1]) else form  # another spelling's plural
    if not irregular and len(found) >= len(form):
        return form
    # A word must be its own lemma, or typing it would mean another: landings is land, but founded not found.
    last = lemma(found)
    return last if last == found or found.endswith("ing") else form


def latin_lemmas(stream: Stream, lemmatise: bool) -> dict[int, str]:
    """The lemma of each form in the Latin alphabet, by its place. A possessive 's goes in any case."""
    latin = np.flatnonzero((stream.initials >= ord("a")) & (stream.initials < 0x250)).tolist()
    return dict(
        zip(latin, map(lemma if lemmatise else _plain, map(stream.forms.__getitem__, latin)), strict=True)
    )


def choose(stream: Stream, lemmas: dict[int, str]) -> dict[str, str]:
    """The forms and lemmas for which this corpus wants another word than the dictionary's.

    A form that is capitalised while its lemma is not is a name (Windows, AIDS). A plural that the dictionary
    lacks joins its singular. A group is shown by a noun that is commoner than its lemma (landing, bacteria),
    or by its commonest form if the lemma never occurs (unarmed).
    """
    counts = stream.counts
    place, capitalised = {stream.forms[i]: i for i in lemmas}, stream.capitals / counts
    choices, plurals, nouns = {}, {}, []
    for form, i in place.items():
        base = lemmas[i]
        if form == base:
            if form[-1] == "s" and len(form) > 3 and form[-2] not in "sui" and form[:-1] in place:
                one = place[form[:-1]]
                if _look_up()(form) is None and capitalised[i] < 0.5 and counts[one] * 5 >= counts[i]:
                    plurals[form] = lemmas[one]
        elif counts[i] >= _EVIDENCE and "'" not in form:
            if capitalised[i] > max(0.6, 0.35 + (capitalised[place[base]] if base in place else 0)):
                choices[form] = form
            elif form.endswith(("ing", "a")) or base not in place:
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
