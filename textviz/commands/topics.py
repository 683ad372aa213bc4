"""Find the topics of some documents, and write their tables.

annotated.csv is your own table with each row's topic. topics.csv has the topics, and documents.csv all
weights. Dates, a rating, --by columns, checks and added batches each add their tables, and notes.csv says
which documents each rests on.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

import textviz as tv
from textviz.commands.source import add_source, finish, open_project, overriding
from textviz.files import write_file


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--table", choices=["csv", "xlsx"], help="the form of your own table (default: xlsx for a workbook)")
    add("--relevance", type=float, metavar="X", help="rank words by lift (0) to probability (1); default 0.6")
    add = parser.add_argument_group("further fits").add_argument
    add("--sweep", type=int, nargs=2, metavar=("FIRST", "LAST"), help="try these numbers; writes sweep.csv")
    meaning = "fit each period by itself; new periods begin at BREAKS, such as 2014,2017"
    add("--evolution", nargs="?", const="", metavar="BREAKS", help=meaning)


def write_tables(
    project: "tv.Project",
    folder: Path,
    form: str | None = None,
    asked: Sequence[str] = (),
    files: Sequence[Path] = (),
) -> None:
    """The usual exhibits and those `asked` for. `form` is that of the user's own table, read from `files`."""
    from textviz.export.annotate import annotated_bytes
    from textviz.export.contents import document_tables, tables_of, tabulated
    from textviz.export.passages import passages_bytes
    from textviz.export.tables import csv_bytes
    from textviz.ingest.places import positions

    exhibits = tabulated(project, asked)
    for name in asked:
        print(*exhibits[name].findings())
    for name, table in (tables_of(exhibits) | document_tables(project)).items():
        if len(table):
            write_file(folder / f"{name}.csv", csv_bytes(table))
    form = form or ("xlsx" if any(file.sheets for file in project.loaded.origin.report) else "csv")
    write_file(
        folder / f"annotated.{form}", annotated_bytes(project.model, project.loaded, form, files=files)
    )
    if positions(project.corpus):
        write_file(folder / "passages.xlsx", passages_bytes(project.model, "xlsx"))


def run(args: Namespace) -> None:
    first, last = args.sweep or (None, None)
    project = overriding(open_project(args), "sweep", first=first, last=last)
    project = overriding(project, "tables", relevance=args.relevance, breaks=args.evolution or None)
    asked = [name for name in ("sweep", "evolution") if getattr(args, name) is not None]
    write_tables(project, args.out, args.table, asked, [x for x in args.files if x.suffix.lower() == ".xlsx"])
    for row in project.result("topic_table").itertuples():
        print(
            f"{row.number:>3}. {row.documents:>7,} {row.document_share:6.1%}  {row.name}\n{'':21}{row.words}"
        )
    finish(project, args)
