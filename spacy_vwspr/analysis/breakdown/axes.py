"""The group and the period of each review, as a first reading of the corpus settles them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...corpus import dates
from ...corpus.columns import Column
from ...corpus.groups import BLANK, OTHER, as_name, require_no_id, usual_spellings
from ...corpus.reading import Corpus, Review
from ...errors import VwsprError
from ...lang import get_language
from .periods import Periods

# As a group's name, unless there is such a column: the language that each review is found to be in.
LANGUAGE = "language"
MAX_GROUPS = 200
_MAX_SPELLINGS = 200_000
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Axis:
    """numbers: The place among `names` of each spelling of a cell.
    sizes: How many reviews each has. The last counts those with none.
    """

    column: Column | None = None
    names: list[str] = field(default_factory=list)
    numbers: dict[object, int] = field(default_factory=dict)
    sizes: list[int] = field(default_factory=lambda: [1])
    unit: str = ""
    decisions: str = ""

    @property
    def name(self) -> str:
        return self.column.name if self.column else LANGUAGE


@dataclass(frozen=True)
class Axes:
    groups: Axis
    periods: Axis

    def place(self, review: Review, language: str = "") -> tuple[int, int]:
        """A review with no group or no period comes after the last."""
        groups, periods = self.groups, self.periods
        group = _group_of(groups.column, review) if groups.column else language
        day = periods.column and dates.spelling_of(periods.column.cell(review.row))
        return groups.numbers.get(group, len(groups.names)), periods.numbers.get(
            day, len(periods.names)
        )

    @property
    def decisions(self) -> str:
        return f"{self.groups.decisions} {self.periods.decisions}".strip()


class AxesFinder:
    """Watches the reviews go by."""

    def __init__(
        self, corpus: Corpus, group: str | None, date: str | None, date_order: str | None
    ) -> None:
        if date_order and not date:
            raise VwsprError("`date_order=` needs a column of dates. Name it with `date=`.")
        self._by_language = (group or "").casefold() == LANGUAGE and not corpus.has_column(LANGUAGE)
        group = None if self._by_language else group
        self.group, self.date = (corpus.column(name) if name else None for name in (group, date))
        self.date_order = date_order
        self._names, self._days = Counter[str](), Counter[dates.Spelling]()

    def observe(self, review: Review) -> None:
        if review.text and self.group:
            self._names[_group_of(self.group, review)] += 1
            if len(self._names) > _MAX_SPELLINGS:
                raise VwsprError(
                    f"{self.group.name!r} has over {_MAX_SPELLINGS:,} different values. Give "
                    "`group=` a broader column."
                )
        if review.text and self.date:
            self._days[dates.spelling_of(self.date.cell(review.row))] += 1
            dates.require_few(self._days, self.date.name)

    def find(self, languages: Sequence[str] = ()) -> Axes:
        """languages: The model's. With several, and no other groups, they are the groups."""
        groups = Axis()
        if self.group:
            groups = _groups(self.group, self._names)
        elif self._by_language or len(languages) > 1:
            names, places = [get_language(code).name for code in languages], range(len(languages))
            groups = Axis(
                None, names, dict(zip(languages, places, strict=True)), [1] * (len(names) + 1)
            )
        return Axes(
            groups,
            _periods(self.date, self._days, self.date_order) if self.date else Axis(),
        )


def _group_of(column: Column, review: Review) -> str:
    return as_name(column.cell(review.row))[:_LONGEST_NAME] or BLANK


def _groups(column: Column, typed: Counter[str]) -> Axis:
    spellings, sizes = usual_spellings(typed), Counter[str]()
    for name, count in typed.items():
        sizes[spellings[name]] += count
    require_no_id(sizes, column.name)
    names = [name for name, _ in sizes.most_common(MAX_GROUPS) if name != OTHER]
    places = {name: number for number, name in enumerate(names)}
    numbers: dict[object, int] = {name: places.get(spellings[name], len(names)) for name in typed}
    said = f"{len(sizes):,} group{'s' * (len(sizes) > 1)} from {column.name!r}"
    if len(names) < len(sizes):
        said += f", of which the {len(sizes) - len(names):,} smallest are joined as {OTHER}"
        names.append(OTHER)
    return Axis(column, names, numbers, _sizes(typed, numbers, len(names)), "group", f"{said}.")


def _periods(column: Column, typed: Counter[dates.Spelling], order: str | None) -> Axis:
    read = dates.read_dates(typed, column.name, order)
    periods = Periods.of(read.days.values(), read.are_relative)
    numbers: dict[object, int] = {x: periods.number_of(day) for x, day in read.days.items()}
    how = "as time before the export" if read.are_relative else read.order
    said = ", ".join(filter(None, (f"Dates from {column.name!r}", how, f"by {periods.unit}")))
    unread = f"unreadable, such as {str(next(iter(read.unreadable), ''))[:40]!r}"
    apart = {
        "missing": read.missing,
        "placeholders": read.placeholders,
        unread: read.unreadable.total(),
    }
    if listed := ", ".join(f"{count:,} {kind}" for kind, count in apart.items() if count):
        said += f"; in no period: {listed}"
    sizes = _sizes(typed, numbers, periods.count)
    return Axis(column, periods.names, numbers, sizes, periods.unit, f"{said}.")


def _sizes[Key](typed: Counter[Key], numbers: dict[object, int], count: int) -> list[int]:
    sizes = [0] * (count + 1)
    for spelling, size in typed.items():
        sizes[numbers.get(spelling, count)] += size
    return sizes
