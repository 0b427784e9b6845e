"""How often a review passes through the network in training, which is most of a step's cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model
from thinc.types import Floats1d, Floats2d

from ...features.vocabulary import NOBODY
from ...supervision.context_reader import Blend, ContextReader
from ...util.tuning import TUNING
from .context_shim import shim_of


@dataclass
class Lesson:
    """A review teaches the network `turns` more times. Then it is read once more, and those
    `scores` stand while the n-grams go on learning from it."""

    rows: list[int]
    length: int
    turns: int
    scores: Floats1d | None = None

    @classmethod
    def of(cls, words: list[str], reader: ContextReader, blend: Blend) -> Lesson:
        rows = reader.encode(words) if len(words) < blend.max_words else [NOBODY]
        turns = round(TUNING.words_to_teach * blend.shortness([len(words)])[0] / len(rows))
        return cls(rows, len(words), turns)


def read_lessons(
    layer: Model[Any, Any], lessons: Sequence[Lesson], is_wanted: NDArray[np.bool_]
) -> tuple[Floats2d, Callable[[Floats2d], Any]]:
    """The network's scores, which are zero for a review that is not wanted, and their backprop."""
    reader, wanted = shim_of(layer).reader, np.flatnonzero(is_wanted).tolist()
    assert reader is not None
    scores = layer.ops.alloc2f(len(lessons), reader.net.head.out_features)
    teaching = [row for row in wanted if lessons[row].turns > 0]
    resting = [row for row in wanted if lessons[row].turns <= 0]
    if unread := [lessons[row] for row in resting if lessons[row].scores is None]:
        for lesson, own in zip(unread, layer.predict([item.rows for item in unread]), strict=True):
            lesson.scores = own
    if resting:
        scores[resting] = layer.ops.xp.stack([lessons[row].scores for row in resting])
    if not teaching:
        return scores, lambda gradient: None
    scores[teaching], backprop = layer.begin_update([lessons[row].rows for row in teaching])
    for row in teaching:
        lessons[row].turns -= 1
    return scores, lambda gradient: backprop(gradient[teaching])
