"""Dates as people and spreadsheets write them. A year or a month stands for its first day."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from textviz.errors import TextvizError
from textviz.wording import Note, note

# How each month's name begins: in English, and then in German, French, Spanish and Dutch.
_MONTHS = (
    "jan|ene", "feb|fév", "mar|mär|maa", "apr|avr|abr", "may|mai|mei", "jun|juin", "jul|juil", "aug|aoû|ago",
    "sep", "oct|okt", "nov", "dec|dez|déc|dic",
)  # fmt: skip
_MONTH_NUMBERS = {name: n for n, names in enumerate(_MONTHS, 1) for name in names.split("|")}
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_TIME = r"(?:$|[t\s,_]+\D{0,3}\d|\s*[(星周上下])"
_WEEKDAY = r"(?:[a-z]{3,9},? )?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_SPELLED = [
    re.compile(form)
    for form in (
        r"(?P<y>\d{4}) ?[-/.年 ] ?(?P<m>\d\d?)"
        rf"(?: ?[-/.月 ] ?(?P<d>\d\d?)(?: ?[日号號]|/|{_TIME})|[月/]*$)",
        r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:[t ]?\d\d:?\d\d(?::?\d\d)?z?)?$",
        r"(?P<y>(?:1[5-9]|20)\d\d)(?P<m>\d\d)$",
        r"(?P<y>[12]\d{3})[年/]*$",
        r"(?P<m>\d\d?)[-/.](?P<y>\d{4})$",
        rf"(?P<y>\d{{4}})[- /]{_MONTH}(?:[- /](?P<d>\d\d?))?",
        rf"{_WEEKDAY}{_DAY}[-. /]+{_MONTH}[-, /]+{_YEAR}(?:{_TIME}|,? [a-z]+day)",
        rf"{_WEEKDAY}{_MONTH} +{_DAY},? (?:\d\d:\d\d:\d\d (?:\S+ )?)?(?P<y>\d{{4}})",
        rf"{_MONTH}[-, ]+{_YEAR}$",
    )
]
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])$")
_EITHER_WAY = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2{_YEAR}{_TIME}")
_SHORT_YEAR_FIRST = re.compile(rf"(?P<y>\d\d)[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)(?:日|{_TIME})")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d[T ]")
_EXCEL_DAY_ZERO, _UNIX_DAY_ZERO = date(1899, 12, 30), date(1970, 1, 1)
# The first and last days of Unix, Excel, Windows and SQL.
_NO_DATES = np.array(
    ["1970-01-01", "1969-12-31", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1753-01-01",
     "1601-01-01", "0001-01-01", "2099-12-31", "2999-12-31", "9999-01-01", "9999-12-31"], "datetime64[D]",
)  # fmt: skip


@dataclass(frozen=True)
class Dates:
    """A column's dates, and how they were read."""

    days: np.ndarray  # datetime64[D]
    unread: list[str]  # the cells that hold something else
    day_first: bool | None  # None where no cell begins with a day or a month
    doubtful: str  # a cell that reads both ways, where no other settles the order
    year_first: bool | None = None  # None where no cell can begin with a year of two digits


def _year(digits: str) -> int:
    """A year of two digits is at most five years ahead."""
    latest = date.today().year + 5
    return int(digits) if len(digits) == 4 else latest - (latest - int(digits)) % 100


def _year_first(cells: Collection[str]) -> tuple[bool | None, str]:
    """Whether 24/03/01 is in 2024, or None if it cannot be, and a cell that shows the doubt, if there is any.

    It is, where the dates then lie in fewer years: a file seldom has one day of the month for many years.
    """
    short = [found for cell in cells if (found := _SHORT_YEAR_FIRST.match(cell))]
    if not short or any(int(found["m"]) > 12 or int(found["d"]) > 31 for found in short):
        return None, ""
    firsts, lasts = ({_year(found[part].zfill(2)) for found in short} for part in "yd")
    if any(int(found["y"]) > 31 or "年" in found[0] or len(found["d"]) == 1 for found in short):
        return True, ""
    if not 2012 < min(firsts) <= max(firsts) <= date.today().year:
        return False, ""
    spans = [max(years) - min(years) for years in (firsts, lasts)]
    return spans[0] < spans[1], short[0].string if spans[0] <= spans[1] else ""


def _day(cell: str, day_first: bool, year_first: bool) -> date | None:
    if year_first and (found := _SHORT_YEAR_FIRST.match(cell)):
        return date(_year(found["y"]), int(found["m"]), int(found["d"]))
    if found := _EITHER_WAY.match(cell):
        day, month = (found[1], found[3]) if day_first else (found[3], found[1])
        return date(_year(found["y"]), int(month), int(day))
    for form in _SPELLED:
        if found := form.match(cell):
            parts = {"m": "1", "d": "1"} | {name: x for name, x in found.groupdict().items() if x}
            month = parts["m"] if parts["m"].isdigit() else _MONTH_NUMBERS[parts["m"]]
            return date(_year(parts["y"]), int(month), int(parts["d"]))
    if found := _QUARTER.match(cell):
        return date(int(found[1]), 3 * int(found[2]) - 2, 1)
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", cell):
        return _EXCEL_DAY_ZERO + timedelta(int(cell[:5]))
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", cell):
        return _UNIX_DAY_ZERO + timedelta(int(cell[:10]) // 86_400)
    return None


def parse_dates(cells: Sequence[str], day_first: bool | None = None, year_first: bool | None = None) -> Dates:
    """The dates in `cells`. One order holds for them all; `day_first` and `year_first` settle it."""
    cells = [cell[:10] if len(cell) > 10 and _ISO_DAY.match(cell) else cell for cell in cells]
    plain = {
        cell: unicodedata.normalize("NFKC", cell[:60]).strip().lstrip("'").lower().removesuffix(".0")
        for cell in dict.fromkeys(cells)
    }
    likely, doubtful = _year_first(plain.values())
    if year_first is None and day_first is None:
        year_first = likely
    else:
        year_first, doubtful = year_first or (None if likely is None else False), ""
    others = [cell for cell in plain.values() if not (year_first and _SHORT_YEAR_FIRST.match(cell))]
    unsure = [found for found in map(_EITHER_WAY.match, others) if found]
    if unsure and day_first is None:
        days_first, days_second = (sum(int(found[n]) > 12 for found in unsure) for n in (1, 3))
        day_first = days_first > days_second or (days_first == days_second and unsure[0][2] == ".")
        if days_first == days_second:
            doubtful = next((found.string for found in unsure if int(found[1]) != int(found[3])), "")
    days = np.full(len(plain), "NaT", "datetime64[D]")
    for place, cell in enumerate(plain.values()):
        try:
            days[place] = _day(cell, bool(day_first), bool(year_first))
        except ValueError:  # a 31st of February
            continue
    places = {cell: place for place, cell in enumerate(plain)}
    days = days[[places[cell] for cell in cells]]
    unread = [cells[row] for row in np.flatnonzero(np.isnat(days)) if plain[cells[row]]]
    return Dates(days, unread, day_first if unsure else None, doubtful, year_first)


def sure_dates(cells: Sequence[str]) -> np.ndarray:
    """The days in `cells`. One that is no date, or that reads both ways, is refused."""
    found = parse_dates(cells)
    if found.unread or found.doubtful:
        raise TextvizError("ingest.not_a_date", example=found.doubtful or found.unread[0])
    return found.days


def stated_unit(days: np.ndarray) -> str:
    """The most that any of `days` says: "Y" if each begins a year, "M" if each begins a month, or "D"."""
    known = days[~np.isnat(days)]
    return next(unit for unit in "YMD" if (known.astype(f"datetime64[{unit}]") == known).all())


def without_placeholders(days: np.ndarray, cells: Sequence[str], name: str) -> tuple[np.ndarray, list[Note]]:
    """The `days` of the `cells` in the column `name`, less those that stand for none, such as 1970-01-01.

    Such a day is real where other dates lie within ten years of it, and it is not far commoner than they are.
    """
    suspect = np.isin(days, _NO_DATES)
    for day in np.unique(days[suspect]):
        near = days[~np.isin(days, _NO_DATES) & (np.abs(days - day) < np.timedelta64(3653, "D"))]
        if (days == day).sum() <= 2 * np.unique(near, return_counts=True)[1].max(initial=0):
            suspect &= days != day
    # "1970" by itself is a year.
    suspect[suspect] = [sum(map(str.isdigit, cells[row])) != 4 for row in np.flatnonzero(suspect).tolist()]
    if not suspect.any():
        return days, []
    said = note("ingest.no_dates", count=int(suspect.sum()), column=name, example=str(days[suspect][0]))
    return np.where(suspect, np.datetime64("NaT"), days), [said]


def _period(given: object) -> np.datetime64:
    """A year or a month stays one, so that "until 2021" takes in all of that year."""
    text = str(given).strip()
    digits, marks = sum(map(str.isdigit, text)), sum(not x.isdigit() for x in text.rstrip("年月"))
    whole = "Y" if digits == 4 and not marks else "M" if digits <= 6 and marks <= 1 else "D"
    return sure_dates([text])[0].astype(f"datetime64[{whole}]")


def between(days: np.ndarray, since: object, until: object) -> np.ndarray:
    """A mask of the `days` from `since` to the end of `until`, each a day, a month, a year or empty."""
    first = _period(since) if since else np.datetime64(date.min)
    after = (_period(until) if until else np.datetime64(date.max)) + 1
    if first >= after:
        raise TextvizError("ingest.dates_reversed")
    return (first <= days) & (days < after)
