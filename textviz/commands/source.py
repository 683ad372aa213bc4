"""The options that all commands share, and the project that they describe."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textviz as tv

if TYPE_CHECKING:
    from textviz.store.project import Project

_READING = ("text", "labels", "date")
_TOPICS = ("method", "n_topics", "seed")


def add_source(parser: ArgumentParser, *, files: str = "+", saves: bool = True) -> None:
    parser.add_argument(
        "files", nargs=files, type=Path, metavar="FILE", help="files, folders or a .textviz project"
    )
    reading = parser.add_argument_group("reading (guessed where left out)")
    for name in ("text", "labels", "date"):
        reading.add_argument(f"--{name}", metavar="COL", help=f"the {name} column")
    topics = parser.add_argument_group("topics")
    topics.add_argument("--model", dest="method", choices=["lda", "plsa", "labeled_lda", "nmf", "hdp"])
    topics.add_argument(
        "-k", dest="n_topics", type=int, metavar="N", help="the number of topics (default: 10)"
    )
    topics.add_argument("--seed", type=int, metavar="N", help="default: 0")
    if saves:
        parser.add_argument("--save", type=Path, metavar="P.textviz", help="also keep the work as a project")


def _given(args: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def open_project(args: Namespace) -> "Project":
    """A saved project's settings and results hold, unless an option overrides them."""
    reading = _given(args, _READING)
    if not any(path.suffix.lower() == ".textviz" for path in args.files):
        project = tv.Project(tv.read(args.files, **reading))
    elif len(args.files) > 1 or reading:
        raise tv.TextvizError("store.project_alone")
    else:
        project = tv.open_project(args.files[0])
    return project.change(topics=replace(project.topics, **_given(args, _TOPICS)))


def finish(project: "Project", args: Namespace) -> None:
    if args.save:
        tv.save_project(project, args.save)
