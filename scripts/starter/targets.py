"""What the starter is to learn of each text."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from spacy_vwspr.supervision.ridge import Floats

from .texts import Sourced, framed

# A ridge head is less sure than it should be.
_GAIN, _MAX_ODDS = 1.3, 6.0


class Lesson(NamedTuple):
    """polarity: The log-odds of positive. opinion: From 0, for a plain fact, to 1."""

    source: str
    text: str
    polarity: float
    opinion: float


def make_lessons(
    texts: Sequence[Sourced], scores: Floats, own_odds: Mapping[str, float]
) -> list[Lesson]:
    """scores: What the teachers' head makes of each text.
    own_odds: The entailer's own answer, which counts for half, on the texts that it read.
    """
    asked = (framed(text) if source == "word" else text for source, text in texts)
    odds = (scores[:, 0] + [*map(own_odds.get, asked, scores[:, 0], strict=True)]) / 2
    polarity = np.clip(_GAIN * odds, -_MAX_ODDS, _MAX_ODDS)
    opinion = expit(6 * scores[:, 1] + 0.7 * np.abs(polarity) - 2.2)
    rows = np.c_[polarity, opinion].tolist()
    return [Lesson(*text, *row) for text, row in zip(texts, rows, strict=True)]


def make_passages(lessons: Sequence[Lesson], count: int) -> Iterator[Lesson]:
    """Sentences end to end, which stand in for long reviews and cost the teachers nothing."""
    rng = random.Random(0)
    sentences = [item for item in lessons if item.source == "sentence" and item.text[-1] in ".!"]
    for _ in range(count):
        # The likelier to be kept, the better a sentence fits the writer's mood.
        mood, drawn = rng.uniform(-0.6, 0.6), rng.sample(sentences, 12)
        drawn.sort(key=lambda item: rng.gauss() - mood * item.polarity)
        kept = rng.sample(drawn[:6], rng.randint(2, 6))
        weights = np.array([item.opinion + 0.3 for item in kept])
        weights[[0, -1]] *= 1.3
        odds = weights @ [item.polarity for item in kept] / np.linalg.norm(weights)
        text, opinion = " ".join(item.text for item in kept), max(item.opinion for item in kept)
        yield Lesson("passage", text, float(np.clip(odds, -_MAX_ODDS, _MAX_ODDS)), opinion)
