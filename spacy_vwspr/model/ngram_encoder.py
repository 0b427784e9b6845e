"""The n-gram encoder: class logits that are linear in a weighted bag of n-grams."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag


class NgramLinear(nn.Module):
    """Weights that start from, and are drawn back to, what was known before training.

    weights (ngrams, classes): The starting weights.
    scales (ngrams): How freely each n-gram's weights may move.
    decay: The L2 penalty on that movement, for each document of a batch.
    """

    scales: Tensor
    start: Tensor

    def __init__(self, weights: Tensor, scales: Tensor | None = None, decay: float = 0.0) -> None:
        super().__init__()
        scales = torch.ones(len(weights)) if scales is None else scales
        self.register_buffer("scales", scales)
        self.register_buffer("start", weights / scales.unsqueeze(1))
        self.unscaled = nn.Parameter(self.start.clone())
        self.decay = decay

    @property
    def weights(self) -> Tensor:
        return self.unscaled.detach() * self.scales.unsqueeze(1)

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
        distance = nn.functional.mse_loss(self.unscaled, self.start, reduction="sum")
        return logits, 0.5 * self.decay * len(logits) * distance
