"""Writes a file whole or not at all."""

import errno
import glob
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs

from textviz.errors import TextvizError

PRIVATE, USUAL = 0o600, 0o666  # permissions, which the umask narrows
_OPEN_FILES = Path("/proc/self/fd")


def data_folder() -> Path:
    """Where this user's projects, and the places of their sentence models, are kept."""
    return Path(os.environ.get("TEXTVIZ_HOME") or platformdirs.user_data_dir("textviz", appauthor=False))


def _move(partial: Path, target: Path) -> None:
    """Windows cannot replace an open file. A virus scanner or a backup holds one for only a moment."""
    for seconds in (0.05, 0.2, 0.75):
        with suppress(PermissionError):
            partial.replace(target)
            return
        time.sleep(seconds)
    partial.replace(target)


def _nameless(folder: Path, permissions: int) -> int | None:
    """A new file that vanishes with its process until it is given a name. Only Linux has these."""
    with suppress(AttributeError, OSError):
        if _OPEN_FILES.is_dir():
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, permissions)
    return None


@contextmanager
def replacing(path: Path, permissions: int = USUAL) -> Iterator[IO[bytes]]:
    """The new file takes the place of `path`, and its permissions, once all of it is on disk."""
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a terminal
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    stem = target.name[:60]
    partial = target.with_name(f"{stem}.{secrets.token_hex(4)}.partial")
    try:
        nameless = _nameless(target.parent, permissions)
        with open(partial, "xb", opener=lambda x, flags: nameless or os.open(x, flags, permissions)) as file:
            written = _OPEN_FILES / str(nameless) if nameless else partial
            if target.is_file():
                written.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
            if nameless:  # Python follows a link only where it is given a descriptor
                os.link(written, partial, src_dir_fd=nameless)
        _move(partial, target)
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        key = "store.disk_full" if full else "store.not_written"
        raise TextvizError(key, path=str(path), cause=error.strerror or str(error)) from error
    finally:  # this attempt's, and any that a killed process left on another system
        for left in target.parent.glob(f"{glob.escape(stem)}.{'[0-9a-f]' * 8}.partial"):
            with suppress(OSError):
                left.unlink()


def write_file(path: Path, content: bytes | str) -> None:
    """Makes its folder too. Text is written as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
