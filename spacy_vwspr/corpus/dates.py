"""Dates as people and exports write them."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

lazy from dateparser.date import DateDataParser

from ..errors import VwsprError
from .cells import is_missing

# "3 months ago" is counted back from here, so that whole years ago fall in whole years.
RELATIVE_BASE = date(2000, 12, 31)
_OTHER_BASE = date(2004, 12, 31)
_LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl"]
_ORDERS = {"DMY": "day first", "MDY": "month first", "YMD": "year first"}
_MAX_DISTINCT, _TRIED_FIRST, _LONGEST = 100_000, 100, 120
_TIME = re.compile(
    r"(?:T|,? (?:at |um |à )?|^)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?"
    r"(?: ?(?:Z|[A-Z]{3,4})?(?:[+-]\d\d:?(?:\d\d)?)?\b)?"
)
# "Reviewed in Canada on", "Date of stay:"
_LEAD_IN = re.compile(r"^\D*(?:\bon |: )|^(?:reviewed|edited|posted|written|stayed)(?: in)? ", re.I)
_IN_FIGURES = re.compile(r"(\d\d?)([-./ ]+)(\d\d?)\2(?:\d\d){1,2}\.?")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)

type Spelling = date | str


def spelling_of(cell: object) -> Spelling:
    """Without the time of day, so that a column has few distinct ones. Empty if it is missing."""
    if isinstance(cell, date) and cell == cell:
        return date(cell.year, cell.month, cell.day)
    if is_missing(cell):
        return ""
    text = " ".join(str(cell)[:_LONGEST].split())
    if _NUMBER.fullmatch(text):
        with suppress(ValueError, OverflowError):
            return _from_number(float(text))
    return _LEAD_IN.sub("", _TIME.sub("", text)).strip()


def _from_number(number: float) -> date:
    if 1900 <= number < 2200 and number.is_integer():
        return date(int(number), 1, 1)
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(number)
    if number < 1e8:
        return date.fromisoformat(f"{number:.0f}{'01' * (number < 1e6)}")
    while number > 1e11:
        number /= 1000
    return _UNIX_EPOCH + timedelta(seconds=number)


@dataclass(frozen=True)
class Dates:
    """days: The day of each spelling that has one.
    are_relative: Whether they are given as "3 months ago", and so lie before `RELATIVE_BASE`.
    order: How day and month were read, where that was a question.
    """

    days: dict[Spelling, date]
    are_relative: bool
    order: str | None
    missing: int
    placeholders: int
    unreadable: Counter[Spelling]


def require_few(counts: Counter[Spelling], column: str) -> None:
    if len(counts) > _MAX_DISTINCT:
        raise _not_dates(column, next(reversed(counts)))


def read_dates(counts: Counter[Spelling], column: str, order: str | None) -> Dates:
    written = [spelling for spelling, _ in counts.most_common() if isinstance(spelling, str)]
    order = _order_of(written, column, order)
    readers = {
        (each, base): _reader(each, base)
        for each in ("YMD", order or "DMY")
        for base in (RELATIVE_BASE, _OTHER_BASE)
    }
    fixed: dict[Spelling, date] = {day: day for day in counts if isinstance(day, date)}
    relative: dict[Spelling, date] = {}
    for tried, text in enumerate(filter(None, written)):
        if tried == _TRIED_FIRST and not fixed and not relative:
            break
        own = "YMD" if _YEAR_FIRST.match(text) else order or "DMY"
        found = readers[own, RELATIVE_BASE].get_date_data(text).date_obj
        if (found and found.year > RELATIVE_BASE.year) or (
            found and found == readers[own, _OTHER_BASE].get_date_data(text).date_obj
        ):
            fixed[text] = found.date()
        elif found:
            relative[text] = found.date()
    are_relative = sum(map(counts.__getitem__, relative)) > sum(map(counts.__getitem__, fixed))
    latest = date.today() + timedelta(366)
    real = {spelling: day for spelling, day in fixed.items() if date(1971, 1, 1) <= day <= latest}
    days, placeholders = relative if are_relative else real, fixed.keys() - real.keys()
    placeholders |= {text for text in written if re.fullmatch(r"[0\W]+", text)}
    unreadable = Counter(
        {x: n for x, n in counts.items() if x and x not in days and x not in placeholders}
    )
    if sum(map(counts.__getitem__, days)) <= unreadable.total():
        raise _not_dates(column, next(iter(unreadable or counts)))
    stand_ins = sum(map(counts.__getitem__, placeholders))
    return Dates(days, are_relative, order and _ORDERS[order], counts[""], stand_ins, unreadable)


def _reader(order: str, base: date) -> DateDataParser:
    settings = {
        "DATE_ORDER": order,
        "RELATIVE_BASE": datetime(base.year, base.month, base.day, 12),
        "PREFER_DAY_OF_MONTH": "first",
        "PREFER_MONTH_OF_YEAR": "first",
        "REQUIRE_PARTS": ["year"],
    }
    return DateDataParser(_LANGUAGES, use_given_order=True, settings=settings)


def _order_of(written: list[str], column: str, given: str | None) -> str | None:
    """None if every date shows its own."""
    given = given.strip().upper() if given else None
    if given and given not in _ORDERS:
        raise VwsprError("Give `date_order='DMY'`, `date_order='MDY'` or `date_order='YMD'`.")
    pairs = {t: (int(m[1]), int(m[3])) for t in written if (m := _IN_FIGURES.fullmatch(t))}
    shown = {"DMY": [t for t, (a, b) in pairs.items() if 31 >= a > 12 >= b]}
    shown["MDY"] = [text for text, (first, second) in pairs.items() if first <= 12 < second <= 31]
    proven = [order for order, texts in shown.items() if texts]
    if given == "YMD":
        return given
    if len({*proven, given} - {None}) > 1:
        examples = " and ".join(f"{shown[order][0]!r} is {_ORDERS[order]}" for order in proven)
        raise VwsprError(
            f"The dates in {column!r} are not all in {'that' if given else 'one'} order: "
            f"{examples}. Write them alike, best as 2024-03-31."
        )
    doubtful = [
        text for text, (first, second) in pairs.items() if first != second and first and second
    ]
    if doubtful and not (proven or given):
        raise VwsprError(
            f"In {column!r}, {doubtful[0]!r} may be day first or month first, and no date settles "
            "it. Give `date_order='DMY'` or `date_order='MDY'`."
        )
    return proven[0] if proven else given


def _not_dates(column: str, example: Spelling) -> VwsprError:
    return VwsprError(
        f"{column!r} holds few or no dates: one cell is {str(example)[:40]!r}. Name another column "
        "with `date=`."
    )
