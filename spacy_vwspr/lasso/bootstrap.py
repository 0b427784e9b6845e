"""The bootstrapped lasso and Data Shared Lasso: how often each word is selected."""

from collections.abc import Iterator
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import VwsprError
from ..workers import map_shards
from .base import MATRIX, GroupedRegressor, Rows, keep_features
from .cross_validation import DataSharedLassoCV, chosen_model
from .design import Design
from .estimator import DataSharedLasso
from .kernel import Floats, Ints
from .solver import SEARCH_TOL, Settings, Solver


class BootstrappedLasso(GroupedRegressor):
    """Refits on resamples of the rows, drawn within each group, and counts what is selected.

    estimator: A `DataSharedLasso`, or by default a `DataSharedLassoCV`. That chooses once, on all
        rows: folds inside a resample would test on copies of their training rows.
    n_jobs: Threads. The result does not depend on their number, nor on `use_scheduler`.

    After `fit`:
    estimator_: The fit on all rows.
    frequency_: For each feature, the share of resamples that use it, shared or in any group.
    shared_frequency_, deviation_frequency_: The same for `coef_` and `deviations_` alone.
    group_frequency_: For each group, the share that use the feature there in either way.
    vocabulary_: The features that some resample uses: the reduced vocabulary.
    refit_: The fit on those alone, which `predict` uses. It takes all the columns of X.
    objectives_: The value that each resample's fit reached.
    """

    _parameter_constraints: ClassVar = {
        "estimator": [DataSharedLasso, DataSharedLassoCV, None],
        "n_resamples": [Interval(Integral, 1, None, closed="left")],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        estimator: DataSharedLasso | DataSharedLassoCV | None = None,
        n_resamples: int = 100,
        *,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.n_resamples = n_resamples
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        related: ArrayLike | None = None,
    ) -> Self:
        """Without `groups`, this is the plain bootstrapped lasso. `related` is for the folds."""
        self._validate_params()
        rows = Rows.check(self, X, y, groups, sample_weight)
        self.estimator_ = clone(self.estimator or DataSharedLassoCV(n_jobs=self.n_jobs))
        if related is not None and not isinstance(self.estimator_, DataSharedLassoCV):
            raise VwsprError("related is for cross-validation. Use a DataSharedLassoCV with it.")
        folding = {} if related is None else {"related": related}
        self.estimator_.fit(X, y, groups, sample_weight, **folding)
        model = chosen_model(self.estimator_)
        self._count_selections(rows, model)
        self.vocabulary_ = np.flatnonzero(self.frequency_)
        self.refit_ = model.fit(keep_features(X, self.frequency_ > 0), y, groups, sample_weight)
        return self

    def stable_features(self, min_frequency: float = 0.7) -> Ints:
        """The features used by at least this share of the resamples, the most stable first."""
        check_is_fitted(self)
        check_scalar(min_frequency, "min_frequency", Real, min_val=0, max_val=1)
        ranked = np.argsort(-self.frequency_, kind="stable")
        return ranked[self.frequency_[ranked] >= min_frequency]

    def predict(self, X: Any, groups: ArrayLike | None = None) -> Floats:
        check_is_fitted(self)
        return self.refit_.predict(validate_data(self, X, reset=False, **MATRIX), groups)

    def _count_selections(self, rows: Rows, model: DataSharedLasso) -> None:
        design = rows.design()
        settings = model._settings(rows.weighting(model.group_weights), SEARCH_TOL)
        start = design.pack(self.estimator_.coef_, self.estimator_.deviations_)
        refit = partial(_refit, design, settings, start, model.alpha)
        draws = draw_resamples(rows.codes, self.n_resamples, self.random_state)
        fits = list(map_shards(refit, draws, threads=effective_n_jobs(self.n_jobs)))
        n_features = design.n_features
        coordinates, features, unshared = np.zeros((3, len(start)))
        for selected, _ in fits:
            coordinates[selected] += 1
            features[design.features_of(selected)] += 1
            # A shared coordinate has its feature's number.
            unshared[selected[~np.isin(design.features[design.first[selected]], selected)]] += 1
        self.frequency_ = features[:n_features] / len(fits)
        self.shared_frequency_, self.deviation_frequency_ = design.unpack(coordinates / len(fits))
        self.group_frequency_ = (coordinates[:n_features] + design.unpack(unshared)[1]) / len(fits)
        self.objectives_ = np.array([objective for _, objective in fits])


def _refit(
    design: Design, settings: Settings, start: Floats, alpha: float, counts: Ints
) -> tuple[Ints, float]:
    solver = Solver(design.resampled(counts), settings, start)
    return np.flatnonzero(solver.solve(alpha) != 0), solver.objective(alpha)


def draw_resamples(codes: Ints, n_resamples: int, random_state: Any) -> Iterator[Ints]:
    """How many times each row is drawn, in resamples that keep the size of every group."""
    random = check_random_state(random_state)
    by_group, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    for _ in range(n_resamples):
        drawn = by_group[starts[codes] + random.randint(sizes[codes])]
        yield np.bincount(drawn, minlength=len(codes))
