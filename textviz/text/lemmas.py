"""Forms to words, by simplemma's dictionaries. For English they are corrected by what the corpus shows."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from textviz.text.characters import LETTER, characters
from textviz.text.languages import Language, alphabetic, ambiguous_stop_words, in_force, language, unmarked
from textviz.text.segment import Stream
from textviz.text.wordlists import packaged

_ACRONYM_EVIDENCE = 5  # the occurrences in capitals that make an acronym of a stop word
_ENGLISH = language("en")
_STOP_WORDS, _IRREGULAR = _ENGLISH.stop_words, frozenset(packaged("irregular"))
_CAPITAL_FILLERS = {"ok", "btw", "fyi", "imo", "imho", "am", "re", "no", "not"}  # are no acronyms
_ELIDED = re.compile(r"^(?:[cdjlmnst]|\w*qu|un|\w*ll)'(?=\w)")  # l'eau, jusqu'ici, dell'arte
_EVIDENCE = 20  # the occurrences that it takes to overrule the dictionary
_ENDINGS = ("s", "ed", "ing")
_NO_SILENT_E = re.compile(r"([wxy]|[^aeiouy][dkmnp])(ed|es|ing)$|inging$")
_TAKES_ES = re.compile(r"([sxz]|[cs]h)$")
_DOUBLED = re.compile(r"[aeiou][^aeiou]+([eo]ll|err)$")  # in a later syllable, unlike spell and err


def _plain(form: str) -> str:
    return form[:-2] if form.endswith("'s") and form not in _STOP_WORDS else form


def _is_base(word: str) -> bool:
    """Whether it is a word that takes endings."""
    return len(word) > 2 and _ENGLISH.forms.get(word if _TAKES_ES.search(word) else f"{word}s") == word


def _modern(form: str, found: str) -> str:
    """The dictionary often prefers an old spelling: fixe for fixed, cancell for cancelled, wive for wives."""
    look_up, stem = _ENGLISH.forms.get, found[:-1]
    if form.endswith("ves") and form in _IRREGULAR:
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
    irregular = form in _IRREGULAR
    if not (irregular or form.endswith(_ENDINGS)) or form in _STOP_WORDS:
        return form
    found = (_ENGLISH.forms.get(form) or form).lower()
    if found == form and form[-1] == "s":  # Muslims and Turks are listed only with their capitals
        found = (_ENGLISH.forms.get(form.capitalize()) or form).lower()
    found = _modern(form, found) if found != form else found
    if found == form or len(found) < 3 or found in _STOP_WORDS:
        return form
    if not (irregular or form.startswith(found[:-2] if found[-1] == "s" else found[:-1])):
        is_plural = form[-1] == "s" and form[:-1] in _ENGLISH.forms  # of another spelling
        found = form[:-1] if is_plural else form
    if not irregular and len(found) >= len(form):
        return form
    # A word must be its own lemma, or typing it would mean another: landings is land, but founded not found.
    last = lemma(found)
    return last if last == found or found.endswith("ing") else form


def _foreign_lemma(own: Language, form: str) -> str:
    """German nouns are listed only with their capitals."""
    word = _ELIDED.sub("", form) if own.code in ("fr", "it", "ca") else form
    if word in own.stop_words:
        return word
    found = own.forms.get(word) or own.forms.get(word.capitalize()) or word
    return found.lower() if found.replace("-", "").isalpha() else word


def _own_lemma(codes: tuple[str, ...], lemmatise: bool, form: str) -> str:
    """In the language that `form` is marked with, or else in the first of `codes`."""
    form, code = unmarked(form)
    own = language(code or codes[0])
    if own is _ENGLISH:
        word = lemma(form) if lemmatise else _plain(form)
    else:
        word = _foreign_lemma(own, form) if lemmatise else form
    return ambiguous_stop_words(own.code, codes).get(word, word)


def lemmatiser(codes: Sequence[str], lemmatise: bool) -> Callable[[str], str]:
    """Gives the lemma of a form in small letters, in the languages of `codes`. An English 's always goes."""
    spelled = alphabetic(codes)
    if spelled in ((), ("en",)):
        return lemma if lemmatise else _plain
    return partial(_own_lemma, spelled, lemmatise)


class Lemmas(NamedTuple):
    """What a corpus's forms count as."""

    words: dict[str, str]  # for each form that is not its own word
    choices: dict[str, str]  # where the corpus overrules the dictionary, also for forms that it lacks
    acronyms: list[str]


def resolve(stream: Stream, codes: Sequence[str], lemmatise: bool, typed: Iterable[str]) -> Lemmas:
    """`codes` are the languages. The words of `typed`, which the user wants as they are, are not changed."""
    is_letter = characters().kind[stream.initials] == LETTER
    in_capitals = is_letter & (stream.initials <= ord("Z"))
    place = {stream.forms[i]: i for i in np.flatnonzero(is_letter & ~in_capitals).tolist()}
    capitals = {stream.forms[i]: i for i in np.flatnonzero(in_capitals).tolist()}
    to_lemma, is_english = lemmatiser(codes, lemmatise), _ENGLISH in in_force(codes)
    own = [word for word in typed if word.isascii() and word.isalpha()]
    acronyms = _acronyms(stream.counts, place, capitals, own, to_lemma, is_english)

    counts, capitalised = stream.counts.copy(), stream.capitals.copy()
    for form, i in capitals.items():
        if form.removesuffix("'s") not in acronyms and (small := place.setdefault(form.lower(), i)) != i:
            counts[small] += counts[i]
            capitalised[small] += counts[i]
    inflected = (x for x in place if to_lemma is not lemma or x.endswith(_ENDINGS) or x in _IRREGULAR)
    bases = {form: to_lemma(form) for form in inflected}
    choices = _choose(place, bases, counts, capitalised / counts) if to_lemma is lemma else {}
    choices |= {word.lower(): word.lower() for word in own if word not in acronyms}
    for word in acronyms:  # where aids is hardly used, it is AIDS in a heading or a query
        n_small = counts[place[word.lower()]] if word.lower() in place else 0
        if word.lower() not in _STOP_WORDS and word in capitals and counts[capitals[word]] > 4 * n_small:
            choices[word.lower()] = word
    words = {form: choices.get(base, base) for form, base in bases.items() if form != base}
    words |= {form: word for form, word in choices.items() if form in place}
    if len(alphabetic(codes)) > 1:
        words |= {form: plain for form in place if (plain := unmarked(form)[0]) in own}
    elif to_lemma is not lemma:  # a word must be its own lemma, or typing it would mean another
        targets = set(words.values())
        words = {form: word for form, word in words.items() if form not in targets}
    for form in capitals:
        plain = form.removesuffix("'s")
        words[form] = plain if plain in acronyms else words.get(form.lower(), form.lower())
    return Lemmas({form: word for form, word in words.items() if form != word}, choices, sorted(acronyms))


def _acronyms(
    counts: np.ndarray, small: dict[str, int], capitals: dict[str, int], typed: list[str],
    to_lemma: Callable[[str], str], is_english: bool,
) -> set[str]:  # fmt: skip
    """The words in capitals that small letters would turn into a stop word or into another word's form.

    They are the listed and the typed ones, and those that the corpus writes mostly in capitals.
    """
    found = set(packaged("acronyms") if is_english else ())
    for form in {*capitals, *filter(str.isupper, typed)}:
        word = form.lower()
        is_stopped = is_english and word in _STOP_WORDS
        if not form.isalpha() or not (is_stopped or to_lemma(word) != word):
            continue
        if form in typed:
            found.add(form)
        elif counts[capitals[form]] > (counts[small[word]] if word in small else 0):
            if is_stopped and (counts[capitals[form]] < _ACRONYM_EVIDENCE or word in _CAPITAL_FILLERS):
                continue
            if is_stopped or (len(form) <= 4 and not form.endswith("ED")):  # HOURS and USED are emphasis
                found.add(form)
    return found


def _choose(
    place: dict[str, int], bases: dict[str, str], counts: np.ndarray, capitalised: np.ndarray
) -> dict[str, str]:
    """The English forms and lemmas for which this corpus wants another word than the dictionary's.

    A form that is capitalised while its lemma is not is a name (Windows). A plural that the dictionary
    lacks joins its singular. A group is shown by a noun that is commoner than its lemma (landing, bacteria),
    or by its commonest form if the lemma never occurs (unarmed).
    """
    choices, plurals, nouns = {}, {}, []
    for form, base in bases.items():
        i = place[form]
        if form == base:
            if form[-1] == "s" and len(form) > 3 and form[-2] not in "sui" and form[:-1] in place:
                one = place[form[:-1]]
                if _ENGLISH.forms.get(form) is None and capitalised[i] < 0.5 and counts[one] * 5 >= counts[i]:
                    plurals[form] = bases.get(form[:-1], form[:-1])
        elif counts[i] >= _EVIDENCE and "'" not in form:
            if capitalised[i] > max(0.6, 0.35 + (capitalised[place[base]] if base in place else 0)):
                choices[form] = form
            elif form.endswith(("ing", "a")) or base not in place:
                nouns.append((form, base))
    for form, base in sorted(nouns, key=lambda pair: (-counts[place[pair[0]]], pair)):
        others = sum(counts[place[x]] for x in (base, f"{base}s") if x in place and x not in choices)
        if counts[place[form]] > others:
            choices.setdefault(base, form)
    return choices | {
        x: choices.get(base, base) for x, base in plurals.items() if not _STOP_WORDS & {x, base}
    }
