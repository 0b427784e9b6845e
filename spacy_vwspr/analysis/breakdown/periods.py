"""Weeks, months or years, as suits a range of dates."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from ...corpus.dates import RELATIVE_BASE

_MOST_WEEKS, _MOST_MONTHS = 27, 49


@dataclass(frozen=True)
class Periods:
    """first: The first one's place among all periods of this unit."""

    unit: str
    first: int
    count: int
    are_relative: bool

    @classmethod
    def of(cls, days: Collection[date], are_relative: bool) -> Periods:
        # Dates that give only the month, or only the year, cannot be cut finer.
        has_days = any(day.day != 1 for day in days)
        has_months = has_days or any(day.month != 1 for day in days)
        fitting = {"week": _MOST_WEEKS * has_days, "month": _MOST_MONTHS * has_months}
        if are_relative:
            # After "11 months ago" comes "a year ago".
            age = (RELATIVE_BASE - min(days)).days
            fitting = {"week": _MOST_WEEKS * (age < 30), "month": _MOST_MONTHS * (age < 365)}
        for unit in (*fitting, "year"):
            first, last = _place(min(days), unit), _place(max(days), unit)
            if last - first < fitting.get(unit, 0):
                break
        return cls(unit, first, last - first + 1, are_relative)

    def number_of(self, day: date) -> int:
        return _place(day, self.unit) - self.first

    @property
    def names(self) -> list[str]:
        return [self._name(place) for place in range(self.first, self.first + self.count)]

    def _name(self, place: int) -> str:
        if self.are_relative:
            ago = _place(RELATIVE_BASE, self.unit) - place
            return f"{ago} {self.unit}{'s' * (ago > 1)} ago" if ago else f"the last {self.unit}"
        if self.unit == "week":
            monday = date.fromordinal(7 * place + 1)
            return f"week of {monday.day} {monday:%b %Y}"
        return (
            str(place) if self.unit == "year" else f"{date(place // 12, place % 12 + 1, 1):%b %Y}"
        )


def _place(day: date, unit: str) -> int:
    if unit == "week":
        return (day.toordinal() - 1) // 7
    return day.year if unit == "year" else 12 * day.year + day.month - 1
