"""One report in three forms. `outline` builds it of `blocks`; `html`, `word` and `slides` write it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from textviz import progress
from textviz.checks import require_among, require_type
from textviz.errors import TextvizError
from textviz.exhibits import SECTIONS
from textviz.export.report.outline import build
from textviz.files import write_file
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project

SUFFIXES = (".html", ".docx", ".pptx")
_PICTURE_WIDTHS = {".docx": 160, ".pptx": 170}  # in millimetres; a slide enlarges its pictures, type and all


def suffix_of(path: Path) -> str:
    """The form that a file's name asks for. A name without a suffix, such as a pipe's, gets HTML."""
    suffix = {"": ".html", ".htm": ".html"}.get(path.suffix.lower(), path.suffix.lower())
    if suffix not in SUFFIXES:
        raise TextvizError("report.other_suffix", name=path.name)
    return suffix


def report_file(project: Project, suffix: str, template: bytes | None = None) -> tuple[bytes, list[str]]:
    """The content of the report in one of the `SUFFIXES`, and notes on whatever had to be left out."""
    from textviz.export.report import html, office, slides, word

    if template is not None:  # refused before the work
        if suffix == ".html":
            raise TextvizError("report.template_for_html")
        template = office.as_document(template, suffix)
    with progress.part(0, 0.6):
        built, notes = build(project)
    if suffix == ".html":
        return html.write(built).encode(), notes
    with progress.part(0.6, 0.9):
        pictures = office.Pictures(built, _PICTURE_WIDTHS[suffix])
    if pictures.problem:
        notes.append(pictures.problem)
    return (word if suffix == ".docx" else slides).write(built, pictures, template), notes


def with_options(work: Project | TopicModel, **given: Any) -> Project:
    """With the report settings that are not None. Another preset brings its own sections, unless given."""
    project, given = Project.of(work), {name: x for name, x in given.items() if x is not None}
    if given.get("preset", project.report.preset) != project.report.preset:
        given.setdefault("sections", ("preset",))
    project = project.change(report=given)
    for name in project.report.sections:
        require_among("section", name.removeprefix("-"), ("preset", *SECTIONS))
    return project


def report(
    project: Project | TopicModel,
    *,
    title: str | None = None,
    preset: str | None = None,
    sections: Sequence[str] | None = None,
    quotes: bool | None = None,
) -> str:
    """The HTML of a report that works offline. An option that is left out is as the project says.

    project   a Project, or a TopicModel by itself
    title     by default it names the corpus
    preset    "findings", for a manager, or "paper", with methods and references
    sections  such as ["summary", "topics"]; or ["preset", "map", "-groups"] to change the preset's own
    quotes    whether it holds passages of the documents, or only single words and names
    """
    project = with_options(project, title=title, preset=preset, sections=sections, quotes=quotes)
    return report_file(project, ".html")[0].decode()


def save_report(
    project: Project | TopicModel,
    path: str | PathLike[str],
    *,
    title: str | None = None,
    preset: str | None = None,
    sections: Sequence[str] | None = None,
    quotes: bool | None = None,
    template: str | PathLike[str] | None = None,
) -> list[str]:
    """Writes a report, and returns notes on any section or picture that had to be left out.

    project   a Project, or a TopicModel by itself
    path      its suffix chooses the form: .html, .docx (Word) or .pptx (PowerPoint)
    template  your own .potx, .pptx, .dotx or .docx file, whose fonts, colours and title slide are used

    `title`, `preset`, `sections` and `quotes` are as for `report`.
    """
    project = with_options(project, title=title, preset=preset, sections=sections, quotes=quotes)
    require_type("path", path, str, PathLike)
    require_type("template", template, str, PathLike, type(None))
    if template is not None and not Path(template).is_file():
        raise TextvizError("report.template_missing", name=str(template))
    content, notes = report_file(
        project, suffix_of(Path(path)), Path(template).read_bytes() if template else None
    )
    write_file(Path(path), content)
    return notes
