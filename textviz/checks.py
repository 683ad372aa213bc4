"""Refuses an argument of the wrong type or outside its range, and work that cannot fit in memory."""

from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from textviz.errors import TextvizError
from textviz.wording import catalogue


def require_among(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise TextvizError("checks.not_among", name=name, value=str(value), choices=", ".join(choices))


def require_within(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise TextvizError("checks.not_within", name=name, value=str(value), least=least, most=most)


def require_whole(name: str, value: object, least: int, most: float = float("inf")) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise TextvizError("checks.not_whole", name=name, value=str(value), least=least)
    require_within(name, value, least, most)


def require_memory(n_bytes: float, refusal: str) -> None:
    """`refusal` keys a message that takes {needed} and {free}, in GB, and says what to change."""
    import psutil  # not needed for --help

    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise TextvizError(refusal, needed=round(n_bytes / 1e9, 1), free=round(free / 1e9, 1))


def require_type(name: str, value: object, *expected: type) -> None:
    """Says how to get what was expected, where the catalogue has "checks.make_TYPE"."""
    if not isinstance(value, expected):
        names = [kind.__name__ for kind in expected]
        key = f"checks.make_{names[0]}" if f"checks.make_{names[0]}" in catalogue() else "checks.wrong_type"
        raise TextvizError(key, name=name, expected=" / ".join(names), given=type(value).__name__)


def as_tuples(value: Any) -> Any:
    """Lists, sets and dicts as tuples, at any depth, so that settings compare by value and can be stored."""
    if isinstance(value, Mapping):
        value = value.items()
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return value.item() if hasattr(value, "item") else value  # NumPy's numbers become Python's
    return tuple(map(as_tuples, value))
