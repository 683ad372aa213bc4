"""The passages that a report quotes."""

import numpy as np

from textviz.analysis.passages import Passage, best_passage, citation
from textviz.analysis.topics.tables import leading_documents, marked_words
from textviz.analysis.topics.trends import dated_rows, movers, steepest
from textviz.errors import TextvizError
from textviz.store import views
from textviz.store.pins import opened
from textviz.store.project import Project
from textviz.wording import say

Examples = list[tuple[str, Passage]]  # each with its citation


def _leading(project: Project, topic: int, n: int, rows: np.ndarray | None = None) -> Examples:
    model = project.model
    words = marked_words(model, topic, views.relevance(project))
    found = leading_documents(model, topic, n, rows=rows)
    return [
        (citation(model.terms.corpus, x), best_passage(model.terms, x, words, topic)) for x in found["doc"]
    ]


def of_topics(project: Project) -> dict[int, Examples]:
    return {topic: _leading(project, topic, 3) for topic in project.model.shown}


def of_movers(project: Project) -> dict[int, Examples]:
    """From the latest third of the documents for a rising topic, and from the earliest for a falling one."""
    model = project.model
    try:
        rows = dated_rows(model)
    except TextvizError:
        return {}
    early, _, late = np.array_split(rows[np.argsort(model.terms.corpus.dates[rows], kind="stable")], 3)
    return {
        x.topic: _leading(project, x.topic, 2, late if x.direction == "rising" else early)
        for x in steepest(movers(model)).itertuples()
    }


def quoted(project: Project, quotes: bool = True) -> str:
    """Says how much source text the report will hold."""
    if not quotes:
        return say("project.unquoted")
    pinned = [opened(pin) for pin in project.pins if pin.quotes]
    passages = [
        passage
        for found in (*of_topics(project).values(), *of_movers(project).values())
        for _, passage in found
    ]
    passages += [x for x in pinned if isinstance(x, Passage)]
    amount = say("project.quoted", passages=len(passages), characters=sum(len(x.text) for x in passages))
    others = sum(not isinstance(x, Passage) for x in pinned)
    return f"{amount} {say('project.quoting_pins', pins=others)}" if others else amount
