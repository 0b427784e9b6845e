"""Solving the Data Shared Lasso for one set of rows, at one alpha after another.

1/(2n) sum_i (y_i - b - x_i . (beta + delta_g(i)))^2
    + alpha l1_ratio (|beta|_1 + sum_g r_g |delta_g|_1)
    + alpha (1 - l1_ratio) / 2 (|beta|_2^2 + sum_g r_g^2 |delta_g|_2^2)
"""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from . import kernel
from .design import Design
from .kernel import Centring, Coordinates, Floats, Ints, State
from .newton import newton_steps
from .weightings import Weighting

# For the many fits of a path or a bootstrap. On text, the objective is then right to about 1e-8.
SEARCH_TOL = 1e-3

_ROUNDING = 1e-12
_MIN_NEWCOMERS = 100
# While new words are still coming in, solve only until the worst error is this share of itself.
_EARLY_PROGRESS = 0.01
# A step disturbs the steps before it, so aim inside the tolerance.
_AIM = 0.5
# Rounds of coordinate descent before Newton's method is tried.
_PATIENCE = 100
# Ridge has no alpha at which all is zero, so its path starts where this mix's would.
_MIN_L1_RATIO = 1e-3


@dataclass(frozen=True)
class Settings:
    weighting: Weighting
    l1_ratio: float
    fit_intercept: bool
    group_intercepts: bool
    tol: float
    max_iter: int


class Solver:
    """Coordinate descent on a working set. Each solution is the start of the next."""

    def __init__(self, design: Design, settings: Settings, start: Floats | None = None) -> None:
        self.design, self.settings = design, settings
        self.rounds = 0
        self._weights = design.weights / design.weights.sum()
        self._prepare_centring()
        blocks = np.append(np.zeros(design.n_features, np.int64), design.groups + 1)
        self._factors = settings.weighting.l1[blocks]
        is_held = np.isinf(self._factors)
        self._l1 = np.where(is_held, 0, self._factors) * settings.l1_ratio
        self._l2 = np.where(is_held, 0, settings.weighting.l2[blocks]) * (1 - settings.l1_ratio)
        self._barrier = np.where(is_held, np.inf, 0)
        self._slack = settings.tol * np.minimum(self._factors, 1)
        self.theta = np.zeros(len(blocks)) if start is None else start * (self._curvature > 0)
        self._solved: list[tuple[float, Floats]] = []

    def max_alpha(self) -> float:
        """The smallest alpha at which every coefficient is zero."""
        pulls = kernel.segment_dots(self.design.segments, self._weights * self._y)
        largest = np.max(np.abs(self.design.per_coordinate(pulls)) / self._factors)
        return float(largest / max(self.settings.l1_ratio, _MIN_L1_RATIO))

    def alpha_grid(self, count: int, eps: float) -> Floats:
        """Falling alphas, evenly spaced in their logarithm, from the largest that matters."""
        return max(self.max_alpha(), np.finfo(float).resolution) * np.geomspace(1, eps, count)

    def solve(self, alpha: float) -> Floats:
        """Return coordinates that meet every optimality condition to within `tol * alpha`."""
        design, limit = self.design, self.settings.max_iter
        coordinates = Coordinates(
            design.first,
            design.last,
            self._curvature,
            alpha * self._l1 + self._barrier,
            alpha * self._l2,
            alpha * self._slack + self._noise,
        )
        problem = design.segments, self._centring, coordinates
        state = self._state(self._forecast(alpha))
        self.rounds = 0
        while (worst := (errors := kernel.violations(*problem, state)).max()) > 1:
            if self.rounds >= limit:
                message = f"The lasso did not converge at alpha={alpha:.3g}. Raise max_iter or tol."
                warnings.warn(message, ConvergenceWarning, stacklevel=2)
                break
            working, features = self._working_set(state.theta, errors)
            target = max(_AIM, _EARLY_PROGRESS * worst)
            allowed = min(_PATIENCE, limit - self.rounds)
            taken = kernel.descend(
                *problem, state, self._weights, working, features, target, allowed
            )
            self.rounds += taken
            if taken == _PATIENCE:
                state = self._state(newton_steps(*problem, state, self._weights, self._row_slots))
        self.theta = state.theta
        self._solved = [*self._solved[-1:], (alpha, self.theta)]
        return self.theta

    def intercepts(self) -> Floats:
        """Each group's intercept. One with no rows here gets the average."""
        slots, sums, inverse_weights = self._centring
        design = self.design
        totals = self.theta[design.features] + self.theta[design.n_features :]
        found = self._means - np.bincount(slots, sums * totals, len(self._means)) * inverse_weights
        found[inverse_weights == 0] = np.sum(self._weights * found[self._row_slots])
        return np.resize(found, design.n_groups)

    def objective(self, alpha: float) -> float:
        theta, intercepts, residuals = self._state(self.theta)
        loss = np.sum(
            self._weights * (residuals / self._weights - intercepts[self._row_slots]) ** 2
        )
        return float(loss / 2 + alpha * np.sum(self._l1 * np.abs(theta) + self._l2 * theta**2 / 2))

    def _prepare_centring(self) -> None:
        design, settings = self.design, self.settings
        is_split = settings.group_intercepts or settings.weighting.shares_nothing
        self._row_slots, slots = design.codes * is_split, design.groups * is_split
        totals = np.bincount(self._row_slots, self._weights, design.n_groups if is_split else 1)
        inverse = settings.fit_intercept / np.where(totals > 0, totals, np.inf)
        self._means = np.bincount(self._row_slots, self._weights * design.y, len(totals)) * inverse
        self._y = design.y - self._means[self._row_slots]

        squares = sums = kernel.segment_dots(design.segments, self._weights)
        if len(values := design.segments.values):
            squares = kernel.segment_dots(design.segments._replace(values=values**2), self._weights)
        self._centring = Centring(slots, sums, inverse)
        if is_split:
            explained = design.per_coordinate(sums**2 * inverse[slots])
        else:
            explained = design.per_coordinate(sums) ** 2 * inverse
        squares = design.per_coordinate(squares)
        variances = squares - explained
        self._curvature = np.where(variances > _ROUNDING * squares, variances, 0)
        # No condition can be met more closely than its own rounding error.
        noise = _ROUNDING * np.sqrt(squares * np.sum(self._weights * design.y**2))
        self._noise = np.where((self._curvature > 0) & (noise > 0), noise, np.finfo(float).max)

    def _forecast(self, alpha: float) -> Floats:
        """The lasso's path is piecewise linear, so continue the line of the last two solutions."""
        if len(self._solved) < 2 or not self._solved[0][0] > self._solved[1][0] > alpha:
            return self.theta.copy()
        (before, earlier), (last, theta) = self._solved
        forecast = theta + (theta - earlier) * min(1, (last - alpha) / (before - last))
        return np.where(forecast * theta > 0, forecast, 0)

    def _state(self, theta: Floats) -> State:
        design, inverse = self.design, self._centring.inverse_weights
        residuals = kernel.weighted_residuals(
            design.segments, design.first, design.last, theta, self._weights, self._y
        )
        intercepts = np.bincount(self._row_slots, residuals, len(inverse)) * inverse
        return State(theta, intercepts, residuals)

    def _working_set(self, theta: Floats, errors: Floats) -> tuple[Ints, Ints]:
        """The coordinates in use and the most promising others, and the features that they name."""
        used = np.flatnonzero(theta != 0)
        # The copy of a column in use has an error of zero, give or take rounding, and stays out.
        wanted = np.flatnonzero((errors > _AIM) & (theta == 0))
        room = max(_MIN_NEWCOMERS, len(used))
        if len(wanted) > room:
            wanted = np.sort(wanted[np.argpartition(-errors[wanted], room)[:room]])
        working = np.concatenate([used, wanted])
        return working, self.design.features_of(working)
