"""The teacher: a pretrained sentence encoder that compares reviews with the keywords."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from thinc.api import get_torch_default_device
lazy from transformers import AutoModel, AutoTokenizer

from ..corpus.sampling import count_words, split_shards, text_key
from ..lang import en
from ..util.files import cache_entry, digest, fingerprint
from ..workers import map_shards, progress, use_scheduler
from .embedding import Embedder, frozen_dtype, readable
from .hub import download_explained, fetch_encoder
from .keywords import Keywords

# In tokens: a few seconds' work for one core.
_SHARD = 10_000
_REMEDY = "train with `teacher=None`"
# The steps of one job each make a teacher, and share its weights for as long as any lives.
_LOADED: WeakValueDictionary[object, Embedder] = WeakValueDictionary()

Vectors = NDArray[np.float32]


class Teacher:
    """Embeds texts with a Hugging Face encoder, which is loaded on first use.

    name: A model on the Hugging Face hub, with or without "@revision", or a folder.
    max_tokens: A longer text keeps the first quarter and the last three quarters of this.
        With 0, it is read to its end.
    budget: How many tokens of a corpus the teacher reads, about.
    trust: How much of a text's prior is the teacher's verdict on that very text, from 0 to 1.
        With more, the n-grams memorise the corpus, and score better on it than on new reviews.
    cache: A folder that keeps finished embeddings, for later and resumed runs.
    scheduler: The address of a Dask cluster that does the reading.
    """

    def __init__(
        self,
        name: str = en.TEACHER,
        *,
        max_tokens: int = 256,
        budget: int = 800_000,
        trust: float = 0.0,
        cache: Path | None = None,
        scheduler: str | None = None,
    ) -> None:
        self.name = name
        self.max_tokens = max_tokens
        self.budget = budget
        self.trust = trust
        self.cache = cache
        self.scheduler = scheduler
        # By `text_key`, the vectors that it was asked for, whatever else the cache holds.
        self.read: dict[bytes, Vectors] = {}

    def cost(self, word_count: int) -> int:
        """About how many tokens reading a text takes."""
        tokens = round(word_count * 1.1) + 8
        return min(self.max_tokens or tokens, tokens)

    def prototypes(
        self, keywords: Keywords, templates: Sequence[str] = en.LANGUAGE.templates
    ) -> Vectors:
        """For each class, the mean embedding of sentences made from its keywords."""
        classes = keywords.by_label.values()
        sentences = ([t.format(word) for word in words for t in templates] for words in classes)
        windows = map(self._embedder.windows, sentences)
        return np.stack([self._embedder.read_shard(own).mean(axis=0) for own in windows])

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        keys = [text_key(readable(text)).hex() for text in texts]
        known = self._embedded
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        if missing:
            with use_scheduler(self.scheduler), _one_thread_each() as threads:
                self._embed_missing(missing, threads)
        self.read.update(
            (text_key(text), known[key]) for text, key in zip(texts, keys, strict=True)
        )
        return np.array([known[key] for key in keys], np.float32)

    def load(self) -> Path:
        """Fetch the model now, so that a wrong name or a failed download shows early."""
        _ = self._embedder
        return self.folder

    @cached_property
    def folder(self) -> Path:
        """Where its files lie on this machine."""
        with download_explained(self.name, _REMEDY):
            return fetch_encoder(self.name)

    @cached_property
    def _embedder(self) -> Embedder:
        key = self.name, self.folder, self.max_tokens, frozen_dtype(), get_torch_default_device()
        return _LOADED.get(key) or _LOADED.setdefault(key, self._load())

    def _load(self) -> Embedder:
        with download_explained(self.name, _REMEDY):
            tokenizer = AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False)
            model = AutoModel.from_pretrained(
                self.folder, dtype=frozen_dtype(), trust_remote_code=False, use_safetensors=True
            )
        model.to(get_torch_default_device()).eval()
        return Embedder(self.name, tokenizer, model, self.max_tokens)

    @cached_property
    def _cache_folder(self) -> Path | None:
        if self.cache is None:
            return None

        # A hub snapshot's folder is named for its commit, so a new revision misses the cache.
        reading = fingerprint(self.folder), self.max_tokens, str(self._embedder.model.dtype)
        self.cache.mkdir(0o700, parents=True, exist_ok=True)
        return self.cache / f"teacher-{digest(*reading)}"

    @cached_property
    def _embedded(self) -> dict[str, Vectors]:
        known: dict[str, Vectors] = {}
        for path in sorted(self._cache_folder.glob("*.npz")) if self._cache_folder else []:
            # Damage shows in all sorts of errors. What the entry held is then read again.
            with suppress(Exception), path.open("rb") as file, np.load(file) as stored:
                known.update(zip(stored["keys"].tolist(), stored["vectors"], strict=True))
        return known

    def _embed_missing(self, texts: dict[str, str], threads: int) -> None:
        # Texts of like length go together, so that little time is spent on padding.
        queue = sorted(texts, key=lambda key: -len(texts[key]))
        shards = list(split_shards(queue, lambda key: self.cost(count_words(texts[key])), _SHARD))
        windows = (self._embedder.windows([texts[key] for key in keys]) for keys in shards)
        results = map_shards(self._embedder.read_shard, windows, threads=threads)
        with progress("Teacher", len(queue)) as bar:
            for vectors, keys in zip(results, shards, strict=True):
                self._embedded.update(zip(keys, vectors, strict=True))
                if self._cache_folder is not None:
                    with cache_entry(self._cache_folder / f"{digest(keys)}.npz") as path:
                        np.savez(path, keys=keys, vectors=vectors)
                bar.update(len(keys))


@contextmanager
def _one_thread_each() -> Iterator[int]:
    """Gives the number of PyTorch's threads, which do more on a shard each than on one together."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads if get_torch_default_device().type == "cpu" else 1
    finally:
        torch.set_num_threads(threads)
