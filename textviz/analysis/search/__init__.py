"""Search: rankings, filters, feedback, expansion and their evaluation."""

from textviz.analysis.search.engine import METHODS, Index, index
from textviz.analysis.search.ranking import Ranking

__all__ = ["METHODS", "Index", "Ranking", "index"]
