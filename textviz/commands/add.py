"""Add documents to a saved project, and say what is new in them.

The project's topics score them, so no earlier figure moves. Rows that it already has are left out.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import textviz as tv
from textviz.commands import topics
from textviz.commands.source import is_project, pair, tell


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="P.textviz", help="the project to add to")
    add("files", nargs="+", type=Path, metavar="FILE", help="files or folders")
    add("--save", type=Path, required=True, metavar="Q.textviz", help="where to keep the larger project")
    add("--out", type=Path, metavar="DIR", help="for the tables of `textviz topics`, and what is new")
    meaning = "the project's name for a column that the files name otherwise; repeatable"
    add("--column", type=pair, action="append", default=[], metavar="THEIRS=OURS", help=meaning)
    add("--refit", action="store_true", help="then fit the topics again on all documents; figures will move")


def run(args: Namespace) -> None:
    from textviz.project.growth import batch_notes

    if not is_project(args.project) or any(map(is_project, args.files)):
        raise tv.TextvizError("batches.project_first")
    project = tv.open_project(args.project)
    project.result("model")  # so that the stored topics are extended, and not fitted again
    later = project.add(args.files, columns=dict(args.column))
    tell(batch_notes(later))
    if news := later.result("news"):
        print(news.summary()[0], *news.findings(), sep="\n")
    if args.refit:
        later = later.refit()
        later.result("model")
    args.save.parent.mkdir(parents=True, exist_ok=True)
    tv.save_project(later, args.save)
    if args.out:
        topics.write_tables(later, args.out)
