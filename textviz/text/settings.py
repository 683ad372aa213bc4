"""What the user chooses about preprocessing, and the word lists that follow from it for one corpus."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from textviz.checks import as_tuples, require_among, require_type, require_whole
from textviz.errors import TextvizError
from textviz.text.languages import named_languages
from textviz.text.wordlists import split_entries

UNITS = ("words", "characters", "bigrams", "segmented")
WORD_CLASSES = ("noun", "name", "verb", "adjective", "adverb", "other")
NOUNS_AND_VERBS = ("noun", "name", "verb")


class Cutting(NamedTuple):
    """The settings that segmentation depends on."""

    unit: str
    user_words: tuple[str, ...]
    new_words: bool
    refused_words: tuple[str, ...]
    mentions: bool
    language: str


@dataclass(frozen=True)
class TextSettings:
    """The keywords of `preprocess`, which describes each.

    A list may be given as any collection or as one word, and `synonyms` as a dict. They are kept as tuples.
    """

    user_words: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()
    keep_words: tuple[str, ...] = ()
    min_docs: int | None = None
    max_share: float | None = None
    min_length: int = 2
    unit: str = "words"
    word_classes: tuple[str, ...] = ()
    default_stop_words: bool = True
    lemmas: bool = True
    numbers: bool = False
    drop_boilerplate: bool = True
    negation: bool = True
    new_words: bool = True
    refused_words: tuple[str, ...] = ()
    mentions: bool = False
    language: str = "auto"

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = _storable(setting.name, getattr(self, setting.name), setting.default)
            object.__setattr__(self, setting.name, value)
        require_among("unit", self.unit, UNITS)
        require_among("language", self.language, ("auto", *named_languages()))
        for name in self.word_classes:
            require_among("word class", name, WORD_CLASSES)
        require_whole("min_length", self.min_length, 0)
        if self.min_docs is not None:
            require_whole("min_docs", self.min_docs, 0)
        if self.max_share is not None:
            require_type("max_share", self.max_share, float, int)
            if not 0 < self.max_share <= 1:
                raise TextvizError("text.bad_share")

    @property
    def cutting(self) -> Cutting:
        """What `segment_corpus` takes. A change to any other setting needs no new segmentation."""
        return Cutting(*(getattr(self, name) for name in Cutting._fields))


def _storable(name: str, given: Any, default: Any) -> Any:
    """A setting as plain Python values, which compare by value and can be written to a project file."""
    if given is None:
        return default
    value = as_tuples(given)
    if isinstance(default, bool):
        require_type(name, value, bool, int)
        return bool(value)
    if not isinstance(default, tuple):
        return value
    if isinstance(value, str):
        value = (value,)
    require_type(name, value, list, tuple)
    for entry in value:
        if name != "synonyms":
            require_type(f"{name}[…]", entry, str)
        elif not isinstance(entry, tuple) or [isinstance(word, str) for word in entry] != [True, True]:
            raise TextvizError("text.bad_pair", entry=str(entry)[:80])
    return value if name == "synonyms" else tuple(entry for line in value for entry in split_entries(line))


@dataclass(frozen=True, eq=False, repr=False)
class WordLists:
    """The built-in and learned lists that a corpus was read with. Its queries are read with the same."""

    languages: list[str] = field(default_factory=list)  # ISO 639-1 codes, the commonest first
    stop_words: list[str] = field(default_factory=list)  # the built-in ones; the user's are in the settings
    negators: list[str] = field(default_factory=list)  # the `negation` lines of data/words/languages.toml
    short_words: list[str] = field(default_factory=list)  # single characters that count as two
    mixed_words: list[str] = field(default_factory=list)  # added to jieba's dictionary: T恤
    furniture: list[str] = field(default_factory=list)  # of posts: 转发微博
    new_words: list[str] = field(default_factory=list)  # learned from the corpus: 碳中和
    keywords: list[str] = field(default_factory=list)  # the authors', kept whole
    acronyms: list[str] = field(default_factory=list)  # kept in capitals: WHO
    forms: list[str] = field(default_factory=list)  # each form in the corpus that counts as another word
    lemmas: list[str] = field(default_factory=list)  # that word, for each of `forms`
