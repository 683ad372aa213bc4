"""The network of the words or keywords that go together in the whole corpus."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd
import plotly.graph_objects as go

from textviz.analysis.network import coword
from textviz.exhibits.exhibit import Exhibit
from textviz.plots.network.picture import draw
from textviz.plots.network.svg import network_figure
from textviz.project.project import Project
from textviz.wording import listed, say

_CENTRAL = 15


@dataclass(frozen=True, eq=False, kw_only=True)
class Coword(Exhibit):
    """It is never pinned: the Network page pins the picture as the user has arranged it."""

    needs = ("coword",)

    network: coword.Coword

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        return place == "paper" and bool(project.result("network_in_use").keywords)

    @classmethod
    def of(cls, project: Project) -> Self:
        network = project.result("coword")
        return cls(table=network.centralities(), notes=(network.scope,), network=network)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"coword_words": self.table, "coword_pairs": self.network.edges}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return [(say("exhibits.coword_table"), self.table.nlargest(_CENTRAL, "links"))]

    def chart(self) -> go.Figure:
        return network_figure(draw(self.network, ""), self.network.edges)

    def findings(self) -> list[str]:
        if self.network.edges.empty:
            return []
        links, groups = self.table["links"].max(), len(set(self.network.facets.tolist()) - {-1})
        words = listed((f"“{word}”" for word in self.table["word"][self.table["links"] == links]), 5)
        return [say("exhibits.coword_found", groups=groups, words=words, links=links)]

    def method(self, cite: Any) -> list[str]:
        network = self.network
        way = "keywords" if network.column else "window" if network.window else "documents"
        joined = say(f"methods.joined_{way}", words=len(network.nodes), window=network.window)
        kept = say(
            "methods.pairs_all" if len(network.edges) == len(network.pairs) else "methods.pairs_strongest",
            edges=len(network.edges),
            pairs=len(network.pairs),
            measure=say(f"methods.measure_{network.measure}"),
        )
        return [say("methods.coword", cite=cite, joined=joined, kept=kept)]
