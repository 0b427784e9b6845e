"""The starter model: a polarity for each of a general vocabulary of n-grams, and a network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import batched
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..features.codes import Keys
from ..features.ngrams import Bags, WeightTable, Words, find_keys
from ..lang.noise import split_denoised
from .context_reader import Blend, ContextReader

STARTER_PATH = Path(__file__).parents[1] / "data" / "starter.npz"
READER_PATH = STARTER_PATH.with_name("starter-network.npz")
LABELS = ("negative", "positive")
STARTER_BLEND = Blend(
    short_part=0.9, long_part=0.5, short_words=24, long_words=80, max_words=400, sure_margin=2
)
# Words take far more memory than the texts that they came from.
_SHARD = 2000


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


@dataclass(frozen=True)
class Reading:
    """What the whole starter makes of some texts.

    polarity: On the scale of `Starter.polarity`.
    opinion: The log-odds that a text holds one. It counts as far as `shortness`, from 0 to 1, says.
    """

    polarity: NDArray[np.floating]
    opinion: NDArray[np.floating]
    shortness: NDArray[np.floating]

    @classmethod
    def of(cls, texts: Sequence[str]) -> Reading:
        shards = [_read(shard) for shard in batched(texts, _SHARD, strict=False)]
        return cls(*np.hstack(shards))


def _read(texts: Sequence[str]) -> NDArray[np.floating]:
    starter, words = load_starter(), [*map(split_denoised, texts)]
    odds = starter.slope * starter.polarity(Words.from_words(words).bags())
    lengths = [*map(len, words)]
    parts = STARTER_BLEND.parts(lengths, np.outer(odds, [0, 1]))
    rows, read = np.flatnonzero(parts), np.zeros((len(texts), 2))
    read[rows] = load_reader().read([words[row] for row in rows])
    odds += parts * (read[:, 0] - odds)
    return np.stack([odds / starter.slope, read[:, 1], STARTER_BLEND.shortness(lengths)])


@cache
def load_starter() -> Starter:
    with np.load(STARTER_PATH) as stored:
        keys = np.cumsum(stored["gaps"], dtype=np.uint32)
        return Starter(keys, stored["weights"].astype(np.float32), float(stored["slope"]))


@cache
def load_reader() -> ContextReader:
    """Its two scores are the log-odds that a text is positive, and that it holds an opinion."""
    with np.load(READER_PATH) as stored:
        return ContextReader.from_arrays(dict(stored))
