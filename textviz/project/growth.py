"""What the user is told of added documents, and a new project for documents that are not to be added."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.ingest.refine import refine
from textviz.models.topic_model import TopicModel
from textviz.project.project import SETTINGS, Project
from textviz.wording import Note, note

if TYPE_CHECKING:
    from textviz.analysis.topics.news import News

_FEW_UNKNOWN = 0.05  # of a batch's documents may have no known word, without a note


def batch_notes(project: Project) -> list[Note]:
    """What the user should know of the batch that was added last."""
    loaded, corpus, batch = project.loaded, project.corpus, project.loaded.origin.batches[-1]
    notes, in_use = list(batch.notes), corpus.batches == batch.number
    total = len(np.unique(loaded.whole_rows[loaded.batches == batch.number]))
    if left_out := total - len(np.unique(corpus.whole_rows[in_use])):
        notes.append(note("batches.filtered", count=left_out, total=total))
    if terms := project.results.get("terms"):
        unknown, size = int((~terms.filled & ~corpus.no_answer)[in_use].sum()), int(in_use.sum())
        if unknown > _FEW_UNKNOWN * size:
            notes.append(note("batches.no_words", count=unknown, total=size))
    return notes


def with_settings_of(project: Project, new: Corpus) -> Project:
    """A project on the `new` documents with the settings of `project`, and nothing that names a document."""
    refinement = replace(project.refinement, added_labels=(), only_ids=()).carried(new, new)
    for wider in (refinement, replace(refinement, since="", until=""), type(refinement)()):
        with suppress(TextvizError):  # last month's dates may leave nothing of this month's file
            corpus = refine(new, wider)
            break
    edits = [edit for edit in project.edits if not edit.documents]
    kept: dict[str, Any] = {name: getattr(project, name) for name in SETTINGS} | {"refinement": wider}
    if project.encoded is not None and project.encoded.can_encode:
        kept["encoded"] = project.encoded.take(np.arange(0))  # the sentence model, and none of the texts
    return Project(new, edits=tuple(edits), results={"corpus": corpus}, **kept)


def whats_new(work: Project | TopicModel, *, period: str | None = None, every: int = 1) -> "News":
    """What the latest batch of documents brought or, where none was added, the latest period.

    work    a Project, or a TopicModel
    period  "day", "week", "month", "quarter", "year" or "decade": compares periods, even if there are batches
    every   how many periods make one
    """
    from textviz.analysis.topics.news import news

    project = Project.of(work)
    usual = project.result("news") if period is None and every == 1 else None
    return usual or news(project.model, period, every)
