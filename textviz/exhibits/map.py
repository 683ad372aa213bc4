"""The documents as points, in the colours of their topics."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
import plotly.graph_objects as go

from textviz.exhibits.exhibit import Exhibit
from textviz.plots.maps.figure import topic_map
from textviz.plots.theme import source_of
from textviz.project.project import Project
from textviz.wording import note, say


@dataclass(frozen=True, eq=False, kw_only=True)
class Map(Exhibit):
    """It is never pinned: the Map page pins the picture as the user has zoomed and marked it."""

    needs = ("neighbourhoods",)
    places = ()

    picture: go.Figure

    @classmethod
    def of(cls, project: Project) -> Self:
        picture = topic_map(project.model, project.result("neighbourhoods"), quotes=False)
        return cls(table=source_of(picture).table, notes=(note("exhibits.map_about"),), picture=picture)

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []

    def chart(self) -> go.Figure:
        return self.picture

    def method(self, cite: Any) -> list[str]:
        return [say("methods.map", cite=cite)]
