"""A `ContextNet` with its vocabulary, and its say beside the n-grams."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..features.vocabulary import NOBODY, WINDOW, Vocabulary
from ..model.context_net import Arrays, ContextNet

type Split = Sequence[Sequence[str]]
type Singles = NDArray[np.float32]


@dataclass(frozen=True)
class ContextReader:
    vocabulary: Vocabulary
    net: ContextNet

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> ContextReader:
        return cls(Vocabulary.from_arrays(arrays["words"], arrays["rows"]), ContextNet(arrays))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return self.vocabulary.to_arrays() | self.net.to_arrays()

    def encode(self, words: Sequence[str]) -> list[int]:
        return self.vocabulary.encode(words) or [NOBODY]

    def read(self, texts: Split) -> Singles:
        """The network's scores for texts that are split into words."""
        if not texts:
            return np.zeros((0, self.net.head.out_features), np.float32)
        with torch.inference_mode():
            return np.asarray(self.net([*map(self.encode, texts)]).cpu().numpy())

    def adaptable(self, words: Sequence[str], head: Singles, biases: Singles) -> ContextReader:
        """A copy in which these words' vectors can learn, and whose scores are those of this one
        times `head`, plus `biases`."""
        arrays, net = self.net.to_arrays(), self.net
        rows = [(self.vocabulary.parts(word) or (NOBODY,))[0] for word in words]
        vectors = net.vectors(torch.tensor(rows, dtype=torch.long, device=net.table.device))
        arrays["own"] = vectors.detach().cpu().numpy()
        arrays["head.weight"] = head.T @ arrays["head.weight"]
        arrays["head.bias"] = arrays["head.bias"] @ head + biases
        own_rows = {word: row for row, word in enumerate(words, start=len(net.table))}
        return ContextReader(Vocabulary(self.vocabulary.rows | own_rows), ContextNet(arrays))


@dataclass(frozen=True)
class Blend:
    """The network's part in a text's logits. The n-grams have the rest.

    It has `short_part` up to `short_words`, fading out by `long_words`. On longer texts it has
    `long_part` where the n-grams see a tie. That fades out as their margin grows to `sure_margin`,
    and as the text outgrows the network's window, up to `max_words`. So most long texts cost no
    more than their n-grams, and no score jumps.
    """

    short_part: float
    long_part: float
    short_words: int
    long_words: int
    max_words: int
    sure_margin: float

    def shortness(self, lengths: Sequence[int]) -> NDArray[np.float64]:
        return np.interp(lengths, [self.short_words, self.long_words], [1, 0])

    def parts(self, lengths: Sequence[int], ngram_logits: NDArray[np.floating]) -> Singles:
        ranked = np.sort(ngram_logits, axis=1)
        doubt = np.maximum(0, 1 - (ranked[:, -1] - ranked[:, -2]) / self.sure_margin)
        reach = np.interp(lengths, [WINDOW, self.max_words], [self.long_part, 0])
        shortness = self.shortness(lengths)
        parts = shortness * self.short_part + (1 - shortness) * reach * doubt
        return np.asarray(parts * np.greater(lengths, 0), np.float32)

    def logits(self, texts: Split, ngram_logits: Singles, reader: ContextReader) -> Singles:
        parts = self.parts([*map(len, texts)], ngram_logits)
        rows, logits = np.flatnonzero(parts), ngram_logits.copy()
        read = reader.read([texts[row] for row in rows.tolist()])
        logits[rows] += parts[rows, None] * (read - logits[rows])
        return logits
