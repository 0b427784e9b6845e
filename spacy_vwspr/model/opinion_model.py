"""The opinion-word classifier of Eq. 4: word embeddings, class vectors, and their sampling."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..util.tuning import TUNING

# A word and whether it is negated.
OpinionWord = tuple[str, bool]
# A document's opinion words by number, negative where negated, and padded with zeros.
Codes = NDArray[np.int32]


class OpinionModel(nn.Module):
    """Embeddings for the opinion words of a corpus.

    In ordinary word vectors "good" lies next to "bad", which switches the regulariser off. These
    start with one axis for each class, which holds log p(word | c) / p(word) under the weak
    labels, and with random axes that keep words of no leaning apart.
    """

    def __init__(
        self,
        documents: Sequence[Sequence[OpinionWord]],
        weak_labels: NDArray[np.floating],
        rng: np.random.Generator,
    ) -> None:
        super().__init__()
        self.rng = rng
        counts = Counter(word for words in documents for word in {word for word, _ in words})
        vocabulary = sorted(
            word for word, count in counts.items() if count >= TUNING.min_opinion_count
        )
        self.numbers = {word: number for number, word in enumerate(vocabulary, start=1)}
        self.log_counts = np.log([1, *(counts[word] for word in vocabulary)])
        codes = np.stack([self.encode(words) for words in documents])
        # The negative samples follow the same distribution as the sampled words.
        sampled = self.sample(codes, 5)
        self.noise = sampled[sampled != 0]

        classes = weak_labels.shape[1]
        identity = rng.normal(size=(len(self.log_counts), TUNING.identity_width))
        identity *= TUNING.identity_length / np.linalg.norm(identity, axis=1, keepdims=True)
        table = np.hstack([self._leanings(codes, weak_labels), identity])
        self.embeddings = nn.Parameter(torch.tensor(table, dtype=torch.float32))
        self.classes = nn.Parameter(torch.eye(classes, table.shape[1]))

    def encode(self, words: Sequence[OpinionWord]) -> Codes:
        known = (
            -self.numbers[word] if negated else self.numbers[word]
            for word, negated in dict.fromkeys(words)
            if word in self.numbers
        )
        codes = np.zeros(TUNING.max_opinions_per_review, np.int32)
        last = list(known)[-TUNING.max_opinions_per_review :]
        codes[: len(last)] = last
        return codes

    def sample(self, codes: Codes, size: int) -> Codes:
        """Up to `size` distinct words of each document, in proportion to count^-0.25."""
        priority = self.rng.gumbel(size=codes.shape) - 0.25 * self.log_counts[np.abs(codes)]
        chosen = np.argsort(np.where(codes != 0, -priority, np.inf), axis=1)[:, :size]
        return np.take_along_axis(codes, chosen, axis=1)

    def sample_negatives(self, size: int) -> Codes:
        return self.rng.choice(self.noise, size) if len(self.noise) else np.zeros(size, np.int32)

    def forward(self, codes: Codes) -> Tensor:
        """Embeddings, turned around for negated words as in the authors' code."""
        signed = torch.as_tensor(codes, dtype=torch.long)
        return nn.functional.embedding(signed.abs(), self.embeddings) * signed.sign().unsqueeze(-1)

    def _leanings(self, codes: Codes, weak_labels: NDArray[np.floating]) -> NDArray[np.float64]:
        documents, slots = np.nonzero(codes > 0)
        by_class = np.zeros((len(self.log_counts), weak_labels.shape[1]))
        np.add.at(by_class, codes[documents, slots], weak_labels[documents])
        shares = (by_class.sum(axis=0) + 1) / (by_class.sum() + by_class.shape[1])
        smoothed = by_class + TUNING.opinion_smoothing * shares
        return np.asarray(np.log(smoothed / smoothed.sum(axis=1, keepdims=True) / shares))
