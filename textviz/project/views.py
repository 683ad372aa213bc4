"""A project's results as its pages were last set to show them, so that exports match the screen."""

import pandas as pd

from textviz.analysis.network.graph import Network
from textviz.analysis.network.topic import titles, topic_network, usual_source
from textviz.analysis.topics.groups import group_shares
from textviz.analysis.topics.trends import PERIODS, trends
from textviz.errors import TextvizError
from textviz.models.naming import RELEVANCE
from textviz.models.pairs import PairModel, pl_lda
from textviz.project.project import Project
from textviz.project.settings import DEFAULTS, LIMITS


def _number(project: Project, key: str, default: int, low: int, high: int) -> int:
    saved = project.options.get(key)
    return min(high, max(low, saved if isinstance(saved, int) else default))


def relevance(project: Project) -> float:
    saved = project.options.get("topics.relevance")
    return saved if isinstance(saved, int | float) else RELEVANCE


def trend_table(project: Project) -> pd.DataFrame | None:
    """None for a corpus without dates."""
    period = next((x for x in PERIODS if x == project.options.get("topics.period")), None)
    try:
        return trends(project.model, period, _number(project, "topics.every", 1, 1, 100))
    except TextvizError:
        return None


def group_table(project: Project, most: int | None = None) -> pd.DataFrame | None:
    """None for a corpus without labels, unless a column was chosen."""
    column = next((x for x in project.corpus.metadata if x == project.options.get("topics.by")), None)
    try:
        return group_shares(project.model, column, most)
    except TextvizError:
        return None


def pair_model(project: Project) -> PairModel:
    sizes = [len(rows) for rows in project.corpus.label_rows.values()]
    source = project.options.get("network.source", usual_source(len(sizes)))
    window = _number(project, "network.window", DEFAULTS["window"], *LIMITS["window"])
    if source == "labels" and sizes:
        least = _number(project, "network.min_label_size", 1, 1, sizes[0])
        return pl_lda(project.terms, window, min_label_size=least)
    return pl_lda(project.terms, window, model=project.model)


def networks(project: Project, pairs: PairModel, most: int | None = None) -> dict[int, tuple[str, Network]]:
    """Each label's or topic's title and network, by its place in `pairs`."""
    n_words = _number(project, "network.n_words", DEFAULTS["n_words"], *LIMITS["n_words"])
    n_pairs = _number(project, "network.n_pairs", DEFAULTS["n_pairs"], *LIMITS["n_pairs"])
    names = list(titles(pairs, project.model if pairs.from_topics else None).items())[:most]
    return {k: (name, topic_network(pairs, k, n_words=n_words, n_pairs=n_pairs)) for k, name in names}
