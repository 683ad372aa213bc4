"""The visitor's open project, and the ways in which pages change it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts.gate import VISITOR_COOKIE
from pages.parts.visitors import VISITOR_BYTES, visitors
from pages.parts.workspace import Workspace
from textviz.commands.dashboard import launch
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.project.file import MAX_UNPACKED, open_project
from textviz.project.project import Project
from textviz.project.shelf import Shelf


def shelf() -> Shelf:
    return visitors.shelf(st.context.cookies[VISITOR_COOKIE] if launch.for_class else None)


def workspace() -> Workspace:
    """The tab's project. Its id is in the address too, so that a refresh returns to it."""
    project_id = st.session_state.get("project") or st.query_params.get("project", "")
    try:
        found = visitors.find(shelf(), project_id) or visitors.arrive(shelf())
    except TextvizError as error:
        st.toast(str(error), duration="infinite")
        found = visitors.arrive(shelf())
    st.session_state["project"] = found.id
    return found


def project() -> Project:
    return workspace().project


def begin(new: Project) -> None:
    opened = visitors.add(shelf(), new)
    st.session_state["project"] = opened.id
    opened.save_soon()


def start(corpus: Corpus) -> None:
    """Opens a new project on `corpus`; the one before stays among the recent projects."""
    begin(Project(corpus))


def open_sample(name: str) -> None:
    st.session_state["project"] = visitors.sample(shelf(), name).id


def open_file(content: bytes) -> None:
    """Opens a .textviz file as a new project."""
    begin(open_project(content, limit=VISITOR_BYTES if launch.for_class else MAX_UNPACKED))


def reopen(project_id: str) -> None:
    if found := visitors.find(shelf(), project_id):
        st.session_state["project"] = found.id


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
