"""Which topics go with a low or a high rating: a number regressed on the topics that count each document."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from textviz.analysis.topics import covariates
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.left_out import left_out, with_notes
from textviz.analysis.topics.regression import FEWEST_SOURCES, corrected, regress
from textviz.errors import TextvizError
from textviz.models.topic_model import TopicModel
from textviz.wording import note


def drivers(model: TopicModel, column: str | None = None, *, source: str | None = None) -> pd.DataFrame:
    """How each topic goes with a rating or another number; the topic that lowers its mean most comes first.

    model   a TopicModel
    column  the column of numbers, which may be written like "4 stars"; by default the one that is a rating
    source  a column whose equal values mark rows that are not independent, such as a speech or an author

    The columns are:

    topic, topic_title
    documents    how many are counted under the topic
    rated, mean  how many of those have a number, and its mean
    effect       in points of the column's own scale: how far that mean lies from the overall_mean or, if
                 `adjusted`, from that of documents which lack the topic and have the same others
    low, high    the effect's 95% interval, clustered by source; NaN for a topic of few sources
    impact       the effect times the topic's share of the rated documents: its part in the overall_mean
    p_adjusted, significant  the test that the effect is 0, corrected for the number of topics
    column, all_rated, overall_mean  the column, how many documents have an answer and a number, and its mean
    adjusted     whether documents count under several topics, so that the others are held equal

    `notes_of` says what was left out. The topics are taken as given, and an effect shows no cause.
    """
    evidence, corpus, shown = Evidence.of(model, source), model.terms.corpus, model.shown
    name = covariates.rating_column(corpus) if column is None else covariates.column_name(corpus, column)
    if name is None:
        raise TextvizError("topics.needs_rating")
    if (numbers := covariates.numbers(corpus, name)) is None:
        raise TextvizError("topics.needs_numbers", column=name)
    rows, notes = left_out(model, {name: np.isnan(numbers)})
    notes += covariates.other_scale(corpus, name)[1] + covariates.worded_scale(corpus, name)
    rated = evidence.documents.of_row[rows]
    outcome, sources = numbers[rows], evidence.sources[rated]
    if len(rows) <= model.n_topics:
        raise TextvizError("topics.too_few_rows", n=len(rows), unknowns=model.n_topics)
    if outcome.min() == outcome.max():
        raise TextvizError("topics.constant", column=name)
    members = evidence.members[rated]
    usual, is_adjusted = members.mean(0), bool((members.sum(1) > 1).any())
    contrasts = np.eye(len(usual))[shown] - (0 if is_adjusted else usual)
    design = np.column_stack([np.ones(len(rows)), members])
    found = regress(outcome[:, None] - outcome.mean(), design, sources, np.pad(contrasts, ((0, 0), (1, 0))))
    members = members[:, shown].T
    fewest = np.array([min(len(pd.unique(sources[x])) for x in (own, ~own)) for own in members])
    found.loc[fewest < FEWEST_SOURCES, ["low", "high", "p"]] = np.nan
    found.loc[fewest == 0, "estimate"] = np.nan
    if unknown := [str(shown[place] + 1) for place in np.flatnonzero(found["low"].isna())]:
        notes.append(note("topics.small_topics", topics=", ".join(unknown), least=FEWEST_SOURCES))
    table = pd.DataFrame(
        {
            "topic": shown,
            "documents": evidence.members.sum(0)[shown],
            "rated": members.sum(1),
            "mean": [outcome[counted].mean() if counted.any() else np.nan for counted in members],
            "effect": found["estimate"],
            "low": found["low"],
            "high": found["high"],
            "impact": found["estimate"] * usual[shown],
            "p": found["p"],
        }
    )
    table = model.titled(corrected(table)).sort_values("impact", kind="stable", ignore_index=True)
    table = table.assign(column=name, all_rated=len(rows), overall_mean=outcome.mean(), adjusted=is_adjusted)
    return with_notes(table, notes, column=name, mean=float(outcome.mean()))


def chosen_drivers(model: TopicModel, chosen: Sequence[str]) -> pd.DataFrame | None:
    """The `drivers` of the `chosen` column, if that is one number; else of the rating, or None."""
    if len(chosen) == 1 and covariates.kind(model.terms.corpus, chosen[0]) == "number":
        return drivers(model, chosen[0])
    with suppress(TextvizError):  # nobody asked for a rating that is missing or too thin
        return drivers(model)
    return None
