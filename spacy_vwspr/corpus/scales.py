"""The scale of a column of ratings: given, or told from its name and its values."""

import re
from collections import Counter
from dataclasses import dataclass

from ..errors import VwsprError
from .names import name_words

_GIVEN = re.compile(r"(-?\d+(?:\.\d+)?)\s*(?:-|–|to|\.\.|:)\s*\+?(-?\d+(?:\.\d+)?)")
_STAR_WORDS = frozenset({"star", "stars", "bubble", "bubbles"})
RATING_WORDS = _STAR_WORDS | {"rating", "ratings", "rate", "rated", "overall"}
# With this many ratings, each step of a short scale would have been used.
_ENOUGH_TO_SEE_ALL = 30


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_nps: bool = False

    @classmethod
    def parse(cls, text: str) -> Scale:
        if text.strip().casefold() == "nps":
            return NPS
        match = _GIVEN.fullmatch(text.strip().replace("−", "-"))
        if match is None or float(match[1]) >= float(match[2]):
            raise VwsprError(
                f"Cannot read the scale {text!r}. Give its lowest and highest rating, as in "
                "`label_scale='1-10'`, or `label_scale='nps'`."
            )
        return cls(float(match[1]), float(match[2]))

    def __str__(self) -> str:
        return "nps" if self.is_nps else f"{self.low:g}-{self.high:g}"

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def position(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def side(self, value: float) -> int:
        """-1 for negative, 0 for neutral and 1 for positive."""
        if self.is_nps:
            return (value >= 9) - (value < 7)
        if self.low >= 0 and self.high in (5, 10, 50, 100):
            # People give stars and marks generously, so 60% is no praise.
            return (value >= 0.7 * self.high) - (value <= 0.4 * self.high)
        position = round(self.position(value), 9)
        return (position >= 0.6) - (position <= 0.4)

    def describe(self) -> str:
        return "the NPS scale" if self.is_nps else f"a scale of {self.low:g} to {self.high:g}"


NPS = Scale(0, 10, is_nps=True)


def plausible_scales(counts: Counter[float], name: str, in_stars: bool = False) -> list[Scale]:
    """The scales that these ratings may be on, the likeliest first. None if they seem to be
    counts or anything else, and only one if all would read them alike."""
    words = name_words(name)
    scales = _candidates(counts, words, in_stars or bool(words & _STAR_WORDS))
    readings = {tuple(map(scale.side, counts)) for scale in scales}
    return scales if len(readings) > 1 else scales[:1]


def _candidates(counts: Counter[float], words: frozenset[str], in_stars: bool) -> list[Scale]:
    low, high = min(counts), max(counts)
    is_rating = in_stars or bool(words & RATING_WORDS)
    is_whole = all(value.is_integer() for value in counts)
    if low < 0:
        reach = max(-low, high)
        return [Scale(-top, top) for top in (1, 2) if reach <= top][:1]
    asks_nps = "nps" in words or "promoter" in words or {"likely", "recommend"} <= words
    if asks_nps and high <= 10 and (high > 5 or "nps" in words):
        return [NPS]
    if high <= 1 and not (low == 1 and is_rating):
        return [Scale(0, 1)]
    if high <= 5:
        five = Scale(min(low, 1) // 1, 5)
        if high > 4 or (in_stars and low >= 1) or (not is_whole and low >= 1):
            return [five] if is_rating or low >= 1 else [five, Scale(0, 10)]
        if high == 4 and low >= 1 and is_rating and counts.total() < _ENOUGH_TO_SEE_ALL:
            return [five]
        if set(counts) == {0, 4}:
            return [Scale(0, 4)]
        return [Scale(five.low if high > 1 else 0, -(-high // 1)), five]
    if high <= 10:
        ten = Scale(min(low, 1) // 1, 10)
        if high <= 7 and is_whole:
            return [ten, Scale(ten.low, 7)] if is_rating else []
        if is_rating or low >= 1:
            return [ten] if is_rating or high > 9 or not is_whole else []
        return [NPS, ten] if high == 10 else []
    if 40 <= high <= 50 and low >= 10 and all(value % 5 == 0 for value in counts):
        return [Scale(10, 50)]
    # Most counts, of votes say, are small. Most marks out of 100 are not.
    is_marked = 2 * sum(count for value, count in counts.items() if value > 20) > counts.total()
    return [Scale(0, 100)] if is_marked and 60 < high <= 100 else []


def find_stray(counts: Counter[float], name: str, in_stars: bool) -> float | None:
    """A rare value at either end that changes, or spoils, the reading of all the others."""
    whole, total = plausible_scales(counts, name, in_stars), counts.total()
    for rare in _rare_ends(counts):
        rest = Counter({value: count for value, count in counts.items() if value not in rare})
        if len(rest) < 2:
            continue
        scales = plausible_scales(rest, name, in_stars)
        if len(scales) == 1:
            is_settled = rest.total() >= 5 or scales[0].high > 1
            is_stray = is_settled and (
                len(whole) != 1 or any(whole[0].side(v) != scales[0].side(v) for v in rest)
            )
        else:
            # Labels 0, 1 and 2 do not become stars by one 5.
            is_stray = (
                bool(scales) and total >= _ENOUGH_TO_SEE_ALL and scales[0].high < 4 < max(rare)
            )
        if is_stray and any(value not in scales[0] for value in rare):
            return next(value for value in rare if value not in scales[0])
    return None


def _rare_ends(counts: Counter[float]) -> list[list[float]]:
    """The highest values and the lowest, for as long as they are one row, or a fiftieth."""
    allowed, ends = max(1, counts.total() // 50), []
    for ordered in (sorted(counts, reverse=True), sorted(counts)):
        rare, rows = [], 0
        for value in ordered[:5]:
            if (rows := rows + counts[value]) > allowed:
                break
            rare.append(value)
            ends.append(rare.copy())
    return ends
