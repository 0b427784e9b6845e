"""The teacher: a pretrained sentence encoder that compares reviews with the keywords."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from thinc.api import get_torch_default_device
from tqdm import tqdm

from ..corpus.sampling import text_key
from ..defaults import DEFAULT_TEACHER
from ..files import atomic_path, digest, fingerprint
from .embedding import Embedder, download_explained, frozen_dtype, readable
from .keywords import Keywords

TEMPLATES = ("It was {}.", "This is {}.", "{}!", "My review: {}.", "Overall it is really {}.")
_TEXTS_PER_CACHE_FILE = 500

Vectors = NDArray[np.float32]


class Teacher:
    """Embeds texts with a Hugging Face encoder, which is loaded on first use.

    name: A model on the Hugging Face hub, or a folder.
    max_tokens: A longer text keeps the first quarter and the last three quarters of this.
        With 0, it is read to its end.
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
        # By `text_key`, the vectors that it was asked for, whatever else the cache holds.
        self.read: dict[bytes, Vectors] = {}

    def cost(self, word_count: int) -> int:
        """About how many tokens reading a text takes."""
        tokens = round(word_count * 1.1) + 8
        return min(self.max_tokens or tokens, tokens)

    def prototypes(self, keywords: Keywords) -> Vectors:
        """For each class, the mean embedding of sentences made from its keywords."""
        classes = keywords.by_label.values()
        sentences = ([t.format(word) for word in words for t in TEMPLATES] for words in classes)
        return np.stack([self._encode(texts).mean(axis=0) for texts in sentences])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        keys = [text_key(readable(text)).hex() for text in texts]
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
        self.read.update(
            (text_key(text), known[key]) for text, key in zip(texts, keys, strict=True)
        )
        return np.array([known[key] for key in keys], np.float32)

    def load(self) -> None:
        """Fetch the model now, so that a wrong name or a failed download shows early."""
        _ = self._embedder

    @cached_property
    def _embedder(self) -> Embedder:
        # Imported here because spaCy loads this package with every pipeline.
        from transformers import AutoModel, AutoTokenizer

        with download_explained(self.name, "train with --no-teacher"):
            tokenizer = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                self.name, dtype=frozen_dtype(), trust_remote_code=False
            )
        model.to(get_torch_default_device()).eval()
        return Embedder(self.name, tokenizer, model, self.max_tokens)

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
        with torch.inference_mode():
            vectors = self._embedder(texts, on_progress=None if bar is None else bar.update)
        return vectors.cpu().numpy()
