"""The Data Shared Lasso at a given alpha, and along a path of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import check_scalar
from sklearn.utils._param_validation import Interval

from ..errors import VwsprError
from .base import GroupedLinearModel, Rows
from .kernel import Floats
from .solver import SEARCH_TOL, Solver
from .weightings import GroupWeights


@dataclass(frozen=True)
class LassoPath:
    """One fit for each alpha, largest first, along the first axis of every array."""

    groups: list[Any]
    alphas: Floats
    coefs: Floats
    deviations: Floats
    group_intercepts: Floats


class DataSharedLasso(GroupedLinearModel):
    """A lasso whose coefficients are shared by all groups, except where a group pays to differ.

        1/(2n) sum_i (y_i - b - x_i . (beta + delta_g(i)))^2
            + alpha (|beta|_1 + sum_g r_g |delta_g|_1)

    alpha: The strength of the penalty. Columns are not standardised.
    group_weights: The r_g: one of `WEIGHTINGS`, or a dict from group to weight. "pooled" is one
        lasso for all rows, and "separate" one for each group.
    l1_ratio: The elastic-net mix. With 1 it is the lasso, and with 0 ridge.
    group_intercepts: Give each group its own unpenalised intercept.
    tol: How far an optimality condition may be missed, as a share of alpha.
    max_iter: The most rounds of coordinate descent.

    After `fit`:
    coef_, intercept_: beta and b. They serve a group that was not seen in training.
    groups_, weights_: The groups, sorted, and their r_g. The arrays below follow this order.
    deviations_: delta, with a row for each group.
    group_coef_: beta + delta. Where their split is a tie, this sum is still unique.
    group_intercept_: Each group's intercept.
    """

    _parameter_constraints: ClassVar = GroupedLinearModel._parameter_constraints | {
        "alpha": [Interval(Real, 0, None, closed="left")],
        "group_weights": [str, Mapping],
    }

    def __init__(
        self,
        alpha: float = 0.01,
        group_weights: GroupWeights = "universal",
        *,
        l1_ratio: float = 1.0,
        fit_intercept: bool = True,
        group_intercepts: bool = False,
        tol: float = 1e-7,
        max_iter: int = 10_000,
    ) -> None:
        self.alpha = alpha
        self.group_weights = group_weights
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.group_intercepts = group_intercepts
        self.tol = tol
        self.max_iter = max_iter

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Without `groups`, this is the ordinary lasso."""
        self._validate_params()
        rows = Rows.check(self, X, y, groups, sample_weight)
        self._fit_at(rows, rows.design(), self.alpha, self.group_weights)
        return self

    def path(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        alphas: int | ArrayLike = 50,
        eps: float = 0.01,
        tol: float = SEARCH_TOL,
    ) -> LassoPath:
        """Fit at each of `alphas`, or at that many from the largest down to `eps` times it."""
        model = clone(self).set_params(tol=tol)
        model._validate_params()
        rows = Rows.check(model, X, y, groups, sample_weight)
        design = rows.design()
        solver = Solver(design, self._settings(rows.weighting(self.group_weights), tol))
        grid = resolve_alphas(alphas, eps, solver)
        fits = [(*design.unpack(solver.solve(alpha)), solver.intercepts()) for alpha in grid]
        return LassoPath(rows.labels, grid, *map(np.array, zip(*fits, strict=True)))


def resolve_alphas(alphas: int | ArrayLike, eps: float, solver: Solver) -> Floats:
    """The caller's alphas, largest first, or a grid of that many."""
    if isinstance(alphas, Integral):
        check_scalar(alphas, "alphas", Integral, min_val=1)
        check_scalar(eps, "eps", Real, min_val=0, max_val=1, include_boundaries="neither")
        return solver.alpha_grid(int(alphas), eps)
    grid = np.sort(np.asarray(alphas, dtype=np.float64).ravel())[::-1]
    if not len(grid) or not (np.isfinite(grid) & (grid >= 0)).all():
        raise VwsprError(f"alphas is {alphas!r}. Give a count, or a list of numbers from 0 up.")
    return grid
