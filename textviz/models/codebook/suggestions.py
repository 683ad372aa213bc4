"""What a codebook may lack: further words for a code, and codes for what none covers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from textviz import han
from textviz.arrays import largest
from textviz.cache import cached
from textviz.checks import require_type
from textviz.models.codebook.code import Code
from textviz.models.codebook.counting import codes_of
from textviz.models.codebook.likeness import Meaning
from textviz.models.codebook.relatives import FEWEST_USES, Relatives
from textviz.models.codebook.rules import Ruled, finder_of
from textviz.models.passages import Mentions
from textviz.models.subjects import Subjects, are_subjects, common_matters
from textviz.models.topic_model import TopicModel
from textviz.text.negation import plain_word
from textviz.text.terms import Terms

_EXAMPLE_LENGTH = 60  # characters
_LEAST_OPEN = 0.25  # of a topic's clauses have no code; with fewer, it is only a side of the codes' subjects


def _example(model: TopicModel, clauses: np.ndarray) -> str:
    """The one of `clauses` whose length is nearest to a line's."""
    texts = finder_of(model.terms).clauses.terms.corpus.texts
    return min((texts[x] for x in clauses[:200]), key=lambda text: abs(han.width(text) - _EXAMPLE_LENGTH))


def _merit(terms: Terms, ruled: Ruled) -> np.ndarray:
    """(lexicon,): how likely each word is to stand for a code, by its nearness and by its clauses."""
    finder, relatives, meaning = finder_of(terms), cached(Relatives, terms), cached(Meaning, terms, None)
    merit, found = relatives.nearness(ruled), finder.mask(ruled.found)
    merit[relatives.of_matter(ruled.words)] += 0.5
    if meaning.is_english and found.any():
        evidence = np.where(found, 0, meaning.like_clauses(ruled.found, terms)[0])
    else:
        evidence = found / 2  # standing beside the code's words says less than meaning the same
    return merit + finder.words.sign().T @ evidence / (relatives.uses + FEWEST_USES)


def suggested_words(model: TopicModel, topic: int, n: int = 8) -> pd.DataFrame:
    """Words that a code may lack: word, the documents that it would add, and an example.

    model  a TopicModel from `code`
    topic  the code's number, from 0
    n      the most words to give
    """
    require_type("model", model, TopicModel)
    (topic,), terms, rows = model.checked(topic), model.terms, []
    finder, codes = finder_of(terms), codes_of(model, range(model.n_topics))
    ruled = finder.apply(codes[topic])
    # Other codes' words are left out, and the parts of its own: "hard" says less than "hard to find".
    taken = {word for code in codes for word in code.words} | set(" ".join(ruled.words).lower().split())
    merit = _merit(terms, ruled)[: terms.n_words]
    words = [terms.lexicon[column] for column in largest(merit, 10 * n) if merit[column] > 0]
    for word, is_subject in zip(words, are_subjects(words), strict=True):
        if word in taken or plain_word(word) != word or not (is_subject or word in common_matters()):
            continue
        clauses = np.setdiff1d(finder.holding(word), ruled.excepted)
        clauses = clauses[~model.members[finder.clauses.rows[clauses], topic]]
        if len(clauses):
            rows.append((word, len(np.unique(finder.clauses.rows[clauses])), _example(model, clauses)))
    return pd.DataFrame(rows[:n], columns=["word", "documents", "example"])


def uncovered_codes(model: TopicModel, n: int = 8) -> list[tuple[Code, int, str]]:
    """The topics of the clauses that no code covers: a code for each, its documents, and an example."""
    finder, own = finder_of(model.terms), model.passages
    clauses = finder.clauses
    every = Mentions.of(clauses.rows, clauses.starts, clauses.ends, 0)
    is_open = ~every.among(own.with_topics(np.zeros(len(own), int)))
    left, found = clauses.terms.take(np.flatnonzero(is_open)), []
    if not left.filled.any():
        return []
    background = cached(Subjects, model.terms, np.arange(len(model.terms)), None).background()
    for code in Subjects(left, np.arange(len(left)), None).codes(2 * n):
        held = finder.apply(code).found
        is_new = code.name not in model.names and code.words[0].partition(" NOT ")[0] not in background
        if is_new and is_open[held].sum() > _LEAST_OPEN * len(held):
            size = len(np.unique(clauses.rows[held]))
            found.append((replace(code, theme="", id=-1), size, _example(model, held[is_open[held]])))
    return sorted(found[:n], key=lambda x: -x[1])
