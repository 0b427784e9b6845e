"""A vector for each text that says what it is about, with a teacher or without."""

from collections.abc import Sequence

import numpy as np

from ..features.meanings import Meanings, Singles, load_english, unit_rows
from ..lang import en
from ..lang.noise import split_denoised


def content_words(words: Sequence[str]) -> list[str]:
    return [word for word in words if word.isalpha() and word not in en.STOP_WORDS]


class Gists:
    """The mean of the meanings of a text's words, in which the rarer count more."""

    def __init__(self, texts: Sequence[str]) -> None:
        content = [content_words(split_denoised(text)) for text in texts]
        self.meanings: Meanings = load_english().extended(content)
        holds = self.meanings.holding(content)
        rarity = np.log((len(texts) + 2) / (holds.sum(axis=0) + 1))
        self.vectors = unit_rows(holds @ (self.meanings.vectors * rarity[:, None]))

    def of_phrases(self, phrases: Sequence[str]) -> Singles:
        words = map(split_denoised, phrases)
        return unit_rows(np.sum([self.meanings.of(content_words(w) or w) for w in words], axis=0))
