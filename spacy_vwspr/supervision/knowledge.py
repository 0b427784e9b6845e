"""What is known of words before a corpus is read.

In English that comes with the package. In any other language, the teacher supplies it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import VwsprError
from ..features.meanings import Meanings, load_english, unit_rows
from ..features.ngrams import bag_texts
from ..features.splitting import PLAIN, Splitter
from ..lang import get_language
from ..lang.language import MULTILINGUAL_TEACHER, Language
from ..util.tuning import TUNING
from .ridge import Floats
from .starter import STARTER_PATH, load_reader, load_starter
from .teacher import Teacher

_HEAD_PATH = STARTER_PATH.with_name("multilingual-head.npy")
_EVERYDAY_ROWS = 3000
_STEM, _TAUGHT_WORDS, _WIDTH = 5, 5000, 96


@dataclass(frozen=True)
class Knowledge:
    language: Language

    @staticmethod
    def of(languages: Sequence[str], teacher: Teacher | None) -> Knowledge:
        language = get_language(*languages)
        if language.is_english:
            return ENGLISH
        if teacher is None:
            raise VwsprError(
                f"The bundled models know only English, so {language.name} needs a teacher. Leave "
                "out `teacher=None`, and use the efficiency or the accuracy preset."
            )
        return Taught(language, teacher)

    @property
    def words(self) -> Splitter:
        """For whole words, whose meanings can be looked up."""
        return Splitter(denoises=True, negates=False, languages=self.language.codes)

    def splitter(self, *, is_sentiment: bool) -> Splitter:
        """For n-grams."""
        return PLAIN if is_sentiment else self.words

    def leanings(self, phrases: Sequence[str]) -> Floats:
        """From -1 to 1."""
        return np.tanh(TUNING.leaning_gain * load_starter().polarity(bag_texts(phrases)))

    def opinions(self, phrases: Sequence[str]) -> Floats:
        """The log-odds that each is positive, or 0 if it is no opinion."""
        polarity, opinion = load_reader().read([*map(self.words, phrases)]).T
        return np.asarray(polarity * (opinion > 0))

    def meanings(self, texts: Sequence[Sequence[str]], wanted: Sequence[str] = ()) -> Meanings:
        """Of at least the words of these texts. The `wanted` ones matter even if they are rare."""
        return load_english().extended(texts)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(word for word, row in load_reader().vocabulary.rows.items() if not row)

    def is_ordinary(self, word: str) -> bool:
        return 0 < load_reader().vocabulary.rows.get(word, 0) < _EVERYDAY_ROWS


@dataclass(frozen=True)
class Taught(Knowledge):
    teacher: Teacher
    names = frozenset()

    def splitter(self, *, is_sentiment: bool) -> Splitter:
        return Splitter(True, is_sentiment, self.language.codes, _STEM)

    @cached_property
    def head(self) -> Floats:
        """Weights on the teacher's vector, and then a bias, for the log-odds of positive."""
        if self.teacher.name.partition("@")[0].endswith(MULTILINGUAL_TEACHER.partition("/")[2]):
            return np.asarray(np.load(_HEAD_PATH))
        stars = self.language.keywords or ENGLISH.language.keywords
        best, worst = (self.teacher.embed(stars[end]).mean(axis=0) for end in (0, -1))
        weights = 2 * TUNING.keyword_odds * (best - worst) / ((best - worst) ** 2).sum()
        return np.append(weights, -weights @ (best + worst) / 2)

    def polarity(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.head[:-1] + self.head[-1])

    def leanings(self, phrases: Sequence[str]) -> Floats:
        return np.tanh(self.opinions(phrases) / TUNING.taught_leaning)

    def opinions(self, phrases: Sequence[str]) -> Floats:
        odds = self.polarity(self.teacher.embed(phrases)) if phrases else np.zeros(0)
        # Any plain word leans a little.
        return np.asarray(odds * (np.abs(odds) > TUNING.taught_opinion))

    def meanings(self, texts: Sequence[Sequence[str]], wanted: Sequence[str] = ()) -> Meanings:
        counts = Counter(word for words in texts for word in set(words))
        words = sorted({word for word, _ in counts.most_common(_TAUGHT_WORDS)} | {*wanted, "."})
        vectors = self.teacher.embed(words)
        vectors -= vectors.mean(axis=0)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -_WIDTH:]
        rows = {word: row for row, word in enumerate(words)}
        return Meanings(rows, unit_rows(vectors @ axes)).extended(texts)

    def is_ordinary(self, word: str) -> bool:
        return True


ENGLISH = Knowledge(get_language("en"))
