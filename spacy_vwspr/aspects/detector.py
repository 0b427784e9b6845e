"""Which aspects a clause speaks of, by its words alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..features.codes import Keys
from ..features.meanings import Singles
from ..features.ngrams import Words, find_keys
from ..features.splitting import Splitter


@dataclass(frozen=True)
class Detector:
    """A clause's log-odds of an aspect are those of its most telling word, plus a little for each.

    keys: The words' hashes, in order.
    peaks: For each word and aspect, what it counts as the most telling one.
    weights: What it adds in any case.
    is_content: Whether it counts towards a clause's length, which thins the `weights`.
    phrases: The keywords of several words, each with its aspect and its peak.
    """

    keys: Keys
    peaks: Singles
    weights: Singles
    is_content: NDArray[np.bool_]
    biases: Singles
    phrases: list[tuple[str, int, float]]
    languages: Sequence[str] = ("en",)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(denoises=True, negates=False, languages=tuple(self.languages))

    def logits(self, clauses: Sequence[Sequence[str]]) -> Singles:
        words = Words.from_words(clauses, self.splitter)
        rows, is_known = find_keys(self.keys, words.hashes)
        places = words.text_ids[is_known], rows[is_known]
        holds = csr_array((is_known[is_known], places), shape=(len(clauses), len(self.keys)))
        peaks = np.zeros((len(clauses), len(self.biases)), np.float32)
        if holds.nnz:
            is_filled = np.diff(holds.indptr) > 0
            starts = holds.indptr[:-1][is_filled]
            peaks[is_filled] = np.maximum.reduceat(self.peaks[holds.indices], starts)
        for phrase, aspect, peak in self.phrases:
            found = words.text_ids[words.find(phrase)[:, 0]]
            peaks[found, aspect] = np.maximum(peaks[found, aspect], peak)
        sums = holds @ self._summed
        return np.asarray(peaks + sums[:, 1:] / np.sqrt(1 + sums[:, :1]) + self.biases)

    @cached_property
    def _summed(self) -> Singles:
        return np.column_stack([self.is_content, self.weights])

    def to_plain(self) -> dict[str, Any]:
        names = "keys", "peaks", "weights", "is_content", "biases", "phrases", "languages"
        return {name: getattr(self, name) for name in names}

    @classmethod
    def from_plain(cls, stored: Mapping[str, Any]) -> Detector:
        return cls(**stored)
