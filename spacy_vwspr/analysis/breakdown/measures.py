"""What is counted of a review: its label, and what it praises and complains of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...supervision.label_set import LabelSet

ALL = 0


@dataclass(frozen=True)
class Measure:
    """heading: Names a column. phrase: Follows "reviews that"."""

    number: int
    heading: str
    phrase: str
    side: int = 0
    aspect: str | None = None


class AspectMeasures(NamedTuple):
    name: str
    spoken: Measure
    complaint: Measure
    praise: Measure


class Measures:
    """judged: The labels with which the aspects' sides are given."""

    def __init__(
        self, label_set: LabelSet, aspects: Sequence[str] = (), judged: LabelSet | None = None
    ) -> None:
        self.all = [Measure(ALL, "Reviews", "were scored")]
        verb = "are" if label_set.is_sentiment else "are about"
        self.labels = [
            self._add(label, f"{verb} {label}", side)
            for label, side in zip(label_set.labels, label_set.sides, strict=True)
        ]
        self.unhappy = self._add("Unhappy", "are unhappy", -1) if label_set.is_sentiment else None
        self.aspects = [
            AspectMeasures(
                name,
                self._add(f"Speak of {name}", f"speak of {name}", 0, name),
                self._add(f"Complain of {name}", f"complain of {name}", -1, name),
                self._add(f"Praise {name}", f"praise {name}", 1, name),
            )
            for name in (aspect.replace("_", " ") for aspect in aspects)
        ]
        self._aspect_sides = judged.sides if judged else []

    @property
    def watched(self) -> list[Measure]:
        """Those in which a difference or a change is looked for."""
        overall = [self.unhappy] if self.unhappy else self.labels
        return overall + [aspect.complaint for aspect in self.aspects]

    def of_label(self, label: int) -> list[int]:
        own = self.labels[label]
        return [ALL, own.number, *([self.unhappy.number] if self.unhappy and own.side < 0 else [])]

    def of_aspect(self, aspect: int, scores: Sequence[float]) -> list[int]:
        _, spoken, complaint, praise = self.aspects[aspect]
        side = self._aspect_sides[scores.index(max(scores))]
        return [spoken.number, *([(praise if side > 0 else complaint).number] if side else [])]

    def negativity(self, scores: Sequence[float]) -> float:
        return sum(x for x, side in zip(scores, self._aspect_sides, strict=True) if side < 0)

    def _add(self, heading: str, phrase: str, side: int = 0, aspect: str | None = None) -> Measure:
        self.all.append(Measure(len(self.all), heading, phrase, side, aspect))
        return self.all[-1]
