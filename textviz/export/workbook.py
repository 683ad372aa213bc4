"""All of a project's tables, as one Excel workbook."""

from contextlib import suppress

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.topics.tables import word_table
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Exhibit
from textviz.exhibits.networks import pairs_table, project_networks
from textviz.export.chosen_settings import settings_table
from textviz.export.contents import chosen_sections, document_tables, offered, tables_of, tabulated
from textviz.export.methods import methods
from textviz.export.networks import matrix_table
from textviz.export.pins import opened, title_of
from textviz.export.tables import worded, workbook_bytes
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import catalogue, say

# More weights than this would take minutes to write and to open, so each document then has its leading ones.
MOST_WEIGHTS, LEADING = 3_000_000, 3
_FIRST_SHEETS = ("topics", "word_lists", "topic_words", "quality", "documents")


def _stacked(column: str, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=[column]).reset_index(level=0)


def abridged(model: TopicModel) -> list[str]:
    """Says so, if the workbook will not hold every weight."""
    if model.doc_topic.size > MOST_WEIGHTS and model.n_topics > 2 * LEADING:
        return [say("report.abridged", n=LEADING)]
    return []


def _documents(project: Project) -> pd.DataFrame:
    model, table = project.model, project.result("document_table")
    if not abridged(model):
        return table
    table, topics = table.iloc[:, : -model.n_topics - 1], np.argsort(-model.doc_topic, kind="stable")
    for rank, column in enumerate(topics.T[:LEADING], 1):
        table[f"{say('columns.topic')} {rank}"] = pd.arrays.IntegerArray(column + 1, model.leading < 0)
        table[f"{say('columns.weight')} {rank}"] = model.doc_topic[np.arange(len(column)), column]
    return table


def _exhibits(project: Project) -> dict[str, Exhibit]:
    """Those of the commands and of the report, and a few that are quick or that the user has set up."""
    further = {"quality", *(["evolution"] if project.tables.breaks else [])}.intersection(offered(project))
    return tabulated(project, wanted=[*chosen_sections(project), *further, "coword"])


def _other_tables(project: Project, exhibits: dict[str, Exhibit]) -> dict[str, pd.DataFrame]:
    model, relevance = project.model, project.tables.relevance
    words = {model.titles[k]: word_table(model, k, 30, relevance=relevance) for k in model.shown}
    tables = {
        **document_tables(project),
        "documents": _documents(project),
        "word_lists": _stacked("topic", words),
    }
    with suppress(TextvizError):
        if project.result("network_in_use").source != "keywords":
            tables["pairs"] = pairs_table(project_networks(project))
    if "coword" in exhibits:
        tables["coword_matrix"] = matrix_table(project.result("coword"))
    return tables | {
        "labels": project.result("overview").labels,
        "vocabulary": project.result("frequencies"),
        "removed": project.result("removed_words"),
        "stop_words": pd.DataFrame({"word": sorted(project.terms.stop_words)}),
        "methods": pd.DataFrame(
            {say("sheets.methods"): [" ".join([methods(project, exhibits), *abridged(model)])]}
        ),
        "settings": settings_table(project),
    }


def sheet_title(name: str) -> str:
    return say(f"sheets.{name}" if f"sheets.{name}" in catalogue() else f"sections.{name}")


def workbook(project: Project | TopicModel) -> bytes:
    """The content of an .xlsx file with the tables of `project`, which is a Project or a TopicModel.

    Tables that depend on a query or a selection are in it if they are pinned.
    """
    project = Project.of(project)
    with progress.part(0, 0.4):
        exhibits = _exhibits(project)
    with progress.part(0.4, 0.5):
        tables = tables_of(exhibits) | _other_tables(project, exhibits)
    names = dict.fromkeys([*_FIRST_SHEETS, *tables])
    sheets = [(sheet_title(name), tables[name]) for name in names if len(tables.get(name, ()))]
    for pin in (pin for pin in project.pins if pin.kind in ("table", "exhibit")):
        content = opened(pin)
        sheets.append((title_of(pin), content.table if isinstance(content, Exhibit) else content))
    if notes := [(title_of(pin), pin.note) for pin in project.pins if pin.note]:
        sheets.append(
            (say("sections.pins"), pd.DataFrame(notes, columns=[say("project.title"), say("project.note")]))
        )
    with progress.part(0.5, 1):
        return workbook_bytes([(title, worded(table)) for title, table in sheets])
