"""The .textviz file: a ZIP of a project's manifest and data files."""

import io
import zipfile
from os import PathLike
from pathlib import Path
from typing import IO

from textviz import progress
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.files import PRIVATE, replacing
from textviz.models.topic_model import TopicModel
from textviz.project.encoding import keeping
from textviz.project.manifest import MANIFEST, pack, refusing_damage, unpack
from textviz.project.members import Member
from textviz.project.project import Project

MAX_UNPACKED = 16 * 10**9
MAX_MANIFEST = 500 * 10**6


def _write(project: Project, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def write(members: dict[str, Member]) -> dict[str, str]:
            hashes: dict[str, str] = {}
            for name, member in members.items():
                progress.report(len(hashes) / len(members))
                with archive.open(name, "w", force_zip64=True) as entry:
                    hashes[name] = member.write(entry)
            return hashes

        archive.writestr(MANIFEST, pack(project, write))
        _check_sizes(archive, MAX_UNPACKED)


def save_project(project: Project | TopicModel, path: str | PathLike[str]) -> None:
    """Writes `project`, or a TopicModel, to the .textviz file at `path`, with the topics made so far.

    An old file stays whole if this fails.
    """
    project = Project.of(project)
    project = keeping(project, project.result("vectors"))  # so that added documents reopen without the model
    with replacing(Path(path), PRIVATE) as file:
        _write(project, file)


def project_bytes(project: Project) -> bytes:
    file = io.BytesIO()
    _write(project, file)
    return file.getvalue()


def open_project(source: str | PathLike[str] | bytes, *, limit: int = MAX_UNPACKED) -> Project:
    """Reads a .textviz file. `source` is its path or bytes; `limit` caps its unpacked bytes."""
    require_type("source", source, str, PathLike, bytes)
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        try:
            with refusing_damage(), zipfile.ZipFile(file) as archive:
                require_memory(1.5 * _check_sizes(archive, limit), "store.no_memory")
                return unpack(archive.open)
        except OSError as error:  # a seek to where a damaged directory points
            raise TextvizError("store.damaged") from error


def _check_sizes(archive: zipfile.ZipFile, limit: int) -> int:
    """Returns the unpacked size. zipfile never reads past a stated size, so those can be trusted."""
    size = sum(member.file_size for member in archive.infolist())
    for found, most in ((size, limit), (archive.getinfo(MANIFEST).file_size, MAX_MANIFEST)):
        if found > most:
            raise TextvizError("store.too_large", size=found // 10**6, limit=most // 10**6)
    if any(x.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for x in archive.infolist()):
        raise TextvizError("store.damaged")
    return size
