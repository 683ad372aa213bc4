"""Which exhibits a project's report and tables have."""

from collections.abc import Collection

import pandas as pd

from textviz import progress
from textviz.errors import TextvizError
from textviz.exhibits import EXHIBITS, SECTIONS, exhibit_class
from textviz.exhibits.exhibit import Exhibit
from textviz.project.project import Pin, Project

_USUAL_PARTS = {"findings": ("summary", "pins", "profiles", "methods"), "paper": ("pins", "methods")}


def shown_pins(project: Project) -> list[Pin]:
    return [pin for pin in project.pins if project.report.quotes or not pin.quotes]


def offered(project: Project) -> list[str]:
    """The sections that the project's documents and settings allow."""
    lacking = {name for name in EXHIBITS if not exhibit_class(name).is_offered(project)}
    return [name for name in SECTIONS if name not in lacking and (name != "pins" or shown_pins(project))]


def chosen_sections(project: Project) -> list[str]:
    """Those of them that its report is to have."""
    preset, named = project.report.preset, project.report.sections

    def is_usual(name: str) -> bool:
        return (
            exhibit_class(name).is_usual(project, preset)
            if name in EXHIBITS
            else name in _USUAL_PARTS[preset]
        )

    allowed = [name for name in offered(project) if f"-{name}" not in named]
    return [name for name in allowed if name in named or ("preset" in named and is_usual(name))]


def made(project: Project, names: Collection[str]) -> tuple[dict[str, Exhibit], dict[str, TextvizError]]:
    """The exhibits among `names`, in the order of the list; and why any could not be made."""
    wanted, exhibits, causes = [name for name in EXHIBITS if name in names], {}, {}
    for done, name in enumerate(wanted):
        with progress.part(done / len(wanted), (done + 1) / len(wanted)):
            try:
                exhibits[name] = exhibit_class(name).of(project)
            except TextvizError as error:
                causes[name] = error
    return exhibits, causes


def tabulated(
    project: Project, asked: Collection[str] = (), wanted: Collection[str] = ()
) -> dict[str, Exhibit]:
    """The usual exhibits of a command or a workbook, any of those `wanted`, and all of those `asked`."""
    project.result("model")  # so that a failed fit is an error, and not an empty folder
    kinds = {name: exhibit_class(name) for name in EXHIBITS}
    usual = [
        name for name, kind in kinds.items() if kind.is_offered(project) and kind.is_usual(project, "tables")
    ]
    exhibits, causes = made(project, {*usual, *asked, *wanted})
    # The user chose the columns, so they are told why those cannot serve.
    for name in [*asked, *(("drivers", "effects") if project.tables.columns else ())]:
        if name in causes:
            raise causes[name]
    return exhibits


def tables_of(exhibits: dict[str, Exhibit]) -> dict[str, pd.DataFrame]:
    """Their tables by name, and one of their bases."""
    bases = [(x.title, x.base) for x in exhibits.values() if x.notes and len(x.table)]
    tables = {name: table for x in exhibits.values() for name, table in x.tables().items()}
    return tables | {"notes": pd.DataFrame(bases, columns=["table", "base"])}


def document_tables(project: Project) -> dict[str, pd.DataFrame]:
    """The tables with a row for each document. They hold source text, and so are part of no exhibit."""
    tables = {"documents": project.result("document_table")}
    if project.loaded.origin.batches and (news := project.result("news")):
        tables["new_documents"] = news.documents(project.corpus)
    return tables
