"""Texts as weighted bags of hashed unigrams and bigrams."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import batched, chain

import numpy as np
from numpy.typing import NDArray

from .codes import START, Ints, Keys
from .splitting import PLAIN, Splitter

# Importing numba is slow, and spaCy loads this package with every pipeline.
lazy from . import kernels

_BATCH_TEXTS = 64


def find_keys(vocabulary: Keys, keys: Keys) -> tuple[Ints, NDArray[np.bool_]]:
    """Each key's row in a sorted vocabulary, and whether it is really there."""
    rows = np.minimum(vocabulary.searchsorted(keys), len(vocabulary) - 1)
    return rows, vocabulary[rows] == keys


@dataclass(frozen=True)
class Bags:
    """Text i holds `keys[offsets[i]:offsets[i + 1]]`, weighted by the same slice of `values`."""

    keys: Keys
    values: NDArray[np.float32]
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def look_up(self, vocabulary: Keys) -> tuple[Ints, NDArray[np.float32]]:
        """Each key's row in a sorted vocabulary, and its value: zero for an unknown key."""
        rows, known = find_keys(vocabulary, self.keys)
        return rows, self.values * known


@dataclass(frozen=True)
class Words:
    """The hashed words of many texts, end to end."""

    codes: Ints
    offsets: Ints
    splitter: Splitter

    @classmethod
    def from_texts(cls, texts: Iterable[str], splitter: Splitter = PLAIN) -> Words:
        return cls.from_words(map(splitter, texts), splitter)

    @classmethod
    def from_words(cls, texts: Iterable[Sequence[str]], splitter: Splitter = PLAIN) -> Words:
        codes, lengths = [np.zeros(0, np.int64)], [0]
        for batch in batched(texts, _BATCH_TEXTS, strict=False):
            codes.append(splitter.codes([*chain.from_iterable(batch)]))
            lengths += map(len, batch)
        return cls(np.concatenate(codes), np.cumsum(lengths), splitter)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def hashes(self) -> Keys:
        return (self.codes >> 2).astype(np.uint32)

    @cached_property
    def negated(self) -> NDArray[np.bool_]:
        return np.asarray(self.ngram_keys()[0] != self.hashes)

    @cached_property
    def text_ids(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def find(self, phrase: str) -> Ints:
        """Where `phrase` stands: one row of word positions for each match."""
        wanted = Words.from_texts([phrase], self.splitter).hashes
        if not len(wanted):
            return np.zeros((0, 1), np.int64)
        starts = np.flatnonzero(self.hashes == wanted[0])
        starts = starts[starts + len(wanted) <= self.offsets[self.text_ids[starts] + 1]]
        spans = starts[:, None] + np.arange(len(wanted))
        return spans[(self.hashes[spans] == wanted).all(axis=1)]

    def texts_asserting(self, phrase: str) -> Ints:
        """The texts in which `phrase` stands without being negated."""
        starts = self.find(phrase)[:, 0]
        return np.unique(self.text_ids[starts[~self.negated[starts]]])

    def hiding(self, phrases: Sequence[str]) -> Words:
        """A copy in which the words of these phrases all look alike."""
        codes = self.codes.copy()
        for phrase in phrases:
            places = self.find(phrase)
            codes[places] = START << 2 | codes[places] & 3
        return replace(self, codes=codes)

    def ngram_keys(self) -> tuple[Keys, Keys]:
        """For each word, the keys of its unigram and of the bigram that it ends."""
        unigrams, bigrams = kernels.ngram_keys(self.codes, self.offsets).T
        return unigrams, bigrams

    def bags(self) -> Bags:
        return Bags(*kernels.bags(self.codes, self.offsets))


class WeightTable:
    """A row of weights for each n-gram of a vocabulary, laid out for scoring."""

    def __init__(self, vocabulary: Keys, weights: NDArray[np.float32]) -> None:
        # NumPy, unlike numba, asks for huge pages, in which scattered reads are faster.
        self._table = np.zeros((3 * len(vocabulary) + 2, 1 + weights.shape[1]), np.uint32)
        kernels.fill_table(self._table, vocabulary, np.ascontiguousarray(weights))

    def sums(self, bags: Bags) -> NDArray[np.float32]:
        """Each bag's values times their weights, summed. Unknown n-grams weigh nothing."""
        return np.asarray(kernels.weighted_sums(self._table, bags.keys, bags.values, bags.offsets))


def bag_texts(texts: Iterable[str], splitter: Splitter = PLAIN) -> Bags:
    return Words.from_texts(texts, splitter).bags()
