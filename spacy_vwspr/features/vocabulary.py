"""Words as rows of a table of vectors. A word that is not in it is read by its parts.

Saved models depend on these rules.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int32]

# The row of names, groups of people and words of which nothing is known. The rest go by frequency.
NOBODY = 0

WINDOW, _OPENING = 128, 32
_SHORTEST_MENDED, _LONGEST_MENDED = 5, 40
_COMMON_ROWS = 12_000
# Short strings are words by chance, so a part of one, two or three letters must be commoner still.
_ROWS_OF_SHORT_PARTS = frozendict({1: 20, 2: 150, 3: 2000})
_MAX_REMEMBERED = 100_000


class Vocabulary:
    def __init__(self, rows: Mapping[str, int]) -> None:
        self.rows = dict(rows)
        self._mended: dict[str, tuple[int, ...]] = {}

    @classmethod
    def from_arrays(cls, words: NDArray[np.uint8], rows: Rows) -> Vocabulary:
        return cls(dict(zip(words.tobytes().decode().split("\n"), rows.tolist(), strict=True)))

    def to_arrays(self) -> dict[str, NDArray[np.uint8] | Rows]:
        words = np.frombuffer("\n".join(self.rows).encode(), np.uint8)
        return {"words": words, "rows": np.array([*self.rows.values()], np.int32)}

    @staticmethod
    def window[Word](words: Sequence[Word]) -> Sequence[Word]:
        """Of a long text, the opening and the longer end, where reviews give their verdict."""
        return [*words[:_OPENING], *words[_OPENING - WINDOW :]] if len(words) > WINDOW else words

    def encode(self, words: Sequence[str]) -> list[int]:
        """The rows of a text's window. A name is one row, however many words it has."""
        words = self.window(words)
        rows = [*map(self.rows.get, words)]
        if all(rows):
            return rows  # type: ignore[return-value]
        encoded: list[int] = []
        for word, row in zip(words, rows, strict=True):
            if row:
                encoded.append(row)
            elif parts := self.parts(word):
                encoded += parts
            elif not encoded or encoded[-1] != NOBODY:
                encoded.append(NOBODY)
        return encoded

    def parts(self, word: str) -> tuple[int, ...]:
        """The rows that tell something of a word: none for a name, or for random letters."""
        if (row := self.rows.get(word)) is not None:
            return (row,) if row else ()
        if (mended := self._mended.get(word)) is None:
            if len(self._mended) > _MAX_REMEMBERED:
                self._mended = {}
            mended = self._mended[word] = tuple(filter(None, self._mend(word)))
        return mended

    def _mend(self, word: str) -> tuple[int, ...]:
        """Reads "sooo", "terible" and "neveragain"."""
        if len(word) < 4 or not word.isalpha():
            return ()
        if re.search(r"(.)\1\1|(.)\2$", word):
            word = re.sub(r"(.)\1\1+", r"\1\1", word)
            if row := self._commonest(_unstretched(word)):
                return (row,)
        if not _SHORTEST_MENDED <= len(word) <= _LONGEST_MENDED:
            return ()
        return (row,) if (row := self._commonest(_typos(word))) else self._segmented(word)

    def _commonest(self, words: Iterator[str]) -> int:
        row = min(filter(None, map(self.rows.get, words)), default=NOBODY)
        return row if row < _COMMON_ROWS else NOBODY

    def _segmented(self, word: str) -> tuple[int, ...]:
        """The fewest common words that spell it, and among those the commonest."""
        best: dict[int, tuple[int, ...]] = {0: ()}
        for end in range(1, len(word) + 1):
            ways = [
                (*before, row)
                for start, before in best.items()
                if (row := self.rows.get(word[start:end]))
                and row < _ROWS_OF_SHORT_PARTS.get(end - start, _COMMON_ROWS)
            ]
            if ways:
                best[end] = min(ways, key=lambda rows: (len(rows), sum(rows)))
        parts = best.get(len(word), ())
        return parts if 3 * len(parts) <= len(word) + 1 else ()


def _unstretched(word: str) -> Iterator[str]:
    """With all its doubled letters, with none, and with each one alone."""
    runs = ["".join(run) for _, run in groupby(word[:_LONGEST_MENDED])]
    yield word
    for kept in range(-1, len(runs)):
        yield "".join(run if place == kept else run[0] for place, run in enumerate(runs))


def _typos(word: str) -> Iterator[str]:
    """One slip away. People seldom slip on the first letter."""
    for place in range(1, len(word) + 1):
        head, tail = word[:place], word[place:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
