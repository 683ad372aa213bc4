"""The report, the workbook, the project file and the other exports."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from pages.parts import controls, jobs, show, state
from textviz import wording
from textviz.export.matrices import gensim_bytes
from textviz.export.report import quoted, report
from textviz.export.script import script
from textviz.export.workbook import abridged, workbook
from textviz.fingerprint import fingerprint
from textviz.project.file import project_bytes
from textviz.project.project import Project
from textviz.wording import say


def export(make: Callable[[Project], bytes | str], project: Project, held: str, language: str) -> bytes | str:
    """`held` is only there for the cache: a project's own fingerprint covers just its choices."""
    with wording.speaking(language):
        return make(project)


def quoting(*wanted: Any) -> bytes | str:
    """A job of another kind than `export`, so that neither cancels the other."""
    return export(*wanted)


def _for_gensim(project: Project) -> bytes:
    return gensim_bytes(project.model)


def _wanted(
    make: Callable[[Project], bytes | str],
) -> tuple[Callable[[Project], bytes | str], Project, str, str]:
    """The arguments of `export`."""
    project = state.project()
    held = (project.results.copy(), project.history, project.view if make is project_bytes else None)
    return make, project, fingerprint(held), wording.spoken()


def _offer(name: str, ending: str, make: Callable[[Project], bytes | str]) -> None:
    """A button that makes the file in the background, and then one that downloads it."""
    project, key = state.project(), f"export-{name}"
    wanted = _wanted(make)
    if st.session_state.get(key) != fingerprint(wanted):
        ask = partial(st.session_state.__setitem__, key, fingerprint(wanted))
        st.button(
            say(f"project.make_{name}"), on_click=ask, type="primary" if name == "report" else "secondary"
        )
        return
    with show.problems():
        content = jobs.run(export, *wanted)
        file_name = f"{PurePath(project.loaded.name).stem or 'textviz'}{ending}"
        label = say("project.download", ending=ending, size=max(0.1, len(content) / 1e6))
        show.download(label, file_name, lambda: content, type="primary", key=f"{key}-ready")
        show.focus(f"{key}-ready")


def _card(column: st.delta_generator.DeltaGenerator, name: str) -> st.delta_generator.DeltaGenerator:
    card = column.container(border=True, height="stretch")
    with card:
        show.text(say(f"project.{name}"), "heading")
        show.text(say(f"project.{name}_about"), "caption")
    return card


def draw() -> None:
    has_model = False
    with show.problems():  # the project file is offered even when its settings give no topics
        has_model = bool(jobs.model())
    first, second = st.columns(2), st.columns(3)
    with _card(first[1], "file"):
        _offer("file", ".textviz", project_bytes)
    if not has_model:
        return
    with _card(first[0], "report"):
        controls.toggle("project.quotes", field="report.quotes")
        show.text(jobs.run(quoting, *_wanted(quoted)))
        _offer("report", ".html", report)
    with _card(second[0], "workbook"):
        show.notes(abridged(state.project().model))
        _offer("workbook", ".xlsx", workbook)
    with _card(second[1], "gensim"):
        _offer("gensim", ".zip", _for_gensim)
    with _card(second[2], "figures"):
        controls.segmented("project.figure_format", ("svg", "png"), names=str.upper)


def python() -> None:
    jobs.model()
    code = script(state.project())
    st.code(code, "python", wrap_lines=True)
    with show.actions():
        show.download(say("project.script"), "topics.py", lambda: code)
