"""The teacher: a pretrained sentence encoder that compares reviews with the keywords."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from ..corpus.sampling import text_key
from ..defaults import DEFAULT_TEACHER
from ..errors import VwsprError
from ..files import atomic_path, digest, fingerprint
from ..text import clean
from .keywords import Keywords

TEMPLATES = ("It was {}.", "This is {}.", "{}!", "My review: {}.", "Overall it is really {}.")
_BATCH_TOKENS = 2048
_TEXTS_PER_CACHE_FILE = 500

Vectors = NDArray[np.float32]


class Teacher:
    """Embeds texts with a Hugging Face encoder, which is loaded on first use.

    name: A model on the Hugging Face hub, or a folder.
    max_tokens: A longer text keeps the first quarter and the last three quarters of this.
    budget: How many tokens of a corpus the teacher reads, about.
    trust: How much of a text's prior is the teacher's verdict on that very text, from 0 to 1.
        With more, the n-grams memorise the corpus, and score better on it than on new reviews.
    cache: A folder that keeps finished embeddings, for later and resumed runs.
    """

    def __init__(
        self,
        name: str = DEFAULT_TEACHER,
        *,
        max_tokens: int = 256,
        budget: int = 800_000,
        trust: float = 0.0,
        cache: Path | None = None,
    ) -> None:
        self.name = name
        self.max_tokens = max_tokens
        self.budget = budget
        self.trust = trust
        self.cache = cache

    def cost(self, word_count: int) -> int:
        """About how many tokens reading a text takes."""
        return min(self.max_tokens, round(word_count * 1.1) + 8)

    def prototypes(self, keywords: Keywords) -> Vectors:
        """For each class, the mean embedding of sentences made from its keywords."""
        classes = keywords.by_label.values()
        sentences = ([t.format(word) for word in words for t in TEMPLATES] for words in classes)
        return np.stack([self._encode(texts).mean(axis=0) for texts in sentences])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        keys = [text_key(_readable(text)).hex() for text in texts]
        known = self._embedded
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        queue = sorted(missing, key=lambda key: len(missing[key]))
        hide = None if queue else True
        with tqdm(total=len(queue), desc="Teacher", unit=" reviews", disable=hide) as bar:
            for start in range(0, len(queue), _TEXTS_PER_CACHE_FILE):
                chunk = queue[start : start + _TEXTS_PER_CACHE_FILE]
                vectors = self._encode([missing[key] for key in chunk], bar)
                known.update(zip(chunk, vectors, strict=True))
                if self._cache_folder is not None:
                    with atomic_path(self._cache_folder / f"{digest(chunk)}.npz") as path:
                        np.savez(path, keys=chunk, vectors=vectors)
        return np.array([known[key] for key in keys], np.float32)

    def load(self) -> None:
        """Fetch the model now, so that a wrong name or a failed download shows early."""
        _ = self._loaded

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        # Imported here because spaCy loads this package with every pipeline.
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils.logging import disable_progress_bar

        # Three times as fast where the CPU has these instructions, and far slower elsewhere.
        cpu = torch.cpu.get_capabilities()
        dtype = torch.bfloat16 if cpu.get("avx512_bf16") or cpu.get("amx_bf16") else torch.float32
        disable_progress_bar()
        try:
            tokenizer = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
            model = AutoModel.from_pretrained(self.name, dtype=dtype, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0][:150]
            raise VwsprError(
                f"Could not load the teacher '{self.name}' ({cause}). Check the name and your "
                "connection, name a local folder with --teacher, or train with --no-teacher."
            ) from error
        return tokenizer, (model.get_encoder() if model.config.is_encoder_decoder else model).eval()

    @cached_property
    def _cache_folder(self) -> Path | None:
        if self.cache is None:
            return None
        from transformers.utils import cached_file

        self.load()
        # A hub snapshot's folder is named for its commit, so a new revision misses the cache.
        folder = Path(str(cached_file(self.name, "config.json", local_files_only=True))).parent
        return self.cache / f"teacher-{digest(fingerprint(folder), self.max_tokens)}"

    @cached_property
    def _embedded(self) -> dict[str, Vectors]:
        known: dict[str, Vectors] = {}
        for path in sorted(self._cache_folder.glob("*.npz")) if self._cache_folder else []:
            with np.load(path) as stored:
                known.update(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
        return known

    def _encode(self, texts: Sequence[str], bar: "tqdm[Any] | None" = None) -> Vectors:
        tokenizer, model = self._loaded
        # E5 models were trained with this prefix.
        prefix = "query: " if "e5" in Path(self.name).name.lower().split("-") else ""
        limit = min(self.max_tokens, tokenizer.model_max_length)
        head, tail = limit // 4, limit - limit // 4
        encoded = tokenizer([prefix + _readable(text) for text in texts], verbose=False)
        rows = [ids[:head] + ids[head:][-tail:] for ids in encoded["input_ids"]]
        vectors = np.zeros((len(texts), model.config.hidden_size), np.float32)
        for batch in _batches([len(row) for row in rows]):
            sequences = [torch.tensor(rows[i], dtype=torch.long) for i in batch]
            ids = torch.nn.utils.rnn.pad_sequence(sequences, True, tokenizer.pad_token_id or 0)
            mask = torch.arange(ids.shape[1]) < torch.tensor([[len(rows[i])] for i in batch])
            with torch.inference_mode():
                states = model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
                pooled = (states.float() * mask.unsqueeze(2)).sum(dim=1)
                vectors[batch] = torch.nn.functional.normalize(pooled, dim=1).numpy()
            if bar is not None:
                bar.update(len(batch))
        return vectors


def _readable(text: str) -> str:
    """Clean text, with each emoji spelt out: text encoders seldom know them."""
    text = " ".join(clean(text).split())
    return text if text.isascii() else "".join(map(_spell_symbol, text))


def _spell_symbol(character: str) -> str:
    if unicodedata.category(character) != "So" or character == "\ufffd":
        return character
    return f" ({unicodedata.name(character, '').lower()}) "


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Texts of like length go together, so that little time is spent on padding."""
    order = sorted(range(len(lengths)), key=lambda i: -lengths[i])
    start = 0
    while start < len(order):
        size = max(1, _BATCH_TOKENS // max(1, lengths[order[start]]))
        yield order[start : start + size]
        start += size
