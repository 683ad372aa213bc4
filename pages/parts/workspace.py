"""An open project. All tabs that show it share this one object, so none overwrites another's changes."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from textviz.store.project import Project

UNDOABLE = ("refinement", "text", "topics", "edits", "pins")


class Workspace:
    def __init__(self, project: Project) -> None:
        self.id = secrets.token_hex(6)
        self.project = project
        self.uploads: Any = None  # the files as uploaded, to read again with other guesses; not saved
        self.history: deque[dict[str, Any]] = deque(maxlen=100)
        self._lock = threading.RLock()

    def change(self, fields: Callable[[Project], dict[str, Any]]) -> None:
        with self._lock:
            old = self.project
            changes = {name: value for name, value in fields(old).items() if value != getattr(old, name)}
            if "loaded" in changes:
                self.history.clear()
            elif before := {name: getattr(old, name) for name in changes if name in UNDOABLE}:
                self.history.append(before)
            self.project = old.change(**changes)
        self.save_soon()

    def undo(self) -> None:
        with self._lock:
            if self.history:
                self.project = self.project.change(**self.history.pop())
        self.save_soon()

    def save_soon(self) -> None:
        pass
