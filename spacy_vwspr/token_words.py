"""The words of Docs, the same as those of their texts, without building the texts.

`doc.text` alone costs several times the rest of scoring. So a Doc's tokens are grouped in pieces
that `split_words` reads the same alone as in context, and each piece's words are remembered.
"""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc

from .ngrams import Words, kernels, word_codes
from .text import CONTRACTION_STEMS, may_be_in_tag, split_words

# No word, emoticon or entity reaches across one of these tokens.
_SEPARATORS = np.zeros(256, np.uint64)
for _orth in map(StringStore().add, [*'.,!?" \n', "\n\n", "..."]):
    _SEPARATORS[_orth & 255] = _orth
# "didn t" spans two pieces, so a Doc with such a pair of words is read as text.
_STEMS, _ENDING = frozenset(word_codes([*CONTRACTION_STEMS]).tolist()), word_codes(["t"])[0]
# Stands in for a piece that cannot be read alone, to the same effect.
_NEEDS_CONTEXT = "didn-t"
# A character that is a word by itself, and parts the new pieces while they are split as one text.
_DIVIDER = "\x7f"
_MAX_PIECES, _MAX_CODES = 1 << 19, 1 << 21
_TOKENIZER_CACHE = 200_000
_LOCK = threading.Lock()


def widen_tokenizer_cache(nlp: Language) -> None:
    """Tokenising is most of the cost of `doc.cats`. spaCy remembers how it split only the first
    10,000 strings, and reviews have far more. The tokens stay the same."""
    if 0 < getattr(nlp.tokenizer, "max_cache_size", 0) < _TOKENIZER_CACHE:
        cast(Any, nlp.tokenizer).max_cache_size = _TOKENIZER_CACHE


def words_of(docs: Sequence[Doc]) -> Words:
    if docs and all(doc.vocab is docs[0].vocab for doc in docs):
        with _LOCK:
            try:
                return _memory().read(docs)
            except BaseException as error:
                # Some pieces may have a number and no words yet.
                _memory.cache_clear()
                if not isinstance(error, _MemoryFull):
                    raise
    return Words.from_texts(doc.text for doc in docs)


class _MemoryFull(Exception):
    pass


class _PieceMemory:
    """A token's hash depends on its text alone, so one memory serves every pipeline."""

    def __init__(self) -> None:
        self.slots = np.zeros(2 * _MAX_PIECES, np.uint32)
        self.keys = np.zeros(_MAX_PIECES, np.uint64)
        self.bounds = np.zeros(_MAX_PIECES + 1, np.uint32)
        self.codes = np.zeros(_MAX_CODES + 1, np.int64)
        self.count = 0

    def read(self, docs: Sequence[Doc]) -> Words:
        arrays = [doc.to_array([ORTH, SPACY]) for doc in docs]
        lengths = np.array([*map(len, arrays)])
        numbers, offsets, new, new_offsets = kernels().number_pieces(
            np.concatenate(arrays), lengths, _SEPARATORS, self.slots, self.keys, self.count
        )
        if not len(offsets):
            raise _MemoryFull
        if len(new):
            strings = docs[0].vocab.strings
            tokens = cast(list[str], [strings[orth] for orth in new.tolist()])
            self._learn(["".join(tokens[i:j]) for i, j in pairwise(new_offsets.tolist())])
        codes, offsets = kernels().expand_pieces(numbers, offsets, self.codes, self.bounds)
        split = [place for place in (codes == _ENDING).nonzero()[0] if codes[place - 1] in _STEMS]
        if not split:
            return Words(codes, offsets)
        parts = [codes[start:end] for start, end in pairwise(offsets.tolist())]
        for number in set(offsets.searchsorted(split, side="right") - 1):
            parts[number] = Words.from_texts([docs[number].text]).codes
        return Words.joining(parts)

    def _learn(self, pieces: list[str]) -> None:
        plain = [
            piece
            if piece.isalpha() or not (_DIVIDER in piece or may_be_in_tag(piece))
            else _NEEDS_CONTEXT
            for piece in pieces
        ]
        codes = word_codes(split_words(f" {_DIVIDER} ".join([*plain, ""])))
        is_divider = codes == codes[-1]
        start = int(self.bounds[self.count + 1])
        ends = start + np.flatnonzero(is_divider) - np.arange(len(pieces))
        if ends[-1] > _MAX_CODES:
            raise _MemoryFull
        self.codes[start : ends[-1]] = codes[~is_divider]
        self.bounds[self.count + 2 :][: len(pieces)] = ends
        self.count += len(pieces)


_memory = cache(_PieceMemory)
