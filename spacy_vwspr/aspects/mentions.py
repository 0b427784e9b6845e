"""The clauses of each review that speak of an aspect, and the side that they take."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from ..features.splitting import Splitter
from ..lang.clauses import Place, find_clauses, find_parts
from ..supervision.ridge import Floats
from ..textcat import VwsprTextcat
from ..util.tuning import TUNING
from .detector import Detector


class Mention(NamedTuple):
    """scores: Each of the classifier's labels, for the characters `start:end`."""

    aspect: int
    start: int
    end: int
    strength: float
    scores: list[float]


@dataclass
class Spoken:
    """sides: The scores of each aspect that a review speaks of, the likeliest aspect first."""

    mentions: list[Mention] = field(default_factory=list)
    sides: dict[int, list[float]] = field(default_factory=dict)


class Hit(NamedTuple):
    review: int
    place: Place
    aspect: int
    logit: float


def find_mentions(
    texts: Sequence[str], detector: Detector, reader: VwsprTextcat, scores: Floats
) -> list[Spoken]:
    """scores: The reader's, for each whole text."""
    found, hits = [Spoken() for _ in texts], find_hits(texts, detector)
    if not hits:
        return found
    reviews, _, aspects, logits = zip(*hits, strict=True)
    whole = np.log(np.maximum(scores, 1e-30))[[*reviews]]
    whole -= whole.mean(axis=1, keepdims=True)
    clauses = [texts[hit.review][slice(*hit.place)] for hit in hits]
    parts = [i for i, clause in enumerate(clauses) if clause != texts[reviews[i]].strip()]
    own = whole.copy()
    own[parts] = reader.logits_of([clauses[i] for i in parts], as_clauses=True)
    own = TUNING.clause_cap * np.tanh((own - own.mean(axis=1, keepdims=True)) / TUNING.clause_cap)
    count = len(detector.biases)
    pairs, numbers = np.unique(np.array(reviews) * count + aspects, return_inverse=True)
    # Where a review is about one aspect, all of it bears on that.
    is_sole = np.bincount(pairs // count)[[*reviews], None] == 1
    own += np.where(is_sole, TUNING.sole_review_part, TUNING.review_part) * (whole - own)
    strengths = expit(logits)
    for hit, strength, row in zip(hits, strengths.tolist(), softmax(own, 1).tolist(), strict=True):
        found[hit.review].mentions.append(Mention(hit.aspect, *hit.place, strength, row))

    sums, best = np.zeros((len(pairs), own.shape[1])), np.full(len(pairs), -np.inf)
    np.add.at(sums, numbers, strengths[:, None] * own)
    np.maximum.at(best, numbers, logits)
    sides = softmax(sums / np.bincount(numbers, strengths)[:, None], axis=1)
    order = np.argsort(-best, kind="stable")
    for pair, row in zip(pairs[order].tolist(), sides[order].tolist(), strict=True):
        found[pair // count].sides[pair % count] = row
    return found


def find_hits(texts: Sequence[str], detector: Detector) -> list[Hit]:
    codes = detector.splitter.languages
    clauses = [
        (review, place) for review, text in enumerate(texts) for place in find_clauses(text, codes)
    ]
    if not clauses:
        return []
    logits = _logits(texts, clauses, detector)
    runner_up = np.sort(logits, axis=1)[:, -2:][:, :1]
    # A clause that can be about only one aspect needs less to show it.
    is_clear = (logits > -TUNING.clear_allowance) & (logits - runner_up > TUNING.clear_lead)
    is_spoken = (logits > 0) | is_clear
    _add_likeliest(is_spoken, logits, np.array([review for review, _ in clauses]))
    shared = np.flatnonzero(is_spoken.sum(axis=1) > 1).tolist()
    parts = {row: find_parts(texts[clauses[row][0]], clauses[row][1], codes) for row in shared}
    parts = {row: own for row, own in parts.items() if len(own) > 1}
    pieces = [(clauses[row][0], place) for row, own in parts.items() for place in own]
    cuts = np.cumsum([*map(len, parts.values())])
    by_part = dict(zip(parts, np.split(_logits(texts, pieces, detector), cuts), strict=False))
    hits = []
    rows, aspects = np.nonzero(is_spoken)
    for row, aspect, logit in zip(
        rows.tolist(), aspects.tolist(), logits[is_spoken].tolist(), strict=True
    ):
        review, place = clauses[row]
        if row in parts:
            place = _own_stretch(texts[review], parts[row], by_part[row], aspect, detector.splitter)
        hits.append(Hit(review, place, aspect, logit))
    return sorted(hits)


def _logits(
    texts: Sequence[str], places: Sequence[tuple[int, Place]], detector: Detector
) -> Floats:
    return detector.logits([detector.splitter(texts[review][a:b]) for review, (a, b) in places])


def _add_likeliest(is_spoken: NDArray[np.bool_], logits: Floats, reviews: NDArray[np.int_]) -> None:
    """A review is about something, so where it names no aspect outright a hint of one will do."""
    best = logits.max(axis=1)
    order = np.lexsort((-best, reviews))
    firsts = order[np.diff(reviews[order], prepend=-1) > 0]
    firsts = firsts[best[firsts] > -TUNING.hint_allowance]
    is_spoken[firsts, logits[firsts].argmax(axis=1)] = True


def _own_stretch(
    text: str, parts: list[Place], logits: Floats, aspect: int, split: Splitter
) -> Place:
    """In "great food, slow service" each aspect has its own words. In "the food and service were
    great" the first has too few, and takes the rest of the clause too."""
    own = logits[:, aspect].tolist()
    first = last = own.index(max(own))
    is_rival = ((logits.max(axis=1) > 0) & (logits[:, aspect] <= 0)).tolist()
    while first and not any(is_rival[:first]):
        first -= 1
    while last + 1 < len(parts) and not is_rival[last + 1]:
        last += 1
    words = split(text[parts[first][0] : parts[last][1]])
    if len(split.content(words)) < 2:
        first, last = (0, last) if last + 1 == len(parts) else (first, len(parts) - 1)
    return parts[first][0], parts[last][1]
