"""Words for the first few of a ranking, such as the topics that draw most complaints."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from textviz.wording import joined, percent, say

_IN_A_SENTENCE = 3


@dataclass(frozen=True)
class Ranking:
    """It is worded by three keys: KEY_title for a clear lead, KEY_titles for a close one, and KEY_found."""

    key: str
    names: Sequence[str]  # from the first down
    values: Sequence[float]
    written: Sequence[str]  # each value as it is printed
    is_close: bool  # whether the second could as well have come first

    @classmethod
    def of_counts(cls, key: str, names: Sequence[str], counts: pd.Series, shares: pd.Series) -> "Ranking":
        """Two counts are close if they differ by less than two standard errors."""
        found = counts[counts > 0].tolist()
        is_close = len(found) > 1 and (found[0] - found[1]) ** 2 < 4 * (found[0] + found[1])
        return cls(key, list(names)[: len(found)], found, list(map(percent, shares)), is_close)

    def _first(self, n: int) -> list[int]:
        """The first `n` places, and any that tie with the last of them."""
        return [place for place, x in enumerate(self.values) if x >= min(self.values[:n])]

    def title(self, **values: str) -> str:
        if not (places := self._first(2 if self.is_close else 1)):
            return ""
        names = joined(f"“{self.names[x]}”" for x in places)
        figures = joined(self.written[x] for x in places)
        return say(
            f"{self.key}_{'titles' if self.is_close else 'title'}", names=names, figures=figures, **values
        )

    def sentences(self, **values: str) -> list[str]:
        first = [
            say("exhibits.with_share", name=self.names[x], share=self.written[x])
            for x in self._first(_IN_A_SENTENCE)
        ]
        return [say(f"{self.key}_found", first=joined(first), **values)] if first else []
