"""The user's own table with topics, predicted labels or orientation, as a DataFrame or a file."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from numpy.typing import ArrayLike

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
from textviz.models.fitted import is_clear
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project
from textviz.text.tone import NEUTRAL, holds_opinion
from textviz.wording import say

Found = TopicModel | Labeller | Orientation
Added = dict[str, ArrayLike]
_RESULTS = {"topics": "model", "labels": "labeller", "orientation": "word_orientation"}
_WHOLE = r"0|-?[1-9]\d{0,14}"  # not 007, nor more digits than a spreadsheet keeps
_DECIMAL = r"-?(0|[1-9]\d{0,14})(\.\d+)?(e[-+]\d\d)?"
_DATE = r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?"
_LONGEST_VALUE = 24  # characters; a column that begins with more is prose


def _as_numbers(filled: pd.Series) -> pd.Series | None:
    if filled.str.fullmatch(_WHOLE).all():
        return filled.astype("Int64")
    if not filled.str.fullmatch(_DECIMAL).all():
        return None
    numbers = filled.astype(float)
    # 1.10 is a price among 2.25 and 3.00, but a section among 1.9 and 1.11.
    same_decimals = filled.str.partition(".")[2].str.len().nunique() == 1
    unchanged = (x in (repr(y), f"{y:.15g}") for x, y in zip(filled.tolist(), numbers.tolist(), strict=True))
    return numbers if (same_decimals and filled.str.len().max() <= 16) or all(unchanged) else None


def _typed(cells: pd.Series) -> pd.Series:
    """A file's column as numbers, dates or truth values, if all its cells are such and none would change."""
    cells = cells.astype("str")
    filled = cells[cells.notna() & (cells != "")]
    if filled.empty or len(filled.iloc[0]) > _LONGEST_VALUE:
        return cells
    found = _as_numbers(filled)
    if filled.isin(["True", "False"]).all() or filled.isin(["TRUE", "FALSE"]).all():
        found = filled.str.startswith("T").astype("boolean")
    elif filled.str.fullmatch(_DATE).all():
        found = pd.to_datetime(filled, format="ISO8601", errors="coerce")
    return cells if found is None or found.isna().any() else found.reindex(cells.index)


class SourceRows:
    """The rows of the user's table, and the row that each document in use came from.

    corpus  the documents in use
    loaded  the corpus before any refinement, if it is known
    """

    def __init__(self, corpus: Corpus, loaded: Corpus | None = None) -> None:
        loaded = corpus if loaded is None else loaded
        self.corpus, self.of = corpus, corpus.whole_rows
        self.source = loaded if loaded.whole is None else loaded.whole
        if corpus.whole is None and corpus.ids != loaded.ids:  # refined by the first release: only ids tell
            row_of = dict(zip(loaded.ids, loaded.whole_rows.tolist(), strict=True))
            self.of = np.array([row_of[x if x in row_of else x.rpartition("-")[0]] for x in corpus.ids])
        self.n_pieces = np.bincount(self.of, minlength=len(self.source))

    def mean(self, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """For each row, the mean of its documents' `values`, weighted by their `sizes`; 0 without any."""
        totals = np.bincount(self.of, sizes, len(self.source))[self.of]
        shares = np.divide(sizes, totals, out=np.zeros(len(sizes)), where=totals > 0)
        shape = (len(self.source), len(sizes))
        return sp.csr_matrix((shares, (self.of, np.arange(len(sizes)))), shape) @ values

    def any(self, documents: np.ndarray) -> np.ndarray:
        """For each row, whether any of its documents is among `documents`, a mask or their numbers."""
        return np.bincount(self.of[documents], minlength=len(self.source)) > 0

    def notes(self, found: np.ndarray, **others: np.ndarray) -> np.ndarray:
        """Why a row has no result, and whether it is a copy. `others` are more reasons, with their masks."""
        in_use = self.n_pieces > 0
        reasons = {"left_out": ~in_use, **others, "empty": ~found & self.source.no_answer, "no_words": ~found}
        worded = [say(f"annotate.{reason}") for reason in reasons]
        notes = np.select(list(reasons.values()), worded, "").astype(object)
        for row in np.flatnonzero(self.source.is_duplicate):
            notes[row] = "; ".join(filter(None, [notes[row], say("annotate.duplicate")]))
        return notes

    def _places(self) -> np.ndarray:
        """Each row's place once the blank rows that were skipped in reading a file are back."""
        source, report = self.source, self.source.origin.report
        is_complete = sum(file.documents for file in report) in (0, len(source))
        is_reordered = (np.diff(source.rows) < 0).sum() >= sum(len(file.sheets) or 1 for file in report)
        if not is_complete or source.origin.index or is_reordered:
            return np.arange(len(source))
        headers = np.array([*(-1 if x.header is None else x.header for x in report), -1])[source.files]
        steps = np.diff(source.rows, prepend=0)
        starts = (steps <= 0) | (np.diff(source.files, prepend=-2) != 0)  # of a file or a sheet
        steps = np.maximum(np.where(starts, source.rows - headers, steps), 1)
        # A gap in an added batch may be a row that the project already had.
        return np.cumsum(np.where((headers < 0) | (source.batches > 0), 1, steps)) - 1

    def table(self, added: Mapping[str, ArrayLike], typed: bool) -> pd.DataFrame:
        """The user's table, then the `added` columns, of which one holds the notes."""
        table, own = self.source.source_table(), pd.DataFrame(added)
        index, places = table.index, self._places()
        table = table.reset_index(drop=True)
        if places[-1] >= len(places):
            index = pd.RangeIndex(places[-1] + 1)
            table, own = (x.set_axis(places).reindex(index) for x in (table, own))
            own = own.fillna({next(x for x in added if x.endswith("_note")): say("annotate.blank_row")})
        if typed and self.source.frame is None and self.source.origin.layouts:
            table = pd.DataFrame({name: _typed(cells) for name, cells in table.items()})
        theirs = list(dict.fromkeys(map(str, [*table.columns.get_level_values(0), *index.names])))
        with warnings.catch_warnings(action="ignore", category=pd.errors.PerformanceWarning):  # of 100 codes
            for name, (_, cells) in zip(unique([*theirs, *own])[len(theirs) :], own.items(), strict=True):
                table[name] = cells
        return table.set_axis(index)


def _marks(model: TopicModel, rows: SourceRows) -> list[tuple[str, ArrayLike]]:
    """For each topic and theme, 1 or 0 in the rows that have an answer; then any tones."""
    themes = {topic.theme for topic in model.topics} - {""}
    upper = model.by_theme
    levels = [(model, k, model.names[k]) for k in model.shown]
    levels += [
        (upper, k, say("annotate.theme", name=x.name))
        for k, x in enumerate(upper.topics)
        if x.name in themes and not x.theme
    ]
    unanswered = ~rows.any(model.answered)
    marks: list[tuple[str, ArrayLike]] = [
        (name, pd.arrays.IntegerArray(rows.any(x.members[:, k]).astype(np.int64), unanswered))
        for x, k, name in levels
    ]
    if not (model.is_of_mentions and holds_opinion(model.terms)):
        return marks
    words = np.array([None, *(say(f"annotate.{x}") for x in ("neutral", "praise", "complaint", "mixed"))])
    for level, k, name in levels:
        own = level.passages.topics == k
        raised, praise, complaint = (
            rows.any(level.passages.rows[own & x])
            for x in (True, level.tones >= NEUTRAL, level.tones <= -NEUTRAL)
        )
        marks.append((say("annotate.tone", name=name), words[raised * (1 + praise + 2 * complaint)]))
    return marks


def _topic_columns(model: TopicModel, rows: SourceRows) -> Added:
    """A row that was split has the mean of its pieces' weights, by their numbers of words."""
    has_topic = model.leading >= 0
    weights = rows.mean(model.doc_topic, np.maximum(model.terms.lengths, 1) * has_topic)
    leading, clear, found = weights.argmax(1), is_clear(weights), rows.any(has_topic)
    alone = rows.n_pieces[rows.of] == 1  # these are counted exactly as the model counts them
    leading[rows.of[alone]], clear[rows.of[alone]] = model.leading[alone], model.clear[alone]
    columns = {
        "topic_number": pd.arrays.IntegerArray(leading + 1, ~found),
        "topic_name": pd.array(model.names, "str").take(np.where(found, leading, -1), allow_fill=True),
        "topic_weight": np.where(found, weights[np.arange(len(leading)), leading], np.nan).round(6),
        "topic_clear": pd.array(clear & found, "boolean"),
    }
    if model.mentions is not None:
        counted = rows.mean(model.members.astype(float), np.ones(len(rows.of))) > 0
        columns["topic_all"] = ["; ".join(map(str, np.flatnonzero(row) + 1)) for row in counted]
    marks = _marks(model, rows)
    names = unique([*columns, "topic_note", *(name for name, _ in marks)])[len(columns) + 1 :]
    unmentioned = rows.any(model.answered) & ~found & model.is_of_mentions
    notes = rows.notes(found, unmentioned=unmentioned)
    return columns | {"topic_note": notes} | {name: x for name, (_, x) in zip(names, marks, strict=True)}


def _label_columns(predictions: pd.DataFrame, rows: SourceRows) -> Added:
    """`predictions` are a Labeller's. A split row has the prediction that covers most of its text."""
    documents = predictions.index.to_numpy()
    pieces = predictions[["predicted", "margin"]].assign(row=rows.of[documents])
    pieces = pieces.assign(size=rows.corpus.lengths[documents]).dropna(subset="margin")
    pieces["margin"] *= pieces["size"]
    votes = pieces.groupby(["row", "predicted"], sort=False).sum().reset_index("predicted")
    votes = votes.sort_values("size", ascending=False, kind="stable")
    best = votes[~votes.index.duplicated()].reindex(range(len(rows.source)))
    return {
        "predicted": best["predicted"].array,
        "margin": (best["margin"] / best["size"]).to_numpy(float).round(6),
        "predicted_note": rows.notes(best["size"].notna().to_numpy(), labelled=~rows.any(documents)),
    }


def _orientation_columns(scored: Orientation, rows: SourceRows) -> Added:
    """A row's score is the mean over all its words, however it was split."""
    found = rows.any(scored.terms.filled)
    scores = rows.mean(np.nan_to_num(scored.doc_scores), scored.terms.lengths)
    return {"orientation": np.where(found, scores, np.nan).round(6), "orientation_note": rows.notes(found)}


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
        return rows, _label_columns(found.label(documents), rows)
    if isinstance(found, Labeller):
        rows = SourceRows(found.features.terms.corpus, loaded)
        return rows, _label_columns(found.label_unlabelled(), rows)
    rows = SourceRows(found.terms.corpus, loaded)
    if isinstance(found, Orientation):
        return rows, _orientation_columns(found, rows)
    return rows, _topic_columns(found, rows)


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
    """The table of `annotate` in the `form` "xlsx" or "csv". The user's index becomes the first columns.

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
