"""Write one HTML report that works offline: topics, passages, the map, trends, networks and methods."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import textviz as tv
from textviz import wording
from textviz.commands.source import add_source, finish, open_project


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="report.html", help="the file to write")
    parser.add_argument("--no-quotes", action="store_true", help="leave out all passages of the documents")
    parser.add_argument("--workbook", type=Path, metavar="FILE.xlsx", help="also write all tables for Excel")
    parser.add_argument("--language", dest="wording", choices=wording.LANGUAGES, default="en")


def run(args: Namespace) -> None:
    from textviz.export.report import quoted

    project = open_project(args)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    with wording.speaking(args.wording):
        args.out.write_text(tv.report(project, quotes=not args.no_quotes), encoding="utf-8")
        if args.workbook:
            args.workbook.write_bytes(tv.workbook(project))
        print(f"{args.out}: {quoted(project, not args.no_quotes)}")
    finish(project, args)
