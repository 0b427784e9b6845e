"""One cell that holds a rating or a verdict, as exports and people write it."""

import re
from typing import NamedTuple

# From -2, the worst, to 2.
_VERDICTS = {
    name.replace("_", " "): rank
    for rank, names in {
        -2: "very_negative extremely_negative very_bad very_poor very_dissatisfied "
        "very_unsatisfied very_unhappy terrible",
        -1: "negative neg bad poor no false not_recommended dissatisfied unsatisfied unhappy "
        "not_happy not_satisfied dislike disliked thumbs_down down 👎 detractor rotten angry",
        0: "neutral neu mixed average ok okay fair passive no_opinion",
        1: "positive pos good yes true recommended satisfied happy like liked thumbs_up up 👍 "
        "promoter fresh",
        2: "very_positive extremely_positive very_good very_satisfied very_happy excellent",
    }.items()
    for name in names.split()
}
_INITIALS = {"y": 1, "t": 1, "n": -1, "f": -1}
_NUMERALS = {word: n for n, word in enumerate("zero one two three four five".split())}
_NUMBER = rf"[+-]?(?:\d{{1,15}}(?:[.,]\d*)?|[.,]\d+)(?:e(?:-\d+|\+?0?\d))?|{'|'.join(_NUMERALS)}"
_UNIT = r"(?:stars?|bubbles?|points?|[★⭐*])"
_RATING = re.compile(
    rf"(?:rated|rating:?|(?:ui_bubble_rating )?bubble_)?\s*"
    rf"(?P<value>{_NUMBER})[\s_-]*(?P<unit>{_UNIT})?\s*"
    rf"(?:(?:/|out of|of)\s*(?P<top>[1-9]\d*)(?:[.,]0)?|(?P<percent>%))?\s*(?P<last_unit>{_UNIT})?"
    # A form's answer: "5 - Very satisfied".
    r"(?:\s*(?:rating|[-–=:] *[a-z ]+|\([a-z ]+\)))?\.?"
)


class Rating(NamedTuple):
    """top: The highest rating, if the cell states it."""

    value: float
    top: int | None = None
    in_stars: bool = False


def parse_rating(cell: object) -> Rating | None:
    """The number in 4, "4 stars", "8,5", "4.0 out of 5 stars", "FOUR", "80%" or "★★★★☆"."""
    text = " ".join(str(cell)[:60].replace("\ufe0f", "").replace("−", "-").casefold().split())
    if re.fullmatch("[★⭐]+☆*", text):
        return Rating(len(text.rstrip("☆")), len(text) if "☆" in text else None, True)
    if (match := _RATING.fullmatch(text)) is None:
        return None
    value = float(_NUMERALS.get(match["value"], match["value"].replace(",", ".")))
    top = int(match["top"]) if match["top"] else 100 if match["percent"] else None
    unit = match["unit"] or match["last_unit"] or ""
    return Rating(value, top, bool(unit) and not unit.startswith("point"))


def parse_verdict(cell: object, *, initials: bool = False) -> int | None:
    """From -2 to 2, what "Positive", "TRUE", "Not Recommended" or with `initials` "Y" says."""
    text = " ".join(re.split(r"[\s_-]+", str(cell)[:60].casefold().strip(" .!\t\r\n\xa0")))
    return _VERDICTS.get(text, _INITIALS.get(text) if initials else None)
