"""Lists the files of folders and uploads in a stable order, and unpacks archives in memory."""

import gzip
import io
import os
import re
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from textviz import progress
from textviz.errors import TextvizError
from textviz.ingest import limits
from textviz.ingest.decode import detect, without_surrogates
from textviz.ingest.limits import LimitError

Source = Path | tuple[str, bytes]  # a file or folder, or the name and content of an upload
Found = tuple[str, bytes | TextvizError]  # a file's name, and its content or why it has none

CLUTTER = re.compile(r"(^|/)(\.[^/]|__MACOSX(/|$)|~\$|(thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_UNREAD = re.compile(
    r"\.(png|jpe?g|gif|bmp|tiff?|webp|heic|svg|ico|mp[34]|m4a|wav|mov|avi|mkv|exe|dll|lnk|db|sqlite|css|js"
    r"|woff2?|ttf|caj|pages|numbers|rar|7z|tar|tgz|bz2|xz|pkl|npy|sav|dta|msg|pst|textviz)$",
    re.IGNORECASE,
)
_OFFICE_PARTS = ("[Content_Types].xml", "mimetype", "word/document.xml", "META-INF/container.xml")


@dataclass(frozen=True)
class Entry:
    """A file that is not yet loaded."""

    name: str
    size: int
    load: Callable[[], bytes]
    depth: int = 0  # the archives around it


def natural(name: str) -> tuple[str, str]:
    """A sort key for `name` by which chapter 2 comes before chapter 10, on any system."""
    return re.sub(r"\d+", lambda x: x[0].zfill(20), name.casefold()), name


def _decoded(names: list[str | bytes]) -> list[str]:
    """Names from a Chinese Windows are in GBK or Big5. One is too short to tell which, so all are taken."""
    raw = b"\n".join(name for name in names if isinstance(name, bytes))
    encoding = (raw and detect(raw)[0]) or "cp437"
    return [name.decode(encoding, "replace") if isinstance(name, bytes) else name for name in names]


def _readable(names: list[str]) -> list[str]:
    return _decoded([name if name == without_surrogates(name) else os.fsencode(name) for name in names])


def name_of(source: Source) -> str:
    """The name of `source`, without the folders above it on disk."""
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


def _entries_of(source: Source) -> list[Entry]:
    name = name_of(source)
    if not isinstance(source, Path):
        return [Entry(name, len(source[1]), lambda: source[1])]
    if not os.path.exists(source):  # noqa: PTH110  Path.exists raises for a text that was given as a path
        raise TextvizError("ingest.missing", name=without_surrogates(str(source)))
    if not source.is_dir():
        return [Entry(name, source.stat().st_size, partial(_content, source))]
    paths = list(islice(_walk(source), limits.FILES + 1))
    _check_files(len(paths))
    start = len(source.parts)
    names = _readable(["/".join((name, *path.parts[start:])) for path in paths])
    return [
        # A pipe or a dangling link has no content, and reading a pipe would never end.
        Entry(x, path.stat().st_size, partial(_content, path)) if path.is_file() else Entry(x, 0, bytes)
        for x, path in sorted(zip(names, paths, strict=True), key=lambda pair: natural(pair[0]))
    ]


def _check_files(count: int) -> None:
    if count > limits.FILES:
        raise LimitError("ingest.too_many_files", limit=limits.FILES)


@contextmanager
def damage() -> Iterator[None]:
    """Around a library's parser, each of which has errors of its own for a broken file."""
    try:
        yield
    except (TextvizError, MemoryError):
        raise
    except Exception as error:
        raise TextvizError("ingest.damaged") from error


def _stored_name(member: zipfile.ZipInfo) -> str | bytes:
    """Bit 11 marks a name in UTF-8; zipfile takes any other for cp437."""
    is_known = member.flag_bits & 0x800 or member.orig_filename.isascii()
    return member.filename if is_known else member.orig_filename.encode("cp437")


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise TextvizError("ingest.locked")
    with damage(), archive.open(member) as content:
        return content.read(member.file_size)  # never more than was counted, whatever it really holds


class Unpacker:
    """Counts what one reading has unpacked. Nothing is written to disk."""

    def __init__(self, unpacked_bytes: int | None = None) -> None:
        self._limit, self._bytes, self._files = unpacked_bytes or limits.UNPACKED_BYTES, 0, 0

    def files(self, sources: Iterable[Source]) -> Generator[Found, None, None]:
        """Each file in `sources`; progress counts toward the one handed out. Close this when done."""
        yield from self._each([entry for source in sources for entry in _entries_of(source)])

    def _each(self, entries: list[Entry]) -> Iterator[Found]:
        self._files += len(entries)
        _check_files(self._files)
        total, done = sum(entry.size + 1 for entry in entries), 0
        for entry in entries:
            with progress.part(done / total, (done := done + entry.size + 1) / total):
                try:
                    yield from self._open(entry)
                except LimitError:
                    raise
                except TextvizError as error:
                    yield entry.name, error

    def _open(self, entry: Entry) -> Iterator[Found]:
        if CLUTTER.search(entry.name.partition("/")[2] or entry.name):
            raise TextvizError("ingest.clutter")
        if _UNREAD.search(entry.name):
            raise TextvizError("ingest.unsupported")
        if entry.size > limits.FILE_BYTES:
            raise LimitError("ingest.too_large", name=entry.name, limit=limits.FILE_BYTES // 10**6)
        data = entry.load()
        if not data:
            raise TextvizError("ingest.empty")
        if data.startswith(b"\x1f\x8b"):
            self._check_depth(entry)
            data = self._gunzip(entry.name, data)
            name = re.sub(r"(?i)\.gz$", "", entry.name)
            for inner, content in self._open(Entry(name, len(data), lambda: data, entry.depth + 1)):
                yield entry.name + inner.removeprefix(name), content
        elif data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from self._unzip(entry, data)
        else:
            yield entry.name, data

    def _check_depth(self, entry: Entry) -> None:
        if entry.depth >= limits.NESTING:
            raise LimitError("ingest.too_nested", name=entry.name, limit=limits.NESTING)

    def _spend(self, name: str, size: int) -> None:
        self._bytes += size
        if self._bytes > self._limit:
            raise LimitError("ingest.unpacks_too_large", name=name, limit=self._limit // 10**6)

    def _gunzip(self, name: str, data: bytes) -> bytes:
        """Measured first, so that a bomb is refused before it takes any memory."""
        most = max(limits.GZIP_ALWAYS, limits.GZIP_RATIO * len(data))
        with damage(), gzip.GzipFile(fileobj=io.BytesIO(data)) as content:
            size = content.seek(min(most, self._limit) + 1)  # it stops at the end, and keeps nothing
            self._spend(name, size)
            if size > most:
                ratio, limit = limits.GZIP_RATIO, limits.GZIP_ALWAYS // 10**6
                raise LimitError("ingest.packed_too_tightly", name=name, ratio=ratio, limit=limit)
            content.seek(0)
            return content.read(size)

    def _unzip(self, entry: Entry, data: bytes) -> Iterator[Found]:
        with damage():
            archive = zipfile.ZipFile(io.BytesIO(data))
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if not archive.NameToInfo.keys().isdisjoint(_OFFICE_PARTS):  # an office document
            self._spend(entry.name, sum(member.file_size for member in members))
            yield entry.name, data
            return
        self._check_depth(entry)
        _check_files(len(members))
        self._spend(entry.name, sum(x.file_size for x in members if not _UNREAD.search(x.filename)))
        if not members:
            raise TextvizError("ingest.empty")
        names = [name.replace("\\", "/").split("/") for name in _decoded(list(map(_stored_name, members)))]
        paths = ["/".join(x for x in (entry.name, *parts) if x not in ("", ".", "..")) for parts in names]
        entries = [
            Entry(path, member.file_size, partial(_member, archive, member), entry.depth + 1)
            for path, member in zip(paths, members, strict=True)
        ]
        yield from self._each(sorted(entries, key=lambda inner: natural(inner.name)))
