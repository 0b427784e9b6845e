"""A question or a plain fact belongs in the middle of a scale, as a mixed review does."""

from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from ...util.tuning import TUNING
from ..evidence import Evidence, Reviews
from ..starter import load_starter


def from_no_opinion(reviews: Reviews, before: Evidence) -> Evidence:
    axis, reading = reviews.label_set.polarities, reviews.reading
    opinion = reading.opinion - TUNING.manners * load_starter().slope * reading.polarity
    blandness = TUNING.no_opinion_weight * (TUNING.plain_opinion - opinion)
    is_middle = np.abs(axis) < TUNING.plain_side
    # A mixed review holds opinions too, so they may push it only so far from the middle.
    is_lukewarm = reviews.keywords.votes(reviews.words)[:, is_middle].any(axis=1)
    blandness = np.maximum(blandness, np.where(is_lukewarm, 0, -TUNING.max_opinion_push))
    pull = np.outer(blandness, is_middle) - TUNING.short_lean * axis / 2
    logits = before.log_prior + reading.shortness[:, None] * pull
    return replace(before, log_prior=log_softmax(logits, axis=1))
