"""The report, the workbook, the project file and the other exports."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from pages.parts import controls, jobs, show, state
from pages.views.topics import annotated
from textviz import wording
from textviz.export.contents import chosen_sections, offered
from textviz.export.matrices import gensim_bytes
from textviz.export.report import report_file
from textviz.export.report.outline import usual_title
from textviz.export.script import script
from textviz.export.workbook import abridged, workbook
from textviz.fingerprint import fingerprint
from textviz.project.file import project_bytes
from textviz.project.project import Project
from textviz.project.settings import REPORT_PRESETS
from textviz.wording import say

File = tuple[bytes, list[str]]  # its content, and notes on what had to be left out
_TEMPLATES = {"docx": ["dotx", "docx"], "pptx": ["potx", "pptx"]}
_MAKERS: dict[str, Callable[[Project], bytes]] = {
    ".textviz": project_bytes,
    ".xlsx": workbook,
    ".zip": lambda project: gensim_bytes(project.model),
}


def export(suffix: str, template: bytes | None, project: Project, held: str, language: str) -> File:
    """`held` is only there for the cache: a project's own fingerprint covers just its choices."""
    with wording.speaking(language):
        return (_MAKERS[suffix](project), []) if suffix in _MAKERS else report_file(project, suffix, template)


def outlined(project: Project, held: str, language: str) -> tuple[list[str], list[str]]:
    """The report's sections on offer, and those that are ticked."""
    return offered(project), chosen_sections(project)


def _wanted(with_view: bool = False) -> tuple[Project, str, str]:
    """The last arguments of `export` and `outlined`."""
    project = state.project()
    held = (project.results.copy(), project.history, project.view if with_view else None)
    return project, fingerprint(held), wording.spoken()


def _offer(name: str, suffix: str, template: bytes | None = None) -> None:
    """A button that makes the file in the background, and then one that downloads it."""
    project, key = state.project(), f"export-{name}"
    wanted = (suffix, template, *_wanted(with_view=name == "file"))
    if st.session_state.get(key) != fingerprint(wanted):
        ask = partial(st.session_state.__setitem__, key, fingerprint(wanted))
        controls.button(f"project.make_{name}", ask, type="primary" if name == "report" else "secondary")
        return
    with show.problems():
        content, notes = jobs.run(export, *wanted)
        file_name = f"{PurePath(project.loaded.name).stem or 'textviz'}{suffix}"
        show.finished_file(file_name, content, f"{key}-ready")
        show.notes(notes)


def _tick(name: str, ticked: bool) -> None:
    """Only this section changes, so that the preset still brings a first pin or a new batch's news."""
    others = [x for x in state.project().report.sections if x.removeprefix("-") != name]
    state.adjust("report", sections=[*others, name if ticked else f"-{name}"])


def _sections(available: list[str], chosen: list[str]) -> None:
    show.text(say("project.sections"), "caption")
    columns, rows = st.columns(2, gap="small"), math.ceil(len(available) / 2)
    for place, name in enumerate(available):
        controls.bound(
            columns[place // rows].checkbox, f"sections.{name}", name in chosen, partial(_tick, name)
        )


def _use_preset(name: str) -> None:
    """A preset brings its own sections."""
    state.adjust("report", preset=name, sections=["preset"])


def _report() -> None:
    project, (left, right) = state.project(), st.columns(2, gap="large")
    with left:
        show.text(say("project.report"), "heading")
        controls.text("project.report_title", field="report.title", placeholder=usual_title(project))
        with st.container(horizontal=True):
            controls.switch("project.preset", REPORT_PRESETS, project.report.preset, _use_preset)
            form = controls.segmented("project.form", ("docx", "pptx", "html"))
        show.text(say(f"project.about_{project.report.preset}"), "caption")
        controls.toggle("project.quotes", field="report.quotes")
        available, chosen = jobs.run(outlined, *_wanted())
    with right, st.container(gap=None):
        _sections(available, chosen)
    with left:
        template = None
        if form in _TEMPLATES:
            with st.expander(say("report.template")):
                template = st.file_uploader(
                    say("report.template_help"), _TEMPLATES[form], key=f"template-{form}"
                )
        _offer("report", f".{form}", template.getvalue() if template else None)


def _card(column: show.Container, name: str) -> show.Container:
    card = column.container(border=True, height="stretch")
    with card:
        show.text(say(f"project.{name}"), "heading")
        show.text(say(f"project.{name}_about"), "caption")
    return card


def draw() -> None:
    has_model = False
    with show.problems():  # the project file is offered even when its settings give no topics
        has_model = bool(jobs.model())
    if has_model:
        with st.container(border=True), show.problems():
            _report()
    columns = st.columns(4)
    with _card(columns[2 if has_model else 0], "file"):
        _offer("file", ".textviz")
    if not has_model:
        return
    with _card(columns[0], "own_table"):
        annotated.button()
    with _card(columns[1], "workbook"):
        show.notes(abridged(state.project().model))
        _offer("workbook", ".xlsx")
    with _card(columns[3], "gensim"):
        _offer("gensim", ".zip")


def python() -> None:
    jobs.model()
    code = script(state.project())
    st.code(code, "python", wrap_lines=True)
    with show.actions():
        show.download(say("project.script"), "topics.py", lambda: code)
