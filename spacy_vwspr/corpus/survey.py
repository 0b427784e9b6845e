"""A first reading of a whole corpus, so that a bad row is found before any work is spent."""

from collections.abc import Callable
from dataclasses import dataclass

from .reading import Corpus, Review
from .sampling import count_words

_SAMPLE_WORDS, _SAMPLE_CHARS = 40_000, 400
# What a text costs besides its own words.
_TEXT_WORDS = 10


@dataclass(frozen=True)
class Survey:
    """sample: The openings of texts from all over the file."""

    texts: int
    words: int
    sample: list[str]


class EvenSample:
    """Texts from all over a file of unknown length: it is thinned by half whenever it fills."""

    def __init__(self, max_words: int, max_chars: int = 20_000) -> None:
        self.texts: list[str] = []
        self._max_words, self._max_chars = max_words, max_chars
        self._seen, self._words, self._stride = 0, 0, 1

    def observe(self, review: Review) -> None:
        self._seen += bool(review.text)
        if review.text and self._seen % self._stride == 0:
            self.texts.append(review.text[: self._max_chars])
            self._words += count_words(self.texts[-1]) + _TEXT_WORDS
            if self._words > self._max_words:
                self.texts, self._stride = self.texts[1::2], 2 * self._stride
                self._words = sum(count_words(text) + _TEXT_WORDS for text in self.texts)

    def describe(self) -> str | None:
        return f"One review in {self._stride:,} was sampled." if self._stride > 1 else None


def survey(corpus: Corpus, *observers: Callable[[Review], None]) -> Survey:
    """Each observer is shown every row."""
    sample, texts, words = EvenSample(_SAMPLE_WORDS, _SAMPLE_CHARS), 0, 0
    observers += (sample.observe,)
    for review in corpus:
        for observe in observers:
            observe(review)
        if review.text:
            texts, words = texts + 1, words + count_words(review.text)
    return Survey(texts, words, sample.texts)
