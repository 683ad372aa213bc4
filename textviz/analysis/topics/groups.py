"""Topics by label or column, and the contrast of two groups."""

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.regression import FEWEST_SOURCES, corrected, difference, is_large
from textviz.arrays import largest
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest.cells import is_non_answer
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel

_MOST_NUMBERS, _BANDS = 24, 8  # a column with more different numbers than the first is cut into bands
_MOST_TESTED = 24  # groups, the largest first


def group_rows(model: TopicModel, column: str | None = None) -> dict[str, np.ndarray]:
    """The documents with an answer under each label, or under each value of `column`.

    Numbers come in their own order, and all else largest group first.
    """
    require_type("model", model, TopicModel)
    corpus, answered = model.terms.corpus, model.answered
    groups = (
        corpus.label_rows if column is None else value_rows(corpus, covariates.column_name(corpus, column))
    )
    groups = {name: kept for name, rows in groups.items() if len(kept := rows[answered[rows]])}
    if not groups:
        raise TextvizError("topics.needs_groups")
    return groups


def value_rows(corpus: Corpus, name: str, *, bands: bool = True) -> dict[str, np.ndarray]:
    """The documents with each value of the column `name`. With `bands`, many numbers are cut into some."""
    column = covariates.written(corpus, name).str.strip()
    numbers = covariates.numbers(corpus, name)
    if numbers is None and covariates.is_labels(corpus, name):
        return corpus.label_rows
    if numbers is None:
        return dict(sorted(_by_text(column).items(), key=lambda group: -len(group[1])))
    # "4", "4.0" and "4 stars" are one group, named as its first document writes it.
    cells = column.tolist()
    rows = {cells[x[0]]: x for _, x in sorted(column.groupby(numbers).indices.items())}
    if bands and len(rows) > _MOST_NUMBERS:
        rows = _in_bands(rows)
    return rows | {
        x: found for x, found in _by_text(column.where(np.isnan(numbers), "")).items() if not is_non_answer(x)
    }


def ungrouped(groups: dict[str, np.ndarray], n_documents: int) -> np.ndarray:
    """A mask of the documents that are in none of `groups`."""
    mask = np.ones(n_documents, bool)
    for rows in groups.values():
        mask[rows] = False
    return mask


def _by_text(column: pd.Series) -> dict[str, np.ndarray]:
    return {str(name): rows for name, rows in column.groupby(column).indices.items() if name}


def _in_bands(rows: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    names, sizes = np.array(list(rows), object), np.array([len(x) for x in rows.values()])
    band = (np.cumsum(sizes) - sizes) * _BANDS // sizes.sum()
    return {
        " – ".join(dict.fromkeys([x[0], x[-1]])): np.sort(np.concatenate([rows[name] for name in x]))
        for x in np.split(names, np.flatnonzero(np.diff(band)) + 1)
    }


def group_shares(model: TopicModel, column: str | None = None, most: int | None = None) -> pd.DataFrame:
    """Each topic's documents in each group.

    model   a TopicModel
    column  the column whose values are the groups; by default the labels. Many numbers are cut into bands.
    most    how many groups at most, the largest or the lowest numbers first

    The columns are group, topic, topic_title, documents (the group's), topic_documents, document_share (the
    second over the first), share (the topic's mean weight), others_share (the document_share of all other
    groups) and significant: whether the two differ, at the 5% level for all topics in the 24 largest groups.
    """
    evidence, shown, groups = Evidence.of(model), model.shown, group_rows(model, column)
    parts = [np.unique(evidence.documents.of_row[rows]) for rows in groups.values()]
    table = evidence.shares("group", np.array(list(groups), object), parts, shown)
    grouped = np.unique(np.concatenate(parts))
    members, sources = evidence.members[grouped][:, shown], evidence.sources[grouped]
    others = np.tile(members.sum(0), len(parts)) - table["topic_documents"]
    table["others_share"] = others / (len(grouped) - table["documents"])
    p = np.full((len(parts), len(shown)), np.nan)
    # The second of two groups would only repeat the test of the first.
    is_pair = len(parts) == 2 and sum(map(len, parts)) == len(grouped)
    for place in largest(np.array(list(map(len, parts))), 1 if is_pair else _MOST_TESTED):
        if FEWEST_SOURCES <= len(parts[place]) < len(grouped):
            is_own = np.isin(grouped, parts[place])
            p[place] = difference(members, is_own, sources, evidence.doubt[grouped])["p"]
    clear = corrected(pd.DataFrame({"p": p.ravel()}))["significant"].to_numpy().reshape(p.shape)
    clear = (clear | clear[::-1] if is_pair else clear).ravel()
    table["significant"] = clear & is_large(table["document_share"], table["others_share"])
    return model.titled(table.head(len(shown) * len(parts[:most])))


def two_groups(
    model: TopicModel, first: str, second: str | None = None, column: str | None = None
) -> list[np.ndarray]:
    """The documents of two groups; without `second`, of `first` and of those in any other group."""
    groups = group_rows(model, column)
    first, second = str(first), None if second is None else str(second)  # a rating may be given as a number
    for name in (first, second):
        if name is not None and name not in groups:
            raise TextvizError("topics.no_such_group", group=name)
    others = np.setdiff1d(np.concatenate(list(groups.values())), groups[first])
    sides = [groups[first], others if second is None else groups[second]]
    if first == second or not len(sides[1]):
        raise TextvizError("topics.needs_two_groups")
    return sides


def contrast(
    model: TopicModel,
    first: str,
    second: str | None = None,
    column: str | None = None,
    *,
    counted: bool = True,
) -> pd.DataFrame:
    """How far two groups differ in the share of their documents that each topic counts.

    model          a TopicModel
    first, second  the names of the groups; without `second`, all documents that are in another group
    column         the column whose values are the groups; by default the labels
    counted        False compares the topics' mean weights instead

    The columns are topic, topic_title, first, second, difference, its 95% interval from low to high, and
    p_adjusted and significant, which are corrected for the number of topics. Errors are clustered by source;
    the interval is NaN where a group has only one.
    """
    evidence, shown = Evidence.of(model), model.shown
    sides = [evidence.among(rows) for rows in two_groups(model, first, second, column)]
    both = np.concatenate(sides)  # a document with both labels is there twice, as one source
    outcomes = evidence.measure(counted=counted)[both][:, shown]
    is_first = np.arange(len(both)) < len(sides[0])
    found = corrected(difference(outcomes, is_first, evidence.sources[both], evidence.doubt[both]))
    means = {"first": outcomes[is_first].mean(0, float), "second": outcomes[~is_first].mean(0, float)}
    table = pd.DataFrame({"topic": shown, **means}).join(found.rename(columns={"estimate": "difference"}))
    table[["low", "high"]] = table[["low", "high"]].clip(-1, 1)
    return model.titled(table).sort_values("difference", ascending=False, kind="stable", ignore_index=True)
