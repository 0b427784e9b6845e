"""A fit's coefficients as words with an effect: everywhere, or in one group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import poisson

from ...lasso import BootstrappedLasso
from ...lasso.kernel import Ints
from .features import MIN_WORD_REVIEWS
from .reading import WordData

SHARED, TYPICAL, DEVIATION = "shared", "typical", "deviation"
TYPICAL_RATIO = 3
_CHANCE = 1e-3


@dataclass(frozen=True)
class Effect:
    """What one word adds to the target of a review that holds it.

    kind: SHARED is the coefficient of all groups, and DEVIATION a group's departure from it.
        TYPICAL is the sum of the two, for a word that the group uses far more than the rest do.
        "Rust" needs no deviation to be a kitchen word, since no other group mentions it.
    stability: The share of resamples that select it.
    reviews: How many hold the word, within the group if there is one.
    mostly_after: The negator that comes before the word in most reviews, if any.
    """

    word: str
    group: str | None
    kind: str
    shared: float
    deviation: float
    stability: float
    reviews: int
    mostly_after: str | None

    @property
    def name(self) -> str:
        return f"({self.mostly_after}) {self.word}" if self.mostly_after else self.word

    @property
    def total(self) -> float:
        return self.shared + self.deviation

    @property
    def size(self) -> float:
        return self.deviation if self.kind == DEVIATION else self.total


def list_effects(data: WordData, bootstrap: BootstrappedLasso) -> list[Effect]:
    """Every effect that is not zero: the shared ones, then each group's, the largest first."""
    model, sample = bootstrap.estimator_, data.sample
    everywhere = sample.X.getnnz(axis=0)
    nowhere = np.zeros(len(data.bag.words))
    blocks = [(None, SHARED, model.coef_, nowhere, bootstrap.shared_frequency_, everywhere)]
    for g, group in enumerate(model.groups_ if data.group_column else []):
        is_member = sample.groups == group
        counts, deviations = sample.X[is_member].getnnz(axis=0), model.deviations_[g]
        typical = model.group_coef_[g] * _is_typical(counts, everywhere, is_member.mean())
        blocks += [
            (group, TYPICAL, typical, deviations, bootstrap.group_frequency_[g], counts),
            (group, DEVIATION, deviations, deviations, bootstrap.deviation_frequency_[g], counts),
        ]
    return [
        Effect(
            data.bag.words[j],
            group,
            kind,
            shared=float(model.coef_[j]),
            deviation=float(deviations[j]),
            stability=float(stability[j]),
            reviews=int(counts[j]),
            mostly_after=data.bag.negators.get(data.bag.words[j]),
        )
        for group, kind, sizes, deviations, stability, counts in blocks
        for j in np.argsort(-np.abs(sizes), kind="stable")[: np.count_nonzero(sizes)]
    ]


def _is_typical(counts: Ints, everywhere: Ints, share: float) -> NDArray[np.bool_]:
    """Whether a group uses each word several times as often as the rest, and not by chance."""
    expected = (everywhere - counts) * share / (1 - share)
    is_common = counts >= np.maximum(TYPICAL_RATIO * expected, MIN_WORD_REVIEWS)
    return np.asarray(is_common & (poisson.sf(counts - 1, expected) < _CHANCE))
