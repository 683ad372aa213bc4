"""Which topics can be trusted."""

from typing import Any, Self

import pandas as pd

from textviz.analysis.topics import quality
from textviz.exhibits.exhibit import Behind, Exhibit, refits_quickly
from textviz.project.project import Project
from textviz.wording import say


class Quality(Exhibit):
    needs = ("quality",)

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return project.model.settings.method not in ("codebook", "mentions")

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place == "paper" and refits_quickly(project)

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(table=project.result("quality"))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        columns = ["number", "name", "npmi", "c_v", "exclusivity", "stability", "verdict"]
        return [(self.title, self.table[columns])]

    def findings(self) -> list[str]:
        solid, means = int((self.table["verdict"] == "solid").sum()), self.table[["npmi", "c_v"]].mean()
        return [say("exhibits.quality_found", solid=solid, topics=len(self.table), **means)]

    def method(self, cite: Any) -> list[str]:
        least = {"c_v": quality.MIXED_BELOW_C_V, "exclusivity": quality.MIXED_BELOW_EXCLUSIVITY}
        verdicts = say("methods.verdicts", stability=quality.UNSTABLE_BELOW, **least)
        return [say("methods.quality", cite=cite), verdicts]

    def point_name(self, point: int) -> str:
        return self.table["name"][point]

    def behind(self, project: Project, point: int) -> list[Behind]:
        return [Behind(project.model, point)]
