"""A first reading of a whole corpus, so that a bad row is found before any work is spent."""

from collections.abc import Callable
from dataclasses import dataclass

from .reading import Corpus, Review
from .sampling import count_words

_SAMPLE_TEXTS, _SAMPLE_CHARS = 2000, 1000


@dataclass(frozen=True)
class Survey:
    """sample: The openings of texts from all over the file."""

    texts: int
    words: int
    sample: list[str]


def survey(corpus: Corpus, *observers: Callable[[Review], None]) -> Survey:
    """Each observer is shown every row."""
    sample: list[str] = []
    texts, words, stride = 0, 0, 1
    for review in corpus:
        for observe in observers:
            observe(review)
        if review.text:
            texts, words = texts + 1, words + count_words(review.text)
            # An even sample of a file of unknown length: thin it by half whenever it fills.
            if texts % stride == 0:
                sample.append(review.text[:_SAMPLE_CHARS])
                if len(sample) == _SAMPLE_TEXTS:
                    sample, stride = sample[1::2], 2 * stride
    return Survey(texts, words, sample)
