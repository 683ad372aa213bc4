"""The plain blocks that a report is built of. Each form is written from these alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import plotly.graph_objects as go

from textviz.plots.chart import Chart
from textviz.plots.theme import xml_safe
from textviz.wording import say

INK, GREY, RULE, ACCENT = "#1C2530", "#5B6673", "#D5DBE1", "#0067A3"
TextStyle = Literal["body", "lead", "point", "aside", "note", "quote", "source", "reference"]
Span = tuple[int, int, str]  # start, end, and "bold", "italic" or "raised"


def _writable(value: Any) -> Any:
    """Text on one line and without control characters. Its length stays, so that spans still fit."""
    if isinstance(value, str):
        return xml_safe(re.sub(r"\s", " ", value))
    return tuple(map(_writable, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class _Writable:
    def __post_init__(self) -> None:
        for x in fields(self):
            object.__setattr__(self, x.name, _writable(getattr(self, x.name)))


@dataclass(frozen=True)
class Text(_Writable):
    text: str
    style: TextStyle = "body"
    spans: tuple[Span, ...] = ()

    def runs(self) -> Iterator[tuple[str, str]]:
        """Each stretch of the text, with its span's kind or ""."""
        pieces, done = [], 0
        for start, end, kind in sorted(self.spans):
            if start >= done:
                pieces += [(self.text[done:start], ""), (self.text[start:end], kind)]
                done = end
        pieces.append((self.text[done:], ""))
        return ((re.sub(" +", " ", piece), kind) for piece, kind in pieces if piece)


@dataclass(frozen=True)
class Caption(_Writable):
    kind: str  # "Figure" or "Table", in the report's language
    number: int  # 0 where figures and tables have no numbers
    title: str
    note: str = ""  # stands below

    @property
    def label(self) -> str:
        return f"{self.kind} {self.number}"

    def __str__(self) -> str:
        return say("report.caption", label=self.label, title=self.title) if self.number else self.title


@dataclass(frozen=True)
class Table(_Writable):
    caption: Caption
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]  # such columns stand to the right, and never break across lines

    def untitled(self) -> "Table":
        """For where a heading already says what it is."""
        return replace(self, caption=replace(self.caption, title=""))


@dataclass(frozen=True, eq=False)
class Figure:
    caption: Caption
    chart: Chart | go.Figure

    @property
    def editable(self) -> Chart | None:
        """The chart, if Word and PowerPoint can draw it themselves. Of any other they get a picture."""
        chart = self.chart
        return chart if isinstance(chart, Chart) and chart.kind != "heat" and not chart.has_panels else None


Block = Text | Table | Figure


@dataclass(frozen=True)
class Section(_Writable):
    heading: str
    blocks: tuple[Block, ...] = ()
    level: int = 1
    anchor: str = ""
    new_page: bool = False


@dataclass(frozen=True)
class Report(_Writable):
    title: str
    subtitle: str
    is_paper: bool  # set as a manuscript: serif type, black headings and three-line tables
    sections: tuple[Section, ...]

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]
