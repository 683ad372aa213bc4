"""The word-pair networks of the largest labels or topics."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.topic import topic_network
from textviz.exhibits.exhibit import Exhibit
from textviz.plots.network.picture import Picture, draw_all
from textviz.plots.network.svg import network_figure
from textviz.project.project import Project
from textviz.wording import say

_DRAWN = 6


def project_networks(project: Project, most: int | None = None) -> dict[int, tuple[str, Network]]:
    """The first `most` of the networks that the Network page offers, with their titles."""
    pairs, sizes = project.result("pairs"), project.network
    return {
        place: (title, topic_network(pairs, place, n_words=sizes.n_words, n_pairs=sizes.n_pairs))
        for place, title in list(project.result("network_titles").items())[:most]
    }


def pairs_table(networks: dict[int, tuple[str, Network]]) -> pd.DataFrame:
    edges = {title: network.edges for title, network in networks.values()}
    return pd.concat(edges, names=["label"]).reset_index(level=0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Networks(Exhibit):
    """It is never pinned: the Network page pins the picture as the user has arranged it."""

    needs = ("pairs",)
    places = ()

    pictures: dict[str, Picture]
    n_networks: int
    window: int

    @classmethod
    def of(cls, project: Project) -> Self:
        found, settings = project_networks(project, _DRAWN), project.network
        titles = [title for title, _ in found.values()]
        return cls(
            table=pairs_table(found),
            pictures=dict(zip(titles, draw_all(found, by_facet=settings.facets), strict=True)),
            n_networks=len(project.result("network_titles")),
            window=settings.window,
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {}  # the workbook has the pairs of every network

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []

    def charts(self) -> list[tuple[str, Any]]:
        return [(say("exhibits.network_title", name=x), network_figure(y)) for x, y in self.pictures.items()]

    def findings(self) -> list[str]:
        return [say("exhibits.networks_about", shown=len(self.pictures), all=self.n_networks)]

    def method(self, cite: Any) -> list[str]:
        return [say("methods.networks", cite=cite, window=self.window)]
