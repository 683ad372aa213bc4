"""Which languages a corpus is in, and what textviz has for each.

Chinese and English have lists of their own in data/words. Other languages take their stop words from
stopwords-iso and their word forms from simplemma. py3langid names the texts that are neither.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from textviz.han import HAN, HAN_RANGES
from textviz.paths import DATA
from textviz.text.wordlists import packaged
from textviz.wording import Note, note, spoken

_OTHER_SCRIPTS = ("zh", "ja", "ko", "th")  # amid these, Latin letters are read as English
_UNCUT = ("ja", "ko", "th", "lo", "km", "my", "dz")  # spaces do not part their words, or their endings
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_KANA, _HANGUL = re.compile("[\u3041-\u30fa]"), re.compile("[\uac00-\ud7a3]")
_HANS = re.compile(f"[{HAN_RANGES}]+")
_WORD = re.compile(r"(?<![\w@#./])[^\W\d_]+(?![\w@/])")
_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 150, 400
_LEAST_SHARE = 0.1  # of the texts, for a language to count
_ENOUGH_WORDS = 25  # shorter texts are judged several together


@cache
def _records() -> dict[str, Any]:
    return tomllib.loads((DATA / "words" / "languages.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Language:
    code: str  # ISO 639-1

    @property
    def names(self) -> list[str]:
        """In English and in Chinese."""
        return _records()["names"].get(self.code, [self.code] * 2)

    @property
    def name(self) -> str:
        return self.names[spoken() == "zh"]

    @property
    def negators(self) -> list[str]:
        return _records().get(self.code, {}).get("negation", [])

    @cached_property
    def stop_words(self) -> frozenset[str]:
        if self.code in ("en", "zh"):
            return frozenset(packaged(f"stop_{self.code}"))
        import stopwordsiso

        content_words = _records().get(self.code, {}).get("content_words", "").split()
        return frozenset(stopwordsiso.stopwords(self.code)).difference(content_words)

    @cached_property
    def forms(self) -> Mapping[str, str]:
        """Each form's lemma; empty if there is no dictionary."""
        from simplemma.strategies import DefaultDictionaryFactory

        if self.code in (*_OTHER_SCRIPTS, *_UNCUT):
            return {}
        try:
            return DefaultDictionaryFactory().get_dictionary(_SIMPLEMMA_CODES.get(self.code, self.code))
        except ValueError:
            return {}

    def notes(self) -> list[Note]:
        """What is missing for this language."""
        name = "{} ({})".format(*self.names) if self.code in _records()["names"] else f"“{self.code}”"
        if self.code in _UNCUT:
            return [note("text.language_uncut", language=name)]
        if not self.stop_words:
            return [note("text.language_no_stop_words", language=name)]
        if self.code != "zh" and not self.forms:
            return [note("text.language_no_forms", language=name)]
        return []


language = cache(Language)


def named_languages() -> list[str]:
    """The codes that can be chosen."""
    return list(_records()["names"])


def is_chinese_script(codes: Collection[str]) -> bool:
    """Whether Han characters are Chinese, and so to be simplified, rather than Japanese or Korean."""
    return "zh" in codes or not {"ja", "ko"} & set(codes)


def is_japanese_or_korean(text: str) -> bool:
    """A Chinese text may borrow a の, but has far more Han characters."""
    n_own = len(_KANA.findall(text)) + len(_HANGUL.findall(text))
    return n_own > 0 and n_own * 10 > len(HAN.findall(text))


def in_force(codes: Sequence[str]) -> list[Language]:
    """The languages whose lists apply: a Chinese text has English words in it, and the other way round."""
    found = list(codes)
    if set(codes) <= set(_OTHER_SCRIPTS):
        found.append("en")
    if is_chinese_script(codes):
        found.append("zh")
    return list(map(language, dict.fromkeys(found)))


def _by_script(text: str, words: list[str]) -> str:
    """The languages that need no model; "" for any other."""
    if not text.isascii():
        n_han, n_kana, n_hangul = (
            len(text) - len(script.sub("", text)) for script in (_HANS, _KANA, _HANGUL)
        )
        if n_han + n_kana + n_hangul > len(text) / 5:
            return "ko" if n_hangul * 10 > n_han else "ja" if n_kana * 10 > n_han else "zh"
    english = language("en")
    n_stopped = sum(word in english.stop_words for word in words)
    if n_stopped >= 0.3 * len(words) or sum(map(bool, map(english.forms.get, words))) >= 0.8 * len(words):
        return "en"
    return ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _by_model(text: str, words: list[str]) -> str:
    """The model names a language for any letters, so Latin ones must also show its stop words."""
    code, certainty = _identifier().classify(text)
    if len(code) > 2:  # a dialect, or no language: take the nearest that has a two-letter code
        code, certainty = next(x for x in _identifier().rank(text) if len(x[0]) == 2)[0], 0
    if sum(word >= "\u0370" for word in words) > len(words) / 2:
        return code
    if stop_words := language(code).stop_words:
        shown = [word for word in words if word in stop_words and len(word) > 1]
        return code if len(set(shown)) >= 2 and len(shown) >= 0.12 * len(words) else "en"
    return code if certainty > 0.99 and len(set(words)) >= _ENOUGH_WORDS / 2 else "en"


def detect(texts: Sequence[str]) -> list[str]:
    """The codes of the languages that a tenth of `texts` are in, the commonest first."""
    found: Counter[str] = Counter()
    groups: list[tuple[list[str], list[str]]] = []  # of texts and their words
    for text in texts[:: len(texts) // _SAMPLED_TEXTS + 1]:
        start = max(0, (len(text) - _SAMPLED_CHARACTERS) // 2)  # past any header
        text = text[start : start + _SAMPLED_CHARACTERS]
        if not (words := _WORD.findall(text.lower())):
            continue
        if code := _by_script(text, words):
            found[code] += 1
        elif groups and max(len(groups[-1][1]), len(words)) < _ENOUGH_WORDS:
            groups[-1][0].append(text)
            groups[-1][1].extend(words)
        else:
            groups.append(([text], words))
    if found["ja"] >= found["zh"]:  # a Japanese heading may have no kana
        found["ja"] += found.pop("zh", 0)
    n_open = sum(len(some) for some, _ in groups)
    least = _LEAST_SHARE * (found.total() + n_open)
    if n_open >= least and _may_be_foreign([word for _, words in groups for word in words]):
        for some, words in groups:
            found[_by_model(" ".join(some), words)] += len(some)
    elif n_open:
        found["en"] += n_open
    return [code for code, count in found.most_common() if count and count >= least]


def _may_be_foreign(words: list[str]) -> bool:
    """Spares English that is full of names the half second that it takes to load the model."""
    english = language("en")
    return sum(word in english.stop_words and len(word) > 2 for word in words) < 0.08 * len(words)
