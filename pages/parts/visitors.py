"""Whose projects are whose, and which of them are in memory."""

import hashlib
import re
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pages.parts.workspace import Workspace, new_id
from textviz.errors import TextvizError
from textviz.files import data_folder
from textviz.fingerprint import fingerprint
from textviz.ingest.samples import SAMPLES, sample
from textviz.launch import family_of, launch
from textviz.models.settings import AUTO, TopicSettings
from textviz.project.autosave import Autosave, Saved
from textviz.project.project import Project
from textviz.text.settings import TextSettings
from textviz.wording import spoken

VISITOR_BYTES, CLASS_BYTES = 10**9, 20 * 10**9
IDLE_SECONDS = 30 * 60
OPEN_EACH = 3  # a visitor's older projects leave memory after a minute


@cache
def _sample_project(name: str) -> Project:
    chosen = SAMPLES[name]
    return Project(
        sample(name), text=TextSettings(**chosen.text), topics=TopicSettings(AUTO, chosen.n_topics)
    )


def _sample_id(name: str) -> str:
    return fingerprint(name)[:12]


def _give_files(workspace: Workspace) -> None:
    """A project on the launcher's files can read them again with other guesses."""
    if launch.files and workspace.id.startswith(launch.family):
        workspace.uploads = launch.files


def _began_as(autosave: Autosave, saved: Saved, blank: Project, family: str) -> bool:
    """An id from an earlier release does not begin with its family, so then the documents decide."""
    return saved.id.startswith(family) or (
        saved.documents == len(blank.loaded) and family_of(Project(autosave.open(saved.id).loaded)) == family
    )


class Visitors:
    def __init__(self) -> None:
        self._open: dict[Autosave, list[Workspace]] = defaultdict(list)
        self._locks: dict[Autosave, threading.RLock] = defaultdict(threading.RLock)
        self._greeted: set[Autosave] = set()  # whose visitor has been shown the launcher's project
        self._idle_views: dict[
            tuple[Autosave, str], dict[str, Any]
        ] = {}  # tabs may be open on an idle project
        self.deletions = Counter[tuple[Autosave, str]]()  # a sample's project comes back under its old id

    @staticmethod
    def autosave(token: str | None) -> Autosave:
        """A class visitor's autosave, by the secret in their cookie; the host's own for None."""
        if token is None:
            return Autosave(data_folder() / "projects")
        root = data_folder() / "visitors" / hashlib.sha256(token.encode()).hexdigest()[:32]
        return Autosave(root, ((root, VISITOR_BYTES), (root.parent, CLASS_BYTES)))

    def find(self, autosave: Autosave, project_id: str) -> Workspace | None:
        with self._locks[autosave]:
            found = next((x for x in self._open[autosave] if x.id == project_id), None)
            if not found and project_id in autosave:
                found = Workspace.reopen(autosave, project_id)
                found.views = self._idle_views.pop((autosave, project_id), {})
                self._open[autosave].append(found)
                _give_files(found)
            if found:
                found.used = time.monotonic()
            return found

    def add(self, autosave: Autosave, project: Project, project_id: str = "") -> Workspace:
        own = replace(project, results=project.results.copy())
        with self._locks[autosave]:
            self._open[autosave].append(Workspace(autosave, own, project_id or new_id()))
            _give_files(self._open[autosave][-1])
            return self._open[autosave][-1]

    def sample(self, autosave: Autosave, name: str) -> Workspace:
        """A visitor has one project for each sample, and finds it as they left it."""
        project_id = _sample_id(name)
        with self._locks[autosave]:
            with suppress(TextvizError):  # if that one is damaged, it stays and a new one begins
                return self.find(autosave, project_id) or self.add(
                    autosave, _sample_project(name), project_id
                )
            return self.add(autosave, _sample_project(name))

    def named(self, autosave: Autosave, project_id: str) -> Workspace | None:
        """The project that an address names. One that was only looked at is not on disk, and begins again."""
        for name in SAMPLES:
            if project_id == _sample_id(name):
                return self.sample(autosave, name)
        with self._locks[autosave]:
            found = self.find(autosave, project_id)
            if not found and launch.project and re.fullmatch(launch.family + "[0-9a-f]{12}", project_id):
                return self.add(autosave, launch.project, project_id)
            return found

    def afresh(self, autosave: Autosave, blank: Project, family: str) -> Workspace:
        return self.add(autosave, blank, family + new_id())

    def resume(self, autosave: Autosave, blank: Project, family: str) -> Workspace:
        """The visitor's latest work that began as `blank`, or else a new project."""
        for saved in autosave.recent():
            with suppress(TextvizError):
                if _began_as(autosave, saved, blank, family) and (found := self.find(autosave, saved.id)):
                    found.afresh = partial(self.afresh, autosave, blank, family)
                    return found
        return self.afresh(autosave, blank, family)

    def arrive(self, autosave: Autosave) -> Workspace:
        """For a visitor who names no project: the launcher's, the one in use, their last, or a sample."""
        with self._locks[autosave]:
            if launch.project and autosave not in self._greeted:
                self._greeted.add(autosave)
                launched = self.resume(autosave, launch.project, launch.family)
                if launch.for_class:
                    launched.afresh = None
                return launched
            if self._open[autosave]:
                return max(self._open[autosave], key=lambda workspace: workspace.used)
            for saved in autosave.recent():
                try:
                    if found := self.find(autosave, saved.id):
                        return found
                except TextvizError:  # it stays in the list of projects, and says why when opened there
                    continue
            if launch.project:
                return self.afresh(autosave, launch.project, launch.family)
            return self.sample(autosave, "hotline" if spoken() == "zh" else "reviews")

    def delete(self, autosave: Autosave, project_id: str) -> None:
        with self._locks[autosave]:
            for workspace in [x for x in self._open[autosave] if x.id == project_id]:
                self._drop(workspace)
            autosave.delete(project_id)
            self._idle_views.pop((autosave, project_id), None)
            self.deletions[autosave, project_id] += 1

    def drop_idle(self) -> None:
        """Frees the memory of projects that are safely on disk and that no one has used for a while."""
        for autosave in list(self._open):
            with self._locks[autosave]:
                for rank, workspace in enumerate(sorted(self._open[autosave], key=lambda x: -x.used)):
                    patience = IDLE_SECONDS if rank < OPEN_EACH else 60
                    if workspace.is_on_disk and time.monotonic() - workspace.used > patience:
                        self._idle_views[autosave, workspace.id] = workspace.views
                        self._drop(workspace)

    def _drop(self, workspace: Workspace) -> None:
        workspace.close()
        self._open[workspace.autosave].remove(workspace)


visitors = Visitors()
