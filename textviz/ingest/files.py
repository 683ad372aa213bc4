"""Lists the files of folders and uploads, in a stable order."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textviz import progress
from textviz.errors import TextvizError
from textviz.ingest import limits
from textviz.ingest.decode import encoding_of, without_surrogates
from textviz.ingest.limits import LimitError

Source = Path | tuple[str, bytes]  # a file or folder, or the name and content of an upload

CLUTTER = re.compile(r"(^|/)(\.[^/]|__MACOSX(/|$)|~\$|(thumbs\.db|desktop\.ini)$)", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    load: Callable[[], bytes]
    depth: int = 0  # the archives around it


def natural(name: str) -> tuple[str, str]:
    """A sort key by which chapter 2 comes before chapter 10, on any system."""
    return re.sub(r"\d+", lambda x: x[0].zfill(20), name.casefold()), name


def ordered(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: natural(entry.name))


def decoded_names(names: list[bytes]) -> list[str]:
    """Names from a Chinese Windows are in GBK or Big5. One is too short to tell which, so all are taken."""
    encoding = encoding_of(b"\n".join(names)) or "cp437"
    return [name.decode(encoding, "replace") for name in names]


def _readable(names: list[str]) -> list[str]:
    odd = [name for name in names if name != without_surrogates(name)]
    mended = dict(zip(odd, decoded_names([os.fsencode(name) for name in odd]), strict=True)) if odd else {}
    return [mended.get(name, name) for name in names]


def name_of(source: Source) -> str:
    if isinstance(source, Path):
        return _readable([source.name if source.name not in ("", "..") else source.resolve().name])[0]
    return source[0].replace("\\", "/").lstrip("/")


def _walk(folder: Path) -> Iterator[Path]:
    seen = {folder.resolve()}
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_refuse):
        progress.report(0)
        yield from (Path(parent, name) for name in names)
        for name in sorted(folders):
            place = Path(parent, name)
            if CLUTTER.search(name) or place.resolve() in seen:  # a link may lead in a circle
                folders.remove(name)
            seen.add(place.resolve())


def _refuse(error: OSError) -> None:
    raise TextvizError("ingest.closed_folder", name=name_of(Path(error.filename)), cause=str(error.strerror))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TextvizError("ingest.cannot_open", cause=str(error.strerror)) from error


def entries_of(source: Source) -> list[Entry]:
    name = name_of(source)
    if not isinstance(source, Path):
        return [Entry(name, len(source[1]), lambda: source[1])]
    if not source.exists():
        raise TextvizError("ingest.missing", name=without_surrogates(str(source)))
    if not source.is_dir():
        return [Entry(name, source.stat().st_size, partial(_content, source))]
    paths = []
    for path in _walk(source):
        paths.append(path)
        check_files(len(paths))
    start = len(source.parts)
    names = _readable(["/".join((name, *path.parts[start:])) for path in paths])
    return ordered(
        # A pipe or a dangling link has no content, and reading a pipe would never end.
        Entry(x, path.stat().st_size, partial(_content, path)) if path.is_file() else Entry(x, 0, bytes)
        for x, path in zip(names, paths, strict=True)
    )


def check_files(count: int) -> None:
    if count > limits.FILES:
        raise LimitError("ingest.too_many_files", limit=limits.FILES)
