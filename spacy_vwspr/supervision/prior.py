"""p(c | x): what the keywords, the starter model and the teacher say about each document."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ..corpus.sampling import sample_within
from ..errors import VwsprError
from ..ngrams import Bags, Words
from .calibration import calibrate, fit_mixture, shift_to_shares
from .keywords import Keywords
from .ridge import (
    Floats,
    common_keys,
    feature_scales,
    fit_dense_ridge,
    predict_out_of_fold,
    to_matrix,
)
from .starter import load_starter
from .teacher import Teacher

# The part of the teacher's budget spent on a fair sample, from which the shares are estimated.
_FAIR_PART = 0.35
# Fits start from this much of the starter's scores, which leaves room for the corpus's own usage.
_STARTER_WEIGHT = 0.75
# With no teacher to check it against, the mixture is too sure of itself by about this factor.
_SELF_TRAINING_OVERCONFIDENCE = 1.4
_VERDICT_OVERCONFIDENCE = 1.8
# Out-of-fold guesses from fewer reviews than this are mostly noise, so their own verdicts stand.
_REVIEWS_TO_SPREAD = 2000
# Keyword votes are too noisy to learn much from until there are about this many.
_VOTES_FOR_TRUST = 200

logger = logging.getLogger(__name__)


def estimate_prior(
    texts: Sequence[str],
    keywords: Keywords,
    teacher: Teacher | None = None,
    shares: Mapping[str, float] | None = None,
) -> Floats:
    """The log-probability of each class for each text."""
    given_shares = resolve_shares(shares, keywords.labels) if shares else None
    words = Words.from_texts(texts)
    keywords.require_evidence(words)
    keywords.warn_of_unseen(words)
    polarities = keywords.polarities()
    corpus = _Features.of(words, polarities)
    scores = _keyword_scores(words, corpus, keywords, polarities)
    if teacher is None and (scale := keywords.scale()):
        log_prior = scale.verdicts(scores, None, len(scores), _lukewarm_trust(keywords, words))
    elif teacher is None:
        log_prior = _self_trained(corpus, scores)
        if not polarities.any():
            # The starter did not count the keywords themselves, and the fits had them hidden.
            log_prior = log_softmax(log_prior + _vote_logits(keywords, words), axis=1)
    else:
        log_prior = _taught(texts, words, corpus, scores, keywords, teacher)
    return log_prior if given_shares is None else shift_to_shares(log_prior, given_shares)


def quick_prior(words: Words, keywords: Keywords) -> Floats:
    """A first estimate with each text's own keywords hidden, for judging the keywords."""
    polarities = keywords.polarities()
    hidden = _Features.of(words.hiding(keywords.phrases), polarities)
    return fit_mixture(_squashed(_keyword_scores(words, hidden, keywords, polarities)))


def keyword_prior(texts: Sequence[str], keywords: Keywords) -> Floats:
    """The same for texts met one batch at a time, with no corpus to learn from."""
    words, starter, polarities = Words.from_texts(texts), load_starter(), keywords.polarities()
    if polarities.any():
        logits = starter.slope / 2 * _starter_scores(words.bags(), polarities)
    else:
        logits = _vote_logits(keywords, words)
    return np.asarray(log_softmax(logits, axis=1))


def resolve_shares(shares: Mapping[str, float], labels: Sequence[str]) -> Floats:
    """One share for each label. A single label left out gets what remains."""
    if unknown := sorted(set(shares) - set(labels)):
        raise VwsprError(f"A class share names '{unknown[0]}', but the labels are {list(labels)}.")
    rest = 1 - sum(shares.values())
    resolved = np.array([float(shares.get(label, rest)) for label in labels])
    if len(labels) - len(shares) > 1 or not (
        resolved.min() > -1e-9 and abs(resolved.sum() - 1) < 0.02
    ):
        raise VwsprError(
            f"The class shares {dict(shares)} must lie between 0 and 1 and add up to 1. "
            f"Give one for each of {list(labels)}, or for all but one."
        )
    return np.asarray(resolved / resolved.sum())


@dataclass(frozen=True)
class _Features:
    """A corpus's n-grams, and the class scores that the starter model gives it."""

    matrix: csr_array
    base: Floats

    @classmethod
    def of(cls, words: Words, polarities: Floats) -> _Features:
        bags, starter = words.bags(), load_starter()
        keys = common_keys(bags)
        matrix = to_matrix(bags, keys)
        salience = starter.salience(keys) if polarities.any() else np.ones(len(keys))
        matrix.data *= feature_scales(matrix, salience)[matrix.indices]
        return cls(matrix, _starter_scores(bags, polarities))

    def spread(self, targets: Floats, rows: NDArray[np.integer] | None = None) -> Floats:
        """Out-of-fold scores for all texts, from what `targets` add to the starter's scores."""
        rows = np.arange(len(self.base)) if rows is None else rows
        start = _STARTER_WEIGHT * self.base
        return start + predict_out_of_fold(self.matrix, rows, targets - start[rows])


def _starter_scores(bags: Bags, polarities: Floats) -> Floats:
    """The class that lies nearest a text on the polarity axis scores highest."""
    return _centred(np.outer(load_starter().polarity(bags), polarities) - 0.3 * polarities**2)


def _vote_logits(keywords: Keywords, words: Words) -> Floats:
    return 3 * np.minimum(keywords.votes(words), 2)


def _keyword_scores(
    words: Words, corpus: _Features, keywords: Keywords, polarities: Floats
) -> Floats:
    """The starter's scores, plus what is learnt from the words around the keywords."""
    verdicts = keywords.verdicts(words)
    rows = np.flatnonzero(verdicts >= 0)
    hidden = _Features.of(words.hiding(keywords.phrases), polarities)
    targets = _centred(2 * np.eye(len(keywords.labels))[verdicts[rows]])
    learnt = hidden.spread(targets, rows) - hidden.base
    # Some keywords are far commoner than others, so their mean says nothing of the shares.
    learnt -= learnt.mean(axis=0)
    if not polarities.any():
        return 0.6 * _unit(learnt)
    return np.asarray(corpus.base + 0.5 * len(rows) / (len(rows) + _VOTES_FOR_TRUST) * learnt)


def _lukewarm_trust(keywords: Keywords, words: Words) -> float:
    """With no teacher, only the keywords of the middle classes tell what lukewarm looks like."""
    votes = keywords.votes(words)[:, np.abs(keywords.polarities()) < 1].any(axis=1).sum()
    return float(0.7 * votes / (votes + _VOTES_FOR_TRUST))


def _self_trained(corpus: _Features, scores: Floats) -> Floats:
    """One round only, and anchored to the first scores: further rounds drift."""
    relearnt = corpus.spread(soft_labels(fit_mixture(_squashed(scores))))
    log_prior = fit_mixture(_squashed((scores + relearnt) / 2))
    return np.asarray(log_softmax(log_prior / _SELF_TRAINING_OVERCONFIDENCE, axis=1))


def _taught(
    texts: Sequence[str],
    words: Words,
    corpus: _Features,
    scores: Floats,
    keywords: Keywords,
    teacher: Teacher,
) -> Floats:
    """The teacher reads a fair sample, then the texts of which the n-grams are least sure."""
    costs = np.array([teacher.cost(length) for length in np.diff(words.offsets)])
    prototypes, scale = teacher.prototypes(keywords), keywords.scale()
    to_targets = scale.targets if scale else soft_labels

    def judge(vectors: Floats, rows: NDArray[np.integer], fair_count: int) -> Floats:
        if scale:
            return scale.verdicts(vectors @ prototypes.T, scores[rows], fair_count)
        return teacher_verdicts(vectors, prototypes, scores[rows], fair_count)

    fair = np.array(sample_within(texts, costs.tolist(), round(_FAIR_PART * teacher.budget)))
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
        revised = teacher_verdicts(vectors, prototypes, guesses[rows], len(fair), hint_weight=3)
        # The shares stay as first estimated: the commoner class would grow with each round.
        verdicts = calibrate(_unit(_centred(revised)), np.arange(len(rows)), verdicts)
        guesses = corpus.spread(to_targets(verdicts), rows)
    log_prior = calibrate(guesses, rows, verdicts)
    # Out-of-fold guesses are softened by their own errors. The verdicts themselves are not.
    trust = max(teacher.trust, 1 - (len(texts) / _REVIEWS_TO_SPREAD) ** 2)
    log_prior[rows] += trust * (verdicts / _VERDICT_OVERCONFIDENCE - log_prior[rows])
    return np.asarray(log_softmax(log_prior, axis=1))


def teacher_verdicts(
    vectors: Floats, prototypes: Floats, hints: Floats, fair_count: int, hint_weight: float = 0.5
) -> Floats:
    """Log-probabilities for texts that the teacher read, of which the first are a fair sample.

    A few keywords give only a rough direction in the teacher's space, so a linear head is fitted
    to its agreement with the n-gram `hints`, and that head gives the verdict.
    """

    def scaled(scores: Floats) -> Floats:
        return np.asarray(scores / (np.sqrt(np.mean(scores[:fair_count] ** 2)) + 1e-9))

    direct, hints = scaled(_centred(vectors @ prototypes.T)), scaled(hints)
    targets = _squashed(1.5 * (direct + hint_weight * hints))
    centred = vectors - vectors.mean(axis=0)
    refitted = centred @ fit_dense_ridge(centred, targets, 0.004) + targets.mean(axis=0)
    scores = scaled(refitted) + 0.3 * hints
    return fit_mixture(scores, scores[:fair_count])


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def _unit(scores: Floats) -> Floats:
    return np.asarray(scores / (np.sqrt(np.mean(scores**2)) + 1e-9))


def _squashed(scores: Floats) -> Floats:
    """Draws in the emphatic texts, whose long tail would be taken for a class of its own."""
    return _centred(np.tanh(scores))


def soft_labels(log_probabilities: Floats) -> Floats:
    """Ridge targets between -1 and 1, softer than the probabilities themselves."""
    return _centred(2 * np.exp(log_softmax(log_probabilities / 2, axis=1)))
