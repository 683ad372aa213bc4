"""How long work tells whoever started it how far it has come, and learns that it was cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float, object], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(BaseException):
    """Raised by a listener to end the work. Like KeyboardInterrupt, it passes `except Exception`."""


def report(fraction: float, so_far: object = None) -> None:
    """Call this every half second or so, on the thread that began the work; `so_far` is a partial result."""
    if listener := _listener.get():
        listener(fraction, so_far)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(start: float, end: float) -> Iterator[None]:
    """Work inside reports from 0 to 1, and counts as `start` to `end` of the whole."""
    outer = _listener.get()
    report(start)
    with listening(outer and (lambda fraction, _: outer(start + fraction * (end - start), None))):
        yield
