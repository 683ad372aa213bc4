"""The codebook, the user's or that of found mentions: each code with its theme and its rules."""

from typing import Self

import pandas as pd

from textviz.exhibits.exhibit import Exhibit
from textviz.project.project import Project
from textviz.wording import say


class Codes(Exhibit):
    places = ("paper", "tables")

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return project.model.settings.method in ("codebook", "mentions")

    @classmethod
    def of(cls, project: Project) -> Self:
        model = project.model
        codes = [model.codes[topic] for topic in model.shown]
        rules = [", ".join(code.words) for code in codes]
        table = model.titled(
            pd.DataFrame({"topic": model.shown, "theme": [x.theme for x in codes], "rules": rules})
        )
        return cls(table=table if table["theme"].any() else table.drop(columns="theme"))

    def findings(self) -> list[str]:
        return [say("exhibits.codes_found", n=len(self.table))]
