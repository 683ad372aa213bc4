"""What the user chooses about preprocessing."""

from dataclasses import dataclass

from textviz.checks import require_among
from textviz.errors import TextvizError

UNITS = ("words", "characters", "bigrams", "segmented")
WORD_CLASSES = ("noun", "name", "verb", "adjective", "adverb", "other")
NOUNS_AND_VERBS = ("noun", "name", "verb")


@dataclass(frozen=True)
class TextSettings:
    """Words may be given in any case, script or inflection."""

    user_words: tuple[str, ...] = ()  # each a word or phrase, or a line of a jieba dictionary
    stop_words: tuple[str, ...] = ()  # added to the default lists
    synonyms: tuple[tuple[str, str], ...] = ()  # (word, the word that it becomes)
    keep_words: tuple[str, ...] = ()  # in the vocabulary in spite of the default lists and all trimming
    min_docs: int | None = None  # None chooses by the size of the corpus
    max_share: float | None = None  # of the documents; None chooses by the size of the corpus
    min_length: int = 2
    unit: str = "words"  # how Chinese is cut: one of UNITS
    word_classes: tuple[str, ...] = ()  # the Chinese parts of speech to keep; empty keeps all
    default_stop_words: bool = True
    lemmas: bool = True
    numbers: bool = False
    drop_boilerplate: bool = True
    negation: bool = True  # 不 and the word after it are one word, where Chinese is cut into words

    def __post_init__(self) -> None:
        require_among("unit", self.unit, UNITS)
        for name in self.word_classes:
            require_among("word class", name, WORD_CLASSES)
        if self.max_share is not None and not 0 < self.max_share <= 1:
            raise TextvizError("text.bad_share")
