"""Which words drive a rating everywhere, and which in one group alone."""

import logging
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...lasso import BootstrappedLasso, Comparison, DataSharedLassoCV, Overlap, analyse_overlaps
from ...lasso.cross_validation import chosen_model
from ...lasso.kernel import Floats
from .effects import DEVIATION, SHARED, TYPICAL, Effect, list_effects
from .features import MIN_WORD_REVIEWS
from .reading import FOLDS, WordData

_OVERLAPS = 12

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Findings:
    """`errors` holds each kind of fit's squared error on every held-out review."""

    data: WordData
    bootstrap: BootstrappedLasso
    effects: list[Effect]
    errors: dict[str, Floats]
    overlaps: list[Overlap]
    min_stability: float

    @property
    def groups(self) -> list[str]:
        """The largest first. Empty if no column of groups was given."""
        sizes = Counter(self.data.sample.groups) if self.data.group_column else {}
        return sorted(sizes, key=lambda name: (-sizes[name], name))

    def specific(self, group: str) -> list[Effect]:
        """A group's typical words, and those that it makes more of than the other groups do."""
        stronger = [e for e in self.stable(DEVIATION, group) if e.deviation * e.total > 0]
        by_word = {effect.word: effect for effect in stronger + self.stable(TYPICAL, group)}
        return sorted(by_word.values(), key=lambda effect: -abs(effect.size))

    def shared(self) -> list[Effect]:
        """The shared words, without those that only one group really uses."""
        at_home = {effect.word: effect.reviews for effect in self.effects if effect.kind == TYPICAL}
        return [
            effect
            for effect in self.stable(SHARED)
            if effect.reviews - at_home.get(effect.word, 0) >= MIN_WORD_REVIEWS
        ]

    def stable(self, kind: str, group: str | None = None) -> list[Effect]:
        """The words of one kind that are worth showing, the strongest first."""
        return [
            effect
            for effect in self.effects
            if (effect.kind, effect.group) == (kind, group)
            and effect.stability >= self.min_stability
            # "Was" and "from" help the fit, but tell a reader nothing.
            and (self.data.opinions_only or effect.word not in self.data.bag.stop_words)
        ]


def find_words(
    data: WordData,
    *,
    resamples: int = 100,
    min_stability: float = 0.7,
    seed: int = 0,
    n_jobs: int = -1,
) -> Findings:
    """Tune and test on a split of the reviews, then fit and resample them all."""
    sample = data.sample
    train, test = sample[~data.is_held_out], sample[data.is_held_out]
    logger.info("Cross-validating on %s reviews and %s words.", *map("{:,}".format, train.X.shape))
    # Without its own intercept, a group's commonest words would stand in for its mean rating.
    model = DataSharedLassoCV(cv=FOLDS, group_intercepts=True, n_jobs=n_jobs, random_state=seed)
    overlaps = []
    if data.group_column:
        comparison = Comparison.fit(train, model)
        model, predictions = comparison.shared, comparison.predict(test)
        own_words = {group: own.coef_ for group, own in comparison.separate.items()}
        overlaps = analyse_overlaps(model, train, test, own_words, limit=_OVERLAPS, n_jobs=n_jobs)
    else:
        predictions = {"pooled": model.fit(**vars(train)).predict(test.X)}
    means = {group: train.y[train.groups == group].mean() for group in model.groups_}
    predictions = {"mean": np.array([means[group] for group in test.groups])} | predictions
    errors = {name: (predicted - test.y) ** 2 for name, predicted in predictions.items()}

    logger.info("Refitting on %s resamples.", f"{resamples:,}")
    bootstrap = BootstrappedLasso(chosen_model(model), resamples, n_jobs=n_jobs, random_state=seed)
    bootstrap.fit(sample.X, sample.y, sample.groups)
    effects = list_effects(data, bootstrap)
    return Findings(data, bootstrap, effects, errors, overlaps, min_stability)
