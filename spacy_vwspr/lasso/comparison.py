"""Whether sharing pays: pooled, separate and shared fits, each tuned on the training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from sklearn.base import clone

from .base import GroupedRegressor
from .cross_validation import DataSharedLassoCV
from .kernel import Floats
from .weightings import POOLED


@dataclass(frozen=True)
class Sample:
    """The arguments of `fit`, kept together. X is an array or a CSR matrix."""

    X: Any
    y: Floats
    groups: NDArray[Any]
    sample_weight: Floats | None = None
    related: NDArray[Any] | None = None

    def __getitem__(self, rows: NDArray[Any]) -> Sample:
        parts: list[Any] = [None if part is None else part[rows] for part in vars(self).values()]
        return Sample(*parts)

    def mse(self, model: GroupedRegressor) -> float:
        errors = (self.y - model.predict(self.X, self.groups)) ** 2
        return float(np.average(errors, weights=self.sample_weight))


@dataclass(frozen=True)
class Comparison:
    """The three fits. `separate` has a lasso for each group, with an alpha of its own."""

    shared: DataSharedLassoCV
    pooled: DataSharedLassoCV
    separate: dict[Any, DataSharedLassoCV]

    @classmethod
    def fit(cls, train: Sample, model: DataSharedLassoCV | None = None) -> Comparison:
        """`model` holds the settings of all three."""
        model = model or DataSharedLassoCV()
        shared = clone(model).fit(**vars(train))
        plain = clone(model).set_params(group_weights=POOLED)
        samples = [train, *(train[train.groups == group] for group in shared.groups_)]
        pooled, *separate = Parallel(model.n_jobs, require="sharedmem")(
            delayed(clone(plain).set_params(n_jobs=1).fit)(**vars(sample)) for sample in samples
        )
        return cls(shared, pooled, dict(zip(shared.groups_, separate, strict=True)))

    def predict(self, test: Sample) -> dict[str, Floats]:
        """The predictions of each fit. A group with no lasso of its own gets the pooled one."""
        pooled = self.pooled.predict(test.X, test.groups)
        separate = pooled.copy()
        for group, model in self.separate.items():
            if (rows := test.groups == group).any():
                separate[rows] = model.predict(test.X[rows])
        shared = self.shared.predict(test.X, test.groups)
        return {"pooled": pooled, "separate": separate, "shared": shared}
