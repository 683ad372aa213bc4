"""Background work for all visitors: equal work is done once, and turns are fair."""

import threading
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from textviz import progress
from textviz.cache import MISSING, cache, call_key
from textviz.fingerprint import fingerprint


@dataclass(eq=False)
class Job:
    key: str
    work: partial[Any] | None  # dropped when done, so that its arguments can be freed
    kind: str  # its function, and the tab that asked for it
    owners: set[str]
    done: threading.Event = field(default_factory=threading.Event)
    running: bool = False
    fraction: float = 0.0
    so_far: object = None
    result: Any = None
    error: BaseException | None = None

    def hear(self, fraction: float, so_far: object) -> None:
        if not self.owners:
            raise progress.Cancelled
        self.fraction = fraction
        if so_far is not None:
            self.so_far = so_far


class Queue:
    """There are more threads than one owner may hold, so that no one's long fits stall the others."""

    def __init__(self, threads: int = 4) -> None:
        self._threads = threads
        self._open: dict[str, Job] = {}
        self._lock = threading.RLock()

    def submit(self, owner: str, call: partial[Any], tab: str = "") -> Job:
        """A new job replaces the tab's unfinished ones of the same function: they are out of date."""
        key, kind = call_key(call.func, *call.args, **call.keywords), fingerprint((call.func, tab))
        with self._lock:
            if (result := cache.get(key)) is not MISSING:
                job = Job(key, None, kind, set(), result=result)
                job.done.set()
                return job
            if key not in self._open:
                for other in [job for job in self._open.values() if job.kind == kind]:
                    self.cancel(owner, other)
                self._open[key] = Job(key, call, kind, set())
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
            threading.Thread(target=self._run, args=(self._open[key],), daemon=True).start()

    def _run(self, job: Job) -> None:
        assert job.work
        try:
            with progress.listening(job.hear):
                progress.report(0)
                job.result = job.work()
            cache.put(job.key, job.result)
        except (Exception, progress.Cancelled) as error:
            job.error = error
        with self._lock:
            del self._open[job.key]
            job.work = job.so_far = None
            job.done.set()
            self._start_next()
