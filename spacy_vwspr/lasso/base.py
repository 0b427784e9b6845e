"""What the estimators have in common: checking input, storing a fit, and predicting."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags, check_array
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from ..errors import VwsprError
from .design import Design
from .kernel import Floats, Ints
from .solver import Settings, Solver
from .weightings import GroupWeights, Weighting

# These types are read without a copy. Any other becomes the first.
MATRIX = {"accept_sparse": "csr", "dtype": [np.float64, np.float32, np.int64, np.bool_]}


@dataclass(frozen=True)
class Rows:
    """Checked training data, without the rows of weight zero.

    kept: Which of the caller's rows these are.
    codes: Each row's place in `labels`.
    """

    X: Any
    y: Floats
    weights: Floats
    codes: Ints
    labels: list[Any]
    kept: NDArray[np.bool_]

    @classmethod
    def check(
        cls,
        estimator: BaseEstimator,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None,
        sample_weight: ArrayLike | None,
    ) -> Rows:
        X, target = validate_data(estimator, X, y, y_numeric=True, **MATRIX)
        weights = _check_sample_weight(sample_weight, X, dtype=np.float64, ensure_non_negative=True)
        kept = weights > 0
        if not kept.any():
            raise VwsprError("Every sample weight is zero. Give some row a weight above zero.")
        names = [None] * len(kept) if groups is None else read_labels(groups, len(kept), "groups")
        if not kept.all():
            X, names = X[kept], [name for name, keep in zip(names, kept, strict=True) if keep]
        labels = sorted(set(names), key=lambda label: (isinstance(label, str), label))
        target = target[kept].astype(np.float64)
        return cls(X, target, weights[kept], number_labels(names, labels), labels, kept)

    def design(self) -> Design:
        return Design.build(self.X, self.y, self.codes, self.weights, len(self.labels))

    def weighting(self, choice: GroupWeights) -> Weighting:
        # Weights count as repeated rows, unless they are too small to be counts.
        sizes = np.bincount(self.codes, self.weights) / min(1, self.weights.mean())
        return Weighting.resolve(choice, self.labels, sizes)


def read_labels(values: ArrayLike, count: int, name: str) -> list[Any]:
    labels = np.asarray(values, dtype=object)
    if labels.shape != (count,):
        raise VwsprError(f"{name} has the shape {labels.shape}. Give one value a row: ({count},).")
    # Only a missing value fails to equal itself. pandas' own answers with itself, not with False.
    missing = (i for i, label in enumerate(labels) if label is None or _is_unequal(label == label))
    if (row := next(missing, None)) is not None:
        raise VwsprError(f"{name} has no value for row {row}. Give such rows a name of their own.")
    return list(labels)


def _is_unequal(answer: object) -> bool:
    return answer is not True and answer is not np.True_


def number_labels(names: list[Any], labels: list[Any]) -> Ints:
    """Each name's place among the labels, or -1."""
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places.get(name, -1) for name in names], dtype=np.int64)


def predict_rows(X: Any, codes: Ints, coefs: Floats, intercepts: Floats) -> Floats:
    """Row i by the coefficients and the intercept numbered `codes[i]`."""
    rows = sparse.csr_array(X)
    row_of = np.repeat(np.arange(len(codes)), np.diff(rows.indptr))
    terms = rows.data * coefs[codes[row_of], rows.indices]
    return np.asarray(np.bincount(row_of, terms, len(codes)) + intercepts[codes])


def keep_features(X: Any, is_kept: NDArray[np.bool_]) -> Any:
    """X with the other columns set to zero, so that every feature keeps its number."""
    return sparse.csr_array(check_array(X, **MATRIX)) @ sparse.diags_array(
        is_kept.astype(np.float64)
    )


class GroupedRegressor(RegressorMixin, BaseEstimator):
    """A regressor on sparse or dense input, whose methods all take `groups`."""

    # With metadata routing on, pipelines and searches pass the groups along unasked.
    __metadata_request__fit: ClassVar = {"groups": True}
    __metadata_request__predict: ClassVar = {"groups": True}
    __metadata_request__score: ClassVar = {"groups": True}

    def score(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> float:
        """R squared of the predictions."""
        return float(r2_score(y, self.predict(X, groups=groups), sample_weight=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class GroupedLinearModel(GroupedRegressor):
    """Shared coefficients, and a deviation from them for each group."""

    l1_ratio: float
    fit_intercept: bool
    group_intercepts: bool
    tol: float
    max_iter: int

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "l1_ratio": [Interval(Real, 0, 1, closed="both")],
        "fit_intercept": ["boolean"],
        "group_intercepts": ["boolean"],
        "tol": [Interval(Real, 0, None, closed="left")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
    }

    def predict(self, X: Any, groups: ArrayLike | None = None) -> Floats:
        """Rows of a group unseen in training, or of no group, get the shared coefficients."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **MATRIX)
        if groups is None and len(self.groups_) > 1:
            return np.asarray(X @ self.coef_ + self.intercept_)
        codes = np.zeros(X.shape[0], np.int64)
        if groups is not None:
            codes = number_labels(read_labels(groups, X.shape[0], "groups"), list(self.groups_))
        coefs = np.vstack([self.group_coef_, self.coef_])
        return predict_rows(X, codes, coefs, np.append(self.group_intercept_, self.intercept_))

    def _settings(self, weighting: Weighting, tol: float) -> Settings:
        return Settings(
            weighting, self.l1_ratio, self.fit_intercept, self.group_intercepts, tol, self.max_iter
        )

    def _fit_at(self, rows: Rows, design: Design, alpha: float, choice: GroupWeights) -> None:
        weighting = rows.weighting(choice)
        solver = Solver(design, self._settings(weighting, self.tol))
        self.coef_, self.deviations_ = design.unpack(solver.solve(alpha))
        self.group_coef_ = self.coef_ + self.deviations_
        self.group_intercept_ = solver.intercepts()
        self.intercept_ = float(np.average(self.group_intercept_[rows.codes], weights=rows.weights))
        self.groups_ = np.array(rows.labels, dtype=object)
        self.weights_ = weighting.l1[1:]
        self.n_iter_ = max(1, solver.rounds)
