"""How numba compiles our kernels: once for all runs, and free of the GIL. Importing this loads numba.

A new user waits for the compiler. It is slow at whatever handles strings or whole arrays, even `ord("s")`
or `row[:] = a, b`, so a kernel is best made of plain loops over numbers.
"""

import inspect
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

Array = np.ndarray
# Without numba's runtime a kernel cannot make arrays. It then need not count references to them, which is
# slow both to compile and to run.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


@cache
def _checksum(folder: Path) -> str:
    sources = (path.read_bytes() for path in (Path(__file__), *sorted(folder.glob("*.py"))))
    return f"{zlib.crc32(b''.join(sources)):08x}"


def compiled(kernel: Callable[..., Any], *, fastmath: bool = False) -> Any:
    """A kernel may use only the functions and constants of its own folder.

    numba builds those into it, yet finds its cached code by the kernel's own file and name. So the name
    takes a checksum of the folder, and an update never runs old code.
    """
    kernel.__qualname__ += f"_{_checksum(Path(inspect.getfile(kernel)).parent)}"
    options = _OPTIONS | {"fastmath": True} if fastmath else _OPTIONS
    return njit(nogil=True, cache=True, **options)(kernel)


def compiled_loosely(kernel: Callable[..., Any]) -> Any:
    """May add in any order, and so with vectors. The bits still repeat on one kind of processor."""
    return compiled(kernel, fastmath=True)


def subroutine(function: Callable[..., Any]) -> Any:
    """For what only kernels call. It needs no way in from Python, nor compiling anew for each constant."""
    return register_jitable(**_OPTIONS)(function)
