"""Counts by group, period and measure, added up as the reviews stream past."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...aspects.mentions import Spoken
from ...corpus.reading import Review
from ...lang.spelling import clean
from .axes import Axes
from .excerpts import Excerpts, pieces_of
from .measures import ALL, Measures
from .shares import Share

_QUOTE_CHARS = 30, 70, 160
_QUOTES_KEPT = 4


@dataclass(frozen=True, order=True)
class Quote:
    merit: float
    text: str
    row: int


class Tally:
    """counts (groups, periods, measures): Each axis ends with those that have no place on it."""

    def __init__(self, axes: Axes, measures: Measures) -> None:
        self.axes, self.measures, self.excerpts = axes, measures, Excerpts()
        shape = len(axes.groups.sizes), len(axes.periods.sizes), len(measures.all)
        self.counts = np.zeros(shape, np.int64)
        self._quotes: list[list[Quote]] = [[] for _ in measures.aspects]
        self._seen: list[list[set[int]]] = [[set() for _ in range(size)] for size in shape[:2]]

    def add(
        self,
        reviews: Sequence[Review],
        labels: Sequence[int],
        found: Sequence[Spoken],
        codes: Sequence[str],
    ) -> None:
        cells: list[int] = []
        (_, periods, width), measures = self.counts.shape, self.measures
        for review, label, spoken, code in zip(reviews, labels, found, codes, strict=True):
            group, period = self.axes.place(review, code)
            own = measures.of_label(label)
            for aspect, scores in spoken.sides.items():
                own += measures.of_aspect(aspect, scores)
            cells += [(group * periods + period) * width + number for number in own]
            seen = self._seen[0][group], self._seen[1][period]
            is_first = not all(each.issuperset(own) for each in seen)
            for each in seen if is_first else ():
                each.update(own)
            # Small groups and periods need a larger part of their reviews.
            weight = (
                len(own) / (self.axes.groups.sizes[group] * self.axes.periods.sizes[period]) ** 0.5
            )
            self.excerpts.offer(
                weight, is_first, partial(self._entry, review, group, period, own, spoken)
            )
            self._note_quotes(review, spoken, own)
        self.counts += np.bincount(cells, minlength=self.counts.size).reshape(self.counts.shape)

    def share(self, measure: int, group: int | None = None, period: int | None = None) -> Share:
        rows = self.counts if group is None else self.counts[group : group + 1]
        rows = rows if period is None else rows[:, period : period + 1]
        return Share(int(rows[..., measure].sum()), int(rows[..., ALL].sum()))

    def quotes(self, aspects: Sequence[int]) -> list[Quote | None]:
        """A complaint about each of these aspects, and no two from one review."""
        chosen: list[Quote | None] = []
        for aspect in aspects:
            rows = {quote.row for quote in chosen if quote}
            own = self._quotes[aspect]
            chosen.append(
                next((quote for quote in own if quote.row not in rows), max(own, default=None))
            )
        return chosen

    def _entry(
        self, review: Review, group: int, period: int, own: list[int], spoken: Spoken
    ) -> object:
        of_aspect = self.measures.of_aspect
        marks = [(m.start, m.end, of_aspect(m.aspect, m.scores)) for m in spoken.mentions]
        return [review.number, group, period, own[1:], pieces_of(review.text, marks)]

    def _note_quotes(self, review: Review, spoken: Spoken, own: list[int]) -> None:
        """The best is plainly a complaint about that aspect, and of a middling length."""
        for aspect, start, end, strength, scores in spoken.mentions:
            if self.measures.aspects[aspect].complaint.number in own:
                kept, (short, best, long) = self._quotes[aspect], _QUOTE_CHARS
                merit = strength * min(self.measures.negativity(scores), 0.95)
                merit += (short <= end - start <= long) - abs(end - start - best) / 5000
                merit += 0.1 * review.text[start].isupper() + 0.05 / len(spoken.sides)
                if len(kept) < _QUOTES_KEPT or merit > kept[-1].merit:
                    text = " ".join(clean(review.text[start:end]).split())
                    kept[:] = sorted([*kept, Quote(merit, text, review.number)], reverse=True)[
                        :_QUOTES_KEPT
                    ]
