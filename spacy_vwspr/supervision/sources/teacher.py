"""The teacher's verdicts on some texts, spread to the rest by their n-grams."""

import logging
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from ...corpus.sampling import sample_within
from ...util.tuning import TUNING
from ..calibration import calibrate, fit_mixture
from ..evidence import Evidence, Reviews, centred, soft_labels, squashed, unit
from ..label_set import Kind
from ..ordinal import Scale
from ..ridge import Floats, fit_dense_ridge
from ..teacher import Teacher

logger = logging.getLogger(__name__)


def from_teacher(teacher: Teacher, reviews: Reviews, before: Evidence) -> Evidence:
    """The teacher reads a fair sample, then the texts of which the n-grams are least sure."""
    texts, corpus, label_set = reviews.texts, reviews.ngrams, reviews.label_set
    scores = before.log_prior
    costs = np.array([teacher.cost(length) for length in np.diff(reviews.words.offsets)])
    prototypes = teacher.prototypes(reviews.keywords)
    scale = Scale(label_set.polarities) if label_set.kind is Kind.ORDERED else None
    to_targets = scale.targets if scale else soft_labels

    def judge(vectors: Floats, rows: NDArray[np.integer], fair_count: int) -> Floats:
        if scale:
            return scale.verdicts(vectors @ prototypes.T, scores[rows], fair_count)
        return teacher_verdicts(vectors, prototypes, scores[rows], fair_count)

    fair = np.array(sample_within(texts, costs.tolist(), round(TUNING.fair_part * teacher.budget)))
    vectors = teacher.embed([texts[row] for row in fair])
    verdicts = judge(vectors, fair, len(fair))
    guesses = corpus.spread(to_targets(verdicts), fair)
    ranked = np.sort(calibrate(guesses, fair, verdicts), axis=1)
    doubtful = np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable")
    doubtful = doubtful[~np.isin(doubtful, fair)]
    doubtful = doubtful[np.cumsum(costs[doubtful]) <= teacher.budget - costs[fair].sum()]
    rows = np.concatenate([fair, doubtful])
    vectors = teacher.embed([texts[row] for row in rows])
    verdicts = judge(vectors, rows, len(fair))
    logger.info("The teacher read %d of the %d reviews.", len(rows), len(texts))
    guesses = corpus.spread(to_targets(verdicts), rows)
    if not scale:
        # The n-grams now know this corpus, and teach the teacher's head in turn. Once is enough.
        revised = teacher_verdicts(
            vectors, prototypes, guesses[rows], len(fair), TUNING.second_hint_weight
        )
        # The shares stay as first estimated: the commoner class would grow with each round.
        verdicts = calibrate(unit(centred(revised)), np.arange(len(rows)), verdicts)
        guesses = corpus.spread(to_targets(verdicts), rows)
    log_prior = calibrate(guesses, rows, verdicts)
    # Out-of-fold guesses are softened by their own errors. The verdicts themselves are not.
    trust = max(teacher.trust, 1 - (len(texts) / TUNING.reviews_to_spread) ** 2)
    # Nor can n-grams carry what the teacher read in the word order of a short text.
    trust = np.maximum(trust, reviews.reading.shortness[rows, None])
    log_prior[rows] += trust * (verdicts / TUNING.verdict_overconfidence - log_prior[rows])
    return replace(before, log_prior=log_softmax(log_prior, axis=1))


def teacher_verdicts(
    vectors: Floats,
    prototypes: Floats,
    hints: Floats,
    fair_count: int,
    hint_weight: float = TUNING.first_hint_weight,
) -> Floats:
    """Log-probabilities for texts that the teacher read, of which the first are a fair sample.

    A few keywords give only a rough direction in the teacher's space, so a linear head is fitted
    to its agreement with the n-gram `hints`, and that head gives the verdict.
    """
    direct, hints = unit(centred(vectors @ prototypes.T), fair_count), unit(hints, fair_count)
    targets = squashed(TUNING.head_target_gain * (direct + hint_weight * hints))
    features = vectors - vectors.mean(axis=0)
    head = fit_dense_ridge(features, targets, TUNING.head_penalty)
    refitted = features @ head + targets.mean(axis=0)
    scores = unit(refitted, fair_count) + TUNING.verdict_hint_weight * hints
    return fit_mixture(scores, scores[:fair_count])
