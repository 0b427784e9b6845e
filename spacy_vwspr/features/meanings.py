"""What words are about: a vector for each, near those of words on the same subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

type Singles = NDArray[np.float32]

_ENGLISH = Path(__file__).parents[1] / "data" / "meanings-en.npz"
# A vector that comes from a word's company alone is this long at most, and half so after five uses.
_GUESS_LENGTH, _USES_FOR_HALF = 0.7, 5


def unit_rows(vectors: NDArray[np.floating]) -> Singles:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), "f")


@dataclass(frozen=True)
class Meanings:
    rows: dict[str, int]
    vectors: Singles

    def holding(self, texts: Sequence[Sequence[str]]) -> csr_array:
        """Which of the words each text holds."""
        found = [sorted({self.rows[word] for word in text if word in self.rows}) for text in texts]
        columns = np.fromiter(chain.from_iterable(found), np.int32)
        ends = np.cumsum([0, *map(len, found)], dtype=np.int32)
        values = np.ones(len(columns), np.float32)
        return csr_array((values, columns, ends), shape=(len(texts), len(self.rows)))

    def extended(self, texts: Sequence[Sequence[str]]) -> Meanings:
        """With the texts' other words too, each placed by the company that it keeps."""
        new = sorted({word for text in texts for word in text} - self.rows.keys())
        rows = self.rows | {word: row for row, word in enumerate(new, start=len(self.rows))}
        known, holds = len(self.rows), Meanings(rows, self.vectors).holding(texts)
        company, holds = holds[:, :known] @ self.vectors, holds[:, known:]
        uses = holds.sum(axis=0)[:, None]
        guesses = unit_rows(holds.T @ (company - company.mean(axis=0)))
        guesses *= _GUESS_LENGTH * uses / (uses + _USES_FOR_HALF)
        return Meanings(rows, np.vstack([self.vectors, guesses]))

    def is_guessed(self, word: str) -> bool:
        return word not in self.rows or float(np.linalg.norm(self.vectors[self.rows[word]])) < 0.99

    def of(self, words: Sequence[str]) -> Singles:
        """The direction that some words share. Zero if none is known."""
        rows = [self.rows[word] for word in words if word in self.rows]
        return unit_rows(self.vectors[rows].sum(axis=0))


@cache
def load_english() -> Meanings:
    with np.load(_ENGLISH) as stored:
        words = stored["words"].tobytes().decode().split("\n")
        return Meanings({word: row for row, word in enumerate(words)}, unit_rows(stored["vectors"]))
