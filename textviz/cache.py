"""The one cache of results. A call is known by its function and the content of its arguments."""

import inspect
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd
import psutil

from textviz.fingerprint import abridged, fingerprint

P = ParamSpec("P")
T = TypeVar("T")
MISSING = object()
ON_ONE_PAGE = 12  # results that a page may draw on at once


def call_key(work: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
    """The same however the arguments are spelled, and whether or not defaults are given."""
    call = inspect.signature(work).bind(*args, **kwargs)
    call.apply_defaults()
    return fingerprint((work, {name: abridged(value) for name, value in call.arguments.items()}))


def footprint(value: Any) -> dict[int, int]:
    """Estimated bytes by object id, so that what several results share is counted once."""
    sizes: dict[int, int] = {}
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if id(item) in sizes:
            continue
        sizes[id(item)] = sys.getsizeof(item) if not isinstance(item, pd.DataFrame) else item.size * 16
        if isinstance(item, np.ndarray):
            sizes[id(item)] = item.nbytes
        elif isinstance(item, list | tuple) and len(item) > 50:
            sizes[id(item)] += len(item) * sum(map(sys.getsizeof, item[:50])) // 50
        elif isinstance(item, list | tuple):
            waiting += item
        elif isinstance(item, dict) and len(item) <= 50:
            waiting += item.values()
        elif type(item).__module__.startswith(("textviz", "scipy.sparse", "sklearn")):
            waiting += getattr(item, "__dict__", {}).copy().values()
    return {key: size for key, size in sizes.items() if size > 10_000}


class Cache:
    """Drops the results that were used longest ago. Results are shared, so none may be changed in place."""

    def __init__(self, most_results: int = 300, most_bytes: int | None = None) -> None:
        self._most_results = most_results
        self._most_bytes = most_bytes or psutil.virtual_memory().total // 5
        self._entries: OrderedDict[str, tuple[Any, dict[int, int]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Any:
        """The result, or MISSING."""
        with self._lock:
            if key not in self._entries:
                return MISSING
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, result: Any) -> None:
        entry = result, footprint(result)
        with self._lock:
            self._entries[key] = entry
            held: dict[int, int] = {}
            for age, (name, (_, sizes)) in enumerate(reversed(list(self._entries.items()))):
                held |= sizes
                room = self._most_bytes * (3 if age < ON_ONE_PAGE else 1)
                if age >= self._most_results or (age and sum(held.values()) > room):
                    del self._entries[name]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


cache = Cache()


def cached(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work(*args, **kwargs)`, unless an equal call has been made. `work` is top-level."""
    key = call_key(work, *args, **kwargs)
    result = cache.get(key)
    if result is MISSING:
        result = work(*args, **kwargs)
        cache.put(key, result)
    return result
