"""One person's autosaved projects: a folder for each, with the same files as a .textviz file.

Data files are named by their content and written before the manifest that names them. So a save writes
only what changed, and a save that is cut short leaves the one before it whole.
"""

import re
import shutil
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from filelock import BaseFileLock, FileLock, Timeout

from textviz.errors import TextvizError
from textviz.files import PRIVATE, replacing
from textviz.project.manifest import MANIFEST, pack, read_manifest, unpack
from textviz.project.members import Member
from textviz.project.project import Project

_LOCK = "lock"
_charged: dict[Path, int] = {}  # bytes in a folder when it was last measured, and all that was written since
_charging = threading.Lock()


@dataclass(frozen=True)
class Saved:
    id: str
    name: str
    documents: int
    when: datetime


@dataclass(frozen=True)
class Autosave:
    root: Path
    quotas: tuple[tuple[Path, int], ...] = ()  # folders, each with the most bytes that it may hold

    def __contains__(self, project_id: str) -> bool:
        return bool(re.fullmatch("[0-9a-f]+", project_id)) and (self.root / project_id / MANIFEST).is_file()

    def _member(self, project_id: str, name: str) -> IO[bytes]:
        try:
            return (self.root / project_id / Path(name).name).open("rb")
        except FileNotFoundError as error:
            raise TextvizError("store.damaged") from error

    def recent(self) -> list[Saved]:
        """Newest first. A project that cannot be read is listed by its id, and says why when opened."""
        found = []
        for path in self.root.glob(f"*/{MANIFEST}"):
            project_id, when = path.parent.name, datetime.fromtimestamp(path.stat().st_mtime)
            try:
                about = read_manifest(partial(self._member, project_id))
            except TextvizError:
                about = {}
            found.append(Saved(project_id, about.get("name", project_id), about.get("documents", 0), when))
        return sorted(found, key=lambda saved: saved.when, reverse=True)

    def open(self, project_id: str) -> Project:
        return unpack(partial(self._member, project_id))

    def claim(self, project_id: str) -> BaseFileLock | None:
        """The right to write a project, held until released; None where another process has it."""
        folder = self.root / project_id
        for level in reversed([folder, *folder.parents]):
            if not level.exists():
                level.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(folder / _LOCK, mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return None
        return lock

    def save(self, project_id: str, project: Project) -> None:
        """The caller holds the project's claim."""
        folder = self.root / project_id
        kept, saved = {path.name for path in folder.iterdir()}, {}
        with suppress(TextvizError):
            saved = read_manifest(partial(self._member, project_id)).get("members", {})
        hashes: dict[str, str] = {}

        def write(members: dict[str, Member]) -> dict[str, str]:
            for name, member in members.items():
                if name in saved and name in kept:
                    hashes[name] = saved[name]
                    continue
                with replacing(folder / name, PRIVATE) as file:
                    hashes[name] = member.write(file)
                    self._charge_quotas(file)
            return hashes

        try:
            manifest = pack(project, write)
            with replacing(folder / MANIFEST, PRIVATE) as file:
                file.write(manifest)
                if len(manifest) > 10**6:  # pins can make it large
                    self._charge_quotas(file)
            kept = {*hashes, MANIFEST, _LOCK}
        finally:  # after a failure, this frees the room that the attempt took
            for path in folder.iterdir():
                if path.name not in kept:
                    with suppress(OSError):  # on Windows a backup may hold it open; the next save tries again
                        path.unlink()

    def _charge_quotas(self, written: IO[bytes]) -> None:
        """Measuring a class's folder is slow, so it is done only when the running total passes the limit."""
        for folder, limit in self.quotas:
            with _charging:
                _charged[folder] = _charged.get(folder, limit) + written.tell()
                if _charged[folder] > limit:
                    _charged[folder] = _size(folder) + written.tell()
                if _charged[folder] > limit:
                    raise TextvizError("store.quota", limit=limit // 10**6)

    def delete(self, project_id: str) -> None:
        if project_id not in self:
            return
        if not (lock := self.claim(project_id)):
            raise TextvizError("store.in_use")
        (self.root / project_id / MANIFEST).unlink()
        lock.release()
        shutil.rmtree(self.root / project_id)


def _size(folder: Path) -> int:
    """Of the finished files."""
    total = 0
    for path in folder.rglob("*.*"):
        with suppress(FileNotFoundError):  # other saves come and go meanwhile
            total += 0 if path.suffix == ".partial" else path.stat().st_size
    return total
