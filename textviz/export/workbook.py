"""All of a project's tables, as one Excel workbook."""

from contextlib import suppress

import numpy as np
import pandas as pd

from textviz import progress
from textviz.analysis.topics.tables import word_table
from textviz.errors import TextvizError
from textviz.export.methods import methods, settings_table
from textviz.export.networks import project_networks
from textviz.export.pins import opened
from textviz.export.tables import as_shown, worded, workbook_bytes
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import say

# More weights than this would take minutes to write and to open, so each document then has its leading ones.
MOST_WEIGHTS, LEADING = 3_000_000, 3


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


def _if_possible(project: Project, name: str) -> pd.DataFrame | None:
    """A corpus without dates has no trends, for instance."""
    with suppress(TextvizError):
        return project.result(name)
    return None


def _tables(project: Project) -> dict[str, pd.DataFrame | None]:
    model, relevance, pairs = project.model, project.tables.relevance, None
    words = {model.titles[k]: word_table(model, k, 30, relevance=relevance) for k in model.shown}
    with progress.part(0, 0.5), suppress(TextvizError):
        pairs = _stacked(
            "label", {title: network.edges for title, network in project_networks(project).values()}
        )
    with progress.part(0.5, 1):
        quality = project.result("quality")
    return {
        "topics": project.result("topic_table"),
        "topic_words": _stacked("topic", words),
        "quality": quality,
        "documents": _documents(project),
        "trends": _if_possible(project, "trends"),
        "movers": _if_possible(project, "movers"),
        "groups": _if_possible(project, "groups") if project.has_groups else None,
        "labels": project.result("overview").labels,
        "pairs": pairs,
        "vocabulary": project.result("frequencies"),
        "removed": project.result("removed_words"),
        "stop_words": pd.DataFrame({"word": sorted(project.terms.stop_words)}),
        "methods": pd.DataFrame({say("report.methods"): [" ".join([methods(project), *abridged(model)])]}),
        "choices": settings_table(project),
    }


def workbook(project: Project | TopicModel) -> bytes:
    """The content of an .xlsx file with the tables of `project`, which is a Project or a TopicModel.

    Tables that depend on a query or a selection are in it if they are pinned.
    """
    project = Project.of(project)
    with progress.part(0, 0.5):
        tables = {name: x for name, x in _tables(project).items() if x is not None and len(x)}
    sheets = [(say(f"report.{name}"), worded(as_shown(x))) for name, x in tables.items()]
    sheets += [(pin.title, opened(pin)) for pin in project.pins if pin.kind == "table"]
    if notes := [(pin.title, pin.note) for pin in project.pins if pin.note]:
        sheets += [
            (say("report.pins"), pd.DataFrame(notes, columns=[say("project.title"), say("project.note")]))
        ]
    with progress.part(0.5, 1):
        return workbook_bytes(sheets)
