"""The .textviz file: a ZIP of a project's manifest and data files."""

import io
import zipfile
from os import PathLike
from pathlib import Path
from typing import IO

from textviz import progress
from textviz.checks import require_memory
from textviz.errors import TextvizError
from textviz.project.atomic import replacing
from textviz.project.manifest import MANIFEST, pack, refusing_damage, unpack
from textviz.project.project import Project
from textviz.project.records import write_member

MAX_UNPACKED = 16 * 10**9
MAX_MANIFEST = 500 * 10**6


def _write(project: Project, file: IO[bytes]) -> None:
    manifest, members = pack(project)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, manifest)
        for done, (name, data) in enumerate(members.items()):
            progress.report(done / len(members))
            with archive.open(name, "w", force_zip64=True) as member:
                write_member(member, data)


def save_project(project: Project, path: str | PathLike[str]) -> None:
    """Writes the project with the results that it holds so far. An old file stays whole if this fails."""
    with replacing(Path(path)) as file:
        _write(project, file)


def project_bytes(project: Project) -> bytes:
    file = io.BytesIO()
    _write(project, file)
    return file.getvalue()


def open_project(source: str | PathLike[str] | bytes, *, limit: int = MAX_UNPACKED) -> Project:
    """Reads a .textviz file from its path or its bytes; `limit` is for its unpacked size."""
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        try:
            with refusing_damage(), zipfile.ZipFile(file) as archive:
                _check_sizes(archive, limit)
                return unpack(lambda name: io.BufferedReader(archive.open(name), 2**20))  # type: ignore[type-var]
        except OSError as error:  # a seek to where a damaged directory points
            raise TextvizError("store.damaged") from error


def _check_sizes(archive: zipfile.ZipFile, limit: int) -> None:
    """zipfile never reads past a member's stated size, so the stated sizes can be trusted."""
    size = sum(member.file_size for member in archive.infolist())
    for found, most in ((size, limit), (archive.getinfo(MANIFEST).file_size, MAX_MANIFEST)):
        if found > most:
            raise TextvizError("store.too_large", size=found // 10**6, limit=most // 10**6)
    if any(x.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for x in archive.infolist()):
        raise TextvizError("store.damaged")
    require_memory(1.5 * size, "store.no_memory")
