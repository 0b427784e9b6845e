"""How a model cuts a text into words, and codes them. It is stored with the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..lang.noise import split_denoised
from ..lang.spelling import split_words
from .codes import ENGLISH_KINDS, Ints, word_codes


@dataclass(frozen=True)
class Splitter:
    """denoises: Whether links, handles and codes go, and signs are spelt out.
    negates: Whether a word after a negator is another feature. To a topic it is the same.
    """

    denoises: bool = False
    negates: bool = True

    def __call__(self, text: str) -> list[str]:
        return split_denoised(text) if self.denoises else split_words(text)

    def codes(self, words: Sequence[str]) -> Ints:
        return word_codes(words, ENGLISH_KINDS if self.negates else {})


PLAIN, DENOISED, TOPICAL = Splitter(), Splitter(denoises=True), Splitter(True, negates=False)
