"""Numbers as people write them in a column: with units, as stars, or as the words of a scale."""

import re
import unicodedata

import numpy as np
import pandas as pd

from textviz.ingest.cells import is_non_answer
from textviz.ingest.exports import catalogue

MOSTLY = 0.9  # of a column's answers must be numbers, or dates, for it to be read so
_NUMBER = r"([-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
_FORMS = [
    re.compile(form)
    for form in (
        # "$3", "40秒", "Rated 4 out of 5 stars", "4/7"; then labelled points: "1-Very poor", "Excellent (5)"
        rf"(?:[$€£¥]|rated )?{_NUMBER} ?(?:%|/ ?(?:5|7|10|100)|out of .+|stars?|points?|[分星秒岁元]|颗星)?",
        r"(-?\d\d?)分?(?: ?[-=–] ?| ?\(| (?=not|very|extremely|非常|完全))[^\W\d]\D+",
        r"\D+\((-?\d\d?)分?\)",
    )
]
_SPELLED_STARS = {"一": 1, "二": 2, "两": 2, "三": 3, "四": 4, "五": 5}
_HIGH_CODES = (77, 88, 97, 98, 99, 997, 998, 999, 9998, 9999)


def _plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:80]).lower().split()).replace("−", "-")


def _number(cell: str) -> float:
    if re.fullmatch(r"[★⭐☆\ufe0f ]+", cell):
        return len(re.findall("[★⭐]", cell)) or np.nan
    if re.fullmatch(r"[一二两三四五]颗?星级?", cell):
        return _SPELLED_STARS[cell[0]]
    found = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
    if found is None or len(cell) > 60:
        return np.nan
    if re.fullmatch(r"[-+]?[1-9]\d{,2}(,\d{3})+(\.\d*)?", found[1]):
        return float(found[1].replace(",", ""))
    digits = found[1].replace(",", ".")
    return float(digits) if digits.count(".") < 2 else np.nan


def _on_scale(cells: list[str]) -> list[float]:
    """The `cells` as points of the worded scale that knows most of them and tells most apart, from 1."""
    given = {cell.strip(".。") for cell in cells}
    best: dict[str, int] = {}
    for scale in catalogue()["scales"]:
        points = [given & set(point.removeprefix("?").split("|")) for point in scale]
        kept = [words for words, point in zip(points, scale, strict=True) if words or point[0] != "?"]
        found = {word: number for number, words in enumerate(kept, 1) for word in words}
        best = max(best, found, key=lambda x: (len(x), len(set(x.values()))))
    return [best.get(cell.strip(".。"), np.nan) if len(best) > 1 else np.nan for cell in cells]


def parse_numbers(cells: pd.Series) -> np.ndarray:
    """The number in each of `cells`, and NaN where it holds none."""
    places, distinct = pd.factorize(cells)
    plain = list(map(_plain, distinct.tolist()))
    found = np.array(list(map(_number, plain)), float)
    return (found if np.isfinite(found).any() else np.array(_on_scale(plain), float))[places]


def numbers(cells: pd.Series) -> np.ndarray | None:
    """As `parse_numbers`, with NaN for non-answers. None unless nearly all the answers are numbers."""
    if np.isnan(parse_numbers(cells.drop_duplicates().head(200))).all():  # spares the reading of prose
        return None
    found = parse_numbers(cells)
    known = np.isfinite(found)
    others = sum(
        count for cell, count in cells[~known].value_counts().items() if not is_non_answer(str(cell))
    )
    return np.where(known, found, np.nan) if known.sum() >= MOSTLY * (known.sum() + others) > 0 else None


def missing_codes(values: np.ndarray) -> list[int]:
    """Those of `values` that stand for "no answer", such as 99 or -1 beside a scale from 1 to 5."""
    given = np.unique(values[~np.isnan(values)])
    low = given[(given < 0) & (given % 1 == 0)]
    scale = given[(given >= 0) & ~np.isin(given, _HIGH_CODES)]
    if len(scale) < 2 or scale.max() > 100 or len(low) < (given < 0).sum():
        return []
    codes = [x for x in _HIGH_CODES if x in given and (scale.max() <= 11 or x > 100)]
    if 9 in scale and set(scale) - {9} <= {1, 2, 3, 4, 5} and len(scale) > 4:
        codes.append(9)
    # A scale from -3 to 3, or a temperature, runs on through zero.
    through_zero = -1 in low and (-scale.max() in low or (0 in scale and (len(low) > 2 or scale.max() < 4)))
    codes += [
        int(x) for x in low if x in (-99, -999, -9999) or (not through_zero and len(low) < 5 and x > -10)
    ]
    return sorted(codes) if np.isin(values, codes).sum() < np.isin(values, scale).sum() else []
