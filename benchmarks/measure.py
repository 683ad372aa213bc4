"""Seconds and peak memory."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Timing:
    feature: str
    seconds: float = 0.0
    peak_mb: float = 0.0
    remark: str = ""


@contextmanager
def measuring(feature: str, pid: int | None = None) -> Iterator[Timing]:
    """The memory is that of the whole process `pid`, sampled every 20 ms."""
    timing, process, done = Timing(feature), psutil.Process(pid), threading.Event()

    def watch() -> None:
        with suppress(psutil.Error):
            while True:
                timing.peak_mb = max(timing.peak_mb, process.memory_info().rss / 1e6)
                if done.wait(0.02):
                    break

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        yield timing
    finally:
        timing.seconds = timing.seconds or time.perf_counter() - start
        done.set()
        watcher.join()
