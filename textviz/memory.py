"""Refuses work that cannot fit in memory."""

import psutil

from textviz.errors import TextvizError


def require(n_bytes: float, refusal: str) -> None:
    """`refusal` keys a message that takes {needed} and {free}, in GB, and says what to change."""
    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise TextvizError(refusal, needed=round(n_bytes / 1e9, 1), free=round(free / 1e9, 1))
