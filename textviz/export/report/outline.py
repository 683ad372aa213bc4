"""The report that a project's settings describe."""

import re
from pathlib import PurePath

from textviz import progress
from textviz.exhibits import SECTIONS
from textviz.export import methods
from textviz.export.chosen_settings import setting_name, settings_table
from textviz.export.contents import chosen_sections, made
from textviz.export.report import findings, paper
from textviz.export.report.blocks import Report, Section
from textviz.export.report.draft import Draft
from textviz.project.project import Project
from textviz.wording import calling_documents, in_words, joined, say


def usual_title(project: Project) -> str:
    name, files = project.loaded.name, project.loaded.origin.files
    if files and name.startswith(files[0]):  # or else it was given another name
        files += tuple(batch.name for batch in project.loaded.origin.batches)
        stems = [in_words(PurePath(file.removesuffix(".gz")).stem) for file in files]
        shared = [word for word in stems[0].split() if all(word in stem.split() for stem in stems)]
        name = " ".join(shared) or joined(stems, 2)
    return say("report.title_of", name=name) if name else say("report.title")


def noun_for(project: Project) -> str:
    """What Findings call the rows of a table of opinions; "" for other documents, and in a paper."""
    origin = project.corpus.origin
    is_table = all(x.split == "none" for x in origin.report) and not any(
        x.is_prose or x.has_turns for x in origin.layouts
    )
    if project.report.preset == "paper" or not is_table or not project.result("holds_opinion"):
        return ""
    names = [project.loaded.name, *(name for x in origin.layouts for name in x.text)]
    return "review" if re.search("review|评论|评价|点评", " ".join(names), re.IGNORECASE) else "comment"


def _subtitle(project: Project) -> str:
    """It names any filter, as a reader would otherwise take the counts for the whole file's."""
    parts = [say("report.size", documents=len(project.corpus), topics=len(project.result("counted").shown))]
    if dates := methods.date_range(project, strays=False):
        parts.append(say("report.dated", **dates))
    return " · ".join(filter(None, [*parts, methods.chosen(project)]))


def build(project: Project) -> tuple[Report, list[str]]:
    """The report, and notes on the sections that the user named in vain."""
    with progress.part(0, 0.2):
        project.result("model")
    with calling_documents(noun_for(project)):
        return _written(project)


def _written(project: Project) -> tuple[Report, list[str]]:
    with progress.part(0.2, 0.9):
        names = chosen_sections(project)
        exhibits, causes = made(project, names)
    notes = [
        say(
            "report.left_out",
            section=say(f"sections.{name}"),
            cause=causes.get(name) or say("report.no_data"),
        )
        for name in SECTIONS
        if name in project.report.sections and (name in causes or name not in names)
    ]
    draft = Draft(project)
    sections = (paper if draft.is_paper else findings).sections(draft, exhibits, names)
    if "settings" in names and len(changed := settings_table(project)):
        table = draft.table(
            say("report.settings_table"), changed.assign(setting=changed["setting"].map(setting_name))
        )
        sections.append(Section(say("sections.settings"), (table,), anchor="settings"))
    title = project.report.title.strip() or usual_title(project)
    return Report(title, _subtitle(project), draft.is_paper, tuple(sections)), notes
