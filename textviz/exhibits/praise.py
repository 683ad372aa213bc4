"""The topics that are praised most: the other side of the exhibit of tone, as a slide of its own."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from textviz.exhibits.tone import Tone
from textviz.plots.chart import Chart


@dataclass(frozen=True, eq=False, kw_only=True)
class Praise(Tone):
    places = ("findings",)
    side = "positive"

    def tables(self) -> dict[str, pd.DataFrame]:
        return {}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []

    def chart(self) -> Chart:
        return self.slide_chart()

    def about_topic(self, topic: int) -> str:
        return ""

    def method(self, cite: Any) -> list[str]:
        return []
