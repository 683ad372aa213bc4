"""A project as one JSON manifest and a set of plain data files, and back. See docs/project-format.md.

Reading builds only the types that the records' annotations name, so a file can never run code.
"""

import dataclasses
import json
import types
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice
from typing import IO, Any, Literal, Union, get_args, get_origin, get_type_hints
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from textviz.fingerprint import fingerprint, is_large_record

Member = np.ndarray | list[Any]
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]
_LINES = 2000  # handled at a time, so that a save in the background lets clicks through
_member_names: WeakKeyDictionary[Any, dict[str, str]] = WeakKeyDictionary()
_hints = cache(get_type_hints)


def _is_numeric(data: Member) -> bool:
    return isinstance(data, np.ndarray) and data.dtype != object


class Writer:
    """Collects `records` (JSON) and `members` (data files), each named by its content."""

    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self.members: dict[str, Member] = {}

    def encode(self, value: Any) -> Any:
        if is_large_record(value):
            name = fingerprint(value)
            if name not in self.records:
                self.records[name] = self._fields(value, _member_names.setdefault(value, {}))
            return {"record": name}
        if dataclasses.is_dataclass(value):
            return self._fields(value, {})
        if isinstance(value, tuple | list):
            return [self.encode(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    def _fields(self, record: Any, names: dict[str, str]) -> dict[str, Any]:
        def member(place: str, data: Member) -> str:
            if place not in names:
                names[place] = f"{fingerprint(data)}.{'npy' if _is_numeric(data) else 'jsonl'}"
            self.members[names[place]] = data
            return names[place]

        fields: dict[str, Any] = {}
        for name in (field.name for field in dataclasses.fields(record) if field.compare):
            value = getattr(record, name)
            if isinstance(value, pd.DataFrame):
                files = [member(f"{name}.{i}", x.to_numpy(object)) for i, (_, x) in enumerate(value.items())]
                fields[name] = {"rows": len(value), "columns": list(value.columns), "files": files}
            elif isinstance(value, np.ndarray | list):
                fields[name] = member(name, value)
            else:
                fields[name] = self.encode(value)
        return fields


def write_member(file: IO[bytes], data: Member) -> None:
    if _is_numeric(data):
        np.save(file, data, allow_pickle=False)
        return
    dump = json.JSONEncoder(ensure_ascii=False).encode
    for start in range(0, len(data), _LINES):
        lines = "".join(f"{dump(item)}\n" for item in data[start : start + _LINES])
        file.write(lines.encode("utf-8", "surrogatepass"))


class Reader:
    """Raises ValueError, TypeError or LookupError where the data does not fit the annotations."""

    def __init__(self, records: Mapping[str, Any], open_member: Opener) -> None:
        self._records, self._open = records, open_member
        self._built: dict[tuple[str, Any], Any] = {}

    def decode(self, kind: Any, value: Any) -> Any:
        origin, args = get_origin(kind) or kind, get_args(kind)
        if origin in (Union, types.UnionType):
            for option in args:
                try:
                    return self.decode(option, value)
                except TypeError:
                    continue
            raise TypeError(kind)
        if dataclasses.is_dataclass(origin):
            if origin.__eq__ is object.__eq__:
                return self._once(value["record"], origin, lambda x: self.fields(origin, self._records[x]))
            return self.fields(origin, value)
        if origin is np.ndarray:
            return self._once(value, origin, self._array)
        if origin is list:
            return self._once(value, kind, lambda name: self._lines(name, args[0]))
        if origin is pd.DataFrame:
            columns = zip(value["columns"], value["files"], strict=True)
            data = {title: pd.array(self.decode(list[str], name), dtype="str") for title, name in columns}
            return pd.DataFrame(data, index=range(value["rows"]))
        if origin is tuple and isinstance(value, list):
            kinds = args[:1] * len(value) if args[-1] is Ellipsis else args
            return tuple(self.decode(*pair) for pair in zip(kinds, value, strict=True))
        if (
            value in args
            if origin is Literal
            else isinstance(value, int | float if kind is float else origin)
        ):
            return value
        raise TypeError(kind)

    def fields(self, kind: Any, stored: Mapping[str, Any]) -> Any:
        if not isinstance(stored, dict):
            raise TypeError(kind)
        return kind(**{name: self.decode(_hints(kind)[name], value) for name, value in stored.items()})

    def _once(self, name: str, kind: Any, build: Callable[[str], Any]) -> Any:
        if (name, kind) not in self._built:
            self._built[name, kind] = build(name)
        return self._built[name, kind]

    def _array(self, name: str) -> np.ndarray:
        with self._open(name) as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
            if file.read(1):  # reaching the end is also what makes a ZIP check its checksum
                raise ValueError(name)
        return array

    def _lines(self, name: str, kind: Any) -> list[Any]:
        items: list[Any] = []
        with self._open(name) as file:
            while lines := list(islice(file, _LINES)):
                items += json.loads(b"[%s]" % b",".join(lines))
        texts = items if kind is str else (x for item in items for x in item)
        if set(map(type, items)) - {get_origin(kind) or kind} or set(map(type, texts)) - {str}:
            raise TypeError(kind)
        return items
