"""An open project, saved in the background as it changes.

All tabs that show a project share this one object and change it field by field, so none overwrites another.
"""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from filelock import BaseFileLock

from textviz.errors import TextvizError
from textviz.project.project import Project
from textviz.project.shelf import Shelf

UNDOABLE = ("refinement", "text", "topics", "edits", "pins")


def new_id() -> str:
    return secrets.token_hex(6)


class Workspace:
    def __init__(
        self, shelf: Shelf, project: Project, project_id: str, claim: BaseFileLock | None = None
    ) -> None:
        self.shelf, self.project, self.id = shelf, project, project_id
        self.owner = new_id()  # its name in the job queue
        self.uploads: Any = None  # the files as uploaded, to read again with other guesses; not saved
        self.history: deque[dict[str, Any]] = deque(maxlen=100)
        self.problem: TextvizError | None = None  # why the last save failed
        self.used = time.monotonic()
        self._claim = claim
        self._lock = threading.RLock()
        self._unsaved = self._closed = False
        self._saver: threading.Thread | None = None

    @classmethod
    def reopen(cls, shelf: Shelf, project_id: str) -> "Workspace":
        """A project that another process has open becomes a copy, so that neither overwrites the other."""
        claim = shelf.claim(project_id)
        return cls(shelf, shelf.open(project_id), project_id if claim else new_id(), claim)

    def change(self, fields: Callable[[Project], dict[str, Any]]) -> None:
        with self._lock:
            old = self.project
            changes = {name: value for name, value in fields(old).items() if value != getattr(old, name)}
            if not changes:
                return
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

    @property
    def saved(self) -> bool:
        return not (self._saver or self.problem)

    def results_changed(self) -> None:
        """Only looking at a sample saves nothing."""
        if self._claim or not self.saved:
            self.save_soon()

    def save_soon(self) -> None:
        with self._lock:
            self._unsaved = True
            if not self._saver:
                # Not a daemon, unlike the thread that starts it: Ctrl-C waits for the last save.
                self._saver = threading.Thread(target=self._save, daemon=False)
                self._saver.start()

    def _save(self) -> None:
        while True:
            with self._lock:
                if self._closed or not self._unsaved:
                    self._saver = None
                    return
                project, self._unsaved = self.project, False
            try:
                while not self._claim:
                    self._claim = self.shelf.claim(self.id)
                    self.id = self.id if self._claim else new_id()
                self.shelf.save(self.id, project)
                self.problem = None
            except TextvizError as error:
                self.problem = error
            except Exception as error:  # whatever the cause, the user must learn that work is not being kept
                self.problem = TextvizError("app.not_saved", cause=getattr(error, "strerror", repr(error)))

    def wait(self, seconds: float | None = None) -> None:
        if saver := self._saver:
            saver.join(seconds)

    def close(self) -> None:
        self.wait()
        self._closed = True
        if self._claim:
            self._claim.release()
