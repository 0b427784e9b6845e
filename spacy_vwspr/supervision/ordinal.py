"""A prior for ordered labels, such as stars.

However many classes there are, a review has only two coordinates: its polarity, and how
lukewarm it is. Each class has a fixed place on the first, so neighbours share their evidence.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, softmax

from ..util.tuning import TUNING
from .evidence import unit
from .ridge import Floats

_STEPS = 50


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
        classes = len(self.positions)
        axis = self.positions - self.positions.mean()
        polarity = unit(scores @ axis, fair_count)
        if hints is not None:
            polarity += TUNING.ordered_hint_weight * unit(hints @ axis, fair_count)
            polarity = unit(polarity, fair_count)
        middle = np.mean(self.positions**2) - self.positions**2
        middle /= np.abs(middle).max()
        lukewarm: Floats = scores @ middle
        lukewarm = unit(lukewarm - lukewarm[:fair_count].mean(), fair_count)
        centres = np.sign(self.positions) * np.abs(self.positions) ** TUNING.centre_power
        centres = centres * TUNING.centre_reach * (1 - 1 / classes)
        logits = -((polarity[:, None] - centres) ** 2) / (2 * TUNING.class_spread**2)
        logits += lukewarm_trust * TUNING.lukewarm_weight * np.outer(lukewarm, middle)
        shares, pull = np.ones(classes), TUNING.pull_to_even_shares * (classes - 2) / classes
        for _ in range(_STEPS):
            shares = softmax(logits[:fair_count] + np.log(shares), axis=1).mean(axis=0) + pull
        return np.asarray(log_softmax(logits + np.log(shares), axis=1))

    def targets(self, verdicts: Floats) -> Floats:
        """For ridge regression. Logits keep the order of the classes, which probabilities lose."""
        logits = TUNING.class_spread**2 * (verdicts - verdicts.mean(axis=1, keepdims=True))
        axis = self.positions - self.positions.mean()
        mean = logits.mean(axis=0)
        return np.asarray(logits - mean + axis * (mean @ axis) / (axis @ axis))
