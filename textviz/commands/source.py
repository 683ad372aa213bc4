"""The options that all commands share, and the project that they describe."""

import glob
import os
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import textviz as tv
from textviz.ingest.language import LANGUAGES
from textviz.ingest.origin import UNITS, ReadOptions
from textviz.models.settings import AUTO, CODEBOOK, INFERENCES, METHODS, TopicSettings, resolved
from textviz.text.settings import UNITS as TEXT_UNITS
from textviz.text.settings import WORD_CLASSES, TextSettings
from textviz.text.wordlists import decoded, parse_list

_LISTS = {
    "stop_words": "more words to leave out, one a line",
    "user_words": "words and phrases to keep in one piece, one a line, or a jieba dictionary",
    "synonyms": "lines of: word, word -> the word that they become",
    "keep_words": "words to keep in spite of the built-in lists and all trimming, one a line",
    "refused_words": "new words and authors' keywords not to keep whole, one a line",
}
_SWITCHES = {
    "default_stop_words": "use the built-in stop words (default: yes)",
    "lemmas": "join the forms of a word (default: yes)",
    "negation": "count a negated word as a word of its own (default: yes)",
    "drop_boilerplate": "keep repeated headers, lines and sentences out of the models (default: yes)",
    "new_words": "keep whole the Chinese words that the corpus shows, and authors' keywords (default: yes)",
    "mentions": "keep @names (default: no)",
    "numbers": "keep numbers (default: no)",
}


def _commas(text: str) -> list[str]:
    return text.split(",")


def add_text_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("preprocessing").add_argument
    for name, meaning in _LISTS.items():
        add(f"--{name.replace('_', '-')}", type=Path, metavar="FILE", help=meaning)
    add("--min-docs", type=int, metavar="N", help="the fewest documents that a word is in (default: 2)")
    add("--max-share", type=float, metavar="X", help="the largest share of documents (default: 0.8)")
    add("--min-length", type=int, metavar="N", help="the minimum word length (default: 2)")
    add("--unit", choices=TEXT_UNITS, help="how Chinese is cut (default: words)")
    add("--text-language", dest="language", metavar="CODE", help="such as de (default: recognised)")
    classes = f"the Chinese parts of speech to keep, of {','.join(WORD_CLASSES)}"
    add("--word-classes", type=_commas, metavar="A,B", help=classes)
    for name, meaning in _SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def _given(args: Namespace, settings: Any) -> dict[str, Any]:
    """The options that were given for the fields of the dataclass `settings`."""
    return {x.name: value for x in fields(settings) if (value := getattr(args, x.name, None)) is not None}


def text_settings(args: Namespace, saved: TextSettings) -> TextSettings:
    """`saved`, with the options that were given."""
    given = _given(args, TextSettings)
    for name in given.keys() & _LISTS:
        given[name] = parse_list(name, decoded(given[name].read_bytes()))
    return replace(saved, **given)


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no =")
    return left, right


def _add_topic_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("topics").add_argument
    add("--model", dest="method", choices=(AUTO, *METHODS), help="default: auto, which suits it to the texts")
    add("-k", dest="n_topics", type=int, metavar="N", help="how many topics (default: 10, or 20 for reviews)")
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--inference", choices=INFERENCES, help="how LDA is fitted (default: fast)")
    add("--alpha", type=float, metavar="X", help="LDA's document prior")
    add("--beta", type=float, metavar="X", help="LDA's word prior")
    add("--codebook", type=Path, metavar="FILE", help="count your own codes, from a CSV file or a workbook")
    add("--learn", action=BooleanOptionalAction, help="a codebook also counts other wordings (default: yes)")
    add("--seed-words", action="append", type=_commas, metavar="A,B", help="one topic's; repeatable")
    against = "set the topics against a category (groups), a number (drivers) or, repeated, several (effects)"
    add("--by", dest="against", action="append", metavar="COL", help=against)
    add = parser.add_argument_group("sentence model").add_argument
    encoder = "auto, a model's name on the hub or its folder, a file of your own vectors, or none"
    add("--encoder", metavar="MODEL", help=encoder)
    add("--mirror", metavar="URL", help="where to download the model from (default: HF_ENDPOINT, or the hub)")
    add("--encode-all", action="store_true", help="encode every document of a large corpus, not a sample")


def _add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading (guessed where left out)").add_argument
    add("--text", action="append", metavar="COL", help="the text column; repeat it to join several")
    add("--labels", action="append", metavar="COL", help="the label column; repeatable; '' for none")
    add("--date", metavar="COL", help="the date column; '' for none")
    add("--id", metavar="COL", help="the column of document ids")
    add("--source", metavar="COL", help="the column that says whose words a row holds; '' for none")
    add("--as-written", action="append", metavar="COL", help="keep its 99s, 1970s and spellings; repeatable")
    add("--label-separator", metavar="S", help="what stands between the labels in one cell")
    add("--day-first", action="store_const", const=True, help="01/02/2024 is in February")
    add("--month-first", dest="day_first", action="store_const", const=False, help="01/02/2024 is in January")
    add("--year-first", action="store_const", const=True, help="24/03/01 is in 2024")
    add("--split", choices=UNITS, help="cut long texts")
    add("--length", type=int, metavar="N", help="the characters in a piece, for --split length")
    add("--encoding", metavar="NAME", help="such as utf-8, gb18030 or big5")
    add("--separator", type=lambda x: x.replace(r"\t", "\t"), metavar="S", help=r"of cells; \t for a tab")
    add("--header", type=int, metavar="ROW", help="the row of column names, from 1; 0 for none")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def _add_filters(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("selecting documents (label and column options may repeat)").add_argument
    add("--with-label", action="append", metavar="L", help="keep documents with this label")
    add("--drop-label", action="append", metavar="L", help="forget this label")
    add("--merge-label", action="append", type=pair, metavar="OLD=NEW")
    add("--since", metavar="DATE", help="the first year, month or day to keep")
    add("--until", metavar="DATE", help="the last")
    add("--keep", action="append", type=pair, default=[], metavar="COL=VALUE", help="keep only such rows")
    add("--in-language", choices=LANGUAGES, help="keep Chinese or English documents")
    add("--drop-duplicates", action="store_const", const=True, help="keep the first of each text")


class Files(Action):
    """Paths, with their wildcards expanded, which Windows's shells leave to the program."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, names: Any, *_: Any) -> None:
        paths = []
        for name in names:
            pattern = name.replace("[", "[[]")  # a bracket is part of a name
            found = [] if os.path.lexists(name) else sorted(glob.glob(pattern))  # noqa: PTH207
            paths += found or [name]
        setattr(namespace, self.dest, list(map(Path, paths)))


def add_source(parser: ArgumentParser, *, files: str = "+", saves: bool = True) -> None:
    add = parser.add_argument
    add("files", nargs=files, action=Files, metavar="FILE", help="files, folders or a .textviz project")
    if saves:
        add("--save", type=Path, metavar="P.textviz", help="also keep the work as a project")
    _add_topic_options(parser)
    _add_reading_options(parser)
    _add_filters(parser)
    add_text_options(parser)


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".textviz"


def open_project(args: Namespace) -> "tv.Project":
    """A saved project's settings and results hold, unless an option overrides them."""
    reading, topics = _given(args, ReadOptions), _given(args, TopicSettings)
    if args.codebook:
        from textviz.models.codebook.files import read_codebook

        topics = {"method": CODEBOOK, "codes": read_codebook(args.codebook), **topics}
    if not any(map(is_project, args.files)):
        project = tv.Project(tv.read(args.files, **reading))
    elif len(args.files) > 1 or reading:
        raise tv.TextvizError("store.project_alone")
    else:
        project = tv.open_project(args.files[0])
    if getattr(args, "against", None):
        from textviz.analysis.topics.covariates import column_name

        project = project.change(tables={"columns": [column_name(project.loaded, x) for x in args.against]})
    filters = [tv.Filter(name, tuple(y for x, y in args.keep if x == name)) for name in dict(args.keep)]
    refinement = {
        "with_labels": args.with_label,
        "dropped_labels": args.drop_label,
        "merged_labels": args.merge_label,
        "since": args.since,
        "until": args.until,
        "filters": filters or None,
        "language": args.in_language,
        "drop_duplicates": args.drop_duplicates,
    }
    project = overriding(project, "refinement", **refinement)
    project = project.change(text=text_settings(args, project.text), topics=topics)
    return _with_encoder(project, args)


def _with_encoder(project: "tv.Project", args: Namespace) -> "tv.Project":
    """Topics whose method was left open become semantic ones, unless they are mentions."""
    if args.encoder is None:
        if args.mirror or args.encode_all:
            raise tv.TextvizError("encoder.not_named")
        return project
    if args.encoder == "none":
        return project.change(encoded=None)
    from textviz.project.encoding import encode

    given = project.loaded, project.refinement, project.encoded
    encoded = encode(*given, args.encoder, args.mirror, sample=not args.encode_all)
    is_open = project.topics.method == AUTO and resolved(project.topics, project.corpus).method != "mentions"
    return project.change(encoded=encoded, topics={"method": "semantic"} if is_open else {})


def tell(notes: Iterable[object]) -> None:
    for note in notes:
        print(f"textviz: {note}", file=sys.stderr)


def finish(project: "tv.Project", args: Namespace) -> None:
    """Says what was skipped, mended or capped on the way, and saves the project if asked to."""
    from textviz.analysis.look import data_notes

    later = [note for record in project.results.values() for note in record.notes]
    tell(dict.fromkeys([*data_notes(project.corpus), *later]))
    if project.encoded is not None:
        from textviz.project.encoding import keeping, notes_on

        if args.save:
            project = keeping(project, project.result("vectors"))
        tell(notes_on(project))
    if args.save:
        args.save.parent.mkdir(parents=True, exist_ok=True)
        tv.save_project(project, args.save)


def overriding(project: "tv.Project", settings: str, **given: Any) -> "tv.Project":
    """The project with those of its `settings` changed for which an option was given."""
    return project.change(**{settings: {name: value for name, value in given.items() if value is not None}})
