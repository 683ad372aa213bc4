"""Tells a change from a shift in the mix: more reviews of one product, with the same complaints of each."""

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.analysis.topics.regression import regress
from textviz.cache import cached
from textviz.ingest.corpus import Corpus
from textviz.models.independence import documents_of, independent, sums
from textviz.wording import in_words, say

# These stand for columns. Longer texts mention more, and a new subject thins out all the old ones.
LENGTH, NEW_SUBJECT = "(length)", "(new subject)"
_FILLED = 0.8  # a column that only some documents have, such as a complaint's reason, follows from the text
_BANDS = 10  # of length
_MOST_VALUES, _FEWEST_OF_A_VALUE = 200, 10  # the second is on average


def _categories(corpus: Corpus) -> dict[str, np.ndarray]:
    """Each row's value, as a number, in each of the file's own columns of categories, and its length."""
    documents = documents_of(corpus)
    lengths = documents.sums(corpus.lengths)[documents.of_row]
    found = {LENGTH: np.searchsorted(np.quantile(lengths, np.arange(1, _BANDS) / _BANDS), lengths)}
    for name in filter(corpus.columns.__contains__, covariates.offered(corpus)):
        values, distinct = pd.factorize(cells := covariates.written(corpus, name))
        is_short = 1 < len(distinct) <= min(_MOST_VALUES, len(corpus) / _FEWEST_OF_A_VALUE)
        if is_short and (cells != "").mean() >= _FILLED and covariates.kind(corpus, name) == "category":
            found[name] = values
    return found


def with_cause(sentence: str, column: str, form: str = "found") -> str:
    """A `sentence` on a change, with the `column` that explains it, if any. A "title" has no full stop."""
    cause = {LENGTH: "news.length", NEW_SUBJECT: "news.new_subject"}.get(column, "news.mix")
    cause = say(cause, column=in_words(column))
    return say(f"news.explained_{form}", sentence=sentence, cause=cause) if column else sentence


def explaining_column(
    corpus: Corpus,
    rows: np.ndarray,
    outcome: np.ndarray,
    is_later: np.ndarray,
    is_new: np.ndarray | None = None,
) -> str:
    """The column within whose values less than half of a change is left, and clearly less than all; or "".

    The change is in the mean of `outcome`, from the other `rows` to those that `is_later` marks. `is_new`
    marks the corpus's rows on a new subject.
    """
    change, sources = outcome[is_later].mean() - outcome[~is_later].mean(), independent(corpus)[rows]
    both, left = np.column_stack([outcome, is_later]).astype(float), {}
    columns = cached(_categories, corpus) | ({} if is_new is None else {NEW_SUBJECT: is_new})
    for name, values in columns.items():
        if name == LENGTH and outcome.dtype != bool:
            continue
        groups = pd.factorize(values[rows])[0]
        within = both - (sums(groups, both) / np.bincount(groups)[:, None])[groups]
        # A column that follows the time, such as the month's name, leaves nothing to compare.
        if within[:, 1] @ within[:, 0] / change < within[:, 1] @ within[:, 1] / 2:
            found = regress(within[:, :1] / change, within[:, 1:], sources, np.eye(1)).iloc[0]
            if found["high"] < 1:
                left[name] = -np.inf if name == NEW_SUBJECT else found["high"]
    return min(left, key=left.__getitem__, default="")
