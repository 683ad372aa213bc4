"""What the user's other columns hold: numbers, dates or categories, and which of them is a rating."""

import re
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from textviz.analysis.overview import usual_span
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.ingest import cells, scales
from textviz.ingest.columns import find
from textviz.ingest.corpus import Corpus
from textviz.ingest.dates import parse_dates
from textviz.wording import Note, note

# The names of the labels and the dates where no one column holds them.
LABELS, DATES = "labels", "date"
_FEW_GROUPS = 24
_SCALE_TOPS, _PAST_THE_TOP = (5, 10), 10  # fewer ratings past a top may be slips, or chance
# Names that say "rating" outright, names that suggest it, and names of a number about ratings.
_RATING = re.compile(r"rating|\b(stars?|nps|csat)\b|satisf|[评評打]分|星[级級数數]|[评評]星|[满滿]意")
_SCORE = re.compile(r"score|\b(overall|rated?)\b|recommend|得分|分[数數值]|推[荐薦]|[评評][价價级級]")
_TALLY = re.compile(
    r"\b(count|num|number|n|id|votes?|helpful\w*|date|time)\b|人[数數]|[数數]量|[评評][价價][数數]"
)
_OVERALL = re.compile(r"overall|[总總综綜]|整[体體]")
_SCALE = re.compile(r"(?i)\d ?(stars?|颗?星|分|/ ?(5|10)|out of \d+.*)$|[★⭐]|[一二两三四五]颗?星")
_SENTIMENT = re.compile(r"(?i)sentiment|polarity|情感|情绪|褒贬")
_YEAR = re.compile(r"(?i)year(?!s|ly)|年[份度]?$")


def _label_column(corpus: Corpus) -> str | None:
    """The one column that all labels come from, if there is one."""
    named = {name for layout in corpus.origin.layouts for name in layout.labels}
    return named.pop() if len(named) == 1 and corpus.label_rows else None


def _date_columns(corpus: Corpus) -> list[str]:
    return [layout.date for layout in corpus.origin.layouts if layout.date]


def offered(corpus: Corpus) -> list[str]:
    """The columns that topics can be set against: all but the text and the ids."""
    layouts = corpus.origin.layouts
    taken = {name for layout in layouts for name in (*layout.text, layout.id)}
    names = [name for name in corpus.columns if name not in taken]
    if corpus.label_rows and not _label_column(corpus):
        names.insert(0, LABELS)
    if not _date_columns(corpus) and not np.isnat(corpus.dates).all():
        names.append(DATES)
    return list(dict.fromkeys(names))


def column_name(corpus: Corpus, name: str) -> str:
    """The column that the user means by `name`, whatever its case; also "labels" or "date"."""
    require_type("column", name, str, int)
    known = list(dict.fromkeys([*corpus.columns, *offered(corpus)]))
    found = find(str(name), known)
    if found is None and name in (LABELS, "label") and corpus.label_rows:
        found = _label_column(corpus) or LABELS
    if found is None and name in (DATES, "year") and not np.isnat(corpus.dates).all():
        found = next(iter(_date_columns(corpus)), DATES)
    if found is None:
        raise TextvizError("topics.no_such_column", column=name, known=", ".join(known))
    return found


def is_labels(corpus: Corpus, name: str) -> bool:
    """Whether the column `name` stands for the corpus's labels."""
    return name == _label_column(corpus) or (name == LABELS and name not in corpus.columns)


def written(corpus: Corpus, name: str) -> pd.Series:
    """Each document's cell in the column `name`, as text. Spellings of one group are one."""
    if name in corpus.columns:
        return corpus.categories(name)
    return corpus.listing(opening=0)[name]


def sources(corpus: Corpus, column: str | None) -> np.ndarray:
    """A number for each document's source: its value in `column`, or else the text that it was split from."""
    if column is None:
        return corpus.sources
    values = written(corpus, column_name(corpus, column))
    return np.where(values == "", corpus.sources, -1 - pd.factorize(values)[0])


def _distinct(corpus: Corpus, name: str) -> tuple[np.ndarray, list[str], np.ndarray]:
    """Each document's place among the column's different cells, those cells, and how often each answers."""
    places, found = pd.factorize(written(corpus, name))
    distinct = found.tolist()
    return places, distinct, np.bincount(places) * ~np.array(list(map(cells.is_non_answer, distinct)))


def numbers(corpus: Corpus, name: str) -> np.ndarray | None:
    """Each document's number in the column `name`, or NaN. None unless nearly all answers are numbers."""
    found = corpus.numbers(name) if name in corpus.columns else scales.numbers(written(corpus, name))
    return None if found is None else np.where(other_scale(corpus, name)[0], np.nan, found)


def other_scale(corpus: Corpus, name: str) -> tuple[np.ndarray, list[Note]]:
    """Where a rating's scale changes with the date or the batch: the rows on the rarer scale, and a note."""
    is_rating = name in corpus.columns and (_RATING.search(name.lower()) or _SCORE.search(name.lower()))
    given = corpus.numbers(name) if is_rating else None
    for top, times in product(_SCALE_TOPS, (corpus.dates, corpus.batches)):
        if given is None or len(above := times[given > top]) < _PAST_THE_TOP:
            continue
        rated = ~np.isnan(given)
        longer = min(rated & (times >= above.min()), rated & (times <= above.max()), key=np.sum)
        shorter = rated & ~longer
        # So many of the others would pass the top, if they had the same scale.
        expected = shorter.sum() * len(above) / longer.sum() if longer.any() else 0
        if expected >= _PAST_THE_TOP and given[shorter].max() == top:
            rarer, usual = sorted((longer, shorter), key=np.sum)
            tops = {"rarer": float(given[rarer].max()), "usual": float(given[usual].max())}
            return rarer, [note("topics.other_scale", column=name, n=int(rarer.sum()), **tops)]
    return np.zeros(len(corpus), bool), []


def worded_scale(corpus: Corpus, name: str) -> list[Note]:
    """Where the `numbers` of a column stand for words, such as "poor" and "good": a note that says so."""
    points = written(corpus, name).groupby(numbers(corpus, name)).first()
    if points.str.contains(r"[\d★⭐星]").any():
        return []
    legend = ", ".join(f"{word} = {number:g}" for number, word in points.items())
    return [note("topics.worded_scale", column=name, points=legend)]


def years(corpus: Corpus, name: str) -> np.ndarray | None:
    """Each document's time in years, if the column `name` holds dates. NaN for none, and for a stray."""
    found = numbers(corpus, name)
    is_the_date = name in _date_columns(corpus) or (name == DATES and name not in corpus.columns)
    if found is not None and (is_the_date or _YEAR.search(name)) and 1000 <= np.nanmedian(found) <= 2200:
        times = found
    elif is_the_date:
        times = _in_years(corpus.dates)
    elif found is None and not is_labels(corpus, name):
        places, distinct, answers = _distinct(corpus, name)
        if np.isnat(parse_dates(distinct[:50]).days).all():  # spares the reading of a long column of names
            return None
        times = _in_years(parse_dates(distinct).days)
        if answers[~np.isnan(times)].sum() < scales.MOSTLY * answers.sum():
            return None
        times = times[places]
    else:
        return None
    if np.isnan(times).all():
        return times
    first, last = usual_span(times[~np.isnan(times)])
    return np.where((first <= times) & (times <= last), times, np.nan)


def _in_years(days: np.ndarray) -> np.ndarray:
    return 1970 + (days - np.datetime64("1970-01-01")) / np.timedelta64(1, "D") / 365.25


def kind(corpus: Corpus, name: str) -> str:
    """What the column `name` holds: "date", "number" or "category"."""
    if years(corpus, name) is not None:
        return "date"
    return "category" if numbers(corpus, name) is None else "number"


def rating_column(corpus: Corpus) -> str | None:
    """The column that is plainly a rating, by its name or by cells such as "4 stars"; else None.

    It must hold a short scale, so a "score" that counts votes is none. An overall rating comes first.
    """
    ranks = {}
    for name in offered(corpus):
        words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
        outright = bool(_RATING.search(words.replace("operating", "")))
        if _TALLY.search(words) or not (outright or _SCORE.search(words) or _reads_as_scale(corpus, name)):
            continue
        if (found := numbers(corpus, name)) is None:
            continue
        given = found[~np.isnan(found)]
        short_scale = given.max() <= 10 and (2 * given % 1 == 0).all()
        if 0 <= given.min() < given.max() <= 100 and (outright or short_scale):
            ranks[name] = (2 * len(given) > len(found), bool(_OVERALL.search(words)), outright)
    return max(ranks, key=ranks.__getitem__, default=None)


def _reads_as_scale(corpus: Corpus, name: str) -> bool:
    column = written(corpus, name)
    return any(_SCALE.search(cell[:40]) for cell in column[column != ""].head(5))


def in_use(corpus: Corpus, chosen: Sequence[str], group_by: str = "") -> tuple[str, ...]:
    """Those of the `chosen` columns that the corpus has. Without any, `group_by` is the choice."""
    known = {*corpus.columns, *offered(corpus)}
    return tuple(name for name in dict.fromkeys(chosen or [group_by]) if name in known)


def group_column(corpus: Corpus, chosen: Sequence[str]) -> str | None:
    """The column to group by: the one `chosen`; else the labels, as None; else one with few values.

    That unhappy people complain is no finding, so labels of sentiment give way to another category.
    """
    if len(chosen) == 1:
        return chosen[0]
    if _SENTIMENT.search(_label_column(corpus) or ""):
        others = (x for x in offered(corpus) if not _SENTIMENT.search(x) and _has_few_values(corpus, x))
        return next((x for x in others if kind(corpus, x) == "category"), None)
    if corpus.label_rows:
        return None
    if not (names := list(chosen or (x for x in offered(corpus) if kind(corpus, x) != "date"))):
        raise TextvizError("topics.needs_groups")
    return next((x for x in names if _has_few_values(corpus, x)), names[0])


def _has_few_values(corpus: Corpus, name: str) -> bool:
    return 1 < written(corpus, name).nunique() <= _FEW_GROUPS
