"""Each topic regressed on several columns together, as stm's estimateEffect does.

The design is built from arrays. Column names are users' text, and never part of a formula.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.groups import ungrouped, value_rows
from textviz.analysis.topics.left_out import left_out, with_notes
from textviz.analysis.topics.regression import FEWEST_SOURCES, corrected, regress
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.topic_model import TopicModel
from textviz.wording import Note, note

OTHERS = "(…)"  # a category's rare values, taken together
_MOST_VALUES = 20  # of a category; the others are taken together
_COLLINEAR = 1e-8  # the least eigenvalue of the terms' correlations
Groups = dict[str, np.ndarray]


class _Term(NamedTuple):
    x: np.ndarray  # for each document in use
    column: str
    value: str = ""  # of a category
    against: str = ""  # the value that it is compared with; "" where a document can have several
    unit: str = ""  # of a date: "year", "month" or "day"
    of: str = ""  # in an interaction, the names of its two terms
    times: str = ""

    @property
    def name(self) -> str:
        if self.times:
            return f"{self.of} × {self.times}"
        return f"{self.column}: {self.value}" if self.value else self.column


def effects(
    model: TopicModel,
    columns: str | Iterable[str],
    *,
    categories: str | Iterable[str] = (),
    source: str | None = None,
    counted: bool | None = None,
) -> pd.DataFrame:
    """How each topic goes with each of `columns`, while the others are held equal.

    model       a TopicModel
    columns     the names of columns of categories, numbers or dates; also "labels" and "date".
                "phase*date" gives both columns and their interaction.
    categories  those of `columns` whose numbers are codes, such as a shop's, and not amounts
    source      a column whose equal values mark rows that are not independent, such as a speech or an author
    counted     whether to follow the share of the documents, or else the mean weight; by default the share
                where documents count under several topics

    There is a row for each topic and term. A number or a date is one term; a category has one for each value
    but its commonest. The columns are:

    topic, topic_title, term
    estimate     the difference in the `measure`: for one more of a number, for one `unit` later, or between a
                 `value` and the value that it is set `against`. In an interaction, it is how much the
                 term `of` adds to the estimate of the term `times`; those two are then means over all.
    low, high    its 95% interval, clustered by source; NaN where one source decides it
    p_adjusted, significant  the test that it is 0, corrected for the number of rows
    column, value, against, unit, of, times  the parts of the term; "" where they do not apply
    measure      "document_share", or "share" for the mean weight
    documents    how many the regression is of

    `notes_of` says what was left out. The topics are taken as given, and an effect shows no cause.
    """
    evidence, corpus, shown = Evidence.of(model, source), model.terms.corpus, model.shown
    sources = evidence.sources[evidence.documents.of_row]
    counted = bool((model.members.sum(1) > 1).any()) if counted is None else counted
    coded = {name for names in _names(corpus, "categories", categories) for name in names}
    asked = _names(corpus, "columns", columns)
    read = {name: _read(corpus, name, name in coded) for names in asked for name in names}
    blanks = {name: _blank(values, len(corpus)) for name, (_, values) in read.items()}
    # A column that says nothing must not cost the others their rows.
    notes = [note("topics.empty_column", column=name) for name, blank in blanks.items() if blank.all()]
    blanks = {name: blank for name, blank in blanks.items() if not blank.all()}
    while True:
        rows, dropped = left_out(model, blanks, counted=counted)
        if len(rows) < 3:
            raise TextvizError("topics.too_few_rows", n=len(rows), unknowns=len(blanks) + 1)
        remarks: dict[str, list[Note]] = {name: [] for name in blanks}
        terms_of = {name: _terms(name, *read[name], rows, sources, remarks[name]) for name in blanks}
        if not (useless := [name for name, found in terms_of.items() if not found]):
            break
        for name in useless:
            notes += remarks[name]
            del blanks[name]
    notes += [*dropped, *(x for found in remarks.values() for x in found)]
    if not terms_of:
        raise TextvizError("topics.no_terms", reasons=" ".join(map(str, notes)))
    terms, design, scales = _independent([x for found in terms_of.values() for x in found], notes)
    if products := [x for names in asked if len(names) == 2 for x in _products(terms, *names)]:
        terms, design, scales = _independent(terms + products, notes)
    if len(rows) <= design.shape[1]:
        raise TextvizError("topics.too_few_rows", n=len(rows), unknowns=design.shape[1])
    contrasts = np.eye(len(terms) + 1)[1:] / scales[:, None]
    kept = evidence.documents.of_row[rows]
    outcomes = evidence.measure(counted=counted)[kept][:, shown]
    found = corrected(regress(outcomes, design, sources[rows], contrasts, evidence.doubt[kept]))
    about = pd.DataFrame([(x.name, *x[1:]) for x in terms] * len(shown), columns=["term", *_Term._fields[1:]])
    about = about.assign(measure="document_share" if counted else "share", documents=len(rows))
    if unknown := about["term"][found["low"].isna()].unique().tolist():
        notes.append(note("topics.one_source_terms", terms=_listed(unknown)))
    topics = pd.DataFrame({"topic": np.repeat(shown, len(terms))})
    table = pd.concat([topics, about["term"], found, about.drop(columns="term")], axis=1)
    return with_notes(model.titled(table), notes)


def chosen_effects(model: TopicModel, chosen: Sequence[str]) -> pd.DataFrame | None:
    """The `effects` of the `chosen` columns, if they are several or a date; else None."""
    if len(chosen) > 1 or (chosen and covariates.kind(model.terms.corpus, chosen[0]) == "date"):
        return effects(model, chosen)
    return None


def term_rows(corpus: Corpus, table: pd.DataFrame, term: str) -> tuple[np.ndarray, np.ndarray]:
    """The documents that have a `term` of `table`, from `effects`, and those that they are set against.

    A number or a date is cut at its mean. An interaction has those of its first term.
    """
    about = table[table["term"] == term].iloc[0]
    if about["times"]:
        return term_rows(corpus, table, about["of"])
    _, values = _read(corpus, about["column"], bool(about["value"]))
    if not isinstance(values, dict):
        middle = np.nanmean(values)
        return np.flatnonzero(values >= middle), np.flatnonzero(values < middle)
    named = {about["against"], *table.loc[table["column"] == about["column"], "value"]}
    own = [value for value in values if value not in named] if about["value"] == OTHERS else [about["value"]]
    having = np.unique(np.concatenate([values[value] for value in own]))
    if about["against"]:
        return having, values[about["against"]]
    return having, np.setdiff1d(np.flatnonzero(~ungrouped(values, len(corpus))), having)


def _names(corpus: Corpus, argument: str, given: str | Iterable[str]) -> list[tuple[str, ...]]:
    """For each of `given`, the column that it names, or the two of an interaction."""
    require_type(argument, given, str, Iterable)
    found = []
    for name in [given] if isinstance(given, str) else given:
        is_product = isinstance(name, str) and name.count("*") == 1 and name not in corpus.columns
        parts = [part.strip() for part in name.split("*")] if is_product else [name]
        found.append(tuple(dict.fromkeys(covariates.column_name(corpus, part) for part in parts)))
    return list(dict.fromkeys(found))


def _products(terms: list[_Term], first: str, second: str) -> list[_Term]:
    """The interaction of two columns. Its factors are centred, so that each column's own terms stay true."""
    pairs = [(a, b) for a in terms if a.column == first for b in terms if b.column == second]
    pairs = [(b, a) if b.value and not a.value else (a, b) for a, b in pairs]  # a category is named first
    return [
        a._replace(
            x=(a.x - a.x.mean()) * (b.x - b.x.mean()), column=f"{first}*{second}", of=a.name, times=b.name
        )
        for a, b in pairs
    ]


def _listed(names: list[str]) -> str:
    return ", ".join(names[:5]) + (", …" if len(names) > 5 else "")


def _read(corpus: Corpus, name: str, is_coded: bool) -> tuple[str, np.ndarray | Groups]:
    """The column's kind, and its numbers or its values' rows."""
    if not is_coded:
        if (times := covariates.years(corpus, name)) is not None:
            return "date", times
        numbers, cells = covariates.numbers(corpus, name), covariates.written(corpus, name)
        # Of "good" and "bad", a reader could not tell which is the higher number.
        is_two_words = cells[cells != ""].nunique() == 2 and not cells.str.contains(r"\d").any()
        if numbers is not None and not is_two_words:
            return "number", numbers
    return "category", value_rows(corpus, name, bands=False)


def _blank(values: np.ndarray | Groups, n_documents: int) -> np.ndarray:
    return ungrouped(values, n_documents) if isinstance(values, dict) else np.isnan(values)


def _terms(
    name: str,
    kind: str,
    values: np.ndarray | Groups,
    rows: np.ndarray,
    sources: np.ndarray,
    notes: list[Note],
) -> list[_Term]:
    """A column's terms for the documents in `rows`. Adds to `notes` what it leaves out."""
    if isinstance(values, dict):
        return _category_terms(name, values, rows, sources, notes)
    x = values[rows]
    span = x.max() - x.min()
    if not span:
        notes.append(note("topics.constant_left_out", column=name))
        return []
    if kind == "number":
        return [_Term(x, name)]
    unit, in_a_year = ("year", 1.0) if span >= 0.9 else ("month", 12.0) if span >= 0.15 else ("day", 365.25)
    return [_Term(x * in_a_year, name, unit=unit)]


def _category_terms(
    name: str, groups: Groups, rows: np.ndarray, sources: np.ndarray, notes: list[Note]
) -> list[_Term]:
    used = np.zeros(len(sources), bool)
    used[rows] = True
    groups = {value: kept for value, x in groups.items() if len(kept := x[used[x]])}
    by_size = sorted(groups, key=lambda value: (-len(groups[value]), value))
    if len(by_size) < 2:
        notes.append(note("topics.constant_left_out", column=name))
        return []
    large = [value for value in by_size if len(groups[value]) >= FEWEST_SOURCES]
    common = [x for x in large if len(pd.unique(sources[groups[x]])) >= FEWEST_SOURCES][:_MOST_VALUES]
    if not common:
        notes.append(note("topics.rare_values", column=name, least=FEWEST_SOURCES))
        return []
    rare = [value for value in by_size if value not in common]
    kept_groups = {value: groups[value] for value in (common if len(rare) > 1 else common + rare)}
    if len(rare) > 1:
        kept_groups[OTHERS] = np.concatenate([groups[value] for value in rare])
        notes.append(note("topics.pooled", column=name, n=len(rare), others=OTHERS))
    has = {value: np.isin(rows, x) for value, x in kept_groups.items()}
    if sum(x.sum() for x in has.values()) > len(rows):  # some documents have several labels
        return [_Term(x, name, value) for value, x in has.items()]
    return [_Term(x, name, value, common[0]) for value, x in has.items() if value != common[0]]


def _independent(terms: list[_Term], notes: list[Note]) -> tuple[list[_Term], np.ndarray, np.ndarray]:
    """The terms that earlier ones do not determine; their design, scaled after a constant; the scales."""
    x = np.array([term.x for term in terms], float)
    x -= x.mean(1, keepdims=True)
    scales = x.std(1)
    x /= np.where(scales, scales, 1)[:, None]
    # A category's values stay or go together: without one, the others would have another reference.
    blocks: dict[str, list[int]] = {}
    for place, term in enumerate(terms):
        blocks.setdefault(term.column if term.against else term.name, []).append(place)
    correlations, kept = x @ x.T / x.shape[1], list[int]()
    for name, places in blocks.items():
        together = kept + places
        if np.linalg.eigvalsh(correlations[np.ix_(together, together)])[0] > _COLLINEAR:
            kept = together
        else:
            notes.append(note("topics.collinear", column=name))
    if not kept:
        raise TextvizError("topics.no_terms", reasons=" ".join(map(str, notes)))
    return [terms[place] for place in kept], np.vstack([np.ones(x.shape[1]), x[kept]]).T, scales[kept]
