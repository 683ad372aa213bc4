"""Write one HTML report that works offline: topics, passages, the map, trends, networks and methods."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

import textviz as tv
from textviz import wording
from textviz.commands.source import add_source, finish, open_project, overriding
from textviz.files import write_file


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="report.html", help="the file to write")
    parser.add_argument(
        "--quotes", action=BooleanOptionalAction, help="include passages of the documents (default: yes)"
    )
    parser.add_argument("--workbook", type=Path, metavar="FILE.xlsx", help="also write all tables for Excel")
    parser.add_argument("--language", dest="wording", choices=wording.LANGUAGES, default="en")


def run(args: Namespace) -> None:
    from textviz.export.report import quoted

    project = overriding(open_project(args), "report", quotes=args.quotes)
    with wording.speaking(args.wording):
        write_file(args.out, tv.report(project))
        if args.workbook:
            write_file(args.workbook, tv.workbook(project))
        print(f"{args.out}: {quoted(project)}")
    finish(project, args)
