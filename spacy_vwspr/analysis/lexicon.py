"""The words and phrases of a corpus that mark each class, in a form that people can read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ..features.codes import NEGATION_REACH, Keys
from ..features.ngrams import Words
from ..features.splitting import Splitter
from ..lang.spelling import split_words
from ..supervision.ridge import Floats

# spaCy's English list has words that carry an opinion in reviews.
_TELLING = frozenset({"well", "top", "empty", "again", "back"})


@dataclass(frozen=True)
class Term:
    """A word or phrase, how many texts hold it, and the share of those that are in its class."""

    text: str
    count: int
    purity: float


class Lexicon:
    """The words, negated words ("not clean") and word pairs that several texts share."""

    def __init__(self, texts: Sequence[str], splitter: Splitter) -> None:
        self._empty = splitter.language.stop_words - _TELLING
        self._negators = set(splitter.language.negators + splitter.language.negation_openers)
        split = [*map(splitter, texts)]
        self.words = words = Words.from_words(split, splitter)
        self._spellings = list(chain.from_iterable(split))
        self._size = len(self._spellings)
        keys = np.concatenate(words.ngram_keys())
        self.keys: Keys
        self.keys, self._first, numbers = np.unique(keys, return_index=True, return_inverse=True)
        self._unigram_numbers = numbers[: self._size]
        # Sorting is many times as fast as `np.unique`, which hashes.
        pairs = np.sort(np.tile(words.text_ids, 2) * len(self.keys) + numbers)
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        self._text_ids, self._numbers = np.divmod(pairs, max(1, len(self.keys)))
        self.counts = np.bincount(self._numbers, minlength=len(self.keys))
        self.min_count = max(2, min(10, len(texts) // 150), len(texts) // 1000)

    def purity(self, membership: Floats) -> NDArray[np.float64]:
        """For each n-gram, the mean of `membership` over the texts that hold it."""
        sums = np.bincount(self._numbers, membership[self._text_ids], len(self.keys))
        return np.asarray(sums / self.counts)

    def best(
        self, merit: Floats, purity: Floats, limit: int, known: Sequence[str] = ()
    ) -> list[Term]:
        """The readable n-grams of highest positive merit. None repeats a word of an earlier one."""
        eligible = np.flatnonzero((merit > 0) & (self.counts >= self.min_count))
        used = {word for phrase in known for word in self._marks(split_words(phrase))}
        terms: list[Term] = []
        for number in eligible[np.argsort(-merit[eligible], kind="stable")]:
            words = self._readable(self._first[number])
            if words and used.isdisjoint(marks := self._marks(words)):
                used |= marks
                terms.append(Term(" ".join(words), int(self.counts[number]), float(purity[number])))
                if len(terms) == limit:
                    break
        return terms

    def _readable(self, position: int) -> list[str]:
        is_pair, place = divmod(position, self._size)
        word = self._spellings[place]
        if word in self._empty or word in self._negators:
            return []
        if not is_pair:
            is_word = len(word) > 1 if word.isalpha() else not word.isascii()
            if is_word and self.words.negated[place]:
                return [self._usual_negator(place), word]
            return [word] if is_word else []
        before = self._spellings[place - 1]
        opens_text = place == self.words.offsets[self.words.text_ids[place]]
        is_telling = before not in self._empty or before in ("never", "no", "too")
        is_plain = all(part.isalpha() and len(part) > 1 for part in (before, word))
        return [before, word] if is_plain and is_telling and not opens_text else []

    def _usual_negator(self, place: int) -> str:
        """People write "no problem" and "never again", but "not clean"."""
        places = np.flatnonzero(self._unigram_numbers == self._unigram_numbers[place])[:50]
        before = (reversed(self._spellings[max(0, end - NEGATION_REACH) : end]) for end in places)
        found = (next((word for word in words if word in self._negators), "") for words in before)
        negators = Counter(found)
        return negators.most_common(1)[0][0]

    def _marks(self, words: Sequence[str]) -> set[str]:
        return {word for word in words if word not in self._negators}
