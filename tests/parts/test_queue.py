import threading
from functools import partial

import pytest

from pages.parts.queue import Queue
from textviz import progress

started, gates = [], {}


@pytest.fixture(autouse=True)
def fresh():
    started.clear()
    yield
    for gate in gates.values():
        gate.set()
    gates.clear()


def held(name):
    started.append(name)
    while not gates.setdefault(name, threading.Event()).wait(0.005):
        progress.report(0.5)
    return name


def held_too(name):
    return held(name)


def held_as_well(name):
    return held(name)


def release(name, job):
    gates.setdefault(name, threading.Event()).set()
    assert job.done.wait(10)
    return job.result


def test_equal_work_runs_once_for_all_visitors():
    queue = Queue()
    job = queue.submit("a", partial(held, "x"))
    assert queue.submit("b", partial(held, "x")) is job
    assert release("x", job) == "x"
    assert queue.submit("c", partial(held, "x")).result == "x"
    assert started == ["x"]


def test_cancelling_spares_work_that_another_visitor_wants():
    queue = Queue()
    job = queue.submit("a", partial(held, "x"))
    queue.submit("b", partial(held, "x"))
    queue.cancel("a", job)
    assert not job.done.wait(0.05)
    queue.cancel("b", job)
    assert job.done.wait(10)
    assert isinstance(job.error, progress.Cancelled)
    assert release("x", queue.submit("a", partial(held, "x"))) == "x"


def test_new_settings_replace_the_unfinished_fit():
    queue = Queue()
    old, new = queue.submit("a", partial(held, "old")), queue.submit("a", partial(held, "new"))
    assert old.done.wait(10)
    assert isinstance(old.error, progress.Cancelled)
    assert release("new", new) == "new"


def test_one_visitor_cannot_take_every_thread():
    queue = Queue(threads=3)
    greedy = [
        queue.submit("a", partial(work, f"a{i}")) for i, work in enumerate((held, held_too, held_as_well))
    ]
    other = queue.submit("b", partial(held, "b"))
    assert [job.running for job in (*greedy, other)] == [True, True, False, True]
    release("a0", greedy[0])
    assert release("a2", greedy[2]) == "a2"


def test_two_tabs_do_not_replace_each_others_work():
    queue = Queue()
    first, second = (queue.submit("a", partial(held, name), tab=name) for name in ("one", "two"))
    assert (release("two", second), release("one", first)) == ("two", "one")
