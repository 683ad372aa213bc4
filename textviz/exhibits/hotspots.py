"""The groups in which a topic draws most complaints: the exhibit of groups, when only complaints count."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from textviz.exhibits.groups import Groups
from textviz.project.project import Project
from textviz.wording import say


@dataclass(frozen=True, eq=False, kw_only=True)
class Hotspots(Groups):
    needs = ("complaint_groups",)
    counting = "complaints"
    lean = -1

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return super().is_offered(project) and project.result("holds_opinion")

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place != "tables"

    @property
    def title(self) -> str:
        return say("sections.hotspots")

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [
            (title, x.rename(columns={"topic_documents": "complaining"})) for title, x in super().printed()
        ]

    def method(self, cite: Any) -> list[str]:
        return [say("tone.method"), *super().method(cite)]
