"""Fits the starter's `ContextNet` to the lessons."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from spacy_vwspr.features.vocabulary import NOBODY, Vocabulary
from spacy_vwspr.lang.spelling import split_clean
from spacy_vwspr.model.context_net import Sequencer
from spacy_vwspr.supervision.embedding import frozen_dtype
from spacy_vwspr.supervision.ridge import Floats

from .names import ALIASES, Sorted
from .targets import Lesson
from .teachers import components

_WIDTH, _COMPONENTS = 64, 16
_LENGTHS = np.array([2, 4, 6, 8, 10, 12, 14, 16, 18, 21, 24, 28, 32, 38, 46, 58, 76, 100, 130])
_INSERTED_NAMES, _SWAPPED_NAMES, _DROPPED_WORDS, _NEVER_DROPPED = 0.1, 0.05, 0.03, 1500


@dataclass(frozen=True)
class Recipe:
    hidden: int = 64
    depth: int = 2
    features: int = 64
    epochs: int = 8
    batch_words: int = 3000
    learn_rate: float = 0.006
    dropout: float = 0.1
    component_weight: float = 0.3


@dataclass(frozen=True)
class Course:
    """The lessons as arrays. Text i is `rows[offsets[i]:offsets[i + 1]]`.

    components: The encoder's view of the first texts, which keeps the network from narrowing.
    vectors: Where each word starts.
    doubles: The rows of words that are also names.
    """

    rows: NDArray[np.int32]
    offsets: NDArray[np.int64]
    targets: NDArray[np.float16]
    components: Floats
    vectors: NDArray[np.float16]
    doubles: NDArray[np.int64]


def make_vocabulary(words: Sorted, counts: Counter[str]) -> Vocabulary:
    kept = sorted(words.ordinary - ALIASES.keys(), key=lambda word: (-counts[word], word))
    rows = {word: row for row, word in enumerate(kept, start=NOBODY + 1)}
    aliases = {word: rows[other] for word, other in ALIASES.items() if other in rows}
    return Vocabulary(rows | dict.fromkeys(sorted(words.names), NOBODY) | aliases)


def make_course(
    lessons: Sequence[Lesson], embedded: Floats, vocabulary: Vocabulary, doubles: set[str]
) -> Course:
    """embedded: The encoder's vectors for the first lessons."""
    rng = random.Random(0)
    texts = [vocabulary.encode(split_clean(lesson.text)) or [NOBODY] for lesson in lessons]
    texts = [rows[1 - _LENGTHS[-1] :] for rows in texts]
    targets = np.array([lesson[2:] for lesson in lessons], np.float16)
    # A name alone says nothing, whatever the teachers think of its bearer.
    targets[[not any(rows) for rows in texts]] = 0
    for rows in texts:
        if rng.random() < _INSERTED_NAMES:
            rows.insert(rng.choice([0, len(rows), rng.randint(0, len(rows))]), NOBODY)
    words = [number for number, lesson in enumerate(lessons) if lesson.source == "word"]
    vectors = np.zeros((max(vocabulary.rows.values()) + 1, _WIDTH))
    for number, own in zip(words, components(embedded[words], _WIDTH - 2), strict=True):
        lesson = lessons[number]
        if lesson.text not in ALIASES and (row := vocabulary.rows.get(lesson.text)):
            vectors[row] = lesson.polarity / 3, lesson.opinion, *own / 3
    return Course(
        np.fromiter(chain.from_iterable(texts), np.int32),
        np.cumsum([0, *map(len, texts)]),
        targets,
        components(embedded, _COMPONENTS),
        vectors.astype(np.float16),
        np.array(sorted(filter(None, map(vocabulary.rows.get, doubles)))),
    )


def fit_network(course: Course, recipe: Recipe) -> dict[str, NDArray[Any]]:
    """The arrays of a `ContextNet` that gives polarity, and the log-odds of an opinion."""
    torch.manual_seed(0)
    on = {name: torch.from_numpy(array) for name, array in vars(course).items()}
    table = nn.Embedding.from_pretrained(on["vectors"].float(), freeze=False)
    sequencer = Sequencer(_WIDTH, recipe.hidden, recipe.depth, recipe.features)
    head, probe = (
        nn.Linear(recipe.features, 2),
        nn.Linear(recipe.features, on["components"].shape[1]),
    )
    modules = nn.ModuleDict({"sequencer": sequencer, "head": head})
    parameters = [*nn.ModuleList([table, modules, probe]).parameters()]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.01, fused=True)
    batches = list(_batches(np.diff(course.offsets), recipe))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, recipe.learn_rate, len(batches), pct_start=0.05, anneal_strategy="linear"
    )
    usual_size = np.mean([len(numbers) for numbers, _ in batches])
    for numbers, longest in batches:
        texts = torch.from_numpy(numbers)
        starts, lengths = on["offsets"][texts], on["offsets"][texts + 1] - on["offsets"][texts]
        places = torch.arange(longest).unsqueeze(1).minimum(lengths - 1)
        rows = _disguised(on["rows"][starts + places].long(), on["doubles"])
        with torch.autocast("cpu", torch.bfloat16, enabled=frozen_dtype() == torch.bfloat16):
            features = sequencer(
                nn.functional.dropout(table(rows), recipe.dropout), lengths
            ).float()
        (polarity, opinion), targets = head(features).T, on["targets"][texts].float().T
        losses = cross_entropy(polarity, targets[0].sigmoid(), reduction="none")
        losses += 0.01 * (polarity - targets[0]).square()
        losses += 0.5 * cross_entropy(opinion, targets[1], reduction="none")
        count = len(course.components)
        gaps = probe(features) - on["components"][texts.clamp(max=count - 1)]
        losses += recipe.component_weight * (texts < count) * gaps.square().mean(1)
        # A long text holds more to learn, and its batch has fewer of them.
        (losses.sum() / np.sqrt(usual_size * len(numbers))).backward()
        nn.utils.clip_grad_norm_(parameters, 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    vectors = table.weight.detach()
    steps = vectors.abs().amax(1, keepdim=True) / 127
    tensors = {
        "table": (vectors / steps).round().to(torch.int8),
        "steps": steps,
        "own": vectors[:0],
    }
    return {name: t.numpy() for name, t in (tensors | modules.state_dict()).items()}


def _batches(lengths: NDArray[np.int64], recipe: Recipe) -> Iterator[tuple[NDArray[np.int64], int]]:
    """Texts, and the length to which they are padded. A CPU compiles anew for each shape."""
    rng, padded = np.random.default_rng(0), _LENGTHS[_LENGTHS.searchsorted(lengths)]
    for _ in range(recipe.epochs):
        batches = []
        for length in _LENGTHS.tolist():
            texts, size = np.flatnonzero(padded == length), recipe.batch_words // (length + 3)
            rows = rng.permutation(texts)[: len(texts) // size * size].reshape(-1, size)
            batches += [(row, length) for row in rows]
        yield from (batches[number] for number in rng.permutation(len(batches)))


def _disguised(rows: Tensor, doubles: Tensor) -> Tensor:
    """Some rarer words become unknown, and some names become words that are also names."""
    luck = torch.rand(rows.shape)
    others = doubles[torch.randint(len(doubles), rows.shape)]
    swapped = torch.where((rows == NOBODY) & (luck < _SWAPPED_NAMES), others, rows)
    return swapped.masked_fill((rows > _NEVER_DROPPED) & (luck < _DROPPED_WORDS), NOBODY)
