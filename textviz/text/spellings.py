"""Joins the spellings of an author's keyword: "Smart cities" and "smart-city", or a name and its acronym."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from textviz.text.characters import fold
from textviz.text.lemmas import lemma
from textviz.text.settings import TextSettings
from textviz.text.wordlists import last_synonyms

_ACRONYM = r"(?=(?:[^\s()]*?[A-Z]){2})[A-Za-z\d&/-]{2,10}"
_WITH_ACRONYM = re.compile(rf"(?P<name>[^()（）]+)[(（]\s*(?P<acronym>{_ACRONYM})\s*[)）]")
_WITH_NAME = re.compile(rf"(?P<acronym>{_ACRONYM})\s*[(（](?P<name>[^()（）]+)[)）]")
_BETWEEN_WORDS = re.compile(r"[\s\-‐-―_\"“”「」《》]+")
_LONGEST_ACRONYM = 4  # a longer word in capitals is only shouted, as all of Web of Science's keywords are


def _singular(written: str) -> str:
    word = fold(written)
    if re.fullmatch(r"[A-Z]{2,}s", written):  # SMEs
        return word[:-1]
    if (
        not word.endswith("s")
        or word.endswith("ics")
        or (written.isupper() and len(word) <= _LONGEST_ACRONYM)
    ):
        return word
    return word[:-1] if word.endswith("ings") else lemma(word)


def _key(keyword: str) -> str:
    return "".join(map(_singular, _BETWEEN_WORDS.split(keyword.strip(" .。")))) or keyword


def keys_of(keyword: str) -> list[str]:
    """What the spellings of a keyword share; and, if it spells out an acronym, what those of that share."""
    found = _WITH_ACRONYM.fullmatch(keyword) or _WITH_NAME.fullmatch(keyword)
    if found and len(found["name"].strip()) >= len(found["acronym"]):
        return [_key(found["name"]), _key(found["acronym"])]
    return [_key(keyword)]


def usual_keywords(keywords: Iterable[str], settings: TextSettings) -> dict[str, str]:
    """For each of `keywords`, its commonest spelling or the user's synonym. Stop words are left out."""
    keys = {keyword: keys_of(keyword) for keyword, _ in Counter(keywords).most_common()}
    names = defaultdict(set)
    for name, *acronyms in keys.values():
        for acronym in acronyms:
            names[acronym].add(name)
    spelled_out = {acronym: min(found) for acronym, found in names.items() if len(found) == 1}

    def key(keyword: str) -> str:
        own = (keys.get(keyword) or keys_of(keyword))[0]
        return spelled_out.get(own, own)

    spelling: dict[str, str] = {}
    for keyword in [*(target for _, target in settings.synonyms), *keys]:
        spelling.setdefault(key(keyword), keyword)
    becomes = last_synonyms({key(word): key(target) for word, target in settings.synonyms})
    stopped = set(map(key, settings.stop_words))
    ends = {keyword: becomes.get(key(keyword), key(keyword)) for keyword in keys}
    return {
        keyword: spelling[end] for keyword, end in ends.items() if stopped.isdisjoint([key(keyword), end])
    }
