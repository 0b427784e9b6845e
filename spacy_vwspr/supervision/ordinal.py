"""Ordered labels, such as stars: which labels have an order, and a prior that uses it.

However many classes there are, a review has only two coordinates: its polarity, and how
lukewarm it is. Each class has a fixed place on the first, so neighbours share their evidence.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from ..corpus.rating_cells import parse_rating, parse_verdict
from .ridge import Floats

_RANKS = {"very negative": 0, "negative": 1, "neutral": 2, "mixed": 2, "positive": 3}
_RANKS["very positive"] = 4
# Of a class along the polarity axis, on which the root mean square of a corpus is 1.
_SPREAD = 0.55
_LUKEWARM_WEIGHT = 0.7
_STEPS = 50


def label_ratings(labels: Iterable[str]) -> dict[str, float]:
    """The rating of each label that has one, lowest first. Empty unless three or more differ.

    "4" and "4 stars" stand for themselves. Negative, neutral and positive are spread over 1 to 5.
    """
    names = {label: label.casefold().replace("_", " ") for label in labels}
    ratings = {label: rating.value for label in names if (rating := parse_rating(label))}
    if len(ratings) < 3:
        ranks = {label: _RANKS[name] for label, name in names.items() if name in _RANKS}
        steps = sorted(set(ranks.values()))
        stars = dict(zip(steps, np.linspace(1, 5, len(steps)).tolist(), strict=True))
        ratings = {label: stars[rank] for label, rank in ranks.items()}
    if len(ratings) < 3 or len(set(ratings.values())) < len(ratings):
        return {}
    return dict(sorted(ratings.items(), key=lambda item: item[1]))


def worst_to_best(labels: Sequence[str], polarities: Sequence[float]) -> list[str]:
    """The labels that ratings can be read as: all of an ordered scale, or else its two ends."""
    if not any(polarities):
        sides = {parse_verdict(label): label for label in labels}
        return [sides[side] for side in (-1, 0, 1) if side in sides] if {-1, 1} <= {*sides} else []
    ranked = sorted(labels, key=dict(zip(labels, polarities, strict=True)).__getitem__)
    return ranked if len(label_ratings(labels)) == len(labels) else [ranked[0], ranked[-1]]


def expected_rating(cats: dict[str, float]) -> float | None:
    """The mean rating under the scores of ordered labels. None if there are no such labels."""
    ratings = label_ratings(cats)
    total = sum(cats[label] for label in ratings)
    return sum(cats[label] * ratings[label] for label in ratings) / total if total else None


@dataclass(frozen=True)
class Scale:
    """`positions` holds each class's place, from -1 to 1."""

    positions: Floats

    def verdicts(
        self, scores: Floats, hints: Floats | None, fair_count: int, lukewarm_trust: float = 1.0
    ) -> Floats:
        """Log-probabilities from class scores, of which the first are a fair sample.

        `hints` are a second opinion on polarity.
        """

        def unit(values: Floats) -> Floats:
            return np.asarray(values / (np.sqrt(np.mean(values[:fair_count] ** 2)) + 1e-9))

        classes = len(self.positions)
        axis = self.positions - self.positions.mean()
        polarity = unit(scores @ axis)
        if hints is not None:
            polarity = unit(polarity + 0.5 * unit(hints @ axis))
        middle = np.mean(self.positions**2) - self.positions**2
        middle /= np.abs(middle).max()
        lukewarm: Floats = scores @ middle
        lukewarm = unit(lukewarm - lukewarm[:fair_count].mean())
        # Words tell two stars from four better than four from five, so the ends lie close.
        centres = np.sign(self.positions) * np.abs(self.positions) ** 0.6 * 1.4 * (1 - 1 / classes)
        logits = -((polarity[:, None] - centres) ** 2) / (2 * _SPREAD**2)
        logits += lukewarm_trust * _LUKEWARM_WEIGHT * np.outer(lukewarm, middle)
        # The more the classes overlap, the less a corpus says of their shares.
        shares, pull = np.ones(classes), 0.15 * (classes - 2) / classes
        for _ in range(_STEPS):
            shares = softmax(logits[:fair_count] + np.log(shares), axis=1).mean(axis=0) + pull
        return np.asarray(log_softmax(logits + np.log(shares), axis=1))

    def targets(self, verdicts: Floats) -> Floats:
        """For ridge regression. Logits keep the order of the classes, which probabilities lose."""
        logits = _SPREAD**2 * (verdicts - verdicts.mean(axis=1, keepdims=True))
        axis = self.positions - self.positions.mean()
        mean = logits.mean(axis=0)
        return np.asarray(logits - mean + axis * (mean @ axis) / (axis @ axis))
