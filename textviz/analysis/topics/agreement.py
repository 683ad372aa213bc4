"""How far a model's counts agree with a reader, and what the counts would be if the reader read everything.

The estimate is prediction-powered (Angelopoulos et al. 2023), with the model weighted as in PPI++. For a
model that says only yes or no, that comes to this: of the documents that it counts, and of those that it does
not, take the share that the reader ticked in the sample.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textviz.analysis.topics.regression import overlap_chance
from textviz.arrays import row_numbers
from textviz.checks import require_type, require_within
from textviz.errors import TextvizError
from textviz.models.independence import documents_of
from textviz.models.topic_model import TopicModel

MARGIN = 0.05  # either side of a share: what `more_to_read` aims at
_Z = 1.959964
COLUMNS = {
    "topic": int,
    "documents": int,
    "read": int,
    "precision": float,
    "recall": float,
    "kappa": float,
    "estimate": float,
    "low": float,
    "high": float,
    "base": int,
    "more_to_read": int,
}


def wilson(right: int, read: int, documents: int, worth: float = 1) -> tuple[float, float]:
    """Wilson's 95% interval for a share of `documents`, when `right` of a random `read` are right.

    Each one that was read is `worth` so many independent draws.
    """
    share, draws = right / read, read * worth
    centre = (share * draws + _Z**2 / 2) / (draws + _Z**2)
    reach = _Z / (draws + _Z**2) * np.sqrt(share * (1 - share) * draws + _Z**2 / 4)
    # Whatever the unread ones are, the read ones stand.
    return max(centre - reach, right / documents), min(centre + reach, 1 - (read - right) / documents)


def _count(truth: np.ndarray, documents: int, guess: int = 0) -> np.ndarray:
    """How many of `documents` would be ticked: the estimate, low and high. If none was read, the `guess`."""
    ticked, read = int(truth.sum()), len(truth)
    if not read:
        return np.array([guess, 0, documents])
    finite = documents / max(documents - read, 1)  # a sample that is much of the whole says more
    return documents * np.array([ticked / read, *wilson(ticked, read, documents, finite)])


def corrected_count(truth: np.ndarray, counted: np.ndarray, size: int, base: int) -> np.ndarray:
    """The estimate, low and high for a topic that counts `size` of `base` documents.

    `truth` and `counted` are the reader's and the model's answers in the sample. The two parts' intervals are
    joined as by Newcombe (1998), which holds even where few answers differ.
    """
    inside, outside = _count(truth[counted], size, size), _count(truth[~counted], base - size)
    estimate = inside[0] + outside[0]
    low, high = estimate + np.array([-1, 1]) * np.hypot(inside[1:] - inside[0], outside[1:] - outside[0])
    _, own_low, own_high = _count(truth, base)
    if high - low > own_high - own_low:  # the model adds nothing to what the sample says
        low, high = own_low, own_high
    return np.array([np.clip(estimate, low, high), low, high]).round(6)


def agreement_row(
    truth: np.ndarray, counted: np.ndarray, size: int, base: int, margin: float = MARGIN
) -> dict[str, float]:
    """One topic's part of the table; the arguments are those of `corrected_count`."""
    read, both = len(truth), (truth & counted).sum()
    chance = truth.mean() * counted.mean() + (~truth).mean() * (~counted).mean()
    estimate, low, high = corrected_count(truth, counted, size, base)
    # The square of the margin falls as 1/read - 1/base.
    too_wide = max((high - low) / 2 / base / margin, 1)
    needed = 1 / (1 / base + (1 / read - 1 / base) / too_wide**2)
    return {
        "read": read,
        "precision": both / counted.sum() if counted.any() else np.nan,
        "recall": both / truth.sum() if truth.any() else np.nan,
        "kappa": ((truth == counted).mean() - chance) / (1 - chance) if chance < 1 else np.nan,
        "estimate": estimate,
        "low": low,
        "high": high,
        "base": base,
        "more_to_read": np.ceil(round(needed - read, 6)),
    }


def as_table(model: TopicModel, rows: list[dict[str, float]]) -> pd.DataFrame:
    return model.titled(pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS))


def first_rows(model: TopicModel) -> np.ndarray:
    """(rows,): the row that stands for each one's document. A reader judges a split document whole."""
    documents = documents_of(model.terms.corpus)
    return documents.rows[documents.of_row]


def by_document(model: TopicModel, marked: np.ndarray) -> np.ndarray:
    """A mask of rows, with the marks of a split document's pieces gathered in its first row."""
    documents, gathered = documents_of(model.terms.corpus), np.zeros_like(marked)
    gathered[documents.rows] = documents.sums(marked)
    return gathered


def taught_rows(model: TopicModel) -> np.ndarray:
    """The documents that the user has corrected."""
    return np.unique(first_rows(model)[[placement.row for placement in model.edits.placed]])


def _require_untaught(model: TopicModel, rows: np.ndarray) -> None:
    """A random sample may hold a corrected document by chance; with many, it has taught the model."""
    taught = taught_rows(model)
    n = int(np.isin(rows, taught).sum())
    if overlap_chance(n, max(model.n_answered, len(taught)), len(taught), len(rows)) < 0.001:
        raise TextvizError("agreement.taught", n=n)


def agreement(
    model: TopicModel, rows: ArrayLike, truth: ArrayLike, *, margin: float = MARGIN
) -> pd.DataFrame:
    """Each topic's count, corrected by a reader's coding of a random sample.

    model   a TopicModel that has not learned from these documents
    rows    the documents that were read: row numbers, or True or False for each document
    truth   (rows, topics): whether the reader found the topic in the document. A DataFrame may instead have
            columns named for some of the topics. An empty cell is a topic that was not looked for.
    margin  the share either side of the estimate that you can accept

    The columns are topic, topic_title, documents (the model's count), read; precision, recall and Cohen's
    kappa in the sample; estimate, low and high (95%), as numbers of documents; base, the documents that have
    an answer; and more_to_read, about how many more would reach the `margin`.
    """
    require_type("model", model, TopicModel)
    require_within("margin", margin, 0.001, 1)
    rows = row_numbers(rows, len(model.terms))
    if isinstance(truth, pd.DataFrame) and truth.columns.isin(model.names).any():
        truth = truth.reindex(columns=model.names)
    answers = pd.DataFrame(truth)
    if answers.shape != (len(rows), model.n_topics):
        raise TextvizError("agreement.shape", given=str(answers.shape), rows=len(rows), topics=model.n_topics)
    if not (answers.isin([0, 1]) | answers.isna()).all(axis=None):
        raise TextvizError("agreement.not_yes_or_no")
    if len(np.unique(rows)) < len(rows):
        raise TextvizError("agreement.repeated_rows")
    answers = answers.astype(float).groupby(first_rows(model)[rows]).max()
    answers = answers[by_document(model, model.answered)[answers.index]]
    if answers.empty:
        raise TextvizError("agreement.nothing_read")
    _require_untaught(model, answers.index.to_numpy())
    members, found = by_document(model, model.members), []
    for topic in model.shown:
        if len(ticks := answers.iloc[:, topic].dropna()):
            size, counted = model.sizes[topic], members[ticks.index, topic]
            figures = agreement_row(ticks.to_numpy(bool), counted, size, model.n_answered, margin)
            found.append({"topic": topic, "documents": size, **figures})
    return as_table(model, found)
