"""Write a report as a web page that works offline, a Word file or slides: findings, or a paper's results."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

import textviz as tv
from textviz import wording
from textviz.commands.source import add_source, finish, open_project, tell
from textviz.exhibits import SECTIONS
from textviz.files import write_file
from textviz.project.settings import REPORT_PRESETS


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="ending in .html, .docx or .pptx")
    add("--title", metavar="TEXT", help="default: names the corpus")
    add("--preset", choices=REPORT_PRESETS, help="for a manager, or for a paper (default: findings)")
    sections = f"of {', '.join(SECTIONS)}; or such as preset,map,-groups"
    add("--sections", type=lambda x: x.replace(",", " ").split(), metavar="A,B", help=sections)
    add("--quotes", action=BooleanOptionalAction, help="include passages of the documents (default: yes)")
    add("--template", type=Path, metavar="FILE", help="your own .potx, .pptx, .dotx or .docx, for its looks")
    add("--workbook", type=Path, metavar="FILE.xlsx", help="also write all tables for Excel")
    add("--language", dest="wording", choices=wording.LANGUAGES, default="en")


def run(args: Namespace) -> None:
    from textviz.export.report import suffix_of, with_options

    suffix_of(args.out)  # refuses before the work
    options = {name: getattr(args, name) for name in ("title", "preset", "sections", "quotes")}
    project = with_options(open_project(args), **options)
    with wording.speaking(args.wording):
        tell(tv.save_report(project, args.out, template=args.template))
        if args.workbook:
            write_file(args.workbook, tv.workbook(project))
    finish(project, args)
