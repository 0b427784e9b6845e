"""Gold labels: finding their column, and turning its cells into a model's labels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import VwsprError
from .cells import is_missing
from .columns import Column
from .names import listed, name_words, plain_name
from .rating_cells import parse_rating, parse_verdict
from .ratings import Ratings, Tally, is_readable, read_ratings
from .reading import Corpus, Review
from .scales import RATING_WORDS, Scale

# The words of a name that make a column a candidate, the best first.
_TIERS = (
    frozenset({"label", "labels", "gold"}),
    frozenset({"sentiment", "polarity"}),
    RATING_WORDS | {"nps", "promoter"},
    frozenset({"score", "grade", "satisfaction", "csat"}),
    frozenset("recommend recommends recommended recommendation voted liked suggestion".split()),
    frozenset({"class", "target", "verdict"}),
)
# Figures about many reviews, about the thing reviewed, or from a model.
_NOT_GOLD = frozenset(
    "predicted prediction pred expected average avg mean total count counts num number n votes "
    "vote helpful helpfulness weighted confidence id date time histogram distribution breakdown "
    "hotel product place business app restaurant movie".split()
)
# What a name may add and still be that of the whole review's rating, and not of its "seat".
_WHOLE = frozenset("review reviews reviewer user customer guest passenger my your value".split())
# A column of these alone holds labels, whatever its name.
_VERDICT_WORDS = frozenset(
    "positive,negative,neutral,recommended,not recommended,happy,not happy,unhappy,satisfied,"
    "dissatisfied,thumbs up,thumbs down".split(",")
)
_NEARLY_EMPTY = 0.1


@dataclass(frozen=True)
class Gold:
    """A column of gold labels. `labels` has the model's label for each cell that gives one."""

    tally: Tally
    labels: dict[str, str]
    ratings: Ratings | None

    def label_of(self, review: Review) -> str | None:
        return self.labels.get(self.tally.cell(review))

    def describe(self) -> str:
        reading = self.ratings.describe() if self.ratings else "as the model's own"
        return f"Labels from {self.tally.column.name[:60]!r}, {reading}."

    def account(self) -> dict[str, Any]:
        scale = "labels"
        if self.ratings:
            scale = "verdicts" if self.ratings.are_verdicts else str(self.ratings.scale)
        return {"label_column": self.tally.column.name, "label_scale": scale}


class GoldFinder:
    """Watches the reviews go by, and then says where their gold labels are.

    labels: The model's.
    order: Those of them that are degrees of sentiment, from worst to best.
    """

    def __init__(
        self,
        corpus: Corpus,
        labels: Sequence[str],
        order: Sequence[str],
        column: str | None = None,
        scale: str | None = None,
    ) -> None:
        self.corpus, self.labels, self.order = corpus, labels, order
        self.scale = Scale.parse(scale) if scale else None
        self.is_asked = bool(column or scale)
        self._names = {plain_name(label): label for label in labels}
        self._numbers = {r.value: label for label in labels if (r := parse_rating(label))}
        self._is_named = bool(column)
        self._seen = {column.path[0] for column in corpus.columns.values()}
        self._tallies: list[tuple[tuple[int, bool], Tally]] = []
        if column:
            self._tallies.append(((0, False), Tally(corpus.column(column))))
        else:
            self._consider(corpus.columns.values())

    def observe(self, review: Review) -> None:
        # A row with no text is never scored, and may be a total.
        if not review.text:
            return
        if not (self._is_named or self.corpus.header or self._seen.issuperset(review.row)):
            self._consider(Column((key,)) for key in review.row if key not in self._seen)
            self._seen.update(review.row)
        for _, tally in self._tallies:
            tally.observe(review)

    def find(self) -> Gold | None:
        """None if no column holds labels. An error if one does, and cannot be read for sure."""
        filled = [item for item in sorted(self._tallies, key=lambda i: i[0]) if item[1].filled()]
        usable = [(rank, tally) for rank, tally in filled if tally.share(self._is_usable) > 0.5]
        if not usable:
            return self._read(filled[0][1]) if filled else None
        best = [tally for rank, tally in usable if rank == usable[0][0]]
        fullest = max(tally.filled().total() for tally in best)
        best = [tally for tally in best if tally.filled().total() > _NEARLY_EMPTY * fullest]
        if any(tally.counts != best[0].counts for tally in best):
            names = [tally.column.name for tally in best]
            raise VwsprError(
                f"In {self.corpus}, {listed(names, ' and ')} could each hold the labels. Name "
                f"one, as in `label_column={names[0]!r}`."
            )
        return self._read(best[0])

    def _consider(self, columns: Iterable[Column]) -> None:
        for column in columns:
            if column.name in self.corpus.text_columns:
                continue
            rank = rank_by_name(column.name)
            cells = {
                str(value).strip().casefold() for value in column.values if not is_missing(value)
            }
            named = _VERDICT_WORDS | {
                label.casefold() for label in self.labels if not label.isdigit()
            }
            if (
                rank is None
                and cells
                and cells <= named
                and not name_words(column.name) & _NOT_GOLD
            ):
                rank = len(_TIERS), False
            if rank is not None:
                self._tallies.append((rank, Tally(column)))

    def _own_label(self, cell: str) -> str | None:
        if cell in self.labels:
            return cell
        rating = parse_rating(cell)
        return self._numbers.get(rating.value) if rating else self._names.get(plain_name(cell))

    def _is_usable(self, cell: str) -> bool:
        return bool(self._own_label(cell) or (self.order and is_readable(cell)))

    def _read(self, tally: Tally) -> Gold:
        own = {cell: label for cell in tally.counts if (label := self._own_label(cell))}
        others = [cell for cell in tally.filled() if cell not in own]
        # Ratings of 1 to 3 fit a model of five stars too, and need not be on its scale.
        may_be_other_scale = len(self.order) > 2 and self._numbers and not self._uses_all(own)
        if not self.order or not (others or self.scale or may_be_other_scale):
            if others:
                raise self._unknown(tally, others[0])
            return Gold(tally, own, None)
        if unknown := [cell for cell in others if not is_readable(cell)]:
            raise self._unknown(tally, unknown[0])
        if own and not self._numbers and all(parse_verdict(cell) is not None for cell in others):
            named = {c: self._label_by_side(Scale(-2, 2), parse_verdict(c) or 0) for c in others}
            return Gold(tally, own | {cell: each for cell, each in named.items() if each}, None)
        ratings = read_ratings(tally, self.scale, needs_scale=True, option="label_column")
        labels = {cell: self._label_of(value, ratings) for cell, value in ratings.values.items()}
        return Gold(tally, {cell: label for cell, label in labels.items() if label}, ratings)

    def _uses_all(self, own: dict[str, str]) -> bool:
        tops = {rating.top for cell in own if (rating := parse_rating(cell))}
        return set(own.values()) == set(self.labels) and tops <= {None, max(self._numbers)}

    def _label_of(self, value: float, ratings: Ratings) -> str | None:
        scale = ratings.scale
        assert scale is not None
        if self._numbers and (scale.low, scale.high) == (min(self._numbers), max(self._numbers)):
            return self._numbers[min(self._numbers, key=lambda n: (abs(n - value), -n))]
        if len(self.order) <= 3:
            return self._label_by_side(scale, value)
        if ratings.are_verdicts and len(set(ratings.values.values())) <= 3:
            raise VwsprError(
                f"The labels have two or three degrees, and the model {len(self.order)}. Name a "
                "column of ratings with `label_column=`."
            )
        return self.order[int(max(scale.position(value), 0) * (len(self.order) - 1) + 0.5)]

    def _label_by_side(self, scale: Scale, value: float) -> str | None:
        """A model of two sides has no label for a neutral review."""
        if len(self.order) > 3:
            return self.order[round(scale.position(value) * (len(self.order) - 1))]
        middle = self.order[1] if len(self.order) == 3 else None
        return (self.order[0], middle, self.order[-1])[scale.side(value) + 1]

    def _unknown(self, tally: Tally, cell: str) -> VwsprError:
        return tally.refusal(
            cell,
            f"but the model's labels are {list(self.labels)}. Correct the row, or name another "
            "column with `label_column=`.",
        )


def read_gold(
    corpus: Corpus,
    labels: Sequence[str],
    order: Sequence[str],
    column: str | None,
    scale: str | None,
) -> Gold | None:
    finder = GoldFinder(corpus, labels, order, column, scale)
    for review in corpus:
        finder.observe(review)
    return finder.find()


def rank_by_name(name: str) -> tuple[int, bool] | None:
    """How likely a name is that of gold labels, the least first. None if it is not at all."""
    *parents, leaf = name.split(".")
    words = name_words(leaf)
    if words <= {"label", "value"} and parents and not name_words(parents[-1]) <= _WHOLE:
        words = name_words(parents.pop())
    if (words | name_words(parents[-1] if parents else "")) & _NOT_GOLD and len(words) < 6:
        return None
    for tier, marks in enumerate(_TIERS):
        if words & marks or (tier == 2 and {"likely", "recommend"} <= words):
            is_partial = "overall" not in words and not words <= marks | _WHOLE | _TIERS[3]
            # The rating of one part, such as the food, comes after any of the whole.
            return (4 if is_partial and tier < 4 and "nps" not in words else tier), is_partial
    return None
