"""With no teacher, the corpus turns the scores so far into probabilities by itself."""

from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from ...util.tuning import TUNING
from ..calibration import fit_mixture
from ..evidence import Evidence, Reviews, soft_labels, squashed
from ..label_set import Kind
from ..ordinal import Scale
from .keywords import trust_in_votes


def from_self_training(reviews: Reviews, before: Evidence) -> Evidence:
    """One round only, and anchored to the first scores: further rounds drift."""
    scores, label_set = before.log_prior, reviews.label_set
    if label_set.kind is Kind.ORDERED:
        # Only the keywords of the middle classes tell what lukewarm looks like.
        votes = reviews.keywords.votes(reviews.words)[:, np.abs(label_set.polarities) < 1]
        trust = TUNING.lukewarm_keyword_weight * trust_in_votes(int(votes.any(axis=1).sum()))
        verdicts = Scale(label_set.polarities).verdicts(scores, None, len(scores), trust)
        return replace(before, log_prior=verdicts)
    relearnt = reviews.ngrams.spread(soft_labels(fit_mixture(squashed(scores))))
    mixed = fit_mixture(squashed((scores + relearnt) / 2))
    log_prior = log_softmax(mixed / TUNING.self_training_overconfidence, axis=1)
    return replace(before, log_prior=log_prior)
