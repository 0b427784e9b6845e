"""A share with its count and its interval."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson(share: float, size: float) -> tuple[float, float]:
    """The 95% interval of a share of `size` independent reviews."""
    if size <= 0:
        return 0.0, 1.0
    pull = Z**2 / size
    centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0.0, (centre - reach) / (1 + pull)), min(1.0, (centre + reach) / (1 + pull))


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / max(1, self.total)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.value, self.total)
