"""The mean rating of the latest batch or period, against all before it."""

from typing import Self

import numpy as np
import pandas as pd

from textviz.analysis.topics.covariates import numbers, rating_column
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.left_out import notes_of
from textviz.analysis.topics.mix import with_cause
from textviz.analysis.topics.regression import LEVEL, difference
from textviz.analysis.topics.trends import period_starts, usual_period
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import HANDFUL
from textviz.exhibits.news import Latest, latest
from textviz.exhibits.trends import period_name
from textviz.plots.chart import Chart, Series
from textviz.plots.theme import ACCENT, MUTED
from textviz.project.project import Project
from textviz.wording import amount, in_words, note, paragraph, say

_SIDES = ("before", "now")


def _last_time(project: Project, earlier: np.ndarray) -> tuple[str, np.ndarray]:
    """The name and the rows of the last batch among the `earlier` rows, or else of their last period."""
    corpus = project.corpus
    batches, dates = corpus.batches[earlier], corpus.dates[earlier]
    if batches.min() < (last := batches.max()):
        return next(x.name for x in corpus.origin.batches if x.number == last), earlier[batches == last]
    if np.isnat(dates).any():
        return "", earlier
    period = project.tables.period or usual_period(dates)
    starts = period_starts(dates, period)
    return period_name(starts.max(), period), earlier[starts == starts.max()]


class Rating(Latest):
    """Its table has one row."""

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return super().is_offered(project) and rating_column(project.corpus) is not None

    @classmethod
    def of(cls, project: Project) -> Self:
        found, _ = latest(project)
        if found.rating.empty:
            raise TextvizError("topics.needs_rating")
        sizes = {when: int(found.rating[f"rated_{when}"].iloc[0]) for when in _SIDES}
        base = note(f"exhibits.rating_{'batch' if found.is_batch else 'period'}", name=found.name, **sizes)
        table = found.rating.rename(columns={when: f"mean_{when}" for when in _SIDES})
        name, rows = _last_time(project, found.earlier)
        evidence = Evidence.of(project.model)
        given = np.asarray(numbers(project.corpus, table["column"].iloc[0]))[evidence.rows]
        last, now = (evidence.documents.holding(x) & ~np.isnan(given) for x in (rows, found.latest))
        if HANDFUL <= last.sum() < sizes["before"]:  # a mean of many years may hide where it last stood
            both = last | now
            p = difference(given[both, None], now[both], evidence.sources[both])["p"][0]
            table = table.assign(last_time=name, mean_last_time=given[last].mean(), p_last_time=p)
        return cls(table=table, notes=(base, *notes_of(found.rating)))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        return []  # its sentence has every number

    def chart(self) -> Chart:
        row = self.table.iloc[0]
        means = {say("exhibits.rating_earlier"): row["mean_before"]}
        if "last_time" in row:
            means[say("exhibits.rating_last_time", name=row["last_time"])] = row["mean_last_time"]
        colours = [*[MUTED] * len(means), ACCENT]
        means[say("exhibits.news_now")] = row["mean_now"]
        bars = Series("", list(means.values()), colours, points=[row.name] * len(means))
        axis = say("exhibits.rating_axis", column=in_words(row["column"]))
        return Chart("columns", list(means), [bars], axis)

    def _sentence(self, form: str) -> str:
        row = self.table.iloc[0]
        way = "steady" if not row["changed"] else "rose" if row["mean_now"] > row["mean_before"] else "fell"
        means = {when: amount(row[f"mean_{when}"], "-") for when in _SIDES}
        sentence = say(f"exhibits.rating_{way}_{form}", column=in_words(row["column"]), **means)
        sentence = with_cause(sentence, row["explained_by"], form)
        differs = row.get("p_last_time", 1) < LEVEL
        if form == "title" or "last_time" not in row or not (differs or row["changed"]):
            return sentence
        key = "exhibits.rating_last" if differs else "exhibits.rating_last_level"
        last = say(key, name=row["last_time"], mean=amount(row["mean_last_time"], "-"))
        return paragraph([sentence, last])

    def headline(self) -> str:
        return self._sentence("title") if self.table["changed"].all() else ""

    def findings(self) -> list[str]:
        return [self._sentence("found")]

    def chief_point(self) -> None:
        """A mean has no passage that says it."""
