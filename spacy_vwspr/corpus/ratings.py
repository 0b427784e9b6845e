"""The one reader of a column of ratings or verdicts, for gold labels and for `words`."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import VwsprError
from .cells import is_missing
from .columns import Column
from .names import name_words
from .rating_cells import Rating, parse_rating, parse_verdict
from .reading import Review
from .scales import RATING_WORDS, Scale, find_stray, plausible_scales

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# A column of prose is told from far less.
_MAX_CELL_CHARS = 100


@dataclass
class Tally:
    """The different cells of a column, gathered while the corpus streams past."""

    column: Column
    counts: Counter[str] = field(default_factory=Counter)
    first_rows: dict[str, int] = field(default_factory=dict)

    def cell(self, review: Review) -> str:
        value = self.column.cell(review.row)
        return "" if value is None else str(value)[:_MAX_CELL_CHARS]

    def observe(self, review: Review) -> None:
        cell = self.cell(review)
        self.counts[cell] += 1
        self.first_rows.setdefault(cell, review.number)

    def filled(self) -> Counter[str]:
        return Counter({cell: n for cell, n in self.counts.items() if not is_missing(cell)})

    def share(self, test: Callable[[str], object]) -> float:
        filled = self.filled()
        return sum(n for cell, n in filled.items() if test(cell)) / max(filled.total(), 1)

    def refusal(self, cell: str, problem: str) -> VwsprError:
        name = self.column.name[:60]
        return VwsprError(f"Row {self.first_rows[cell]} has {cell[:40]!r} in {name!r}, {problem}")


@dataclass(frozen=True)
class Ratings:
    """The number that each filled cell stands for. Verdicts run from 0 to 1.

    scale: None for numbers that are on no known scale, if none was needed.
    """

    values: dict[str, float]
    scale: Scale | None
    are_verdicts: bool = False

    def describe(self) -> str:
        if self.are_verdicts:
            return "as verdicts in words"
        return f"on {self.scale.describe()}" if self.scale else "as plain numbers"


def is_readable(cell: str) -> bool:
    return parse_rating(cell) is not None or parse_verdict(cell, initials=True) is not None


def read_ratings(tally: Tally, scale: Scale | None, *, needs_scale: bool, option: str) -> Ratings:
    """scale: The one that the user gave.
    needs_scale: Whether the numbers will be split into positive and negative.
    option: The setting that names the column, for messages.
    """
    remedy = f"Correct or empty the cell, or name another column with `{option}=`."
    if tally.share(lambda cell: parse_verdict(cell, initials=True) is not None) > 0.5:
        return _read_verdicts(tally, remedy)
    # Among numbers, a lone letter marks a gap.
    cells = [cell for cell in tally.filled() if len(cell.strip()) > 1 or not cell.strip().isalpha()]
    parsed = {cell: rating for cell in cells if (rating := parse_rating(cell))}
    if unread := [cell for cell in (cells if parsed else tally.filled()) if cell not in parsed]:
        problem = f"which is not a rating such as 4, '8,5' or '4 stars'. {remedy}"
        raise tally.refusal(unread[0], problem)
    if not parsed:
        return Ratings({}, scale)
    with_commas = [cell for cell in parsed if "," in cell]
    if with_commas and all(map(_THOUSANDS.fullmatch, with_commas)):
        problem = "where the comma may mark thousands. Remove it, or use a dot."
        raise tally.refusal(with_commas[0], problem)
    is_rating = bool(name_words(tally.column.name) & RATING_WORDS)
    scale = scale or _stated_scale(tally, parsed) or _inferred_scale(tally, parsed, needs_scale)
    top = scale.high if scale else _commonest_top(tally, parsed)
    values = {cell: r.value * top / r.top if r.top else r.value for cell, r in parsed.items()}
    for cell, value in values.items():
        if scale and value not in scale and not (parsed[cell].top and 0 <= value <= scale.high):
            if not (needs_scale or is_rating):
                return Ratings(values, None)
            raise tally.refusal(cell, f"which is not on {scale.describe()}. {remedy}")
    return Ratings(values, scale)


def _read_verdicts(tally: Tally, remedy: str) -> Ratings:
    ranks = {}
    for cell in tally.filled():
        if (rank := parse_verdict(cell, initials=True)) is None:
            raise tally.refusal(cell, f"but the other rows hold verdicts in words. {remedy}")
        ranks[cell] = rank
    reach = max(1, *map(abs, ranks.values()))
    values = {cell: 0.5 + rank / (2 * reach) for cell, rank in ranks.items()}
    return Ratings(values, Scale(0, 1), are_verdicts=True)


def _commonest_top(tally: Tally, parsed: dict[str, Rating]) -> int:
    tops: Counter[int] = Counter()
    for cell, rating in parsed.items():
        if rating.top:
            tops[rating.top] += tally.counts[cell]
    return max(tops, key=tops.__getitem__, default=1)


def _stated_scale(tally: Tally, parsed: dict[str, Rating]) -> Scale | None:
    """That of "4/5", if most cells are written so. "8/10" among them is put on the same."""
    tops = sorted({rating.top for rating in parsed.values() if rating.top})
    bare = [cell for cell, rating in parsed.items() if not rating.top]
    if len(tops) > 1 and bare:
        scales = " and ".join(map(str, tops))
        problem = f"but other rows are out of {scales}. Add its scale, as in '4/5'."
        raise tally.refusal(bare[0], problem)
    if not tops or tally.share(lambda cell: cell in parsed and parsed[cell].top) < 0.5:
        return None
    top = _commonest_top(tally, parsed)
    starts_at_zero = top == 100 or any(rating.value < 1 for rating in parsed.values())
    return Scale(0 if starts_at_zero or top == 1 else 1, top)


def _inferred_scale(tally: Tally, parsed: dict[str, Rating], is_needed: bool) -> Scale | None:
    bare = {cell: rating for cell, rating in parsed.items() if not rating.top}
    counts: Counter[float] = Counter()
    for cell, rating in bare.items():
        counts[float(rating.value)] += tally.counts[cell]
    name, in_stars = tally.column.name, all(rating.in_stars for rating in bare.values())
    is_rating = in_stars or bool(name_words(name) & RATING_WORDS)
    if not (is_needed or is_rating):
        return None
    scales = plausible_scales(counts, name, in_stars)
    options = " or ".join(f"`label_scale={str(scale)!r}`" for scale in scales) or "`label_scale=`"
    if (stray := find_stray(counts, name, in_stars)) is not None:
        cell = next(cell for cell, rating in bare.items() if rating.value == stray)
        remedy = f"Correct the cell, or give the scale with {options}."
        raise tally.refusal(cell, f"which is off the scale of the other rows. {remedy}")
    if len(scales) == 1 or not is_needed:
        return scales[0] if len(scales) == 1 else None
    found = f"The numbers in {name[:60]!r} run from {min(counts):g} to {max(counts):g}"
    if not scales:
        raise VwsprError(
            f"{found}, and may be counts or ratings. Give their scale, as in `label_scale='0-10'`, "
            "or name another column with `label_column=`."
        )
    readings = " or ".join(scale.describe() for scale in scales)
    raise VwsprError(f"{found}, and may be on {readings}. Say which, with {options}.")
