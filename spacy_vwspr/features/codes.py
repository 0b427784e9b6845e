"""A word as one integer: its hash, followed by two bits for its part in negation.

Saved models hold these hashes, so a change to a number anywhere in `features`, or to
`split_words`, changes the stored format. numba's cache holds the constants below, and is renewed
only when `kernels` changes.
"""

from collections.abc import Mapping, Sequence
from itertools import repeat

import murmurhash
import numpy as np
from numpy.typing import NDArray

from ..lang.en import CLAUSE_ENDS, NEGATION_CANCELLERS, NEGATORS

Keys = NDArray[np.uint32]
Ints = NDArray[np.int64]

# Every text that has a word holds this feature, so an empty text scores zero for all classes.
BIAS_KEY = 0
BIAS_VALUE = 0.1

NEGATION_REACH = 4
PLAIN, CLAUSE_END, NEGATOR = 0, 1, 2
# The hash that stands before a text's first word.
START = 1
ENGLISH_KINDS = dict.fromkeys(CLAUSE_ENDS | NEGATION_CANCELLERS, CLAUSE_END)
ENGLISH_KINDS |= dict.fromkeys(NEGATORS, NEGATOR)


def word_codes(stems: Sequence[str], words: Sequence[str], kinds: Mapping[str, int]) -> Ints:
    hashes = np.fromiter(map(murmurhash.hash, stems), np.int64, len(words))
    return hashes << 2 | np.frombuffer(bytes(map(kinds.get, words, repeat(PLAIN))), np.uint8)
