"""Explore the topics of Chinese and English documents."""

import importlib
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from textviz.paths import HOME


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--no-browser", action="store_true")


def run(args: Namespace) -> None:
    sys.path.insert(0, str(HOME))
    if args.files:
        import textviz as tv

        importlib.import_module("pages.parts.state").start(tv.read(args.files))
    from streamlit.web import cli

    cli.main(["run", str(HOME / "app.py"), f"--server.port={args.port}", "--server.headless=true"])
