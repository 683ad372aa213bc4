"""The options that all commands share, and the project that they describe."""

import glob
import os
import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textviz as tv
from textviz.ingest.language import LANGUAGES
from textviz.ingest.origin import UNITS
from textviz.models.settings import AUTO, CODEBOOK, INFERENCES, METHODS, resolved
from textviz.text.settings import UNITS as TEXT_UNITS
from textviz.text.settings import WORD_CLASSES, TextSettings
from textviz.text.wordlists import decoded, parse_list

if TYPE_CHECKING:
    from textviz.project.project import Project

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
    add("--word-classes", type=lambda x: tuple(x.split(",")), metavar="A,B", help=classes)
    for name, meaning in _SWITCHES.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=meaning)


def text_settings(args: Namespace, saved: TextSettings) -> TextSettings:
    """`saved`, with the options that were given."""
    given = {x.name: value for x in fields(saved) if (value := getattr(args, x.name)) is not None}
    for name in given.keys() & _LISTS:
        given[name] = parse_list(name, decoded(given[name].read_bytes()))
    return replace(saved, **given)


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no =")
    return left, right


def _option(metavar: str | None, meaning: str, **more: Any) -> dict[str, Any]:
    return {"help": meaning, "default": None, **({"metavar": metavar} if metavar else {}), **more}


_READING = {
    "--text": _option("COL", "the text column; repeat it to join several", action="append"),
    "--labels": _option("COL", "the label column; repeatable; '' for none", action="append"),
    "--date": _option("COL", "the date column; '' for none"),
    "--id": _option("COL", "the column of document ids"),
    "--source": _option("COL", "the column that says whose words a row holds; '' for none"),
    "--as-written": _option("COL", "keep its 99s, 1970-01-01s and spellings; repeatable", action="append"),
    "--label-separator": _option("S", "what stands between the labels in one cell"),
    "--day-first": _option(None, "01/02/2024 is in February", action="store_true"),
    "--month-first": _option(None, "01/02/2024 is in January", action="store_false", dest="day_first"),
    "--year-first": _option(None, "24/03/01 is in 2024", action="store_true"),
    "--split": _option(None, "cut long texts", choices=UNITS),
    "--length": _option("N", "the characters in a piece, for --split length", type=int),
    "--encoding": _option("NAME", "such as utf-8, gb18030 or big5"),
    "--separator": _option(
        "S", r"between a table's fields; \t for a tab", type=lambda x: x.replace(r"\t", "\t")
    ),
    "--header": _option("ROW", "the row of column names, from 1; 0 for none", type=int),
    "--sheet": _option("NAME", "the sheet of a workbook"),
}
_SELECTING = {
    "--with-label": _option(
        "L", "keep documents with this label; repeatable", action="append", dest="with_labels"
    ),
    "--drop-label": _option("L", "forget this label; repeatable", action="append", dest="dropped_labels"),
    "--merge-label": _option("OLD=NEW", "repeatable", action="append", type=pair, dest="merged_labels"),
    "--since": _option("DATE", "the first year, month or day to keep"),
    "--until": _option("DATE", "the last"),
    "--keep": _option("COL=VALUE", "keep rows with this value; repeatable", action="append", type=pair),
    "--in-language": _option(None, "keep Chinese or English documents", choices=LANGUAGES),
    "--drop-duplicates": _option(None, "keep the first of each text", action="store_true"),
}
_TOPICS = {
    "--model": _option(
        None,
        "default: auto, which is semantic for short texts and lda for long ones",
        dest="method",
        choices=(AUTO, *METHODS),
    ),
    "-k": _option("N", "the number of topics (default: 10, or 20 for reviews)", dest="n_topics", type=int),
    "--seed": _option("N", "default: 0", type=int),
    "--inference": _option(None, "how LDA is fitted (default: fast)", choices=INFERENCES),
    "--alpha": _option("X", "LDA's document prior", type=float),
    "--beta": _option("X", "LDA's word prior", type=float),
    "--learn": _option(
        None, "a codebook also counts other wordings (default: yes)", action=BooleanOptionalAction
    ),
    "--seed-words": _option("A,B", "one topic's; repeatable", action="append", type=lambda x: x.split(",")),
}


class Files(Action):
    """Paths, with their wildcards expanded, which Windows's shells leave to the program."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, names: Any, *_: Any) -> None:
        paths = []
        for name in names:
            pattern = name.replace("[", "[[]")  # a bracket is part of a name
            found = [] if os.path.lexists(name) else sorted(glob.glob(pattern))  # noqa: PTH207
            paths += found or [name]
        setattr(namespace, self.dest, list(map(Path, paths)))


_SENTENCES = {
    "--encoder": _option(
        "MODEL", "auto, a model's name on the hub or its folder, a file of your own vectors, or none"
    ),
    "--mirror": _option("URL", "where to download the model from (default: HF_ENDPOINT, or the hub)"),
    "--encode-all": _option(
        None, "encode every document of a large corpus, not a sample", action="store_true"
    ),
}


def add_source(parser: ArgumentParser, *, files: str = "+", saves: bool = True) -> None:
    parser.add_argument(
        "files", nargs=files, action=Files, metavar="FILE", help="files, folders or a .textviz project"
    )
    if saves:
        parser.add_argument("--save", type=Path, metavar="P.textviz", help="also keep the work as a project")
    against = "set the topics against a category (groups), a number (drivers) or, repeated, several (effects)"
    own = "count your own codes, from a CSV file or a workbook, instead of finding topics"
    parser.add_argument("--codebook", type=Path, metavar="FILE", help=own)
    parser.add_argument("--by", dest="against", action="append", metavar="COL", help=against)
    groups = {
        "topics": _TOPICS,
        "sentence model": _SENTENCES,
        "reading (guessed where left out)": _READING,
        "selecting documents": _SELECTING,
    }
    for title, options in groups.items():
        group = parser.add_argument_group(title)
        for flag, keywords in options.items():
            group.add_argument(flag, **keywords)
    add_text_options(parser)


def _given(args: Namespace, options: dict[str, dict[str, Any]]) -> dict[str, Any]:
    names = [keywords.get("dest", flag[2:].replace("-", "_")) for flag, keywords in options.items()]
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".textviz"


def open_project(args: Namespace) -> "Project":
    """A saved project's settings and results hold, unless an option overrides them."""
    reading, selecting, topics = (_given(args, options) for options in (_READING, _SELECTING, _TOPICS))
    if args.codebook:
        from textviz.models.codebook.files import read_codebook

        topics = {"method": CODEBOOK, "codes": read_codebook(args.codebook), **topics}
    if not any(map(is_project, args.files)):
        project = tv.Project(tv.read(args.files, **reading))
    elif len(args.files) > 1 or reading:
        raise tv.TextvizError("store.project_alone")
    else:
        project = tv.open_project(args.files[0])
    if "in_language" in selecting:
        selecting["language"] = selecting.pop("in_language")
    if kept := selecting.pop("keep", None):
        selecting["filters"] = [
            tv.Filter(name, tuple(y for x, y in kept if x == name)) for name in dict(kept)
        ]
    if getattr(args, "against", None):
        from textviz.analysis.topics.covariates import column_name

        project = project.change(tables={"columns": [column_name(project.loaded, x) for x in args.against]})
    project = project.change(
        refinement=replace(project.refinement, **selecting),
        text=text_settings(args, project.text),
        topics=replace(project.topics, **topics),
    )
    return _with_encoder(project, args)


def _with_encoder(project: "Project", args: Namespace) -> "Project":
    """Topics whose method was left open become semantic ones, unless they are mentions."""
    if args.encoder is None:
        if args.mirror or args.encode_all:
            raise tv.TextvizError("encoder.not_named")
        return project
    if args.encoder == "none":
        return project.change(encoded=None)
    from textviz.project.vectors import encode

    given = project.loaded, project.refinement, project.encoded
    encoded = encode(*given, args.encoder, args.mirror, sample=not args.encode_all)
    is_open = project.topics.method == AUTO and resolved(project.topics, project.corpus).method != "mentions"
    return project.change(encoded=encoded, topics={"method": "semantic"} if is_open else {})


def finish(project: "Project", args: Namespace) -> None:
    """Says what was skipped, mended or capped on the way, and saves the project if asked to."""
    from textviz.analysis.look import data_notes

    later = [note for record in project.results.values() for note in record.notes]
    for note in dict.fromkeys([*data_notes(project.corpus), *later]):
        print(f"textviz: {note}", file=sys.stderr)
    if project.encoded is not None:
        from textviz.project.vectors import keeping, notes_on

        if args.save:
            project = keeping(project, project.result("vectors"))
        for note in notes_on(project):
            print(f"textviz: {note}", file=sys.stderr)
    if args.save:
        args.save.parent.mkdir(parents=True, exist_ok=True)
        tv.save_project(project, args.save)


def overriding(project: "Project", settings: str, **given: Any) -> "Project":
    """The project with those of its `settings` changed for which an option was given."""
    return project.change(**{settings: {name: value for name, value in given.items() if value is not None}})
