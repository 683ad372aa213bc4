"""Find the topics of some documents, and write topics.csv and documents.csv."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from textviz.commands.source import add_source, finish, open_project, overriding
from textviz.files import write_file


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.add_argument(
        "--relevance",
        type=float,
        metavar="X",
        help="rank words by lift (0) up to probability (1); default: 0.6",
    )


def run(args: Namespace) -> None:
    from textviz.export.tables import csv_bytes

    project = overriding(open_project(args), "tables", relevance=args.relevance)
    topics = project.result("topic_table")
    write_file(args.out / "topics.csv", csv_bytes(topics))
    write_file(args.out / "documents.csv", csv_bytes(project.result("document_table")))
    for row in topics.itertuples():
        print(f"{row.number:>3}. {row.share:6.1%}  {row.name}\n{'':13}{row.words}")
    finish(project, args)
