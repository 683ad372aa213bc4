"""Cuts dated documents into a few periods, each large enough for topics of its own."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from textviz.analysis.topics.trends import period_starts
from textviz.errors import TextvizError
from textviz.ingest.cells import written
from textviz.ingest.dates import stated_unit, sure_dates

FEWEST_DOCUMENTS, MOST_PERIODS = 20, 12
_USUAL_PERIODS, _USUAL_DOCUMENTS = 4, 100
_BETWEEN = re.compile(r"[,;，；、]|(?<=\d{4})\s+(?=\d{4})")
_EVEN = 0.5  # a chosen period has at least this part of an equal share of the documents


def period_breaks(dates: np.ndarray, given: Iterable[object] | None = None) -> np.ndarray:
    """The days on which the second and later periods begin: those `given`, or some that suit the `dates`."""
    if given is None or isinstance(given, str):
        given = _BETWEEN.split(given or "")
    cells = [written(x).strip() for x in (given if isinstance(given, Iterable) else [given])]
    cells = list(filter(None, cells))
    if not len(dates):
        raise TextvizError("evolution.needs_dates", fewest=FEWEST_DOCUMENTS)
    if not cells:
        return _usual_breaks(dates)
    breaks = np.unique(sure_dates(cells))
    if len(breaks) >= MOST_PERIODS:
        raise TextvizError("evolution.many_periods", most=MOST_PERIODS)
    sizes = _sizes(dates, breaks)
    if sizes.min() < FEWEST_DOCUMENTS:
        span = {"first": str(dates.min()), "last": str(dates.max())}
        small = {"number": int(sizes.argmin()) + 1, "n": int(sizes.min())}
        raise TextvizError("evolution.small_period", fewest=FEWEST_DOCUMENTS, **small, **span)
    return breaks


def _sizes(dates: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    return np.bincount(np.searchsorted(breaks, dates, "right"), minlength=len(breaks) + 1)


def _usual_breaks(dates: np.ndarray) -> np.ndarray:
    """Periods of about equal numbers of documents. Whole years are preferred to months, and those to days."""
    most = int(np.clip(len(dates) // _USUAL_DOCUMENTS, 2, _USUAL_PERIODS))
    tries = [(unit, n) for unit in ("year", "month", "day") for n in range(most, 1, -1)]
    tries.sort(key=lambda x: x[1] < min(most, 3))  # two periods only where three cannot be had
    for least in (_EVEN, 0):
        for unit, n in tries:
            starts, sizes = np.unique(period_starts(dates, unit), return_counts=True)
            before = np.cumsum(sizes) - sizes
            breaks = starts[[np.abs(before - part * len(dates) / n).argmin() for part in range(1, n)]]
            if _sizes(dates, breaks).min() >= max(FEWEST_DOCUMENTS, least * len(dates) / n):
                return breaks
    raise TextvizError("evolution.needs_dates", fewest=FEWEST_DOCUMENTS)


def period_names(dates: np.ndarray, breaks: np.ndarray) -> tuple[str, ...]:
    """Such as "2014–2016": in years or months where every break begins one, and else in days."""
    unit = f"datetime64[{stated_unit(breaks)}]"
    dash = "–" if unit == "datetime64[Y]" else " – "
    names = []
    for start, after in pairwise([dates.min(), *breaks, dates.max() + 1]):
        first, last = str(start.astype(unit)), str((after - 1).astype(unit))
        names.append(first if first == last else f"{first}{dash}{last}")
    return tuple(names)
