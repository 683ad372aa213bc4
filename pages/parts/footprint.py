"""How much memory a result holds."""

import sys
from typing import Any

import numpy as np
import pandas as pd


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
        elif type(item).__module__.startswith(("textviz", "scipy.sparse")):
            waiting += getattr(item, "__dict__", {}).copy().values()
    return {key: size for key, size in sizes.items() if size > 10_000}
