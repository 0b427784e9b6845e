"""A small network that reads words in order: two-way LSTMs, and attention over their states."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding

type Arrays = Mapping[str, NDArray[Any]]

# Texts of like length are read together, about this many words at a time.
_CHUNK_WORDS, _MAX_PADDING = 4096, 300


class Sequencer(nn.Module):
    """From each word's vector to one vector for the text."""

    def __init__(self, width: int, hidden: int, depth: int, features: int) -> None:
        super().__init__()
        # An LSTM for each direction: PyTorch's two-way one would read the padding first.
        widths = [width] + [2 * hidden] * (depth - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden) for size in widths)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden) for size in widths)
        self.attention = nn.Linear(2 * hidden, 2)
        self.summary = nn.Linear(4 * hidden, features)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """states (words, texts, width): Padded at the end."""
        words, texts, _ = states.shape
        places = torch.arange(words, device=states.device).unsqueeze(1)
        is_padding = places >= lengths
        mirrored = torch.where(is_padding, places, lengths - 1 - places)
        mirror = (mirrored * texts + torch.arange(texts, device=states.device)).flatten()

        def turned(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view_as(values)

        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            states = torch.cat([ahead(states)[0], turned(back(turned(states))[0])], dim=2)
        scores = self.attention(states).masked_fill(is_padding.unsqueeze(2), -torch.inf)
        pooled = scores.permute(1, 2, 0).softmax(dim=2) @ states.transpose(0, 1)
        return torch.tanh(self.summary(pooled.flatten(1)))


class ContextNet(nn.Module):
    """Scores for texts that are given as rows of a `Vocabulary`.

    table: The starter's word vectors in eight bits, each times its `steps`. They never change.
    own: The vectors of a corpus's own words, whose rows follow those of the table.
    """

    table: Tensor
    steps: Tensor

    def __init__(self, arrays: Arrays) -> None:
        super().__init__()
        outputs, features = arrays["head.weight"].shape
        hidden = arrays["sequencer.attention.weight"].shape[1] // 2
        depth = sum(name.endswith("weight_ih_l0") for name in arrays) // 2
        self.register_buffer("table", torch.empty(arrays["table"].shape, dtype=torch.int8))
        self.register_buffer("steps", torch.empty(arrays["steps"].shape))
        self.own = nn.Parameter(torch.empty(arrays["own"].shape))
        # Their random start is overwritten, and must not use up the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            self.sequencer = Sequencer(self.table.shape[1], hidden, depth, features)
            self.head = nn.Linear(features, outputs)
        self.load_state_dict({name: torch.tensor(arrays[name]) for name in self.state_dict()})

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {name: values.cpu().numpy().copy() for name, values in self.state_dict().items()}

    def vectors(self, rows: Tensor) -> Tensor:
        count = len(self.table)
        fixed = rows.clamp(max=count - 1)
        vectors = embedding(fixed, self.table) * embedding(fixed, self.steps)
        if not len(self.own):
            return vectors
        own = embedding((rows - count).clamp(min=0), self.own)
        return torch.where((rows < count).unsqueeze(-1), vectors, own)

    def forward(self, texts: Sequence[Sequence[int]]) -> Tensor:
        """No text may be empty."""
        order = sorted(range(len(texts)), key=lambda row: -len(texts[row]))
        features = []
        for chunk in _chunks([texts[row] for row in order]):
            rows, lengths = (torch.from_numpy(a).to(self.table.device) for a in padded(chunk))
            features.append(self.sequencer(self.vectors(rows), lengths))
        scores: Tensor = self.head(torch.cat(features))
        return scores[np.argsort(order)] if len(texts) > 1 else scores


def padded(texts: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A column of rows for each text, and their lengths."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    rows = np.zeros((lengths.max(), len(texts)), np.int64)
    rows.T[np.arange(len(rows)) < lengths[:, None]] = np.fromiter(chain(*texts), np.int64)
    return rows, lengths


def _chunks(longest_first: list[Sequence[int]]) -> Iterator[list[Sequence[int]]]:
    start = 0
    while start < len(longest_first):
        longest = len(longest_first[start])
        chunk = longest_first[start : start + max(1, _CHUNK_WORDS // longest)]
        # A call costs as much as a few hundred words, so it ends where padding would cost more.
        padding = accumulate(longest - len(text) for text in chunk)
        chunk = chunk[: sum(words <= _MAX_PADDING for words in padding)]
        yield chunk
        start += len(chunk)
