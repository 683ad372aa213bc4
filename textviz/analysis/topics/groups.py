"""Topics by label or column, and the contrast of two groups by a bootstrap over source documents."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import stdtrit

from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.topic_model import TopicModel

_MOST_NUMBERS, _BANDS = 24, 8  # a column with more different numbers than the first is cut into bands
_DRAWS, _BUNDLES = 1000, 2000


def group_rows(model: TopicModel, column: str | None = None) -> dict[str, np.ndarray]:
    """The documents with topics under each label, or under each value of `column`.

    Numbers come in their own order, and all else largest group first.
    """
    require_type("model", model, TopicModel)
    corpus, filled = model.terms.corpus, model.leading >= 0
    if column is None:
        groups = corpus.label_rows
    elif column in corpus.columns:
        groups = _by_value(corpus.column(column), corpus.numbers(column))
    else:
        raise TextvizError("topics.no_such_column", column=column, known=", ".join(corpus.columns))
    groups = {name: rows[filled[rows]] for name, rows in groups.items() if filled[rows].any()}
    if not groups:
        raise TextvizError("topics.needs_groups")
    return groups


def _by_value(column: pd.Series, numbers: np.ndarray | None) -> dict[str, np.ndarray]:
    if numbers is None:
        rows = {str(name): x for name, x in column.groupby(column).indices.items() if str(name).strip()}
        return dict(sorted(rows.items(), key=lambda group: -len(group[1])))
    # "4", "4.0" and "4 stars" are one group, named as its first document writes it.
    rows = {column.iloc[x[0]]: x for _, x in sorted(column.groupby(numbers).indices.items())}
    names = np.array(list(rows), object)
    if len(names) <= _MOST_NUMBERS:
        return {name: rows[name] for name in names}
    sizes = np.array([len(rows[name]) for name in names])
    band = (np.cumsum(sizes) - sizes) * _BANDS // sizes.sum()
    bands = np.split(names, np.flatnonzero(np.diff(band)) + 1)
    return {
        " – ".join(dict.fromkeys([x[0], x[-1]])): np.sort(np.concatenate([rows[name] for name in x]))
        for x in bands
    }


def group_shares(model: TopicModel, column: str | None = None, most: int | None = None) -> pd.DataFrame:
    """Each topic's mean weight in each group: group, topic, topic_title, share and documents.

    model   a TopicModel
    column  the column whose values are the groups; by default the labels. Many numbers are cut into bands.
    most    how many groups at most, the largest or the lowest numbers first
    """
    groups, shown = dict(list(group_rows(model, column).items())[:most]), model.shown
    table = pd.DataFrame(
        {
            "group": np.repeat(np.array(list(groups), object), len(shown)),
            "topic": np.tile(shown, len(groups)),
            "share": np.concatenate([model.doc_topic[x].mean(0, float)[shown] for x in groups.values()]),
            "documents": np.repeat([len(rows) for rows in groups.values()], len(shown)),
        }
    )
    return model.titled(table)


def two_groups(
    model: TopicModel, first: str, second: str | None = None, column: str | None = None
) -> list[np.ndarray]:
    """The documents of two groups; without `second`, of `first` and of all other documents."""
    groups = group_rows(model, column)
    first, second = str(first), None if second is None else str(second)  # a rating may be given as a number
    for name in (first, second):
        if name is not None and name not in groups:
            raise TextvizError("topics.no_such_group", group=name)
    others = np.setdiff1d(np.flatnonzero(model.leading >= 0), groups[first])
    sides = [groups[first], others if second is None else groups[second]]
    if first == second or not len(sides[1]):
        raise TextvizError("topics.needs_two_groups")
    return sides


def contrast(
    model: TopicModel, first: str, second: str | None = None, column: str | None = None, *, seed: int = 0
) -> pd.DataFrame:
    """How far two groups of documents differ in each topic's mean weight.

    model          a TopicModel
    first, second  the names of the groups; without `second`, all other documents
    column         the column whose values are the groups; by default the labels
    seed           of the resampling

    The columns are topic, topic_title, first, second, difference, and its 95% interval from low to high.
    Whole source documents are resampled, as the pieces of one are not independent evidence. The interval is
    Student's, on the bootstrap's standard error; it is NaN where a group has only one source.
    """
    sides, shown, rng = two_groups(model, first, second, column), model.shown, np.random.default_rng(seed)
    sources = model.terms.corpus.sources
    involved = np.unique(sources[np.concatenate(sides)])
    # Sources dealt at random into bundles are still independent, and keep the draws' cost fixed.
    n_units = min(len(involved), _BUNDLES)
    unit_of = rng.permutation(len(involved)) % n_units
    draws = np.vstack([np.ones(n_units), rng.multinomial(n_units, np.full(n_units, 1 / n_units), _DRAWS)])
    means, fewest = [], n_units
    for rows in sides:
        units = unit_of[np.searchsorted(involved, sources[rows])]
        member = sp.csr_matrix((np.ones(len(rows)), (units, rows)), (n_units, len(sources)))
        sizes = draws @ np.bincount(units, minlength=n_units)
        means.append(draws @ (member @ model.doc_topic)[:, shown] / np.where(sizes, sizes, np.nan)[:, None])
        fewest = min(fewest, len(np.unique(units)))
    differences = means[0] - means[1]
    margin = np.nan
    if fewest > 1:
        margin = np.nanstd(differences[1:], 0) * np.sqrt(fewest / (fewest - 1)) * stdtrit(fewest - 1, 0.975)
    found = differences[0]
    table = pd.DataFrame({"topic": shown, "first": means[0][0], "second": means[1][0], "difference": found})
    table = table.assign(low=np.maximum(found - margin, -1), high=np.minimum(found + margin, 1))
    return model.titled(table).sort_values("difference", ascending=False, kind="stable", ignore_index=True)
