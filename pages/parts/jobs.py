"""Runs work in the background, and shows progress and Cancel while the page waits for it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.parts import state
from pages.parts.queue import Job, Queue
from textviz.cache import call_key
from textviz.fingerprint import fingerprint
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel
from textviz.progress import Cancelled
from textviz.text.terms import Terms
from textviz.wording import catalogue, say

P = ParamSpec("P")
T = TypeVar("T")
Draw = Callable[[Any], None] | None
QUIET_SECONDS = 0.4  # quicker work shows no progress bar
PREVIEW_SECONDS = 2.5  # between previews: drawing one takes the processor from the work
AHEAD_CHARACTERS = 50_000_000  # the work on a larger corpus is worth a progress bar and Cancel
_queue = Queue()


def run(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`work(*args, **kwargs)`, cached by content for all visitors.

    `work` is a top-level function that does not touch Streamlit. A click ends the wait, not the work.
    The progress bar is worded by the catalogue's "working.NAME_OF_WORK", where there is one.
    """
    return watch(None, work, *args, **kwargs)


def watch(draw: Draw, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """As `run`, and meanwhile calls `draw` now and then with the work's latest partial result."""
    return _finished(st.empty(), draw, work, *args, **kwargs)


def result(name: str, draw: Draw = None) -> Any:
    """The project's result of this name, as `project/results.py` declares it."""
    project = state.project()
    stored = len(project.results)
    made = project.result(name, partial(_finished, st.empty(), draw))
    if len(project.results) > stored:
        state.workspace().results_changed()
    return made


def _finished(slot: DeltaGenerator, draw: Draw, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
    """`slot` is taken even when the result is at hand, so that what follows keeps its place and state."""
    owner, cancelled = state.workspace().owner, st.session_state.setdefault("cancelled", set())
    if cancelled and (key := call_key(work, *args, **kwargs)) in cancelled:
        st.info(say("app.cancelled"))
        st.button(say("app.resume"), on_click=cancelled.discard, args=(key,))
        st.stop()
    job = _queue.submit(owner, partial(work, *args, **kwargs), state.tab())

    def cancel() -> None:
        cancelled.add(job.key)
        _queue.cancel(owner, job)

    if not job.done.wait(QUIET_SECONDS):
        with slot.container(key=f"working-{job.key}"):
            _wait(job, f"working.{work.__name__}", cancel, draw)
        slot.empty()
    if isinstance(job.error, Cancelled):  # another tab changed the settings
        st.rerun()
    if job.error:
        raise job.error
    return job.result


def _wait(job: Job, wording: str, cancel: Callable[[], None], draw: Draw) -> None:
    text = say(wording if wording in catalogue() else "app.busy")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.progress(0.0, text)
        st.button(say("app.cancel"), on_click=cancel, key=f"cancel-{job.key}")
    preview, drawn, due = st.empty(), None, time.monotonic()
    while not job.done.wait(0.1):
        bar.progress(min(job.fraction, 1.0), text if job.running else say("app.queued"))
        if draw and job.so_far is not None and job.so_far is not drawn and time.monotonic() >= due:
            drawn, due = job.so_far, time.monotonic() + PREVIEW_SECONDS
            with preview.container():
                draw(drawn)


def work_ahead() -> None:
    """Begins what the other pages will ask for, while the visitor looks at their documents."""
    workspace, tab = state.workspace(), state.tab()
    project = workspace.project

    def finished(work: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if workspace.project.differences(project):
            raise Cancelled
        job = _queue.submit(workspace.owner, partial(work, *args, **kwargs), tab)
        job.done.wait()
        if job.error:
            raise Cancelled  # the page that asks for it will say why
        return job.result

    def prepare() -> None:
        with suppress(Cancelled):
            for name in ("model", "space"):
                project.result(name, finished)

    key = fingerprint((project.loaded, project.refinement))
    if st.session_state.get("ahead") != key and corpus().lengths.sum() <= AHEAD_CHARACTERS:
        st.session_state["ahead"] = key
        threading.Thread(target=prepare, daemon=True).start()


def corpus() -> Corpus:
    return result("corpus")


def terms() -> Terms:
    return result("terms")


def model() -> TopicModel:
    """The current topic model, with the user's names and merges."""
    return result("model")
