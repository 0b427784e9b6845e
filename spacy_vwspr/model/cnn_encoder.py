"""The paper's encoder (Eqs. 1 and 2): convolutions over frozen word vectors, and max-pooling.

It gives the outputs and gradients of `Conv1d` over padded texts, and saves three kinds of work:

- A filter is multiplied with each distinct word of a batch once, and a window is a sum of those.
- All windows of pure padding are alike, so few of them are read.
- Only the window that wins the pooling has a gradient, and the vectors need none.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag, max_pool2d

# Texts are read in blocks of this many windows, which pool faster than ragged rows do.
_BLOCK = 16


class WordCnn(nn.Module):
    """Class logits for texts given as rows of a table of word vectors.

    vectors (words, dimensions): The table. Row 0 is padding, and holds zeros.
    """

    vectors: Tensor

    def __init__(self, vectors: Tensor, classes: int, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.widths, self.filters = tuple(widths), filters
        self.register_buffer("vectors", vectors)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(vectors.shape[1], filters, width) for width in widths
        )
        self.output = nn.Linear(len(widths) * filters, classes)

    def forward(self, rows: Tensor, drop: float = 0.0) -> Tensor:
        """rows (texts, length): Each text's words, followed by padding."""
        features = dropout(self.pool(rows).relu(), drop, self.training)
        return self.output(features)

    def pool(self, rows: Tensor) -> Tensor:
        """Each filter's highest value in each text."""
        words, numbers = rows.unique(return_inverse=True)
        vectors = self.vectors[words]
        blocks = _blocks_to_read(rows)
        pooled = [
            _PooledConvolution.apply(layer.weight, vectors, numbers, blocks) + layer.bias
            for layer in self.convolutions
        ]
        return torch.cat(pooled, dim=1)


def _blocks_to_read(rows: Tensor) -> Tensor:
    """(texts, blocks): True up to the block that holds a text's first window of pure padding."""
    places = torch.arange(rows.shape[1], device=rows.device)
    lengths = ((rows != 0) * (places + 1)).amax(dim=1, keepdim=True)
    return places[::_BLOCK] <= lengths


class _PooledConvolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, vectors: Tensor, rows: Tensor, blocks: Tensor) -> Tensor:
        filters, dimensions, width = weight.shape
        taps = torch.arange(width, device=rows.device)
        # Row `word * width + tap` holds what that word adds to a window at that tap.
        parts = (vectors @ weight.permute(1, 2, 0).reshape(dimensions, -1)).view(-1, filters)
        windows = rows.unfold(1, width, 1)
        texts, block_numbers = blocks.nonzero(as_tuple=True)
        starts = block_numbers[:, None] * _BLOCK + torch.arange(_BLOCK, device=rows.device)
        # A block that runs past the end repeats the last window, which changes no maximum.
        starts = starts.clamp(max=windows.shape[1] - 1)
        bags = (windows[texts[:, None], starts] * width + taps).view(-1, width)
        values = embedding_bag(bags, parts, mode="sum").view(-1, _BLOCK, filters)

        by_block = values.new_full((*blocks.shape, filters), -torch.inf)
        if not ctx.needs_input_grad[0]:
            by_block[blocks] = values.amax(dim=1)
            return by_block.amax(dim=1)
        best_starts = rows.new_zeros(by_block.shape)
        by_block[blocks], offsets = _max_and_place(values)
        best_starts[blocks] = starts.gather(1, offsets)
        pooled, best_blocks = _max_and_place(by_block)
        winners = best_starts.gather(1, best_blocks[:, None]).squeeze(1)
        ctx.save_for_backward(vectors, windows.gather(1, winners[..., None].expand(-1, -1, width)))
        return pooled

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        vectors, winners = ctx.saved_tensors
        texts, filters, width = winners.shape
        # Each tap of each filter sums, over the texts, the word that it met in the winning window.
        bags = winners.permute(1, 2, 0).reshape(-1, texts)
        weights = gradients[0].T.repeat_interleave(width, dim=0)
        d_weight = embedding_bag(bags, vectors, mode="sum", per_sample_weights=weights)
        return d_weight.view(filters, width, -1).transpose(1, 2), None, None, None


def _max_and_place(values: Tensor) -> tuple[Tensor, Tensor]:
    """`values.max(dim=1)`, by way of image pooling, whose CPU kernel is vectorised."""
    image = values.unsqueeze(1).permute(0, 3, 1, 2)
    highest, places = max_pool2d(image, (1, values.shape[1]), return_indices=True)
    return highest.flatten(1), places.flatten(1)
