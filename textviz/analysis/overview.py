"""A corpus at a glance: its lengths, labels, dates and duplicates, and the report of how it was read."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textviz.ingest import scales
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import stated_unit
from textviz.ingest.decode import ENCODINGS
from textviz.ingest.origin import FileReport, Layout, Origin
from textviz.ingest.refine import Filter
from textviz.wording import say

_STEPS = np.array([1, 1.5, 2, 3, 5, 7])  # round numbers, about evenly spaced on a log scale
_MOST_PERIODS = 70
_PLAIN_NUMBER = re.compile(r"(-?(0|[1-9]\d{,8})(\.\d{1,3})?)?")  # not a code such as 007, or a long id


@dataclass(frozen=True, eq=False)
class Overview:
    """What the Corpus page shows of a corpus."""

    lengths: pd.DataFrame  # low, high (characters, inclusive), documents
    labels: pd.DataFrame  # label, documents
    dates: pd.DataFrame  # period, documents; by day, month or year
    n_stray_dates: int  # outside the `usual_span`, and so not in `dates`
    median_length: int
    n_no_answer: int
    n_dated: int
    span: tuple[str, ...]  # the first and last period of all, strays too; one if they are equal


def _lengths(lengths: np.ndarray) -> pd.DataFrame:
    edges = np.unique(np.r_[0, np.outer(10 ** np.arange(11), _STEPS).ravel().astype(np.int64)])
    places = np.searchsorted(edges, lengths, side="right") - 1
    span = np.arange(places.min(), places.max() + 1) if len(places) else places
    return pd.DataFrame(
        {"low": edges[span], "high": edges[span + 1] - 1, "documents": np.bincount(places)[span]}
    )


def usual_span(times: np.ndarray) -> tuple[float, float]:
    """The first and last of `times` without strays, which are often mistyped.

    Strays lie beyond the middle 98% by more than half its length.
    """
    first, last = np.quantile(times, [0.01, 0.99], method="nearest")
    near = times[np.abs(times - (first + last) / 2) <= last - first] if first < last else times
    return near.min(), near.max()


def _dates(dates: np.ndarray) -> tuple[pd.DataFrame, int]:
    dated = known = dates[~np.isnat(dates)]
    if len(dated):
        days = dated.astype(float)
        known = dated[days == days.clip(*usual_span(days))]
    for unit in "DMY"["DMY".index(stated_unit(known)) :]:
        periods, counts = np.unique(known.astype(f"datetime64[{unit}]"), return_counts=True)
        if not len(known) or np.ptp(periods.astype(int)) < _MOST_PERIODS:
            break
    return pd.DataFrame({"period": periods.astype(str), "documents": counts}), len(dated) - len(known)


def label_counts(corpus: Corpus) -> pd.DataFrame:
    """label and documents, for `corpus`. Numbers come in their own order, and all else largest first."""
    rows = corpus.label_rows
    table = pd.DataFrame({"label": list(rows), "documents": [len(x) for x in rows.values()]})
    numbers = scales.numbers(table["label"])
    return table if numbers is None else table.iloc[np.argsort(numbers, kind="stable")].reset_index(drop=True)


def overview(corpus: Corpus) -> Overview:
    """The lengths, labels, dates and non-answers of `corpus`."""
    dates, n_strays = _dates(corpus.dates)
    dated = corpus.dates[~np.isnat(corpus.dates)]
    ends = [str(end)[: len(dates["period"][0])] for end in (dated.min(), dated.max())] if len(dated) else []
    answers = corpus.lengths[~corpus.no_answer]
    return Overview(
        _lengths(corpus.lengths),
        label_counts(corpus),
        dates,
        n_strays,
        round(np.median(answers)) if len(answers) else 0,
        int(corpus.no_answer.sum()),
        len(dated),
        tuple(dict.fromkeys(ends)),
    )


def documents_table(corpus: Corpus, words: str = "") -> tuple[np.ndarray, pd.DataFrame]:
    """The rows of `corpus` whose text holds `words`, and their table, in which numbers sort as numbers."""
    rows = np.flatnonzero(Filter("", contains=words).keeps(corpus)) if words else np.arange(len(corpus))
    table = (corpus.take(rows) if words else corpus).table(200)
    for name in table.columns.drop(["id", "text"]):
        if all(map(_PLAIN_NUMBER.fullmatch, table[name].unique())):
            table[name] = pd.to_numeric(table[name].replace("", None), dtype_backend="numpy_nullable")
    return rows, table


def duplicates(corpus: Corpus) -> pd.DataFrame:
    """Each text that `corpus` repeats, the commonest first: doc (its first row), count, text."""
    copies = np.bincount(corpus.first_copies)
    rows = np.flatnonzero(copies > 1)
    rows = rows[np.argsort(-copies[rows], kind="stable")]
    return pd.DataFrame(
        {"doc": rows, "count": copies[rows], "text": [corpus.texts[row][:300] for row in rows]}
    )


def files_in_order(origin: Origin) -> list[FileReport]:
    """The files of `origin`: those that need attention first, and clutter last."""

    def rank(file: FileReport) -> int:
        return (3 if file.skipped.key == "ingest.clutter" else 0) if file.skipped else 1 if file.notes else 2

    return sorted(origin.report, key=rank)


def report_table(origin: Origin, files: list[FileReport]) -> pd.DataFrame:
    """A row for each of `files`, which are those of `origin`, worded in the current language."""

    def row(file: FileReport) -> tuple[object, ...]:
        remarks = [say("corpus.skipped", cause=file.skipped)] if file.skipped else list(map(str, file.notes))
        if file.split != "none":
            remarks.append(say("corpus.was_split", unit=say(f"corpus.split_{file.split}")))
        layout = Layout((), ()) if file.skipped else origin.layouts[file.layout]
        kind = f"{file.format} ({layout.name})" if layout.name else file.format
        encoding = ENCODINGS.get(file.encoding, file.encoding)
        return file.name, kind, encoding, " + ".join(layout.text), file.documents, " ".join(remarks)

    names = ["file", "file_format", "encoding", "text_column", "documents", "remarks"]
    return pd.DataFrame(map(row, files), columns=names)
