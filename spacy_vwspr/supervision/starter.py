"""The starter model: one polarity weight for each of a general vocabulary of n-grams."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..features.codes import Keys
from ..features.ngrams import Bags, WeightTable, find_keys

STARTER_PATH = Path(__file__).parents[1] / "data" / "starter.npz"
LABELS = ("negative", "positive")


@dataclass(frozen=True)
class Starter:
    """A text's polarity runs from about -1 to 1; `slope` turns it into log-odds of positive."""

    keys: Keys
    weights: NDArray[np.float32]
    slope: float

    def weights_for(self, keys: Keys) -> NDArray[np.float32]:
        rows, known = find_keys(self.keys, keys)
        return self.weights[rows] * known

    def salience(self, keys: Keys) -> NDArray[np.float32]:
        """How polar each n-gram is thought to be: about 0.3 for most, 2 for the strongest."""
        return np.sqrt(np.abs(self.weights_for(keys)))

    def polarity(self, bags: Bags) -> NDArray[np.float64]:
        return self._table.sums(bags)[:, 0].astype(np.float64)

    @cached_property
    def _table(self) -> WeightTable:
        return WeightTable(self.keys, self.weights[:, None].astype(np.float32))

    def save(self, path: Path) -> None:
        # Gaps between sorted keys compress far better than the keys do.
        gaps = np.diff(self.keys, prepend=np.uint32(0))
        with path.open("wb") as file:
            np.savez_compressed(
                file, gaps=gaps, weights=self.weights.astype(np.float16), slope=self.slope
            )


@cache
def load_starter() -> Starter:
    with np.load(STARTER_PATH) as stored:
        keys = np.cumsum(stored["gaps"], dtype=np.uint32)
        return Starter(keys, stored["weights"].astype(np.float32), float(stored["slope"]))
