"""The options that all commands share, and the project that they describe."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textviz.store.project import Project


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="files, folders or a .textviz project"
    )
    for name in ("text", "labels", "date"):
        parser.add_argument(f"--{name}", metavar="COL", help=f"the {name} column (default: guessed)")
    parser.add_argument("--model", dest="method", choices=["lda", "plsa", "labeled_lda", "nmf", "hdp"])
    parser.add_argument(
        "-k", dest="n_topics", type=int, metavar="N", help="the number of topics (default: 10)"
    )
    parser.add_argument("--seed", type=int, metavar="N")


def open_project(args: Namespace) -> "Project":
    import textviz as tv

    given = {name: x for name in ("method", "n_topics", "seed") if (x := getattr(args, name)) is not None}
    corpus = tv.read(args.files, text=args.text, labels=args.labels, date=args.date)
    return tv.Project(corpus, topics=tv.TopicSettings(**given))
