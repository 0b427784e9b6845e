"""The n-gram encoder: class logits that are linear in a weighted bag of n-grams."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag


class NgramLinear(nn.Module):
    """Weights that start from, and are drawn back to, what was known before training.

    weights (ngrams, classes): The starting weights.
    scales (ngrams): How far a gradient step moves each n-gram's weights.
    decay (ngrams): The L2 penalty on each n-gram's movement, for each document of a batch.
    """

    scales: Tensor
    start: Tensor
    decay: Tensor

    def __init__(
        self, weights: Tensor, scales: Tensor | None = None, decay: Tensor | None = None
    ) -> None:
        super().__init__()
        scales = torch.ones(len(weights)) if scales is None else scales
        decay = torch.zeros(len(weights)) if decay is None else decay
        self.register_buffer("scales", scales)
        self.register_buffer("decay", decay * scales**2)
        self.register_buffer("start", weights / scales.unsqueeze(1))
        self.unscaled = nn.Parameter(self.start.clone())

    def weights(self, rows: Tensor | slice = slice(None)) -> Tensor:
        return self.unscaled.detach()[rows] * self.scales[rows].unsqueeze(1)

    def forward(
        self, rows: Tensor, values: Tensor, offsets: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """The logits of each bag and, in training, the batch's L2 penalty."""
        logits = embedding_bag(
            rows,
            self.unscaled,
            offsets,
            mode="sum",
            per_sample_weights=values * self.scales[rows],
            include_last_offset=True,
        )
        if not self.training:
            return logits, None
        movement = (self.unscaled - self.start).square()
        return logits, 0.5 * len(logits) * (self.decay @ movement).sum()
