"""The preprocessing options that all commands share."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path

from textviz.text.settings import UNITS, WORD_CLASSES, TextSettings
from textviz.text.wordlists import decoded, parse_list

_LISTS = {
    "stop_words": "more words to leave out, one a line",
    "user_words": "words and phrases to keep in one piece, one a line, or a jieba dictionary",
    "synonyms": "lines of: word, word -> the word that they become",
    "keep_words": "words to keep in spite of the built-in lists and all trimming, one a line",
}
_SWITCHES = {
    "default_stop_words": "use the built-in stop words (default: yes)",
    "lemmas": "join English word forms (default: yes)",
    "negation": "count 不 and the Chinese word after it as one word (default: yes)",
    "drop_boilerplate": "keep repeated headers, lines and sentences out of the models (default: yes)",
    "numbers": "keep numbers (default: no)",
}


def add_text_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("preprocessing").add_argument
    for name, meaning in _LISTS.items():
        add(f"--{name.replace('_', '-')}", type=Path, metavar="FILE", help=meaning)
    add("--min-docs", type=int, metavar="N", help="the fewest documents that a word is in (default: 2)")
    add("--max-share", type=float, metavar="X", help="the largest share of documents (default: 0.8)")
    add("--min-length", type=int, metavar="N", help="the minimum word length (default: 2)")
    add("--unit", choices=UNITS, help="how Chinese is cut (default: words)")
    classes = f"the Chinese parts of speech to keep, of {','.join(WORD_CLASSES)}"
    add("--word-classes", type=lambda x: tuple(x.split(",")), metavar="A,B", help=classes)
    for name, meaning in _SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def text_settings(args: Namespace, saved: TextSettings) -> TextSettings:
    """`saved`, with the options that were given."""
    given = {x.name: value for x in fields(saved) if (value := getattr(args, x.name)) is not None}
    for name in given.keys() & _LISTS:
        given[name] = parse_list(name, decoded(given[name].read_bytes()))
    return replace(saved, **given)
