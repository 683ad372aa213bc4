"""Background work for all visitors: equal work is done once, turns are fair, and old results are dropped."""

import inspect
import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import psutil

from pages.parts.footprint import footprint
from textviz import progress
from textviz.fingerprint import fingerprint


def job_key(work: Callable[..., Any], *args: Any, **kwargs: Any) -> str:
    """The same however the arguments are spelled, and whether or not defaults are given."""
    call = inspect.signature(work).bind(*args, **kwargs)
    call.apply_defaults()
    return fingerprint((work, call.arguments))


@dataclass(eq=False)
class Job:
    work: partial[Any] | None  # dropped when done, so that its arguments can be freed
    kind: str
    owners: set[str]
    done: threading.Event = field(default_factory=threading.Event)
    running: bool = False
    fraction: float = 0.0
    so_far: object = None
    result: Any = None
    error: BaseException | None = None
    sizes: dict[int, int] = field(default_factory=dict)

    def hear(self, fraction: float, so_far: object) -> None:
        if not self.owners:
            raise progress.Cancelled
        self.fraction = fraction
        if so_far is not None:
            self.so_far = so_far


class Queue:
    """There are more threads than one owner may hold, so that no one's long fits stall the others."""

    def __init__(self, threads: int = 4, results: int = 300, n_bytes: int | None = None) -> None:
        self._threads, self._results = threads, results
        self._bytes = n_bytes or psutil.virtual_memory().total // 5
        self._open: dict[str, Job] = {}
        self._finished: OrderedDict[str, Job] = OrderedDict()
        self._lock = threading.RLock()

    def submit(self, owner: str, work: Callable[..., Any], *args: Any, **kwargs: Any) -> Job:
        """A new job replaces the owner's unfinished ones of the same function: they are out of date."""
        call, key, kind = partial(work, *args, **kwargs), job_key(work, *args, **kwargs), fingerprint(work)
        with self._lock:
            if key in self._finished:
                self._finished.move_to_end(key)
                return self._finished[key]
            if key not in self._open:
                for other in [job for job in self._open.values() if job.kind == kind]:
                    self.cancel(owner, other)
                self._open[key] = Job(call, kind, set())
            job = self._open[key]
            job.owners.add(owner)
            self._start_next()
            return job

    def cancel(self, owner: str, job: Job) -> None:
        """The work goes on while anyone else still wants it."""
        with self._lock:
            job.owners.discard(owner)

    def _start_next(self) -> None:
        running = [job for job in self._open.values() if job.running]
        held = Counter(owner for job in running for owner in job.owners)
        waiting = {
            key: min((held[owner] for owner in job.owners), default=0)
            for key, job in self._open.items()
            if not job.running
        }
        if waiting and len(running) < self._threads and min(waiting.values()) < max(1, self._threads - 1):
            key = min(waiting, key=waiting.__getitem__)
            self._open[key].running = True
            threading.Thread(target=self._run, args=(key, self._open[key]), daemon=True).start()

    def _run(self, key: str, job: Job) -> None:
        assert job.work
        try:
            with progress.listening(job.hear):
                progress.report(0)
                job.result = job.work()
            job.sizes = footprint(job.result)
        except (Exception, progress.Cancelled) as error:
            job.error = error
        with self._lock:
            del self._open[key]
            job.work = job.so_far = None
            if job.error is None:
                self._finished[key] = job
                self._trim()
            job.done.set()
            self._start_next()

    def _trim(self) -> None:
        held: dict[int, int] = {}
        for age, (key, job) in enumerate(reversed(list(self._finished.items()))):
            held |= job.sizes
            # The newest few stay whatever their size: one page draws on several results at once.
            if age >= self._results or (age >= 12 and sum(held.values()) > self._bytes):
                del self._finished[key]
