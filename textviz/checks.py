"""Refuses an argument that is not one of its choices, or that lies outside its range."""

from collections.abc import Collection
from numbers import Integral, Real

from textviz.errors import TextvizError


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
