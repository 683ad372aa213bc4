"""What the latest batch or period speaks of that earlier documents did not: subjects, and single words."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics.news import rows_with
from textviz.exhibits.exhibit import HANDFUL, Behind
from textviz.exhibits.news import Latest, latest
from textviz.plots.chart import Chart, column
from textviz.plots.theme import ACCENT, MUTED
from textviz.project.project import Project
from textviz.wording import listed, paragraph, say

_SHOWN_WORDS = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class NewSubjects(Latest):
    """Its table has the subjects and then the first words, each with its number of the latest documents."""

    themes: pd.DataFrame
    words: pd.DataFrame

    @classmethod
    def of(cls, project: Project) -> Self:
        found, base = latest(project)
        words = found.words.head(_SHOWN_WORDS)
        table = pd.DataFrame(
            {
                "name": [*found.themes["name"], *words["word"]],
                "now": [*found.themes["documents"], *words["now"]],
            }
        )
        return cls(table=table, themes=found.themes, words=found.words, notes=(base,))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"new_themes": self.themes, "new_words": self.words}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        words = self.words[["word", "before", "now"]].head(_SHOWN_WORDS)
        return [
            (say("news.themes"), self.themes[["name", "documents", "counted", "words"]]),
            (say("news.words"), words),
        ]

    def chart(self) -> Chart | None:
        if self.table.empty:
            return None
        colours = [ACCENT if point < len(self.themes) else MUTED for point in self.table.index]
        names = list(map(self.point_name, self.table.index))
        return Chart(
            "bars",
            names,
            [column(self.table, "now", colours=colours)],
            say("exhibits.new_subjects_axis"),
            "count",
        )

    def headline(self) -> str:
        titles = (
            say("exhibits.new_subjects_title", name=x.name, n=x.documents)
            for x in self.themes[self.themes["documents"] >= HANDFUL].itertuples()
        )
        return next(titles, "")

    def findings(self) -> list[str]:
        found = [
            paragraph(
                [
                    say("exhibits.new_subjects_found", name=x.name, n=x.documents),
                    say("news.counted_found", n=x.counted) if x.counted else "",
                ]
            )
            for x in self.themes.head(2).itertuples()
        ]
        if len(self.words):
            found.append(
                say("exhibits.new_words", words=listed(f"“{x}”" for x in self.words["word"].head(5)))
            )
        return found

    def method(self, cite: Any) -> list[str]:
        return [say("methods.news")]

    def point_name(self, point: int) -> str:
        name = self.table["name"][point]
        return say("exhibits.new_word", word=name) if point >= len(self.themes) else name

    def behind(self, project: Project, point: int) -> list[Behind]:
        found, model = latest(project)[0], project.result("counted")
        if point < len(self.themes):
            return [
                Behind(
                    model, -1, found.theme_rows[point], words=tuple(self.themes["words"][point].split(", "))
                )
            ]
        word = self.table["name"][point]
        return [Behind(model, -1, rows_with(model.terms, word, found.latest), words=(word,))]
