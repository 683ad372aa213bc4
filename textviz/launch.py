"""What the launcher and the dashboard share. It imports nothing heavy, so that the server starts at once."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textviz.project.project import Project


def family_of(project: "Project") -> str:
    """How the ids begin of all projects that were started as this one was.

    Only what the user gave counts, so that another release of textviz finds the same projects.
    """
    from textviz.export.chosen_settings import changed_settings
    from textviz.fingerprint import fingerprint

    corpus = project.loaded
    documents = (corpus.name, corpus.source_table(), corpus.origin.options)
    return fingerprint((documents, changed_settings(project), project.edits, project.pins))[:12]


@dataclass
class Launch:
    """What the launcher tells the dashboard, which runs in the same process."""

    project: "Project | None" = None  # what a new visitor begins with
    family: str = ""  # `family_of` that project
    files: list[Path] = field(default_factory=list)  # for the host to read again with other guesses
    for_class: bool = False  # each visitor works alone, and the host's own projects are out of reach
    # A class shows nothing without it, if it has one. An owner needs it only if not recognised.
    key: str = field(default_factory=lambda: secrets.token_urlsafe(9))
    on_ready: Callable[[], None] | None = None


launch = Launch()
