"""A project's lists and arrays as plain data files, each checked against its SHA-256 hash."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.fingerprint import fingerprint

Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
_LINES = 2000  # handled at a time, so that a save in the background lets clicks through


class _Hashed(io.RawIOBase):
    """A file that hashes all that passes through it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.digest = file, hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self.digest.update(data)
        return len(data)

    def write(self, data: Any) -> int:
        self.digest.update(data)
        return self._file.write(data)


def holds(items: Any, kind: Any) -> bool:
    """Whether `items` is of `kind`, which is np.ndarray, list[str] or list[list[str]]."""
    if kind is np.ndarray or isinstance(items, np.ndarray):
        return type(items) is kind

    def all_are(values: Iterable[Any], expected: type) -> bool:
        return all(issubclass(found, expected) for found in set(map(type, values)))

    if kind == list[str]:
        return all_are(items, str)
    return all_are(items, list) and all_are(chain.from_iterable(items), str)


class Member(NamedTuple):
    data: Any  # an array, a list, or a Series of text
    kind: Any  # np.ndarray, list[str] or list[list[str]]

    def name(self) -> str:
        """From its content, so that equal data is stored once."""
        data = self.data.to_numpy(object) if isinstance(self.data, pd.Series) else self.data
        return f"{fingerprint(data)}.{'npy' if self.kind is np.ndarray else 'jsonl'}"

    def write(self, file: IO[bytes]) -> str:
        """Returns the hash of what was written."""
        hashed = _Hashed(file)
        if self.kind is np.ndarray:
            if self.data.dtype.hasobject:
                raise TextvizError("store.unstorable", name="array", value=repr(self.data[:3])[:60])
            np.lib.format.write_array(hashed, self.data, allow_pickle=False)
            return hashed.digest.hexdigest()
        dump = json.JSONEncoder(ensure_ascii=False).encode
        items = iter(self.data.tolist() if isinstance(self.data, pd.Series) else self.data)
        while some := list(islice(items, _LINES)):
            if not holds(some, self.kind):
                raise TextvizError("store.unstorable", name="list", value=repr(some[:3])[:60])
            hashed.write("".join(f"{dump(item)}\n" for item in some).encode("utf-8", "surrogatepass"))
        return hashed.digest.hexdigest()


def read_member(open_member: Opener, name: str) -> tuple[Any, str]:
    """The data, and the hash of the file. It reads much at a time, as other threads can work meanwhile."""
    data: Any = []
    with open_member(name) as raw, io.BufferedReader(hashed := _Hashed(raw), 2**23) as file:
        if name.endswith(".npy"):
            data = np.lib.format.read_array(file, allow_pickle=False)
            if file.read(1):
                raise ValueError("data after the array")
        while some := list(islice(file, _LINES)):
            data += json.loads(b"[%s]" % b",".join(some))
    return data, hashed.digest.hexdigest()
