"""A report while it is written: it turns exhibits into blocks, and numbers the tables and figures."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.passages import Passage
from textviz.exhibits.exhibit import Behind, Exhibit
from textviz.export.pins import opened, pinned_picture, title_of
from textviz.export.report.blocks import Block, Caption, Figure, Section, Table, Text
from textviz.export.report.quotes import quotation, quotes
from textviz.export.tables import as_shown, is_share, worded
from textviz.plots.lettering import cut
from textviz.plots.network.svg import network_figure
from textviz.project.project import Pin, Project
from textviz.wording import catalogue, joined, paragraph, say

MISSING = "–"
_CELL_EMS = 240  # so that any row fits on a slide
_PINNED_ROWS = 25


def _words(value: object) -> str:
    if isinstance(value, bool):
        return say("report.yes" if value else "report.no")
    return str(value).removesuffix("T00:00:00.000")  # a pinned day


def _form_of(name: str, column: pd.Series) -> Callable[[Any], str]:
    """How a column is written. Its decimal points stand in line, and its largest has three digits."""
    if column.dtype.kind not in "fiu":
        return _words
    if is_share(name):
        return "{:.1%}".format
    if name.startswith("p_"):
        return lambda p: "<0.001" if p < 0.001 else f"{p:.3f}"
    finite = column[column.abs() < math.inf]
    if (finite % 1 == 0).all():
        return ("{:.0f}" if finite.between(1000, 2200).all() else "{:,.0f}").format  # a year has no separator
    sizes = finite[finite != 0].abs()
    large, small = (math.floor(math.log10(x)) for x in (sizes.max(), max(sizes.quantile(0.25), 0.1)))
    return f"{{:z,.{max(1, 2 - large, 1 - small)}f}}".format


def _cells(rows: pd.DataFrame) -> list[tuple[str, list[str], bool]]:
    """Each column's heading, its cells, and whether they are numbers. Two bounds become one interval."""
    columns: list[tuple[str, list[str], bool]] = []
    form: Callable[[Any], str] = _words
    for (name, column), heading in zip(as_shown(rows).items(), worded(rows), strict=True):
        is_bound = name in ("low", "high") and {"low", "high"} <= set(rows) and len(columns) > 1
        form = form if is_bound else _form_of(str(name), column)  # bounds are written as their estimate is
        cells = [MISSING if gap else form(x) for x, gap in zip(column, column.isna(), strict=True)]
        if is_bound and name == "high":
            pairs = zip(columns.pop()[1], cells, strict=True)
            cells, name = (
                [b if b == MISSING else say("report.interval", low=a, high=b) for a, b in pairs],
                "interval",
            )
        if f"report.column_{name}" in catalogue():
            heading = say(f"report.column_{name}")
        columns.append(
            (cut(str(heading), 40), [cut(x, _CELL_EMS) for x in cells], column.dtype.kind in "fiu")
        )
    return columns


def capitalised(sentence: str) -> str:
    """Where it opens with an automatic name, which is in small letters. A name like "iPhone" stays."""
    return re.sub(r"^“[a-z]+\b", lambda word: word[0].title(), sentence)


def sentences(found: list[str], style: Any = "body") -> list[Text]:
    """As one paragraph, if there are any. A line may break after a hyphen, so numbers get a real minus."""
    return (
        [Text(re.sub(r"(?<![\w-])-(?=\d)", "−", paragraph(map(capitalised, found))), style)]
        if any(found)
        else []
    )


class Draft:
    def __init__(self, project: Project) -> None:
        self.project, self.is_paper = project, project.report.preset == "paper"
        self._quoted: set[str] = set()
        self._counts: Counter[str] = Counter()

    def caption(self, title: str, note: str = "", kind: str = "figure") -> Caption:
        """Only a paper numbers them. Make them in the order in which they will stand."""
        self._counts[kind] += self.is_paper
        return Caption(say(f"report.{kind}"), self._counts[kind], title, note)

    def quotes(self, behind: Behind) -> list[Text]:
        """Two that the report has not yet used, if it may quote."""
        return quotes(behind, 2, self._quoted) if self.project.report.quotes else []

    def table(self, title: str, rows: pd.DataFrame, note: str = "") -> Table:
        head, columns, numeric = zip(*_cells(rows), strict=True)
        return Table(self.caption(title, note, "table"), head, tuple(zip(*columns, strict=True)), numeric)

    def tables(self, exhibit: Exhibit, note: str) -> list[Table]:
        """One in which nothing happens has no rows, and is left out."""
        return [self.table(title, rows, note) for title, rows in exhibit.printed() if len(rows)]

    def whole(self, exhibit: Exhibit) -> tuple[Block, ...]:
        """Its findings, figures and tables. A paper names the figures and tables in its text."""
        figures = [Figure(self.caption(title, exhibit.base), chart) for title, chart in exhibit.charts()]
        shown: list[Figure | Table] = [*figures, *self.tables(exhibit, "" if figures else exhibit.base)]
        labels = [x.caption.label for x in shown if self.is_paper]
        pointer = say("report.see", labels=joined(labels, len(labels))) if labels else ""
        return (*sentences([*exhibit.findings(), pointer]), *shown)

    def _pinned(self, pin: Pin) -> Iterator[Block]:
        title, made_by = title_of(pin) if self.is_paper else "", paragraph(map(str, pin.made_by))
        yield from sentences([pin.note])
        match opened(pin):
            case Exhibit() as exhibit:
                yield from sentences([] if pin.note else exhibit.findings()[:2])
                yield Figure(self.caption(title, paragraph([exhibit.base, made_by])), exhibit.chart())
            case Passage() as passage:
                yield from quotation(passage, made_by)
            case go.Figure() as figure:
                yield Figure(self.caption(title, made_by), figure)
            case str():
                untitled = replace(pinned_picture(pin.content), title="")  # the caption has it
                yield Figure(self.caption(title, made_by), network_figure(untitled))
            case pd.DataFrame() as rows if rows.shape[1]:
                part = (
                    say("report.first_rows", shown=_PINNED_ROWS, rows=len(rows))
                    if len(rows) > _PINNED_ROWS
                    else ""
                )
                yield self.table(title, rows.head(_PINNED_ROWS), paragraph([part, made_by]))

    def pinned(self, pin: Pin, level: int) -> Section:
        return Section(title_of(pin), tuple(self._pinned(pin)), level)
