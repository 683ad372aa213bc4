"""Names a value by its content, so that equal work is done once and equal data is stored once."""

import dataclasses
import hashlib
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import PurePath
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import scipy.sparse as sp

_BATCH, _FEW = 2000, 100
_known: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def is_large_record(value: object) -> bool:
    """Records that hold data are dataclasses with `eq=False`; settings compare by value."""
    return dataclasses.is_dataclass(value) and type(value).__eq__ is object.__eq__


def fingerprint(value: object) -> str:
    large = is_large_record(value)
    if large and value in _known:
        return _known[value]
    digest = hashlib.sha256()
    for piece in _fields(value) if large else _pieces(value):
        digest.update(b"%d:" % len(piece))
        digest.update(piece)
    name = digest.hexdigest()[:32]
    if large:
        _known[value] = name
    return name


def abridged(value: object) -> object:
    """A stand-in for a long list of texts, for a name that need not outlast this process.

    Python keeps each string's hash, so the texts are read once and not for every call.
    """
    if isinstance(value, list) and len(value) > _FEW and set(map(type, value)) == {str}:
        return "texts", np.array([list(map(hash, value)), list(map(len, value))])
    return value


def _fields(record: Any) -> Iterator[bytes | memoryview]:
    yield type(record).__qualname__.encode()
    for field in dataclasses.fields(record):
        if field.compare:
            yield from _pieces(getattr(record, field.name))


def _batch(items: Any) -> Iterator[bytes | memoryview]:
    """Texts and lists of labels go by the thousand, which is many times quicker."""
    kinds = set(map(type, items))
    if kinds == {str}:
        yield repr(list(map(len, items))).encode()
        yield "".join(items).encode("utf-8", "surrogatepass")
    elif kinds == {list}:
        yield from _pieces((np.array(list(map(len, items))), list(chain.from_iterable(items))))
    else:
        for item in items:
            yield from _pieces(item)


def _pieces(value: Any) -> Iterator[bytes | memoryview]:
    if is_large_record(value):
        yield fingerprint(value).encode()
    elif dataclasses.is_dataclass(value):
        yield from _fields(value)
    elif isinstance(value, str):
        yield b"'" + value.encode("utf-8", "surrogatepass")
    elif isinstance(value, bytes):
        yield from (b"bytes", value)
    elif value is None or isinstance(value, int | float | range | np.generic | PurePath):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield f"{value.dtype}{value.shape}".encode()
        yield np.ascontiguousarray(value).reshape(-1).view(np.uint8).data
    elif sp.issparse(value):
        rows = value.tocsr()
        yield from _pieces((rows.shape, rows.indptr, rows.indices, rows.data))
    elif isinstance(value, pd.DataFrame):
        yield from _pieces([list(value.columns), *(column.to_numpy() for _, column in value.items())])
    elif isinstance(value, Mapping):
        yield from _pieces(sorted(value.items()))
    elif isinstance(value, set | frozenset):
        yield from _pieces(sorted(value))
    elif isinstance(value, list | tuple | np.ndarray):
        yield b"[%d" % len(value)
        for start in range(0, len(value), _BATCH):
            yield from _batch(value[start : start + _BATCH])
    elif isinstance(value, partial):
        yield from _pieces((value.func, value.args, value.keywords))
    elif isinstance(value, FunctionType) and "<" not in value.__qualname__:
        yield f"{value.__code__.co_filename}:{value.__qualname__}".encode()
    elif isinstance(value, type) and "<" not in value.__qualname__:
        yield f"{value.__module__}:{value.__qualname__}".encode()
    else:
        raise TypeError(f"cannot fingerprint a {type(value).__name__}; use records and top-level functions")
