"""Choosing alpha and the weighting by cross-validation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from ..errors import VwsprError
from .base import GroupedLinearModel, Rows, number_labels, read_labels
from .design import Design
from .estimator import DataSharedLasso, resolve_alphas
from .kernel import Floats, Ints, weighted_residuals
from .solver import SEARCH_TOL, Settings, Solver
from .weightings import POOLED, WEIGHTINGS, GroupWeights

# Small alphas are slow and overfit. A path ends this many steps after its best point, once its
# error is clearly higher.
_PATIENCE, _CLEARLY_HIGHER = 4, 1.01


class DataSharedLassoCV(GroupedLinearModel):
    """`DataSharedLasso` with the alpha and the weighting that have the least held-out error.

    alphas: The values to try, or how many to space from the largest down to `eps` times it.
        Such a grid is left early, once the error is clearly rising.
    group_weights: The weightings to try, or a single one.
    cv: A number of folds, each with its share of every group, or a scikit-learn splitter.
    n_jobs: Threads, each taking one weighting at a time.

    After `fit` it has the attributes of `DataSharedLasso`, and:
    alpha_, group_weights_: The choice.
    alphas_: The grid of each weighting.
    mse_path_: The error by weighting, alpha and fold. It is NaN where a grid was left early.
    """

    _parameter_constraints: ClassVar = GroupedLinearModel._parameter_constraints | {
        "group_weights": [str, Mapping, list, tuple],
        "cv": ["cv_object"],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        alphas: int | ArrayLike = 50,
        group_weights: GroupWeights | Sequence[GroupWeights] = WEIGHTINGS,
        *,
        eps: float = 1e-3,
        cv: Any = 5,
        l1_ratio: float = 1.0,
        fit_intercept: bool = True,
        group_intercepts: bool = False,
        tol: float = 1e-7,
        max_iter: int = 10_000,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.alphas = alphas
        self.group_weights = group_weights
        self.eps = eps
        self.cv = cv
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.group_intercepts = group_intercepts
        self.tol = tol
        self.max_iter = max_iter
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
        """Rows with the same value of `related`, such as one film's reviews, share a fold."""
        self._validate_params()
        rows = Rows.check(self, X, y, groups, sample_weight)
        choices = self._choices(rows)
        settings = [self._settings(rows.weighting(choice), SEARCH_TOL) for choice in choices]
        design = rows.design()
        folds = [_Fold.of(design, *split) for split in self._splits(rows, related)]
        self.alphas_ = np.array(
            [resolve_alphas(self.alphas, self.eps, Solver(design, each)) for each in settings]
        )
        paths = Parallel(self.n_jobs, require="sharedmem")(
            delayed(_held_out_errors)(folds, each, grid, isinstance(self.alphas, Integral))
            for each, grid in zip(settings, self.alphas_, strict=True)
        )
        self.mse_path_ = np.array(paths)
        means = np.average(self.mse_path_, axis=2, weights=[fold.weight for fold in folds])
        best, step = np.unravel_index(np.nanargmin(means), means.shape)
        self.alpha_, self.group_weights_ = float(self.alphas_[best, step]), choices[best]
        self._fit_at(rows, design, self.alpha_, self.group_weights_)
        return self

    def _choices(self, rows: Rows) -> list[GroupWeights]:
        given = self.group_weights
        choices = [given] if isinstance(given, str | Mapping) else list(given)
        if not choices:
            raise VwsprError("group_weights is empty. Give at least one weighting.")
        has_nothing_to_weigh = len(rows.labels) == 1 and all(c in WEIGHTINGS for c in choices)
        return [POOLED] if has_nothing_to_weigh else choices

    def _splits(self, rows: Rows, related: ArrayLike | None) -> Iterable[tuple[Ints, Ints]]:
        """How many times each row counts in training, and in testing, for each fold."""
        count = len(rows.kept)
        units = np.arange(count)
        if related is not None:
            names = read_labels(related, count, "related")
            units = number_labels(names, list(dict.fromkeys(names)))
        if self.cv is None or isinstance(self.cv, Integral):
            n_folds = check_cv(self.cv).get_n_splits()
            folds = assign_folds(rows.codes, units[rows.kept], n_folds, self.random_state)
            return [(1 * (folds != fold), 1 * (folds == fold)) for fold in range(n_folds)]
        codes = np.full(count, -1)
        codes[rows.kept] = rows.codes
        splits = check_cv(self.cv).split(codes, codes, None if related is None else units)
        counted = [[np.bincount(part, minlength=count)[rows.kept] for part in s] for s in splits]
        if usable := [(train, test) for train, test in counted if train.any() and test.any()]:
            return usable
        raise VwsprError("No split of cv has rows on both sides. Give a number of folds instead.")


def chosen_model(model: DataSharedLasso | DataSharedLassoCV) -> DataSharedLasso:
    """A new estimator with the settings that a fitted one ended on."""
    settings = model.get_params()
    if isinstance(model, DataSharedLassoCV):
        settings |= {"alpha": model.alpha_, "group_weights": model.group_weights_}
    return DataSharedLasso(**{name: settings[name] for name in DataSharedLasso().get_params()})


def assign_folds(codes: Ints, units: Ints, n_folds: int, random_state: Any) -> Ints:
    """Each row's fold. The rows of a unit stay together, and each group is spread evenly.

    StratifiedGroupKFold has the same aim, but takes seconds for every 10,000 units, and refuses
    data whose groups are all smaller than the number of folds.
    """
    _, first_rows, units, sizes = np.unique(
        units, return_index=True, return_inverse=True, return_counts=True
    )
    if len(sizes) < n_folds:
        raise VwsprError(
            f"{n_folds} folds need {n_folds} unrelated rows, but n_samples={len(sizes)}. "
            "Give more rows, or use fewer folds."
        )
    # Groups go by their first row, so that renaming one changes nothing.
    _, group_starts, groups = np.unique(codes, return_index=True, return_inverse=True)
    luck = check_random_state(random_state).rand(len(sizes))
    # Deal the units out like cards: group by group, the largest first, equal ones in any order.
    order = np.lexsort((luck, -sizes, group_starts[groups[first_rows]]))
    return np.asarray(np.argsort(order)[units] % n_folds)


@dataclass(frozen=True)
class _Fold:
    train: Design
    test: Design

    @classmethod
    def of(cls, design: Design, train: Ints, test: Ints) -> _Fold:
        return cls(design.resampled(train), design.resampled(test))

    @property
    def weight(self) -> float:
        return float(self.test.weights.sum())

    def error(self, solver: Solver, alpha: float) -> float:
        test, theta = self.test, solver.solve(alpha)
        ones = np.ones(len(test.y))
        residuals = weighted_residuals(test.segments, test.first, test.last, theta, ones, test.y)
        residuals -= solver.intercepts()[test.codes]
        return float(np.average(residuals**2, weights=test.weights))


def _held_out_errors(
    folds: Sequence[_Fold], settings: Settings, alphas: Floats, may_stop: bool
) -> Floats:
    solvers = [Solver(fold.train, settings) for fold in folds]
    errors = np.full((len(alphas), len(folds)), np.nan)
    for step, alpha in enumerate(alphas):
        errors[step] = [fold.error(s, alpha) for fold, s in zip(folds, solvers, strict=True)]
        means = np.average(errors[: step + 1], axis=1, weights=[fold.weight for fold in folds])
        is_rising = means[-1] > _CLEARLY_HIGHER * means.min()
        if may_stop and is_rising and step - means.argmin() >= _PATIENCE:
            break
    return errors
