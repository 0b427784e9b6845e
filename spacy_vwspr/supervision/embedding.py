"""Texts to unit vectors with a Hugging Face encoder, for the teacher and for the cascade."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from thinc.api import get_torch_default_device
from torch import Tensor
from torch.nn.functional import normalize

from ..lang.clauses import find_clauses
from ..lang.spelling import clean
from ..util.tuning import TUNING

Windows = list[list[int]]
_WINDOW = 512
# Of a long text that is read by sentences: so many from its start, and from its end.
_KEPT_SENTENCES = 4, 8
_BATCH_TOKENS = {"cpu": 2048, "cuda": 32_768}


def frozen_dtype() -> torch.dtype:
    """bfloat16 is over twice as fast on a CPU with its instructions, and far slower on others."""
    cpu = torch.cpu.get_capabilities()
    is_fast = get_torch_default_device().type == "cpu" and (
        cpu.get("avx512_bf16") or cpu.get("amx_bf16")
    )
    return torch.bfloat16 if is_fast else torch.float32


@dataclass(frozen=True)
class Embedder:
    """Mean-pools an encoder's last layer.

    max_tokens: A longer text keeps the first quarter and the last three quarters of this. With
        0, it is read to its end, in windows of equal length.
    """

    name: str
    tokenizer: Any
    model: Any
    max_tokens: int

    def __call__(self, texts: Sequence[str], *, exact: bool = False) -> Tensor:
        """A unit vector for each text. With `exact`, none depends on the other texts."""
        return self._read(self.windows(texts), exact)

    def read_shard(self, by_text: list[Windows]) -> NDArray[np.float32]:
        """The same from `windows`, with no gradient. Threads may call this at once."""
        with torch.inference_mode():
            return self._read(by_text, exact=False).cpu().numpy()

    def _read(self, by_text: list[Windows], exact: bool) -> Tensor:
        windows = [window for windows in by_text for window in windows]
        owners = [number for number, windows in enumerate(by_text) for _ in windows]
        window_weights = np.where(np.diff(owners, append=-1), TUNING.last_window_weight, 1.0)
        if self._reads_sentences:
            # The first sentence is often the title.
            window_weights[np.diff(owners, prepend=-1) > 0] = TUNING.last_window_weight
        device = self.model.device
        # In bfloat16, rounding depends on the shape of the batch.
        alone = exact and self.model.dtype != torch.float32
        budget = 1 if alone else _BATCH_TOKENS.get(device.type, _BATCH_TOKENS["cpu"])
        vectors = torch.zeros(len(by_text), self.model.config.hidden_size, device=device)
        for batch in _batches([len(window) for window in windows], budget):
            pooled = self._pool([windows[i] for i in batch])
            weights = torch.tensor(window_weights[batch], dtype=pooled.dtype, device=device)
            rows = torch.tensor([owners[i] for i in batch], device=device)
            vectors.index_add_(0, rows, pooled * weights.unsqueeze(1))
        return normalize(vectors, dim=1)

    def windows(self, texts: Sequence[str]) -> list[Windows]:
        """Each text's wordpieces, in the windows that the encoder reads."""
        # E5 models were trained with this prefix.
        prefix = "query: " if "e5" in self._family else ""
        if self._reads_sentences:
            return self._sentences(texts)
        encoded = self.tokenizer(
            [prefix + readable(text) for text in ("", "a", *texts)], verbose=False
        )
        empty, one_word, *rows = encoded["input_ids"]
        positions = getattr(self.model.config, "max_position_embeddings", _WINDOW)
        limit = min(self.max_tokens or _WINDOW, self.tokenizer.model_max_length, positions)
        if self.max_tokens:
            return [[ids[: limit // 4] + ids[limit // 4 :][limit // 4 - limit :]] for ids in rows]
        # What stands around a text, such as [CLS] and [SEP], must stand around each window.
        cut = next((i for i, token in enumerate(empty) if token != one_word[i]), len(empty))
        opening, closing = empty[:cut], empty[cut:]
        windows = []
        for ids in rows:
            body = ids[cut : len(ids) - len(closing)]
            count = max(1, -(-len(body) // (limit - len(empty))))
            edges = np.linspace(0, len(body), count + 1).astype(int)
            windows.append([opening + body[start:end] + closing for start, end in pairwise(edges)])
        return windows

    @property
    def _family(self) -> list[str]:
        return Path(self.name.partition("@")[0]).name.lower().split("-")

    @property
    def _reads_sentences(self) -> bool:
        """A model that was taught on single sentences judges a review worse than its parts."""
        return "paraphrase" in self._family

    def _sentences(self, texts: Sequence[str]) -> list[Windows]:
        by_text = []
        for text in map(readable, texts):
            own = [text[a:b] for a, b in find_clauses(text) if any(map(str.isalpha, text[a:b]))]
            opening, closing = _KEPT_SENTENCES
            by_text.append([*own[:opening], *own[opening:][-closing:]] or [text])
        rows = iter(
            self.tokenizer([*chain(*by_text)], truncation=True, max_length=128)["input_ids"]
        )
        return [[*islice(rows, len(own))] for own in by_text]

    def _pool(self, windows: Windows) -> Tensor:
        sequences = [torch.tensor(window, dtype=torch.long) for window in windows]
        ids = torch.nn.utils.rnn.pad_sequence(sequences, True, self.tokenizer.pad_token_id or 0)
        mask = torch.arange(ids.shape[1]) < torch.tensor([[len(window)] for window in windows])
        ids, mask = ids.to(self.model.device), mask.to(self.model.device)
        encoder = self.model.get_encoder() if self.model.config.is_encoder_decoder else self.model
        states = encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return normalize((states.float() * mask.unsqueeze(2)).sum(dim=1), dim=1)


def readable(text: str) -> str:
    """Clean text, with each emoji spelt out: text encoders seldom know them."""
    text = " ".join(clean(text).split())
    return text if text.isascii() else "".join(map(_spell_symbol, text))


def _spell_symbol(character: str) -> str:
    if unicodedata.category(character) != "So":
        return character
    return f" ({unicodedata.name(character, '').lower()}) "


def _batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Texts of like length go together, so that little time is spent on padding."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, budget // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
