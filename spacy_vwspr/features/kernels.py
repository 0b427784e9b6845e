"""The compiled loops behind `ngrams`.

Indices are unsigned, which spares numba a check at each one.
"""

import numpy as np
from numba import njit
from numba import uint32 as u32
from numba import uint64 as u64
from numpy.typing import NDArray

from ..util.compiling import compiled
from .codes import BIAS_KEY, BIAS_VALUE, NEGATION_REACH, NEGATOR, PLAIN, START, Ints, Keys

Singles = NDArray[np.float32]
Index = int | np.uint64

_inlined = njit(inline="always", error_model="numpy")

_NEGATED_SALT = 0x5BD1E995
_BIGRAM_FACTOR = 0x9E3779B1
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ONE = np.uint64(1)

# Titles and closing lines carry the verdict. The bonuses go by distance in words.
_OPENING_BONUS = (np.round(40 * np.exp(-np.arange(256) / 20)) / 64).astype(np.float32)
_CLOSING_BONUS = (np.round(40 * np.exp(-np.arange(256) / 50)) / 64).astype(np.float32)
# Repeats count for little, and for nothing past the fourth.
_REPEAT_WEIGHT = (1 + 0.5 * np.log([1, 1, 2, 3, 4])).astype(np.float32)
# Added to a bag's squared length, so that one word does not weigh as much as a whole review.
_LENGTH_FLOOR = 20.0


@_inlined
def _home(key: int, size: int) -> int:
    """Where the search for a key starts, in a hash table of this size."""
    return int(u64(((u64(key) * _MIXER) >> u64(32)) * u64(size)) >> u64(32))


@_inlined
def _number(key: int, slots: Keys, size: int, keys: Keys, count: Index) -> Index:
    """A key's place among `keys[1:count + 1]`, or `count + 1`, where it is put if it is new."""
    # An empty slot points at keys[0], so one test that seldom fails ends the search either way.
    keys[0] = key
    slot = u64(_home(key, size))
    while keys[slots[slot]] != key:
        slot = slot + _ONE if slot + _ONE < u64(size) else u64(0)
    number = u64(slots[slot]) + u64(slots[slot] == 0) * (u64(count) + _ONE)
    slots[slot], keys[number] = number, key
    return number


@_inlined
def _fill_keys(codes: Ints, keys: Keys) -> None:
    previous, reach = u32(START), 0
    for place in range(u64(len(codes))):
        word, kind = u32(codes[place] >> 2), codes[place] & 3
        keys[place, 0] = word ^ _NEGATED_SALT if (kind == PLAIN) & (reach > 0) else word
        keys[place, 1] = previous * _BIGRAM_FACTOR + word
        reach = reach - 1 if kind == PLAIN else NEGATION_REACH * (kind == NEGATOR)
        previous = word


@compiled
def ngram_keys(codes: Ints, offsets: Ints) -> Keys:
    """For each word, the keys of its unigram and of the bigram that it ends."""
    keys = np.empty((len(codes), 2), np.uint32)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        _fill_keys(codes[start:end], keys[start:end])
    return keys


@compiled
def bags(codes: Ints, offsets: Ints) -> tuple[Keys, Singles, Ints]:
    """Each text's distinct keys and their values, end to end, and where each text's begin."""
    room = 2 * (np.diff(offsets).max() if len(codes) else 0) + 2
    pairs, slots = np.empty((room // 2, 2), np.uint32), np.empty(8 * room, np.uint32)
    distinct, repeats = np.empty(room, np.uint32), np.empty(room, np.uint32)
    bonuses = np.empty(room, np.float32)
    total = 2 * len(codes) + len(offsets)
    keys, values = np.empty(total, np.uint32), np.empty(total, np.float32)
    ends = np.zeros(len(offsets), np.int64)
    for text in range(len(offsets) - 1):
        length, start = offsets[text + 1] - offsets[text], ends[text]
        _fill_keys(codes[offsets[text] : offsets[text + 1]], pairs)
        size = 16 * length + 8
        slots[:size] = 0
        repeats[: 2 * length + 2] = 0
        bonuses[: 2 * length + 2] = 0
        count = _number(BIAS_KEY, slots, size, distinct, 0) if length else u64(0)
        repeats[1] = 1
        for place in range(length):
            bonus = _OPENING_BONUS[u64(min(place, 255))]
            bonus += _CLOSING_BONUS[u64(min(length - 1 - place, 255))]
            for order in range(2):
                number = _number(pairs[u64(place), order], slots, size, distinct, count)
                count = max(count, number)
                repeats[number] += 1
                bonuses[number] = max(bonuses[number], bonus)
        ends[text + 1] = start + np.int64(count)
        own_keys, own_values = keys[start : ends[text + 1]], values[start : ends[text + 1]]
        squares = _LENGTH_FLOOR
        for i in range(count):
            own_keys[i] = distinct[i + _ONE]
            value = _REPEAT_WEIGHT[u64(min(repeats[i + _ONE], u32(4)))] + bonuses[i + _ONE]
            own_values[i] = value
            squares += value * value
        scale = np.float32(1 / np.sqrt(squares))
        for i in range(count):
            own_values[i] *= scale
        own_values[:1] = BIAS_VALUE
    return keys[: ends[-1]], values[: ends[-1]], ends


@_inlined
def _row_of(key: int, table: Keys, row: Index) -> Index:
    """The key's row or else an empty one, searching from `row`. The bias has the last row."""
    while (table[row, 0] != key) & (table[row, 0] != BIAS_KEY):
        row = row + _ONE if row + u64(2) < u64(len(table)) else u64(0)
    return row


@compiled
def fill_table(table: Keys, keys: Keys, weights: Singles) -> None:
    """Make a hash table whose rows hold a key and its weights' bits: one read fetches both."""
    size, bits = len(table) - 1, weights.view(np.uint32)
    for i, key in enumerate(keys):
        row = u64(size) if key == BIAS_KEY else _row_of(key, table, u64(_home(key, size)))
        table[row, 0] = key
        for column in range(weights.shape[1]):
            table[row, 1 + column] = bits[i, column]


@compiled
def weighted_sums(table: Keys, keys: Keys, values: Singles, offsets: Ints) -> Singles:
    """For each bag, the sum of its values times their rows of the table."""
    size, weights = len(table) - 1, table.view(np.float32)
    sums = np.zeros((len(offsets) - 1, table.shape[1] - 1), np.float32)
    rows, found = np.empty(len(keys), np.uint32), np.empty(len(keys), np.uint32)
    for text in range(len(sums)):
        start, end = u64(offsets[text]), u64(offsets[text + 1])
        # With no branch in this loop, the processor waits for many reads of memory at once.
        for i in range(start, end):
            rows[i] = size if keys[i] == BIAS_KEY else _home(keys[i], size)
            found[i] = table[rows[i], 0]
        for i in range(start, end):
            if (found[i] != keys[i]) & (found[i] != BIAS_KEY):
                rows[i] = _row_of(keys[i], table, u64(rows[i]))
        for column in range(u64(sums.shape[1])):
            total = np.float32(0)
            for i in range(start, end):
                total += values[i] * weights[rows[i], column + _ONE]
            sums[text, column] = total
    return sums
