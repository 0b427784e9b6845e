"""Texts as weighted bags of hashed unigrams and bigrams.

Saved models hold these hashes, so a change to a hash or a weight here, or to `split_words`,
changes the stored format.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

import murmurhash
import numpy as np
from numpy.typing import NDArray

from .text import NEGATION_CANCELLERS, NEGATORS, split_words

Keys = NDArray[np.uint32]

# Every text that has a word holds this feature, so an empty text scores zero for all classes.
BIAS_KEY = 0
BIAS_VALUE = 0.1

NEGATION_REACH = 4
_CLAUSE_ENDS = NEGATION_CANCELLERS | frozenset(
    ". , ! ? ; : but and because however although though except yet".split()
)
_PLAIN, _CLAUSE_END, _NEGATOR = 0, 1, 2
_NEGATED_SALT = np.uint32(0x5BD1E995)
_BIGRAM_FACTOR = np.uint32(0x9E3779B1)
_START = 1

# Titles and closing lines carry the verdict. The bonuses are in 64ths, by distance in words.
_OPENING_BONUS = np.round(40 * np.exp(-np.arange(256) / 20)).astype(np.uint8)
_CLOSING_BONUS = np.round(40 * np.exp(-np.arange(256) / 50)).astype(np.uint8)
# Repeats count for little, and for nothing past the fourth.
_REPEAT_WEIGHT = (1 + 0.5 * np.log([1, 1, 2, 3, 4])).astype(np.float32)
# Added to a bag's squared length, so that one word does not weigh as much as a whole review.
_LENGTH_FLOOR = 20.0


@lru_cache(maxsize=1 << 17)
def _word_code(word: str) -> int:
    kind = _NEGATOR if word in NEGATORS else _CLAUSE_END if word in _CLAUSE_ENDS else _PLAIN
    return int(murmurhash.hash(word)) << 2 | kind


def find_keys(vocabulary: Keys, keys: Keys) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Each key's row in a sorted vocabulary, and whether it is really there."""
    rows = np.minimum(vocabulary.searchsorted(keys), len(vocabulary) - 1)
    return rows, vocabulary[rows] == keys


@dataclass(frozen=True)
class Bags:
    """Text i holds `keys[offsets[i]:offsets[i + 1]]`, weighted by the same slice of `values`."""

    keys: Keys
    values: NDArray[np.float32]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def look_up(self, vocabulary: Keys) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each key's row in a sorted vocabulary, and its value: zero for an unknown key."""
        rows, known = find_keys(vocabulary, self.keys)
        return rows, self.values * known


@dataclass(frozen=True)
class Words:
    """The hashed words of many texts, end to end."""

    hashes: Keys
    negated: NDArray[np.bool_]
    text_ids: NDArray[np.int64]
    offsets: NDArray[np.int64]

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "Words":
        return cls.from_words(map(split_words, texts))

    @classmethod
    def from_words(cls, texts: Iterable[Iterable[str]]) -> "Words":
        coded = [list(map(_word_code, words)) for words in texts]
        lengths = [len(text) for text in coded]
        offsets = np.cumsum([0, *lengths])
        codes = np.fromiter(chain.from_iterable(coded), np.int64, offsets[-1])
        text_ids = np.repeat(np.arange(len(coded)), lengths)
        kinds, places = codes & 3, np.arange(len(codes))
        last_marker = np.maximum.accumulate(places * (kinds != _PLAIN))
        negated = (
            (kinds == _PLAIN)
            & (kinds[last_marker] == _NEGATOR)
            & (places - last_marker <= NEGATION_REACH)
            & (text_ids[last_marker] == text_ids)
        )
        return cls((codes >> 2).astype(np.uint32), negated, text_ids, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def find(self, phrase: str) -> NDArray[np.int64]:
        """Where `phrase` stands: one row of word positions for each match."""
        wanted = Words.from_texts([phrase]).hashes
        starts = np.flatnonzero(self.hashes == wanted[0])
        starts = starts[starts + len(wanted) <= self.offsets[self.text_ids[starts] + 1]]
        spans = starts[:, None] + np.arange(len(wanted))
        return spans[(self.hashes[spans] == wanted).all(axis=1)]

    def texts_asserting(self, phrase: str) -> NDArray[np.int64]:
        """The texts in which `phrase` stands without being negated."""
        starts = self.find(phrase)[:, 0]
        return np.unique(self.text_ids[starts[~self.negated[starts]]])

    def hiding(self, phrases: Sequence[str]) -> "Words":
        """A copy in which the words of these phrases all look alike."""
        hashes = self.hashes.copy()
        for phrase in phrases:
            hashes[self.find(phrase)] = _START
        return replace(self, hashes=hashes)

    def ngram_keys(self) -> tuple[Keys, Keys]:
        """For each word, the keys of its unigram and of the bigram that it ends."""
        previous = np.empty_like(self.hashes)
        previous[1:] = self.hashes[:-1]
        previous[self.offsets[self.text_ids]] = _START
        return self.hashes ^ (self.negated * _NEGATED_SALT), previous * _BIGRAM_FACTOR + self.hashes

    def bags(self) -> Bags:
        places = np.arange(len(self.hashes))
        bonus = _OPENING_BONUS.take(places - self.offsets[self.text_ids], mode="clip")
        bonus += _CLOSING_BONUS.take(self.offsets[self.text_ids + 1] - 1 - places, mode="clip")
        # Packed as text, key, bonus: one sort groups the repeats, with the best bonus last.
        outer = self.text_ids << 40 | bonus
        with_words = np.flatnonzero(self.offsets[1:] > self.offsets[:-1])
        packed = np.concatenate(
            [outer | keys.astype(np.int64) << 8 for keys in self.ngram_keys()] + [with_words << 40]
        )
        packed.sort()
        ends = np.flatnonzero(np.diff(packed >> 8, append=-1))
        packed = packed[ends]
        text_ids, keys = packed >> 40, (packed >> 8).astype(np.uint32)
        values = _REPEAT_WEIGHT.take(np.diff(ends, prepend=-1), mode="clip") + (packed & 255) / 64
        lengths = np.sqrt(np.bincount(text_ids, values**2, len(self)) + _LENGTH_FLOOR)
        values /= lengths[text_ids]
        values[keys == BIAS_KEY] = BIAS_VALUE
        offsets = np.searchsorted(text_ids, np.arange(len(self) + 1))
        return Bags(keys, values.astype(np.float32), offsets)


def bag_texts(texts: Iterable[str]) -> Bags:
    return Words.from_texts(texts).bags()
