"""An open project, saved in the background as it changes.

All tabs that show a project share this one object and change it field by field, so none overwrites another.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from filelock import BaseFileLock

from textviz.errors import TextvizError
from textviz.project.autosave import Autosave
from textviz.project.project import Project

_MOST_TABS = 50


def new_id() -> str:
    return secrets.token_hex(6)


class Workspace:
    def __init__(
        self, autosave: Autosave, project: Project, project_id: str, claim: BaseFileLock | None = None
    ) -> None:
        self.autosave, self.project, self.id = autosave, project, project_id
        self.owner = new_id()  # its name in the job queue
        self.uploads: Any = None  # the files as uploaded, to read again with other guesses; not saved
        # Set while the same files have led back to this earlier work: begins a new project on them.
        self.afresh: Callable[[], Workspace] | None = None
        self.views: dict[str, dict[str, Any]] = {}  # by tab
        self.problem: TextvizError | None = None  # why the last save failed
        self.used = time.monotonic()
        self._claim = claim
        self._lock = threading.RLock()
        self._unsaved = self._closed = False
        self._saver: threading.Thread | None = None

    @classmethod
    def reopen(cls, autosave: Autosave, project_id: str) -> "Workspace":
        """A project that another process has open becomes a copy, so that neither overwrites the other."""
        claim = autosave.claim(project_id)
        return cls(
            autosave, autosave.open(project_id), project_id if claim else project_id[:12] + new_id(), claim
        )

    def change(self, choices: Callable[[Project], dict[str, Any]]) -> None:
        """`choices` is given the project as it stands, which another tab may just have changed."""
        with self._lock:
            old = self.project
            self.project = old.change_undoably(**choices(old))
            if self.project is not old:
                self.afresh = None
                self.save_soon()

    def advance(self, old: Project, new: Project) -> None:
        """Puts `new`, which was made of `old`, in its place. Refuses if another tab has changed it since."""
        with self._lock:
            if self.project.differences(old):
                raise TextvizError("batches.changed_meanwhile")
            self.project, self.afresh = self.project.followed_by(new), None
            self.save_soon()

    def complete(self, old: Project, new: Project) -> None:
        """Puts `new`, which only knows more than `old`, in its place. That is no step for Undo."""
        with self._lock:
            if new is not old and self.project is old:
                self.project = new
                self.save_soon()

    def undo(self) -> None:
        with self._lock:
            self.project = self.project.undo()
            self.save_soon()

    def view(self, tab: str, like: str = "") -> dict[str, Any]:
        """A tab's own view. It begins as that of the tab `like`, or else as the pages were last left."""
        with self._lock:
            if tab not in self.views:
                self.views[tab] = dict(self.views.get(like, self.project.view))
                self.views = dict(list(self.views.items())[-_MOST_TABS:])
            return self.views[tab]

    def look(self, tab: str, key: str, value: Any) -> None:
        with self._lock:
            self.view(tab)[key] = value
            if self.project.view.get(key) != value:
                self.project = replace(self.project, view=self.project.view | {key: value})
                self.save_soon()

    @property
    def is_on_disk(self) -> bool:
        return bool(self._claim) and self.saved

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
                    self._claim = self.autosave.claim(self.id)
                    self.id = self.id if self._claim else new_id()
                self.autosave.save(self.id, project)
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
