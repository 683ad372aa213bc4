"""Topics over time: each period's counts, and which topics rise, fall, peak or dip by more than chance."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from textviz.analysis.overview import usual_span
from textviz.analysis.topics.evidence import Evidence
from textviz.analysis.topics.mix import explaining_column
from textviz.analysis.topics.regression import LEVEL, corrected, difference, is_large, regress
from textviz.checks import require_among, require_type, require_whole
from textviz.errors import TextvizError
from textviz.models.independence import sums
from textviz.models.topic_model import TopicModel

# Each period's NumPy unit, its length in that unit, and where one starts: weeks on Mondays, decades on a 0.
PERIODS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, -1970),
    "decade": ("Y", 10, -1970),
}
# When the period is chosen for the user: never more than the first; nor than the second, if the third remain.
_MOST_PERIODS, _MANY_PERIODS, _FEW_PERIODS = 40, 16, 6
_SPAN_LENGTHS = 8  # that are tried for a peak, from one period to nearly all
_TURN = 0.01  # the level at which a peak must differ from each side, to be no mere step


def dated_rows(model: TopicModel) -> np.ndarray:
    """The documents that have a date and an answer."""
    require_type("model", model, TopicModel)
    dates = model.terms.corpus.dates
    rows = np.flatnonzero(~np.isnat(dates) & model.answered)
    if not len(rows) or dates[rows].min() == dates[rows].max():
        raise TextvizError("topics.needs_dates")
    return rows


def period_starts(dates: np.ndarray, period: str, every: int = 1) -> np.ndarray:
    """The first day of the period, `every` times as long as `period`, in which each date falls."""
    require_among("period", period, PERIODS)
    require_whole("every", every, 1)
    unit, length, origin = PERIODS[period]
    ticks = dates.astype(f"datetime64[{unit}]").astype(np.int64)
    return (ticks - (ticks - origin) % (length * every)).astype(f"datetime64[{unit}]").astype("datetime64[D]")


def usual_period(dates: np.ndarray) -> str:
    """The longest period that tells as much as the shortest one with enough documents for a steady line."""
    days = np.unique(dates)
    sizes = {period: len(np.unique(period_starts(days, period))) for period in PERIODS}
    span = np.arange(*map(int, usual_span(dates.astype(float)))).astype("datetime64[D]")
    fitting = [x for x, size in sizes.items() if 1 < size <= min(_MOST_PERIODS, max(6, len(dates) // 20))]
    # Periods without documents are drawn too.
    few = [x for x in fitting if _FEW_PERIODS <= len(np.unique(period_starts(span, x))) <= _MANY_PERIODS]
    size = max(map(sizes.__getitem__, few or fitting), default=min(set(sizes.values()) - {1}, default=1))
    return [period for period in PERIODS if sizes[period] == size][-1]


def _in_periods(
    model: TopicModel, evidence: Evidence, period: str | None, every: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The dated documents, the first days of their periods, and each one's place among those."""
    rows, dates = dated_rows(model), model.terms.corpus.dates
    dated = evidence.among(rows)
    starts = period_starts(dates[evidence.rows[dated]], period or usual_period(dates[rows]), every)
    return dated, *np.unique(starts, return_inverse=True)


def trends(model: TopicModel, period: str | None = None, every: int = 1) -> pd.DataFrame:
    """Each topic's documents in each period that has any with an answer.

    model   a TopicModel of documents with dates
    period  "day", "week", "month", "quarter", "year" or "decade"; by default one that suits the dates
    every   how many periods make one

    The columns are period (its first day), topic, topic_title, documents (the period's), topic_documents,
    document_share (the second over the first) and share (the topic's mean weight).
    """
    evidence = Evidence.of(model)
    dated, periods, which = _in_periods(model, evidence, period, every)
    parts = np.split(dated[np.argsort(which, kind="stable")], np.cumsum(np.bincount(which))[:-1])
    return model.titled(evidence.shares("period", periods, parts, model.shown))


def steady_periods(periods: ArrayLike, documents: ArrayLike) -> np.ndarray:
    """A mask of the periods to draw, from their first days and their numbers of documents.

    At either end, a stray date or a period of a few documents would look like a steep rise or fall.
    """
    days, sizes = np.asarray(periods, "datetime64[D]").astype(float), np.asarray(documents)
    first, last = usual_span(np.repeat(days, sizes))
    full = days[(first <= days) & (days <= last) & (sizes >= np.median(sizes) / 10)]
    return (full.min() <= days) & (days <= full.max())


def period_rows(model: TopicModel, start: str, period: str, every: int = 1) -> np.ndarray:
    """The documents of the period that begins on the day `start`."""
    rows = dated_rows(model)
    return rows[period_starts(model.terms.corpus.dates[rows], period, every) == np.datetime64(start, "D")]


def movers(
    model: TopicModel, period: str | None = None, every: int = 1, *, counted: bool = True
) -> pd.DataFrame:
    """Which topics change over the periods that are drawn of `trends`; the largest rise first.

    model, period, every  as for `trends`
    counted               whether to follow the share of the documents, or else the mean weight

    The columns are:

    topic, topic_title
    direction     "rising" or "falling", along a line or in a step; "peak" or "dip", if it came back; or else
                  "steady". It is at the 5% level for all topics and shapes together, by source.
    from_period, to_period  the periods that differ from the others; for a steady topic, the later half
    from_share, to_share    its share of all the documents outside those periods, and of all inside them
    change        from the first share to the second
    explained_by  a column whose changing mix accounts for most of it, or ""
    p_adjusted    the test of the direction; the lower, the surer
    """
    evidence = Evidence.of(model)
    dated, periods, which = _in_periods(model, evidence, period, every)
    drawn = steady_periods(periods, np.bincount(which))
    dated, periods, which = dated[drawn[which]], periods[drawn], which[drawn[which]] - drawn.argmax()
    outcomes, sizes = evidence.measure(counted=counted)[dated][:, model.shown], np.bincount(which)
    shares = sums(which, outcomes) / sizes[:, None]
    found = corrected(
        _spans(outcomes, shares, which, periods, evidence.sources[dated], evidence.doubt[dated])
    )
    moves = []
    for topic, x, outcome in zip(model.shown, found.itertuples(), outcomes.T, strict=True):
        start, end, direction, column = x.start, x.end, "steady", ""
        inside = (start <= which) & (which < end)
        if x.significant and is_large(outcome[inside].mean(), outcome[~inside].mean()):
            is_higher, came_back = bool(outcome[inside].mean() > outcome.mean()), end < len(periods)
            direction = (("falling", "rising"), ("dip", "peak"))[came_back][is_higher]
            column = explaining_column(model.terms.corpus, evidence.rows[dated], outcome, inside)
        else:
            start, end = len(periods) // 2, len(periods)
            inside = start <= which
        before, now = (outcome[~inside] if start else outcome).mean(), outcome[inside].mean()
        span = periods[start], before, periods[end - 1], now
        moves.append((topic, now - before, direction, *span, column, x.p_adjusted))
    names = "topic change direction from_period from_share to_period to_share explained_by p_adjusted"
    table = pd.DataFrame(moves, columns=names.split())
    return model.titled(table).sort_values("change", ascending=False, kind="stable", ignore_index=True)


def _spans(
    outcomes: np.ndarray,
    shares: np.ndarray,
    which: np.ndarray,
    periods: np.ndarray,
    sources: np.ndarray,
    doubt: np.ndarray,
) -> pd.DataFrame:
    """For each topic, the periods from `start` to before `end` that differ most from the others, and its p.

    A span that reaches the last period is a step. A straight line has half of the risk of a false finding,
    and all steps and all other spans a quarter each.
    """
    n, sizes = len(periods), np.bincount(which)
    if n < 2:
        return pd.DataFrame({"start": 0, "end": n, "p": np.ones(outcomes.shape[1])})
    lengths = np.unique(np.geomspace(1, max(n - 2, 1), _SPAN_LENGTHS).round().astype(int)).tolist()
    # A step must start from more than some thin periods at the beginning.
    first_full = int(np.argmax(sizes >= np.median(sizes) / 2))
    steps = [(start, n) for start in range(min(first_full + 1, n - 1), n)]
    peaks = [(start, start + length) for length in lengths for start in range(1, n - length)]
    starts, ends = np.transpose(steps + peaks)
    costs = 4 * np.where(ends == n, len(steps), len(peaks))
    # Each span's excess in standard errors, as if all documents were independent. It only picks what to test.
    excess = np.cumsum([0 * shares[0], *(shares - outcomes.mean(0, float)) * sizes[:, None]], 0)
    held = np.append(0, np.cumsum(sizes))
    part = (held[ends] - held[starts]) / len(which)
    scores = (excess[ends] - excess[starts]) / np.sqrt(len(which) * part * (1 - part))[:, None]
    time = periods.astype(float)[which]
    design = np.column_stack([np.ones(len(time)), (time - time.mean()) / time.std()])
    lines, found = regress(outcomes, design, sources, np.eye(2)[1:], doubt), []

    def tested(outcome: np.ndarray, span: int, score: float) -> float:
        if 2 * ndtr(-abs(score) / max(outcome.std(), 1e-9)) * costs[span] > LEVEL:
            return 1
        inside = (starts[span] <= which) & (which < ends[span])
        return np.fmin(difference(outcome[:, None], inside, sources, doubt)["p"][0] * costs[span], 1)

    for outcome, score, line in zip(outcomes.T, scores.T, lines.itertuples(), strict=True):
        step, best = np.abs(score[: len(steps)]).argmax(), np.abs(score).argmax()
        p = tested(outcome, step, score[step])
        if 2 * line.p <= p:
            p, step = 2 * line.p, (np.sign(line.estimate) * score[: len(steps)]).argmax()
        if best >= len(steps) and (p_peak := tested(outcome, best, score[best])) < LEVEL:
            sides = np.eye(3)[np.searchsorted([starts[best], ends[best]], which, "right")]
            turns = regress(outcome[:, None], sides, sources, np.array([[-1, 1, 0], [0, 1, -1]]), doubt)
            if turns["estimate"].prod() > 0 and ((turns["p"] < _TURN).all() or p >= LEVEL):
                p, step = min(p, p_peak), best
        found.append((starts[step], ends[step], p))
    return pd.DataFrame(found, columns=["start", "end", "p"])


def clearest(moves: pd.DataFrame) -> pd.DataFrame:
    """Of `movers`: the clear changes, the surest first; but those that a column explains come last."""
    clear = moves[moves["direction"] != "steady"]
    return clear.iloc[np.lexsort((-clear["change"].abs(), clear["p_adjusted"], clear["explained_by"] != ""))]


def worth_drawing(moves: pd.DataFrame) -> list[int]:
    """The three `clearest` topics or, where all are steady, the five that change most."""
    largest = moves["change"].abs().nlargest(5).index
    return clearest(moves)["topic"].tolist()[:3] or moves["topic"][largest].tolist()
