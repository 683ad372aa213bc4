"""How far the counts were checked against the text."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from textviz.exhibits.agreement import Agreement
from textviz.exhibits.exhibit import Exhibit
from textviz.project.project import Project
from textviz.wording import note, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Checks(Exhibit):
    needs = ("checks",)

    n_topics: int
    were_made: bool  # though none may hold any longer

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        """Corrected counts give each topic's precision too, unless more were read for one topic alone."""
        return not Agreement.is_offered(project) or any(len(x.topics) == 1 for x in project.topic_checks)

    @classmethod
    def of(cls, project: Project) -> Self:
        table = project.result("checks")
        added = int(table["added_since"].sum())
        notes = (note("report.checks_note"), *([note("report.checked_before", n=added)] if added else []))
        return cls(
            table=table,
            notes=notes,
            n_topics=len(project.result("at_level").shown),
            were_made=bool(project.topic_checks),
        )

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [(say("report.checks_table"), self.table.drop(columns="added_since"))]

    def findings(self) -> list[str]:
        if self.table.empty:
            return [say("report.checks_outdated" if self.were_made else "report.unchecked")]
        totals = {name: int(self.table[name].sum()) for name in ("read", "marked_right")}
        return [
            say("report.checked", checked=len(self.table), topics=self.n_topics, **totals),
            *map(str, self.notes[1:]),
        ]

    def about_topic(self, topic: int) -> str:
        rows = self.table[self.table["topic"] == topic].to_dict("records")
        return "".join(say("report.profile_checked", **row) for row in rows)

    def method(self, cite: Any) -> list[str]:
        return [say("methods.checks", cite=cite) if len(self.table) else say("methods.unchecked")]
