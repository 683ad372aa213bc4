"""What is new in the latest batch or period: the rating, topics that changed, new subjects and words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from textviz.analysis.topics import covariates
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.left_out import notes_of, with_notes
from textviz.analysis.topics.mix import explaining_column, with_cause
from textviz.analysis.topics.novelty import NAME_WORDS, Subject, new_subjects
from textviz.analysis.topics.regression import LEVEL, corrected, difference, is_large, overlap_chance
from textviz.analysis.topics.trends import dated_rows, period_starts, steady_periods, usual_period
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.models.names import SEPARATOR
from textviz.models.topic_model import TopicModel
from textviz.models.weighting import body_counts
from textviz.summary import Summarised
from textviz.text.rules import NUMBER, SHORT, WORD_CLASS
from textviz.text.terms import Terms
from textviz.wording import amount, say

# The rating and the topics share the risk of a false finding. Over two periods, `movers` tests at this level.
_LEVEL = LEVEL / 2
_WORDS_LEVEL, _LEAST_SURGE = 0.01, 2  # the second is a ratio of shares
_FEW_SOURCES = 30
_THEME_WORDS, _NAMED = 10, 8


@dataclass(frozen=True, eq=False, repr=False)
class News(Summarised):
    """The latest batch or period against those before it. `whats_new` makes one.

    name        the batch's file, or the first day of the period
    is_batch    which of the two it is
    latest      its documents' rows
    earlier     the rows that they are compared with
    n_now, n_before  how many documents of each have an answer: the base of the shares
    rating      a row, if the file has a rating: its column, its mean before and now, how many gave it
                (rated_before, rated_now), p_value, whether it `changed`, and explained_by
    changes     for each shown topic: its documents `before` and `now`, their shares, p_value, whether it
                `changed`, and explained_by: a column whose changing mix accounts for most of that, or ""
    words       the words that surged: the documents that hold each `before` and `now`, and those `expected`
    themes      the new subjects: theme (from 0), name, documents, counted (how many of them are under a topic
                all the same) and words
    theme_rows  each one's rows, the most typical first
    too_few     whether either side has so few sources that only a gross change could show
    """

    name: str
    is_batch: bool
    latest: np.ndarray
    earlier: np.ndarray
    n_now: int
    n_before: int
    rating: pd.DataFrame
    changes: pd.DataFrame
    words: pd.DataFrame
    themes: pd.DataFrame
    theme_rows: tuple[np.ndarray, ...]
    too_few: bool

    @cached_property
    def unfamiliar(self) -> np.ndarray:
        """The rows of all themes, in order."""
        return np.sort(np.concatenate([self.latest[:0], *self.theme_rows]))

    def documents(self, corpus: Corpus) -> pd.DataFrame:
        """The documents of each theme in `corpus`: theme, name, doc (its row), id and text."""
        rows = np.concatenate([self.latest[:0], *self.theme_rows])
        themes = self.themes.loc[self.themes.index.repeat(list(map(len, self.theme_rows))), ["theme", "name"]]
        return themes.reset_index(drop=True).assign(doc=rows).join(corpus.listing(rows)[["id", "text"]])

    def findings(self) -> list[str]:
        """What was found, a sentence each."""
        found = list(map(str, notes_of(self.rating)))
        for x in self.rating[self.rating["changed"]].itertuples():
            means = {"before": amount(x.before, "-"), "now": amount(x.now, "-")}
            found.append(with_cause(say("news.found_rating", column=x.column, **means), x.explained_by))
        found += [say("news.found_theme", name=x.name, n=x.documents) for x in self.themes.itertuples()]
        for x in self.changes[self.changes["changed"]].itertuples():
            key = "news.found_rise" if x.share_now > x.share_before else "news.found_fall"
            sentence = say(key, topic=x.topic_title, before=x.share_before, now=x.share_now, n=x.now)
            found.append(with_cause(sentence, x.explained_by))
        if len(self.words):
            words = [
                say("news.word", word=x.word, before=x.before, now=x.now) for x in self.words.itertuples()
            ]
            found.append(say("news.found_words", words=", ".join(words[:_NAMED])))
        return found or [say("news.too_few" if self.too_few else "news.nothing")]

    def summary(self) -> tuple[str, pd.DataFrame]:
        name = self.name if self.is_batch else say("news.since", day=self.name)
        line = say("news.compared", name=name, now=self.n_now, before=self.n_before)
        return line, pd.DataFrame({say("news.findings"): self.findings()})


def _latest_batch(corpus: Corpus) -> tuple[str, np.ndarray, np.ndarray]:
    """Its name, its rows, and the earlier rows."""
    last = corpus.batches[-1]
    name = next((batch.name for batch in corpus.origin.batches if batch.number == last), "")
    return name, np.flatnonzero(corpus.batches == last), np.flatnonzero(corpus.batches < last)


def _latest_period(model: TopicModel, period: str | None, every: int) -> tuple[str, np.ndarray, np.ndarray]:
    """Its first day, its rows, and the earlier rows."""
    corpus = model.terms.corpus
    try:
        period = period or usual_period(corpus.dates[dated_rows(model)])
    except TextvizError:
        raise TextvizError("news.needs_two") from None
    rows = np.flatnonzero(~np.isnat(corpus.dates))
    starts = period_starts(corpus.dates[rows], period, every)
    days, sizes = np.unique(starts, return_counts=True)
    if len(days) < 2:
        raise TextvizError("news.needs_two")
    # A last period of a few documents, or a stray date, joins the period before it.
    start = max(days[steady_periods(days, sizes)][-1], days[1])
    return str(start), rows[starts >= start], rows[starts < start]


def _compared(
    corpus: Corpus, evidence: Evidence, sides: list[np.ndarray], outcomes: np.ndarray, is_new: np.ndarray
) -> pd.DataFrame:
    """For each column of `outcomes`, the means of the earlier and the latest documents, and their test."""
    both, is_count = np.concatenate(sides), outcomes.dtype == bool
    outcomes, is_now = outcomes[both], np.arange(len(both)) >= len(sides[0])
    before, now = (pd.DataFrame(outcomes[x]).mean() for x in (~is_now, is_now))
    table = pd.DataFrame({"before": before, "now": now, "p_value": np.nan})
    if all(map(len, sides)):
        found = difference(outcomes, is_now, evidence.sources[both], evidence.doubt[both] * is_count)
        table["p_value"] = corrected(found)["p_adjusted"]
    table["changed"] = (table["p_value"] < _LEVEL) & (is_large(before, now) | (not is_count))
    table["explained_by"] = [
        explaining_column(corpus, evidence.rows[both], outcome, is_now, is_new) if changed else ""
        for outcome, changed in zip(outcomes.T, table["changed"], strict=True)
    ]
    return table


def _rating(corpus: Corpus, evidence: Evidence, rows: list[np.ndarray], is_new: np.ndarray) -> pd.DataFrame:
    """Of all who gave one, whether or not they wrote anything."""
    name = covariates.rating_column(corpus)
    given = np.asarray(covariates.numbers(corpus, name) if name else np.full(len(corpus), np.nan))
    given = given[evidence.rows]
    sides = [np.flatnonzero(evidence.documents.holding(x) & ~np.isnan(given)) for x in rows]
    about = pd.DataFrame({"column": [name], "rated_before": len(sides[0]), "rated_now": len(sides[1])})
    table = about.join(_compared(corpus, evidence, sides, given[:, None], is_new))
    notes = covariates.other_scale(corpus, name or "")[1]
    fewest = _FEW_SOURCES if notes else 1  # a few at the very change may be on either scale
    notes += covariates.worded_scale(corpus, name) if name else []
    return with_notes(table[[min(map(len, sides)) >= fewest]], notes)


def _changes(
    model: TopicModel, evidence: Evidence, sides: list[np.ndarray], is_new: np.ndarray
) -> pd.DataFrame:
    members = evidence.members[:, model.shown]
    before, now = (members[side].sum(0) for side in sides)
    shares = _compared(model.terms.corpus, evidence, sides, members, is_new)
    table = pd.DataFrame({"topic": model.shown, "before": before, "now": now})
    table = table.join(shares.rename(columns={"before": "share_before", "now": "share_now"}))
    order = np.lexsort((table["share_before"] - table["share_now"], ~table["changed"]))
    return model.titled(table.iloc[order].reset_index(drop=True))


def _word_counts(terms: Terms) -> sp.csr_matrix:
    """(documents, lexicon), with the rare and new words that the topics do not see."""
    counts = body_counts(terms)
    if terms.removed:
        counts.data[np.isin(terms.removed.reasons, (NUMBER, SHORT, WORD_CLASS))[counts.indices]] = 0
        counts.eliminate_zeros()
    return counts


def _surged(
    terms: Terms, evidence: Evidence, counts: sp.csr_matrix, latest: np.ndarray, earlier: np.ndarray
) -> pd.DataFrame:
    """By Fisher's exact test, corrected for the number of words. A source's documents weigh one together."""
    held = evidence.documents.sums(counts.astype(bool))
    holding = [held[documents] for documents in (latest, earlier)]
    weights = [1 / np.bincount(own)[own] for own in (evidence.sources[latest], evidence.sources[earlier])]
    now, before = (x.getnnz(0) for x in holding)
    expected = before * len(latest) / max(len(earlier), 1)
    # Where documents have merely grown longer, every word is in more of them.
    longer = max(1, now.sum() / max(expected.sum(), 1))
    asked = np.flatnonzero((now > 2) & (now >= _LEAST_SURGE * longer * expected))
    in_now, in_before = (np.round(x.T @ weight)[asked] for x, weight in zip(holding, weights, strict=True))
    n_now, n_before = round(weights[0].sum() * longer), round(weights[1].sum())
    chances = np.array(
        [overlap_chance(a, n_now + n_before, a + b, n_now) for a, b in zip(in_now, in_before, strict=True)]
    )
    order = np.lexsort((-now[asked], chances))
    found = asked[order][chances[order] * np.count_nonzero(now + before > 2) < _WORDS_LEVEL]
    words = pd.array([terms.lexicon[i] for i in found], "str")
    columns = {"before": before[found], "now": now[found], "expected": expected[found]}
    return pd.DataFrame({"word": words, **columns, "is_new": before[found] == 0})


def _theme_table(model: TopicModel, evidence: Evidence, themes: list[Subject]) -> pd.DataFrame:
    members, documents = evidence.members[:, model.shown], [evidence.among(x.rows) for x in themes]
    words = [[model.terms.lexicon[i] for i in theme.columns[:_THEME_WORDS]] for theme in themes]
    return pd.DataFrame(
        {
            "theme": np.arange(len(themes)),
            "name": pd.array([SEPARATOR.join(x[:NAME_WORDS]) for x in words], "str"),
            "documents": np.array(list(map(len, documents)), int),
            "counted": np.array([np.sum(members[x].any(1)) for x in documents], int),
            "words": pd.array([", ".join(x) for x in words], "str"),
        }
    )


def news(model: TopicModel, period: str | None = None, every: int = 1) -> News:
    """What is new in the latest batch of `model`; or, with a `period` or no batches, in the latest period."""
    terms, corpus = model.terms, model.terms.corpus
    is_batch = not period and bool(corpus.batches[-1] > corpus.batches[0])
    name, latest, earlier = _latest_batch(corpus) if is_batch else _latest_period(model, period, every)
    counts, evidence = _word_counts(terms), Evidence.of(model)
    now, before = evidence.among(latest), evidence.among(earlier)
    themes = new_subjects(model, counts, earlier, latest)
    is_new = np.isin(np.arange(len(corpus)), np.concatenate([latest[:0], *(x.rows for x in themes)]))
    return News(
        name=name,
        is_batch=is_batch,
        latest=latest,
        earlier=earlier,
        n_now=len(now),
        n_before=len(before),
        rating=_rating(corpus, evidence, [earlier, latest], is_new),
        changes=_changes(model, evidence, [before, now], is_new),
        words=_surged(terms, evidence, counts, now, before),
        themes=_theme_table(model, evidence, themes),
        theme_rows=tuple(theme.rows for theme in themes),
        too_few=min(len(np.unique(evidence.sources[x])) for x in (now, before)) < _FEW_SOURCES,
    )


def news_if_any(model: TopicModel, period: str | None, every: int) -> News | None:
    """As `news`, but a batch comes before any `period`. None where there is nothing to compare."""
    batches = model.terms.corpus.batches
    try:
        return news(model, None if batches[-1] > batches[0] else period, every)
    except TextvizError as error:
        if error.note.key != "news.needs_two":
            raise
        return None


def rows_with(terms: Terms, word: str, rows: np.ndarray) -> np.ndarray:
    """Those of `rows` that hold `word` outside boilerplate, as `News.words` counts them."""
    places = np.flatnonzero(terms.token_ids == terms.word_ids[word])
    return np.intersect1d(np.searchsorted(terms.offsets, places, "right") - 1, rows)
