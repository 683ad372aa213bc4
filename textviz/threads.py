"""Work on all cores that gives the same bits as on one.

The caller cuts the work into parts by the data alone, never by the number of cores, and gets the
results in order. numba's own `parallel=True` can abort the process when two threads use it at once.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, as a forked child inherits no threads."""
    return ThreadPoolExecutor(CORES, "textviz")


def each(work: Callable[[Any], T], parts: Sequence[Any]) -> list[T]:
    """`[work(part) for part in parts]` on all cores. `work` should free the GIL."""
    results: list[Any] = [None] * len(parts)
    waiting = iter(range(len(parts)))

    def drain() -> None:
        for i in waiting:
            results[i] = work(parts[i])

    # The caller works too, so a small job never queues behind another thread's large one.
    helpers = [_pool(os.getpid()).submit(drain) for _ in range(min(CORES, len(parts)) - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def slices(n: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which must be loaded to be found

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently on several threads. The limit is global, so the last to leave lifts it."""
    with _blas_lock:
        _blas_limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()
