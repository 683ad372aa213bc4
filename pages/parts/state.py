"""The visitor's open project, and the ways in which pages change it."""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from pages.parts.workspace import Workspace
from textviz import wording
from textviz.ingest.corpus import Corpus
from textviz.store.project import Project

T = TypeVar("T")
_open: list[Workspace] = []


def workspace() -> Workspace:
    if not _open:
        from textviz.ingest.samples import sample

        start(sample("sotu"))
    return _open[-1]


def project() -> Project:
    return workspace().project


def start(corpus: Corpus, **fields: Any) -> None:
    """Opens a new project on `corpus`; the one before stays among the recent projects."""
    _open.append(Workspace(Project(corpus, **fields)))


def change(**fields: Any) -> None:
    """Replaces fields of the project. Undo takes back all but `loaded` and `options`."""
    workspace().change(lambda _: fields)


def adjust(settings: str, **fields: Any) -> None:
    """Replaces fields of the project's "refinement", "text" or "topics" settings."""
    workspace().change(lambda old: {settings: replace(getattr(old, settings), **fields)})


def option(key: str, default: Any = None) -> Any:
    return project().options.get(key, default)


def set_option(key: str, value: Any) -> None:
    """Keeps a JSON value with the project."""
    workspace().change(lambda old: {"options": {**old.options, key: value}})


def unique(prefix: str) -> str:
    """A widget key that no other has in this run of the page."""
    counts = st.session_state.setdefault("key_counts", {})
    counts[prefix] = counts.get(prefix, 0) + 1
    return f"{prefix}-{counts[prefix]}"


def in_language(work: Callable[[], T]) -> Callable[[], T]:
    """`work`, speaking the visitor's language on whichever thread it runs."""
    context = copy_context()
    context.run(wording.language.set, wording.spoken())
    return lambda: context.copy().run(work)
