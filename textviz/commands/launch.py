"""What the launcher tells the dashboard, which runs in the same process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textviz.store.project import Project


@dataclass
class Launch:
    project: "Project | None" = None  # what a new visitor begins with
    project_id: str = ""
    files: list[Path] = field(default_factory=list)  # for the host to read again with other guesses
    for_class: bool = False  # each visitor works alone, and the host's own projects are out of reach
    key: str = ""  # where set, nothing is shown without it
    on_ready: Callable[[], None] | None = None


launch = Launch()
