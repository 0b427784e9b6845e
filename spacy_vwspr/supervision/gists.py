"""A vector for each text that says what it is about, from its words alone."""

from collections.abc import Sequence

import numpy as np

from ..features.meanings import Singles, unit_rows
from .knowledge import ENGLISH, Knowledge


class Gists:
    """The mean of the meanings of a text's words, in which the rarer count more."""

    def __init__(
        self, texts: Sequence[str], knowledge: Knowledge = ENGLISH, phrases: Sequence[str] = ()
    ) -> None:
        self._split = split = knowledge.words
        content = [split.content(split(text)) for text in texts]
        self.meanings = knowledge.meanings(content, split(" ".join(phrases)))
        holds = self.meanings.holding(content)
        rarity = np.log((len(texts) + 2) / (holds.sum(axis=0) + 1))
        self.vectors = unit_rows(holds @ (self.meanings.vectors * rarity[:, None]))

    def of_phrases(self, phrases: Sequence[str]) -> Singles:
        own = [self.meanings.of(self._split.content(w) or w) for w in map(self._split, phrases)]
        return unit_rows(np.sum(own, axis=0))
