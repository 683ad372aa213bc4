"""Writes a file whole or not at all."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from textviz.errors import TextvizError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The new file, readable by its owner alone, takes the place of `path` once all of it is on disk."""
    partial = None
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".partial", delete=False) as file:
            partial = Path(file.name)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise TextvizError("store.disk_full") from error
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if partial:
            partial.unlink(missing_ok=True)
