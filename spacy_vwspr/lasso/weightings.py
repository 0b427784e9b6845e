"""The weights r_g, which set how much a group pays to depart from the shared coefficients."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..errors import VwsprError
from .kernel import Floats

GroupWeights = str | Mapping[Any, float]
POOLED, SEPARATE = "pooled", "separate"


def _share(sizes: Floats) -> Floats:
    return np.asarray(sizes / sizes.sum())


def _log_share(sizes: Floats) -> Floats:
    # A group of one row would have the logarithm 0.
    sizes = np.maximum(sizes, 2)
    return np.asarray(np.log(sizes) / np.log(sizes.sum()))


# In the paper's order.
_FORMULAS: dict[str, Callable[[Floats], Floats]] = {
    "equal": lambda sizes: np.full(len(sizes), len(sizes) ** -0.5),
    "sqrt_share": lambda sizes: _share(sizes) ** 0.5,
    "universal": lambda sizes: (_log_share(sizes) / _share(sizes)) ** 0.5,
    "sqrt_log_share": lambda sizes: _log_share(sizes) ** 0.5,
    "sqrt_inverse_log_share": lambda sizes: _log_share(sizes) ** -0.5,
    "log_share": _log_share,
    "inverse_log_share": lambda sizes: 1 / _log_share(sizes),
}
WEIGHTINGS = tuple(_FORMULAS)


@dataclass(frozen=True)
class Weighting:
    """Factors on the two penalties: first the shared coefficients', then each group's.

    An infinite `l1` holds those coefficients at zero.
    """

    l1: Floats
    l2: Floats

    @classmethod
    def resolve(cls, choice: GroupWeights, labels: Sequence[Any], sizes: Floats) -> Weighting:
        if isinstance(choice, Mapping):
            weights = np.array([_own_weight(choice, label) for label in labels])
        elif not isinstance(choice, str) or choice not in (*WEIGHTINGS, POOLED, SEPARATE):
            raise VwsprError(
                f"group_weights is {choice!r}. Give a dict from group to weight, or one of "
                f"{', '.join((*WEIGHTINGS, POOLED, SEPARATE))}."
            )
        elif choice == SEPARATE:
            # A group's own lasso would divide its loss by n_g, not by n.
            factors = np.append(np.inf, _share(sizes))
            return cls(factors, factors)
        elif choice == POOLED or len(labels) == 1:
            weights = np.full(len(labels), np.inf)
        else:
            weights = _FORMULAS[choice](sizes)
        factors = np.append(1.0, weights)
        return cls(factors, factors**2)

    @property
    def shares_nothing(self) -> bool:
        return bool(np.isinf(self.l1[0]))


def _own_weight(weights: Mapping[Any, float], label: Any) -> float:
    if label not in weights:
        raise VwsprError(f"group_weights has no weight for the group {label!r}. Add one.")
    weight: object = weights[label]
    if not isinstance(weight, Real) or not float(weight) > 0:
        raise VwsprError(f"The group {label!r} has the weight {weight!r}. Give a number above 0.")
    return float(weight)
