"""How the topics go with several columns, each with the others held equal."""

from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from textviz.analysis.topics.effects import OTHERS, term_rows
from textviz.analysis.topics.left_out import notes_of
from textviz.checks import require_among
from textviz.exhibits.estimates import estimates, in_points
from textviz.exhibits.exhibit import ON_A_SLIDE, Behind, Exhibit, may_name_values, name_in, needed
from textviz.plots.chart import Chart
from textviz.project.project import Project
from textviz.wording import amount, in_words, listed, note, say

_MOST_PANELS, _PRINTED = 3, 12


def term_wording(table: pd.DataFrame) -> dict[str, str]:
    """What each term of `table`, from `effects`, compares."""
    found: dict[str, str] = {}
    for x in table.drop_duplicates("term").itertuples():
        if x.times:
            found[x.term] = say("topics.term_times", first=found[x.of], second=found[x.times])
            continue
        value = say("topics.other_values") if x.value == OTHERS else x.value
        form = "against" if x.against else "has" if x.value else x.unit or "number"
        found[x.term] = say(f"topics.term_{form}", column=in_words(x.column), value=value, against=x.against)
    return found


def strongest(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `table`, from `effects`, by how surely they differ from 0."""
    sureness = table["estimate"].abs() / (table["high"] - table["low"])
    ranks = pd.DataFrame({"p": table["p_adjusted"], "doubt": -sureness})
    return table.loc[ranks.sort_values(["p", "doubt"], kind="stable").index]


@dataclass(frozen=True, eq=False, kw_only=True)
class Effects(Exhibit):
    needs = ("effects",)

    terms: tuple[str, ...] = ()  # those to draw; by default the clearest of each column

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return (
            bool(project.result("chosen_columns"))
            and may_name_values(project)
            and project.result("effects") is not None
        )

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls.showing(needed(project, "effects"))

    @classmethod
    def showing(cls, table: pd.DataFrame) -> Self:
        base = note("exhibits.effects_base", n=int(table["documents"].iloc[0]))
        measure = note(f"topics.effects_of_{table['measure'].iloc[0]}")
        return cls(
            table=table,
            notes=(base, measure, *notes_of(table), note("exhibits.intervals"), note("exhibits.no_cause")),
        )

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        clear = in_points(strongest(self.table[self.table["significant"]]), "estimate")
        rows = clear.head(_PRINTED).assign(comparison=lambda x: x["term"].map(term_wording(self.table)))
        title = say("exhibits.effects_table", shown=len(rows), significant=len(clear), all=len(self.table))
        return [
            (title, rows[["topic", "topic_title", "comparison", "estimate", "low", "high", "p_adjusted"]])
        ]

    def _drawn(self) -> pd.DataFrame:
        """The rows of the terms that are drawn, the clearest first."""
        for term in self.terms:
            require_among("terms", term, self.table["term"].unique().tolist())
        ranked = strongest(self.table)
        return ranked[
            ranked["term"].isin(self.terms or ranked.drop_duplicates("column")["term"].head(_MOST_PANELS))
        ]

    def chart(self) -> Chart:
        """A panel for each term. The topics are in the order of the clearest term's estimates."""
        drawn, wording = in_points(self._drawn(), "estimate"), term_wording(self.table)
        first = drawn[drawn["term"] == drawn["term"].iloc[0]].sort_values("estimate", ascending=False)
        places = {topic: place for place, topic in enumerate(first["topic"])}
        panels = [
            estimates(
                rows.sort_values("topic", key=lambda x: x.map(places)),
                "estimate",
                say("exhibits.in_points", what=wording[term]),
            )
            for term, rows in drawn.sort_index().groupby("term", sort=False)
        ]
        return Chart("points", first["topic_title"].tolist(), panels, panels[0].name)

    def slide_chart(self) -> Chart:
        drawn = self._drawn()
        term = drawn["term"].iloc[0]
        topics = drawn.loc[drawn["term"] == term, "topic"].head(ON_A_SLIDE)
        return replace(self, table=self.table[self.table["topic"].isin(topics)], terms=(term,)).chart()

    def headline(self) -> str:
        first = self._drawn().iloc[0]
        values = {"name": name_in(first["topic_title"]), "term": term_wording(self.table)[first["term"]]}
        return (
            say("exhibits.effects_title", points=100 * first["estimate"], **values)
            if first["significant"]
            else ""
        )

    def findings(self) -> list[str]:
        """Each column has its say before any has two."""
        clear, terms = strongest(self.table[self.table["significant"]]), term_wording(self.table)
        turns = clear.groupby("column").cumcount().sort_values(kind="stable")
        return [
            say(
                f"topics.effect_on_{x.measure}",
                name=name_in(x.topic_title),
                term=terms[x.term],
                **{part: amount(100 * getattr(x, part)) for part in ("estimate", "low", "high")},
            )
            for x in clear.loc[turns.index[:3]].itertuples()
        ] or [say("exhibits.effects_none")]

    def method(self, cite: Any) -> list[str]:
        columns = listed(map(in_words, self.table["column"].unique()))
        return [say("methods.effects", columns=columns), say("methods.errors", cite=cite)]

    def chief_point(self) -> int:
        return self._drawn().index[0]

    def point_name(self, point: int) -> str:
        return f"{self.table['topic_title'][point]} ({self.table['term'][point]})"

    def behind(self, project: Project, point: int) -> list[Behind]:
        """Those that have the term's value, or more of its number, and those that they are set against."""
        model, found = project.result("counted"), self.table.loc[point]
        halves = ("later", "earlier") if found["unit"] else ("upper", "lower")
        names = [say(f"topics.half_{x}", column=found["column"]) for x in halves]
        if found["value"]:
            value = say("topics.other_values") if found["value"] == OTHERS else found["value"]
            names = [value, found["against"] or say("topics.all_others")]
        rows = term_rows(project.corpus, self.table, found["term"])
        sides = [
            Behind(model, int(found["topic"]), *x, found["column"]) for x in zip(rows, names, strict=True)
        ]
        return sides[::-1] if found["estimate"] < 0 else sides
