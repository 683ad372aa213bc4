"""Find the topics of some documents, and write topics.csv and documents.csv."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from textviz.commands.source import add_source, finish, open_project


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")


def run(args: Namespace) -> None:
    from textviz.analysis.topics.tables import document_table, topic_table
    from textviz.export.tables import csv_bytes

    project = open_project(args)
    model = project.model
    topics = topic_table(model)
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / "topics.csv").write_bytes(csv_bytes(topics))
    (args.out / "documents.csv").write_bytes(csv_bytes(document_table(model)))
    for row in topics.itertuples():
        print(f"{row.number:>3}. {row.share:6.1%}  {row.name}\n{'':13}{row.words}")
    finish(project, args)
