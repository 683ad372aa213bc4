"""What a codebook may lack: further words for a code, and codes for what none covers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textviz import han
from textviz.arrays import largest
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.codebook.code import Code
from textviz.models.codebook.counting import codes_of
from textviz.models.codebook.relatives import relatives_of
from textviz.models.codebook.rules import finder_of
from textviz.models.passages import Mentions
from textviz.models.subjects import Subjects
from textviz.models.topic_model import TopicModel
from textviz.text.negation import plain_word

_EXAMPLE_LENGTH = 60  # characters


def _example(model: TopicModel, clauses: np.ndarray) -> str:
    """The one of `clauses` whose length is nearest to a line's."""
    texts = finder_of(model.terms).clauses.terms.corpus.texts
    return min((texts[x] for x in clauses[:200]), key=lambda text: abs(han.width(text) - _EXAMPLE_LENGTH))


def suggested_words(model: TopicModel, topic: int, n: int = 8) -> pd.DataFrame:
    """Words that a code may lack: word, the documents that it would add, and an example.

    model  a TopicModel from `code`
    topic  the code's number, from 0
    n      the most words to give
    """
    require_type("model", model, TopicModel)
    if not model.is_of_mentions:
        raise TextvizError("codebook.not_coded")
    (topic,), terms, rows = model.checked(topic), model.terms, []
    finder, relatives = finder_of(terms), relatives_of(terms)
    ruled = finder.apply(codes_of(model, [topic])[0])
    parts = {
        unit for word in ruled.words for unit in word.lower().split()
    }  # "hard" says less than "hard to find"
    merit = relatives.merit(ruled) * (relatives.uses > 1)
    for column in largest(merit, 10 * n):
        word = terms.lexicon[column]
        clauses = np.setdiff1d(finder.holding(word), ruled.excepted)
        clauses = clauses[~model.members[finder.clauses.rows[clauses], topic]]
        if merit[column] > 0 and len(clauses) and plain_word(word) == word and word not in parts:
            rows.append((word, len(np.unique(finder.clauses.rows[clauses])), _example(model, clauses)))
    return pd.DataFrame(rows[:n], columns=["word", "documents", "example"])


def uncovered_codes(model: TopicModel, n: int = 8) -> list[tuple[Code, int, str]]:
    """The topics of the clauses that no code covers: a code for each, its documents, and an example."""
    finder, own = finder_of(model.terms), model.passages
    clauses = finder.clauses
    every = Mentions.of(clauses.rows, clauses.starts, clauses.ends, 0)
    is_open = ~every.among(own.with_topics(np.zeros(len(own), int)))
    left = clauses.terms.take(np.flatnonzero(is_open))
    found = []
    for code in Subjects(left, np.arange(len(left)), None).codes(2 * n) if left.filled.any() else ():
        held = finder.apply(code).found
        # A word that mostly stands beside the codes' own is part of their subjects.
        if code.name not in model.names and is_open[held].sum() > len(held) / 2:
            size = len(np.unique(clauses.rows[held]))
            found.append((replace(code, theme="", id=-1), size, _example(model, held[is_open[held]])))
    return sorted(found, key=lambda x: -x[1])[:n]
