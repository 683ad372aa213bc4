"""An exhibit: one result, with all that is ever said of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from textviz.errors import TextvizError
from textviz.models.independence import documents_of
from textviz.models.topic_model import TopicModel
from textviz.plots.chart import Chart, drawn
from textviz.plots.theme import source_of, with_source
from textviz.project.project import Project
from textviz.wording import Note, catalogue, note, paragraph, say

ON_A_SLIDE = 10  # bars that can be taken in at a glance
_FINDINGS = 3  # that are put in words; a table has the others
HANDFUL = 20  # with fewer documents, one of them moves a share by over five points


class Behind(NamedTuple):
    """Documents behind a point: those among `rows` that `topic` counts, or all of them if it is -1."""

    model: TopicModel
    topic: int
    rows: np.ndarray | None = None  # by default, among all documents
    name: str = ""  # where a point has several such lists
    column: str = ""  # whose value is shown with each
    words: tuple[str, ...] = ()  # to mark in place of the topic's own
    lean: int = 0  # -1 or 1, where complaints or praise are the better quotes


@dataclass(frozen=True, eq=False, kw_only=True)
class Exhibit:
    """The figure and the words are made from the record's fields, and from nothing else.

    The fields are DataFrames, Notes, plain values and tuples of those, with nothing worded. So a pin can keep
    the record, and show it later in either language. A point is a label in the index of `table`.
    """

    needs: ClassVar[tuple[str, ...]] = ()  # the results that `of` reads, for which a page shows progress
    # Where it stands unasked: in "findings", in a "paper", and among the "tables" of commands and workbooks.
    places: ClassVar[tuple[str, ...]] = ("findings", "paper", "tables")

    table: pd.DataFrame
    notes: tuple[Note, ...] = ()  # its base, and then whatever was left out

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        """Whether a report can have it, as far as can be told at once."""
        return True

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place in cls.places

    @classmethod
    def of(cls, project: Project) -> Self:
        """Raises a TextvizError that says why, if the project does not have what it needs."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @property
    def title(self) -> str:
        """What its figure and its table show."""
        return say(f"titles.{self.name}" if f"titles.{self.name}" in catalogue() else f"sections.{self.name}")

    @property
    def base(self) -> str:
        """The small print under its figure and its table."""
        return paragraph(map(str, self.notes))

    def tables(self) -> dict[str, pd.DataFrame]:
        """All its numbers, by the names of their files. "sheets.NAME" or "sections.NAME" words each."""
        return {self.name: self.table}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        """The tables that a report prints, each with its title: only the rows and columns worth reading."""
        return [(self.title, self.table)]

    def chart(self) -> Chart | go.Figure | None:
        """Its figure. A Chart needs no browser, and can be edited in Word and PowerPoint."""
        return None

    def charts(self) -> list[tuple[str, Chart | go.Figure]]:
        """The figures of a paper, each with its title."""
        return [] if (chart := self.chart()) is None else [(self.title, chart)]

    def telling(self) -> pd.DataFrame:
        """The rows that are findings, the chief one first. Each has a topic, and gets a `sentence`."""
        return pd.DataFrame()

    def sentence(self, row: Any, form: str) -> str:
        """One of the `telling` rows in words. The `form` is "title", for a slide, or "found"."""
        raise NotImplementedError

    def nothing(self) -> str:
        """What is said where no row is `telling`."""
        return ""

    def headline(self) -> str:
        """Its first finding, short enough for a slide's title; or "" where it shows nothing."""
        return next((self.sentence(row, "title") for row in self.telling().itertuples()), "")

    def slide_chart(self) -> Chart | None:
        """The chart that shows its headline."""
        return chart if isinstance(chart := self.chart(), Chart) else None

    def findings(self) -> list[str]:
        """Sentences on what it shows, the chief one first; or one that says that it shows nothing."""
        found = [self.sentence(row, "found") for row in self.telling().head(_FINDINGS).itertuples()]
        return list(filter(None, found or [self.nothing()]))

    def about_topic(self, topic: int) -> str:
        """A sentence for the topic's own page in a report, or ""."""
        return next((self.sentence(x, "found") for x in self.telling().itertuples() if x.topic == topic), "")

    def method(self, cite: Any) -> list[str]:
        """Sentences for a methods section. `say` is given `cite` to fill "{cite[blei2003]}"."""
        return []

    def chief_point(self) -> int | None:
        """The point that its headline speaks of. A page opens on it, and a slide quotes its documents."""
        return next(iter([*self.telling().index, *self.table.index[:1]]), None)

    def point_name(self, point: int) -> str:
        return self.table["topic_title"][point]

    def behind(self, project: Project, point: int) -> list[Behind]:
        """The documents behind a point: one list, or one for each side of a comparison."""
        return [Behind(project.result("counted"), int(self.table["topic"][point]))]

    def figure(self, chart: Chart | go.Figure | None = None, **layout: Any) -> go.Figure:
        """Its `chart` for the screen. Saved, it has this table and base; pinned, this record."""
        if (chart := chart or self.chart()) is None:
            raise TextvizError("exhibits.no_figure", name=self.name)
        made = drawn(chart, self.table, self.base, **layout) if isinstance(chart, Chart) else chart
        return with_source(made, replace(source_of(made), exhibit=self))


def needed(project: Project, name: str) -> Any:
    """A result that is None where the project does not have what it needs."""
    if (result := project.result(name)) is None:
        raise TextvizError("report.no_data")
    return result


def base_notes(project: Project, n: int, more: Iterable[Note] = ()) -> tuple[Note, ...]:
    """Says that shares are of `n` documents, and how many documents without an answer are left out."""
    blank = int((~documents_of(project.corpus).sums(project.model.answered).astype(bool)).sum())
    base = note("exhibits.base_answered", n=n, blank=blank) if blank else note("exhibits.base", n=n)
    return (base, *more)


def name_in(title: str) -> str:
    """A topic's title without its number, for a sentence."""
    return title.partition(". ")[2]


def is_dated(project: Project) -> bool:
    dates = project.corpus.dates[~np.isnat(project.corpus.dates)]
    return len(dates) > 0 and dates.min() < dates.max()


def can_refit(project: Project) -> bool:
    """Whether its method can be fitted again with any number of topics."""
    return project.model.settings.method not in ("labeled_lda", "hdp", "codebook", "mentions")


def refits_quickly(project: Project) -> bool:
    """Whether the exhibits that fit further models take only seconds."""
    terms, settings = project.terms, project.model.settings.in_effect()
    is_small = len(terms) <= 5000 and terms.lengths.sum() <= 200_000
    return (
        is_small and settings.inference == "fast" and settings.method not in ("hdp", "codebook", "mentions")
    )


def may_name_values(project: Project) -> bool:
    """Whether a report may print the chosen columns' values, which could be the source text itself."""
    texts = {name for layout in project.corpus.origin.layouts for name in (*layout.text, *layout.questions)}
    return project.report.quotes or texts.isdisjoint(project.result("chosen_columns"))
