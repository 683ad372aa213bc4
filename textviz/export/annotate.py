"""The user's own table with topics, predicted labels or orientation, as a DataFrame or a file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.analysis.annotate import SourceRows, label_columns, orientation_columns, topic_columns
from textviz.analysis.classify.labeller import Labeller
from textviz.analysis.orientation import Orientation
from textviz.checks import require_among, require_type
from textviz.errors import TextvizError
from textviz.export.own_workbook import with_columns
from textviz.export.tables import csv_bytes, workbook_bytes
from textviz.ingest.columns import unique
from textviz.ingest.corpus import Corpus
from textviz.ingest.files import Source
from textviz.ingest.origin import ReadOptions
from textviz.ingest.read import content_of, load
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.wording import say

Found = TopicModel | Labeller | Orientation
Added = dict[str, ArrayLike]
FORMS = ("xlsx", "csv")
_RESULTS = {"topics": "model", "labels": "labeller", "orientation": "word_orientation"}


def annotate(
    work: TopicModel | Project | Labeller | Orientation,
    *,
    add: str | None = None,
    documents: Corpus | None = None,
    typed: bool = True,
) -> pd.DataFrame:
    """The table that was read, with all its rows, columns and index, and new columns after them.

    work       a TopicModel adds topic_number (from 1), topic_name, topic_weight, topic_clear and topic_note,
               then 1 or 0 for each topic and theme, and their tones where there are any;
               a Labeller adds predicted, margin and predicted_note;
               an Orientation adds orientation and orientation_note
    add        which of these a Project adds: "topics" (the default), "labels" or "orientation"
    documents  for labels: a new Corpus, whose table is labelled instead of the unlabelled rows
    typed      whether a file's numbers and dates come back as such, and not as the text that was read

    The note says why a row has no result. A name that the table already has gets a number: "topic_name (2)".
    """
    require_type("work", work, TopicModel, Project, Labeller, Orientation)
    if isinstance(work, Project):
        require_among("add", add or "topics", _RESULTS)
        work, loaded = work.result(_RESULTS[add or "topics"]), work.loaded
    elif add is not None:
        raise TextvizError("annotate.add_needs_project")
    else:
        loaded = None
    rows, added = _added(work, loaded, documents)
    return rows.table(added, typed)


def _added(found: Found, loaded: Corpus | None, documents: Corpus | None) -> tuple[SourceRows, Added]:
    """The user's rows, and the new columns for what was `found` in a corpus that was read as `loaded`."""
    if documents is not None:
        require_type("documents", documents, Corpus)
        if not isinstance(found, Labeller):
            raise TextvizError("annotate.documents_need_labels")
        rows = SourceRows(documents)
        return rows, label_columns(found.label(documents), rows)
    if isinstance(found, Labeller):
        rows = SourceRows(found.features.terms.corpus, loaded)
        return rows, label_columns(found.label_unlabelled(), rows)
    rows = SourceRows(found.terms.corpus, loaded)
    if isinstance(found, Orientation):
        return rows, orientation_columns(found, rows)
    return rows, topic_columns(found, rows)


def _in_own_workbook(source: Corpus, added: Added, file: Source) -> bytes | None:
    """The XLSX `file` with the `added` columns; None unless `source` is just what it holds now."""
    report, options = source.origin.report, replace(source.origin.options, split="none")
    if len(report) != 1 or not (report[0].header and report[0].name.lower().endswith(".xlsx")):
        return None
    upload = (report[0].name, content_of([file], report[0].name))
    if report[0].format != "XLSX" or not upload[1]:
        return None
    again = load([upload], options)
    if again.texts != source.texts or not np.array_equal(again.rows, source.rows):
        return None
    names = unique([*source.columns, *added])[len(source.columns) :]
    table = pd.DataFrame(added).astype(object)
    if sheet := report[0].sheet:
        of_sheet, headers = [sheet] * len(source), {sheet: report[0].header}
    else:
        of_sheet = source.column([x for x in source.columns if x.partition(" (")[0] == "sheet"][-1]).tolist()
        alone = {
            x: load([upload], ReadOptions(sheet=(("", x),), header=options.header)) for x in set(of_sheet)
        }
        headers = {x: corpus.origin.report[0].header or 0 for x, corpus in alone.items()}
    sheets: dict[str, dict[int, list[Any]]] = {x: {header: names} for x, header in headers.items()}
    cells = table.where(table.notna() & (table != ""), None).to_numpy().tolist()
    for sheet, row, values in zip(of_sheet, source.rows.tolist(), cells, strict=True):
        sheets[sheet][row] = values
    return with_columns(upload[1], sheets)


def annotated_bytes(
    found: Found, loaded: Corpus, form: str, documents: Corpus | None = None, files: Sequence[Source] = ()
) -> bytes:
    """The table of `annotate` as a file in one of FORMS. An index of the user's becomes the first columns.

    If the `files` that were read are one XLSX file, that comes back as it is, with the new columns.
    """
    rows, added = _added(found, loaded, documents)
    if form == "xlsx" and len(files) == 1 and (own := _in_own_workbook(rows.source, added, files[0])):
        return own
    table = rows.table(added, typed=form == "xlsx")
    if table.index.name is not None or not table.index.equals(pd.RangeIndex(len(table))):
        table = table.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, x)).strip() if isinstance(x, tuple) else str(x) for x in table.columns]
    table = table.set_axis(unique(names), axis=1)
    if form == "csv":
        return csv_bytes(table, exact=True)
    sheets = [(say("annotate.sheet"), table)]
    if lost := what_is_lost(rows.source):
        sheets.append((say("sheets.notes"), pd.DataFrame({say("sheets.notes"): [lost]})))
    return workbook_bytes(sheets, exact=True)


def what_is_lost(source: Corpus) -> str:
    """Says what a table lacks that is made from `source` without its file; "" if it lacks nothing."""
    report = source.origin.report
    lost = [say("annotate.rebuilt")] if any(file.sheets for file in report) else []
    if len(report) == 1 and (report[0].header or 0) > 1:
        lost.append(say("annotate.moved_up", row=report[0].header))
    return " ".join(lost)
