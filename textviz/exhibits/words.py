"""The topics side by side with their likeliest words, as papers print them."""

import math
from typing import Self

import numpy as np
import pandas as pd

from textviz.exhibits.exhibit import Exhibit
from textviz.project.project import Project
from textviz.wording import listed, say

_SIDE_BY_SIDE = 4


class Words(Exhibit):
    needs = ("topic_words",)

    @classmethod
    def is_usual(cls, project: Project, place: str) -> bool:
        """Mentions come of no model of word probabilities."""
        return place == "tables" or (place == "paper" and not project.model.is_of_mentions)

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(table=project.result("topic_words"))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"topic_words": self.table}

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        tables, n_topics = [], self.table.shape[1] // 2
        for places in np.array_split(range(n_topics), math.ceil(n_topics / _SIDE_BY_SIDE)):
            part = self.table.iloc[:, 1 + 2 * places[0] : 3 + 2 * places[-1]]
            numbers = listed(title.partition(".")[0] for title in part.columns[::2])
            # In one cell, so that a probability is not read as that of the next topic's word.
            cells = {
                title: [f"{word} ({x:.3f})" for word, x in zip(words, part.iloc[:, 2 * k + 1], strict=True)]
                for k, (title, words) in enumerate(part.iloc[:, ::2].items())
            }
            tables.append((say("exhibits.words_table", topics=numbers), pd.DataFrame(cells)))
        return tables

    def findings(self) -> list[str]:
        return [say("exhibits.words_found", n=len(self.table))]
