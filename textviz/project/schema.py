"""Records as typed JSON. See docs/project-format.md.

A record's keys are its fields. One that a file lacks takes its default, so a new field needs no new format.
Reading builds only the types that the records' annotations name, so a file can never run code.
"""

import dataclasses
import json
import types
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any, Literal, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd

from textviz.errors import TextvizError
from textviz.fingerprint import fingerprint, is_large_record
from textviz.project.members import Member

# Beside the records that hold data, these stand once in a file however many steps of Undo have them.
_SHARED = ("Pin", "Feedback", "TopicEdit", "TopicCheck", "Refinement", "TextSettings")
# The name and fields of each living shared record, by its id: every save writes those of all Undo steps.
_written: dict[int, tuple[str, dict[str, Any]]] = {}
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


@cache
def keys(kind: Any) -> list[str]:
    """A record's keys in a file: the fields that its results depend on."""
    return [x.name for x in dataclasses.fields(kind) if x.compare]


def _typed(kind: Any, value: Any, other: Callable[[Any, Any], Any], sequence: type) -> Any:
    """`value` if it is of the annotation `kind`, or TypeError. `other` deals with records and data."""
    origin, args = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, types.UnionType):
        if value is None and type(None) in args:
            return None
        for option in args[:-1]:
            with suppress(TypeError, TextvizError):
                return _typed(option, value, other, sequence)
        return _typed(args[-1], value, other, sequence)
    if dataclasses.is_dataclass(origin) or origin in (np.ndarray, list, pd.DataFrame):
        return other(kind, value)
    if origin is tuple and isinstance(value, list | tuple):
        kinds = args[:1] * len(value) if args[-1] is Ellipsis else args
        if len(kinds) == len(value):
            return sequence(_typed(x, item, other, sequence) for x, item in zip(kinds, value, strict=True))
    elif origin is Literal:
        if value in args:
            return value
    elif isinstance(value, np.generic):
        return _typed(kind, value.item(), other, sequence)
    elif isinstance(value, int | float if kind is float else origin):
        return value
    raise TypeError(kind)


class Writer:
    """Gathers `records`. `member(owner, place, data)` keeps a list or an array, and returns its name."""

    def __init__(self, member: Callable[[Any, str, Member], str]) -> None:
        self.records: dict[str, Any] = {}
        self._member = member
        self._large: dict[int, tuple[str, dict[str, Any]]] = {}  # as `_written`, for records that hold data

    def record(self, kind: type, value: Any) -> dict[str, Any]:
        if not isinstance(value, kind):
            raise TypeError(kind)
        if kind.__name__ in _SHARED:
            known = _written
        elif is_large_record(value):
            known = self._large  # written anew at each save, since that lists its members
        else:
            return self.fields(value)
        if id(value) not in known:
            fields = self.fields(value)
            known[id(value)] = fingerprint(json.dumps(fields)), fields
            if known is _written:
                weakref.finalize(value, _written.pop, id(value), None)
        name, fields = known[id(value)]
        self.records[name] = fields
        return {"record": name}

    def fields(self, record: Any) -> dict[str, Any]:
        """Refuses a value that `Reader` would refuse."""
        written, kind = {}, cast(Any, type(record))
        for key in keys(kind):
            value = getattr(record, key)
            try:
                written[key] = _typed(_hints(kind)[key], value, partial(self._other, record, key), list)
            except TypeError as error:
                place = f"{kind.__name__}.{key}"
                raise TextvizError("store.unstorable", name=place, value=repr(value)[:60]) from error
        return written

    def _other(self, owner: Any, key: str, kind: Any, value: Any) -> Any:
        if dataclasses.is_dataclass(kind):
            return self.record(kind, value)  # type: ignore[arg-type]
        if not isinstance(value, get_origin(kind) or kind):
            raise TypeError(kind)
        if kind is pd.DataFrame:
            columns = enumerate(column for _, column in value.items())
            files = [self._member(owner, f"{key}.{i}", Member(x, list[str])) for i, x in columns]
            return {
                "rows": len(value),
                "columns": _typed(tuple[str, ...], list(value), self.record, list),
                "files": files,
            }
        return self._member(owner, key, Member(value, kind))


def _no_member(name: str, kind: Any) -> None:
    raise TypeError(kind)


class Reader:
    """Raises ValueError, TypeError or LookupError where the data does not fit the annotations.

    `member(name, kind)` reads a list or an array. To migrate a record, `renew(kind, stored)` is given its
    keys before it is built, and `upgrade(record)` the record itself.
    """

    def __init__(
        self,
        records: Mapping[str, Any] | None = None,
        member: Callable[[str, Any], Any] = _no_member,
        upgrade: Callable[[Any], Any] = lambda record: record,
        renew: Callable[[type, dict[str, Any]], dict[str, Any]] | None = None,
    ) -> None:
        self._records, self._member, self._upgrade, self._renew = records or {}, member, upgrade, renew
        self._built: dict[tuple[str, Any], Any] = {}

    def read(self, kind: Any, value: Any) -> Any:
        return _typed(kind, value, self._other, tuple)

    def _other(self, kind: Any, value: Any) -> Any:
        if kind is pd.DataFrame:
            columns = zip(value["columns"], value["files"], strict=True)
            data = {title: pd.array(self.read(list[str], name), dtype="str") for title, name in columns}
            return pd.DataFrame(data, index=range(value["rows"]))
        if not dataclasses.is_dataclass(kind):
            return self._once(value, kind, lambda: self._member(value, kind))
        if "record" in value:
            return self._once(
                value["record"], kind, lambda: self._fields(kind, self._records[value["record"]])
            )
        return self._fields(kind, value)

    def _fields(self, kind: Any, stored: Mapping[str, Any]) -> Any:
        stored = self._renew(kind, dict(stored)) if self._renew else stored
        if unknown := stored.keys() - set(keys(kind)):  # opening it would lose them
            raise TextvizError("store.newer_key", key=min(unknown)[:60])
        values = {key: self.read(_hints(kind)[key], value) for key, value in stored.items()}
        return self._upgrade(kind(**values))

    def _once(self, name: str, kind: Any, build: Callable[[], Any]) -> Any:
        if (name, kind) not in self._built:
            self._built[name, kind] = build()
        return self._built[name, kind]
