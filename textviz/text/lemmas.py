"""Forms to words. English forms are grouped by simplemma's dictionary, corrected by what the corpus shows."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

import numpy as np

from textviz.text.wordlists import packaged

_EVIDENCE = 20  # the occurrences that it takes to overrule the dictionary


@cache
def default_stop_words() -> frozenset[str]:
    return frozenset(packaged("stop_en") + packaged("stop_zh"))


@cache
def _look_up() -> Callable[[str], str | None]:
    from simplemma.strategies import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en").get


def lemma(form: str) -> str:
    """Follows the dictionary to its end (landings, landing, land), but never into a stop word (evening)."""
    stop_words = default_stop_words()
    if form in stop_words:
        return form
    if form.endswith("'s"):
        return lemma(form[:-2])
    if len(form) < 3 or form > "\u024f":
        return form
    for _ in range(3):
        found = _look_up()(form)
        if found is None or (found := found.lower()) == form or found in stop_words or not found.isalpha():
            break
        form = found
    return form


def choose(forms: list[str], lemmas: list[str], counts: np.ndarray, capitals: np.ndarray) -> dict[str, str]:
    """The forms and lemmas for which this corpus wants another word than the dictionary's.

    A form that is capitalised while its lemma is not is a name (Windows, AIDS). A plural that the
    dictionary lacks joins its singular. A group is shown by a form that is commoner than its lemma (landing).
    """
    place = {form: i for i, form in enumerate(forms)}
    choices, plurals = {}, {}
    shown: Counter[tuple[str, str]] = Counter()
    for i in np.flatnonzero(counts > 1).tolist():
        form, base = forms[i], lemmas[i]
        if form == base:
            if form[-1] == "s" and len(form) > 3 and form[-2] not in "sui" and form[:-1] in place:
                unknown = _look_up()(form) is None or (form.endswith("ans") and len(form) > 6)
                if unknown and counts[place[form[:-1]]] * 10 >= counts[i]:
                    plurals[form] = lemmas[place[form[:-1]]]
        elif counts[i] >= _EVIDENCE and "'" not in form:
            usual = place.get(base)
            if capitals[i] > 0.7 * counts[i] and (usual is None or capitals[usual] < 0.4 * counts[usual]):
                choices[form] = form
            elif form[-1] != "s":
                shown[base, form] = counts[i]
    for (base, form), count in shown.most_common():
        if count > sum(counts[place[x]] for x in (base, f"{base}s") if x in place and x not in choices):
            choices.setdefault(base, form)
    stop_words = default_stop_words()
    return choices | {x: choices.get(base, base) for x, base in plurals.items() if not stop_words & {x, base}}


def words_of(forms: list[str], lemmas: list[str], choices: Mapping[str, str]) -> list[str]:
    chosen = choices.get
    return [chosen(form) or chosen(base, base) for form, base in zip(forms, lemmas, strict=True)]
