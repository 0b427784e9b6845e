"""Sentiment with no starter: a head that was taught in English, on a multilingual teacher.

The head's verdicts teach the corpus's n-grams, out of fold, and those teach a second head. Each
of the three errs in its own way, so their sum is better than any.
"""

import logging
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from ...corpus.sampling import sample_within
from ...lang.detection import detect
from ...util.tuning import TUNING
from ..evidence import Evidence, Reviews, starter_scores, unit
from ..knowledge import Taught
from ..label_set import Kind
from ..ordinal import Scale
from ..ridge import Floats, fit_dense_ridge, predict_out_of_fold
from ..starter import Reading, load_starter

logger = logging.getLogger(__name__)


def from_english_head(knowledge: Taught, reviews: Reviews, before: Evidence) -> Evidence:
    teacher, texts, label_set = knowledge.teacher, reviews.texts, reviews.label_set
    costs = [teacher.cost(length) for length in np.diff(reviews.words.offsets)]
    rows = np.array(sample_within(texts, costs, teacher.budget))
    read = [texts[row] for row in rows]
    vectors = teacher.embed(read)
    logger.info("The teacher read %d of the %d reviews.", len(rows), len(texts))
    numbers = {text: number for number, text in enumerate(read)}
    places = np.array([numbers.get(text, -1) for text in texts])

    def spread(targets: Floats) -> Floats:
        """Ridge draws its guesses to the mean, and so to the commoner side. Here they are drawn
        to 0, as far as they are poor."""
        guesses = predict_out_of_fold(reviews.ngrams.matrix, rows, np.c_[targets, -targets])[:, 0]
        own, wanted = unit(guesses - guesses[rows].mean()), unit(targets - targets.mean())
        return np.asarray(
            max(0, np.mean(own[rows] * wanted)) * (targets.mean() + targets.std() * own)
        )

    def everywhere(of_read: Floats, guesses: Floats) -> Floats:
        """A copy of a text that was read shares its score."""
        return np.where(places < 0, guesses, of_read[places])

    odds, trust = _first_odds(knowledge, read, vectors)
    revised = spread(np.tanh(odds))[rows] + TUNING.revision_head_weight * np.tanh(odds)
    revised = np.tanh(TUNING.revision_gain * revised)
    by_ngrams, offsets = spread(revised), vectors - vectors.mean(axis=0)
    refitted = offsets @ fit_dense_ridge(offsets, revised - revised.mean(), TUNING.head_penalty / 2)
    by_teacher = TUNING.second_head_weight * (refitted + revised.mean()) + trust * odds
    polarity = everywhere(by_ngrams[rows] + by_teacher, TUNING.unread_gain * by_ngrams)

    if label_set.kind is not Kind.ORDERED:
        logits = TUNING.across_logit * starter_scores(polarity, label_set)
        return replace(before, log_prior=log_softmax(logits, axis=1))
    axis = label_set.polarities
    middle = np.mean(axis**2) - axis**2
    lukewarm = (
        vectors @ teacher.prototypes(reviews.keywords, knowledge.language.templates).T @ middle
    )
    lukewarm = unit(lukewarm - lukewarm.mean())
    guesses = spread(lukewarm)
    lukewarm = everywhere((lukewarm + guesses[rows]) / 2, guesses)
    scores = np.outer(polarity, axis - axis.mean()) + np.outer(lukewarm, middle)
    return replace(before, log_prior=Scale(axis).verdicts(scores, None, len(scores)))


def _first_odds(knowledge: Taught, texts: list[str], vectors: Floats) -> tuple[Floats, Floats]:
    """And how far each is to be trusted. Among other languages, English still has the starter."""
    odds, codes = knowledge.polarity(vectors), knowledge.language.codes
    trust = np.full(len(odds), TUNING.first_head_weight)
    if "en" in codes and (rows := [i for i, x in enumerate(texts) if detect(x, codes) == "en"]):
        starter = load_starter().slope * Reading.of([texts[row] for row in rows]).polarity
        odds[rows] = (odds[rows] + np.clip(starter, -4, 4)) / 2
        trust[rows] = TUNING.english_head_weight
    return odds, trust
