"""A model's labels, and what kind of thing they are. Nothing else goes by their names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ..corpus.rating_cells import parse_rating, parse_verdict
from ..errors import VwsprError
from ..lang.spelling import split_words
from ..util.tuning import TUNING
from .keywords import Keywords
from .knowledge import ENGLISH, Knowledge

SENTIMENT = "sentiment"
_DEGREES = {"very negative": 0, "negative": 1, "neutral": 2, "mixed": 2, "positive": 3}
_DEGREES["very positive"] = 4
_SIDES = dict.fromkeys(["praise", "compliment", "compliments", "pleased", "love"], 1)
_SIDES |= dict.fromkeys(["complaint", "complaints", "criticism", "displeased", "hate"], -1)
# "Yes" may answer "is it a complaint?"
_ANSWERS = frozenset({"yes", "no", "true", "false", "up", "down"})


class Kind(StrEnum):
    SIDES = "two sides"
    ORDERED = "ordered"
    TOPICS = "topics"


@dataclass(frozen=True)
class LabelSet:
    """positions: Where each label lies from negative (-1) to positive (1). All zero for topics."""

    labels: tuple[str, ...]
    kind: Kind
    positions: tuple[float, ...]

    @classmethod
    def of(
        cls, keywords: Keywords, kind: str | None = None, knowledge: Knowledge = ENGLISH
    ) -> LabelSet:
        """kind: "sentiment" or "topics". By default it is inferred from the labels' keywords."""
        if kind not in (None, "", SENTIMENT, Kind.TOPICS):
            raise VwsprError(
                f"There is no kind {kind!r}. Give `kind='sentiment'` or `kind='topics'`."
            )
        labels = tuple(keywords.labels)
        if (rest := keywords.catch_all) and (kind == SENTIMENT or _are_sides(labels, kind)):
            raise VwsprError(
                f"The label '{rest}' has no keywords, which only a topic may lack. Give it some, "
                "as in 'neutral: [okay, average]'."
            )
        if kind == Kind.TOPICS or rest:
            return cls(labels, Kind.TOPICS, (0.0,) * len(labels))
        places = keywords.leanings(knowledge.leanings(keywords.phrases))
        named = {i: rank for i, label in enumerate(labels) if (rank := _rank(label)) is not None}
        _require_fitting_names(keywords, named, places)
        if np.ptp(places) < TUNING.sentiment_gap:
            if len(named) == len(labels) and len(set(named.values())) > 1:
                places = np.array(list(named.values()), float)
            elif not kind:
                return cls.of(keywords, Kind.TOPICS)
            elif np.ptp(places) < TUNING.min_ordering_gap:
                raise VwsprError(
                    f"The keywords do not show which of {list(labels)} is the positive label. "
                    "Add plain words such as 'great' and 'awful', or give `kind='topics'`."
                )
        is_ordered = len(ratings := ratings_by_name(labels)) == len(labels)
        if not (kind or is_ordered or _may_be_sentiment(labels, places, named, knowledge)):
            return cls.of(keywords, Kind.TOPICS)
        if is_ordered:
            ranks = np.array([list(ratings).index(label) for label in labels])
            # With school grades, 1 is the best.
            places = ranks * (1 if places[ranks.argmax()] > places[ranks.argmin()] else -1)
        positions = 2 * (places - places.min()) / np.ptp(places) - 1
        return cls(labels, Kind.ORDERED if is_ordered else Kind.SIDES, tuple(positions.tolist()))

    @property
    def is_sentiment(self) -> bool:
        return any(self.positions)

    @cached_property
    def polarities(self) -> NDArray[np.float64]:
        return np.array(self.positions)

    @property
    def sides(self) -> list[int]:
        """-1 for each unhappy label, 1 for each happy one, and 0 for the rest."""
        axis = self.polarities
        return [int(side) for side in np.sign(axis) * (np.abs(axis) > TUNING.middle_reach)]

    @cached_property
    def ratings(self) -> dict[str, float]:
        """The rating of each label that has one, lowest first."""
        return {} if self.kind is Kind.TOPICS else ratings_by_name(self.labels)

    @property
    def worst_to_best(self) -> list[str]:
        """The labels that ratings can be read as: all of an ordered scale, or else its two ends."""
        if not self.is_sentiment:
            return list(self.ratings)
        ranked = [self.labels[i] for i in self.polarities.argsort(kind="stable")]
        return ranked if self.kind is Kind.ORDERED else [ranked[0], ranked[-1]]

    def expected_rating(self, scores: Sequence[float]) -> float | None:
        return mean_rating(self.ratings, dict(zip(self.labels, scores, strict=True)))

    def describe(self) -> str:
        if self.kind is Kind.TOPICS:
            return f"The {len(self.labels)} labels are taken as topics."
        worst, *_, best = self.worst_to_best
        shape = "on an ordered scale" if self.kind is Kind.ORDERED else "with two sides"
        return f"The labels are taken as sentiment {shape}, from {worst!r} to {best!r}."


def ratings_by_name(labels: Iterable[str]) -> dict[str, float]:
    """The rating of each label that has one, lowest first. Empty unless three or more differ.

    "4" and "4 stars" stand for themselves. Negative, neutral and positive are spread over 1 to 5.
    """
    names = {label: label.casefold().replace("_", " ") for label in labels}
    ratings = {label: rating.value for label in names if (rating := parse_rating(label))}
    if len(ratings) < 3:
        ranks = {label: _DEGREES[name] for label, name in names.items() if name in _DEGREES}
        steps = sorted(set(ranks.values()))
        stars = dict(zip(steps, np.linspace(1, 5, len(steps)).tolist(), strict=True))
        ratings = {label: stars[rank] for label, rank in ranks.items()}
    if len(ratings) < 3 or len(set(ratings.values())) < len(ratings):
        return {}
    return dict(sorted(ratings.items(), key=lambda item: item[1]))


def mean_rating(ratings: dict[str, float], cats: dict[str, float]) -> float | None:
    total = sum(cats[label] for label in ratings)
    return sum(cats[label] * ratings[label] for label in ratings) / total if total else None


def _are_sides(labels: Sequence[str], kind: str | None) -> bool:
    return not kind and len({rank for label in labels if (rank := _rank(label))}) > 1


def _may_be_sentiment(
    labels: Sequence[str],
    places: NDArray[np.float64],
    named: dict[int, float],
    knowledge: Knowledge,
) -> bool:
    """Among several topics, one has pleasant keywords and another unpleasant ones by chance. So
    with more than two labels, the names of the ends must not speak against their being sides."""
    if len(labels) == 2 or len(set(named.values())) > 1:
        return True
    ends = [split_words(labels[int(end)]) for end in (places.argmin(), places.argmax())]
    worst, best = knowledge.opinions([" ".join(words) for words in ends])
    are_codes = not any(len(word) > 2 and word.isalpha() for words in ends for word in words)
    return are_codes or (len(labels) <= TUNING.max_sides and min(best, -worst) > TUNING.polar_name)


def _rank(label: str) -> float | None:
    """How positive a label says that it is. A bare number may be a grade, and says nothing."""
    if rating := parse_rating(label):
        return rating.value if rating.in_stars else None
    name = label.strip().casefold()
    return None if name in _ANSWERS else _SIDES.get(name, parse_verdict(name))


def _require_fitting_names(
    keywords: Keywords, ranks: dict[int, float], leanings: NDArray[np.float64]
) -> None:
    """Refuse keywords that say the opposite of their labels, as those of a swapped file do."""
    for low, high in permutations(ranks, 2):
        if ranks[low] < ranks[high] and leanings[low] - leanings[high] > TUNING.contradiction_gap:
            worse, better = (
                f"'{label}' ({', '.join(keywords.by_label[label][:3])})"
                for label in (keywords.labels[low], keywords.labels[high])
            )
            raise VwsprError(
                f"The keywords of {worse} are more positive than those of {better}. Swap them, "
                "or rename the labels."
            )
