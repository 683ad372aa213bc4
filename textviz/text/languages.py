"""Which languages a corpus is in, and what textviz has for each.

Chinese and English have lists of their own in data/words. Other languages take their stop words from
stopwords-iso and their word forms from simplemma. py3langid names the texts that are neither.

Where several languages share an alphabet, each document is read in its own. A stop word of one that means
something in another is then marked with its language: "war (de)" is left out, and the English "war" counts.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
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
_SAMPLED_TEXTS, _SAMPLED_CHARACTERS = 300, 400
_LEAST_SHARE = 0.05  # of the texts, for a language to count
_ENOUGH_WORDS = 12  # different ones, to trust the model on a language without a stop list
_STOP_WORD_WEIGHT = 2  # as a sign of a text's language; any other word of its dictionary counts 1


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
    def both_names(self) -> str:
        """For a note, which may be shown in either language."""
        return "{} ({})".format(*self.names) if self.code in _records()["names"] else f"“{self.code}”"

    @property
    def negators(self) -> list[str]:
        return _records().get(self.code, {}).get("negation", [])

    @cached_property
    def negating_words(self) -> frozenset[str]:
        lines = map(str.split, self.negators)
        return frozenset(word for role, *words in lines if role.isalpha() for word in words)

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

    def has(self, word: str) -> bool:
        """Whether the dictionary has `word`. German nouns are listed only with their capitals."""
        return word in self.forms or (self.code == "de" and word.capitalize() in self.forms)

    def notes(self) -> list[Note]:
        """What is missing for this language."""
        name = self.both_names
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


def alphabetic(codes: Sequence[str]) -> tuple[str, ...]:
    """Those in force whose words are spelled in letters and parted by spaces; English first."""
    found = [each.code for each in in_force(codes) if each.code not in (*_OTHER_SCRIPTS, *_UNCUT)]
    return tuple(sorted(found, key=lambda code: code != "en"))


def marked(word: str, code: str) -> str:
    return f"{word} ({code})"


def unmarked(word: str) -> tuple[str, str]:
    """The word, and the code that it is `marked` with, or ""."""
    plain, _, mark = word.partition(" (")
    return plain, mark[:-1]


@cache
def ambiguous_stop_words(code: str, codes: tuple[str, ...]) -> dict[str, str]:
    """The stop words of `code` that are content words or negators in another of `codes`, each `marked`."""
    own, found = language(code), set[str]()
    for other in map(language, set(codes) - {code}):
        found |= set(filter(other.has, own.stop_words - other.stop_words))
        found |= own.stop_words & (other.negating_words - own.negating_words)
    return {word: marked(word, code) for word in found}


def built_in_lists(codes: Sequence[str]) -> tuple[list[str], list[str]]:
    """The stop words and the `negation` lines for a corpus in these languages."""
    stop_words, negators = set[str](), []
    for each in in_force(codes):
        spelled = ambiguous_stop_words(each.code, alphabetic(codes)) if each.code in alphabetic(codes) else {}
        stop_words |= {spelled.get(word, word) for word in each.stop_words}
        for role, *words in map(str.split, each.negators):
            negators.append(" ".join([role, *(spelled.get(word, word) for word in words)]))
    return sorted(stop_words), negators


def _middle(text: str) -> tuple[str, list[str]]:
    """Enough of a text to tell its language, past any header; and the words there."""
    start = max(0, (len(text) - _SAMPLED_CHARACTERS) // 2)
    text = text[start : start + _SAMPLED_CHARACTERS]
    return text, _WORD.findall(text.lower())


@lru_cache(maxsize=100_000)
def _signs(word: str, codes: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(_STOP_WORD_WEIGHT if word in x.stop_words else x.has(word) for x in map(language, codes))


def language_of(text: str, codes: tuple[str, ...]) -> str:
    """Which of `codes` a text is in: by its script, or else by whose lists know most of its words."""
    text, words = _middle(text)
    if (code := _by_script(text)) in codes:
        return code
    choices = tuple(code for code in codes if code not in ("zh", "ja", "ko")) or codes
    scores = list(map(sum, zip(*(_signs(word, choices) for word in words), strict=True)))
    return choices[scores.index(max(scores))] if words else codes[0]


def _by_script(text: str) -> str:
    """Chinese, Japanese or Korean; "" for any other."""
    if text.isascii():
        return ""
    n_han, n_kana, n_hangul = (len(text) - len(script.sub("", text)) for script in (_HANS, _KANA, _HANGUL))
    if n_han + n_kana + n_hangul <= len(text) / 5:
        return ""
    return "ko" if n_hangul * 10 > n_han else "ja" if n_kana * 10 > n_han else "zh"


def _is_english(words: list[str]) -> bool:
    """Plainly so, with no model."""
    english = language("en")
    n_known = sum(word in english.stop_words or english.has(word) for word in words)
    n_stopped = sum(word in english.stop_words and len(word) > 2 for word in words)
    return n_stopped >= 0.15 * len(words) or n_known >= 0.8 * len(words)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _model_code(text: str) -> str:
    """For a dialect, or no language, it is the nearest that has a two-letter code."""
    return str(next(code for code, _ in _identifier().rank(text) if len(code) == 2))


def _is_borne_out(code: str, text: str, words: list[str]) -> bool:
    """The model names a language for any letters, so Latin ones must also show its stop words."""
    if sum(word >= "\u0370" for word in words) > len(words) / 2:
        return True
    if stop_words := language(code).stop_words:
        shown = [word for word in words if word in stop_words and len(word) > 1]
        return len(set(shown) - language("en").stop_words) >= 2 and len(shown) >= 0.12 * len(words)
    named, certainty = _identifier().classify(text)
    return bool(named == code and certainty > 0.99 and len(set(words)) >= _ENOUGH_WORDS)


def _by_model(texts: list[tuple[str, list[str]]], least: float) -> Counter[str]:
    """How many `texts` each language has. One short text says little, so those named alike are judged again
    together, and so are all that are left over. Those that show no language count as English."""
    groups: dict[str, list[tuple[str, list[str]]]] = {}
    for text, words in texts:
        groups.setdefault(_model_code(text), []).append((text, words))
    few = [text for group in groups.values() if len(group) < least for text in group]
    found: Counter[str] = Counter()
    for group in filter(None, [few, *(group for group in groups.values() if len(group) >= least)]):
        text, words = " ".join(text for text, _ in group), [word for _, words in group for word in words]
        code = _model_code(text)
        found[code if _is_borne_out(code, text, words) else "en"] += len(group)
    return found


def detect(texts: Sequence[str]) -> list[str]:
    """The codes of the languages that a twentieth of the answers in `texts` are in, the commonest first."""
    from textviz.ingest.cells import is_non_answer  # loads pandas, which --help does without

    found: Counter[str] = Counter()
    others: list[tuple[str, list[str]]] = []  # texts and their words
    for text, words in map(_middle, texts[:: len(texts) // _SAMPLED_TEXTS + 1]):
        if not words or is_non_answer(text):
            continue
        if code := _by_script(text) or ("en" if _is_english(words) else ""):
            found[code] += 1
        else:
            others.append((text, words))
    if found["ja"] >= found["zh"]:  # a Japanese heading may have no kana
        found["ja"] += found.pop("zh", 0)
    least = _LEAST_SHARE * (found.total() + len(others))
    if len(others) >= least and _may_be_foreign([word for _, words in others for word in words]):
        found += _by_model(others, least)
    else:
        found["en"] += len(others)
    return [code for code, count in found.most_common() if count and count >= least]


def _may_be_foreign(words: list[str]) -> bool:
    """Spares English that is full of names the half second that it takes to load the model."""
    english = language("en")
    return sum(word in english.stop_words and len(word) > 2 for word in words) < 0.08 * len(words)
