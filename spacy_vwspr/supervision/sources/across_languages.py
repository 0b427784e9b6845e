"""Sentiment with no starter: a head that was taught in English, on a multilingual teacher.

The head's verdicts teach the corpus's n-grams, out of fold, and those teach a second head. Each
of the three errs in its own way, so their sum is better than any.
"""

import logging
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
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
    """Each language of a mixed corpus is judged as if it stood alone."""
    codes, label_set = knowledge.language.codes, reviews.label_set
    found = np.array([(len(codes) > 1 and detect(x, codes)) or codes[0] for x in reviews.texts])
    axis, scores = label_set.polarities, np.zeros(before.log_prior.shape)
    middle = np.mean(axis**2) - axis**2
    for code in np.unique(found):
        part = _Part(knowledge, reviews, np.flatnonzero(found == code))
        polarity = part.polarity(is_english=code == "en")
        if label_set.kind is Kind.ORDERED:
            prototypes = knowledge.teacher.prototypes(
                reviews.keywords, knowledge.language.templates
            )
            own = np.outer(polarity, axis - axis.mean()) + np.outer(
                part.along(middle @ prototypes), middle
            )
            scores[part.members] = Scale(axis).verdicts(own, None, len(own))
        else:
            scores[part.members] = TUNING.across_logit * starter_scores(polarity, label_set)
    return replace(before, log_prior=log_softmax(scores, axis=1))


class _Part:
    """The reviews in one language, of which the teacher reads a sample."""

    def __init__(self, knowledge: Taught, reviews: Reviews, members: NDArray[np.intp]) -> None:
        self.knowledge, self.members, teacher = knowledge, members, knowledge.teacher
        self.texts, self.ngrams = (
            [reviews.texts[i] for i in members],
            reviews.ngrams.matrix[members],
        )
        costs = [teacher.cost(length) for length in np.diff(reviews.words.offsets)[members]]
        self.read = np.array(sample_within(self.texts, costs, teacher.budget))
        numbers = {self.texts[row]: number for number, row in enumerate(self.read)}
        self._places = np.array([numbers.get(text, -1) for text in self.texts])
        self.vectors = teacher.embed([*numbers])
        logger.info("The teacher read %d of %d reviews.", len(numbers), len(members))

    def polarity(self, *, is_english: bool) -> Floats:
        """Among other languages, English still has the starter."""
        odds, starter = self.knowledge.polarity(self.vectors), np.zeros(len(self.texts))
        if is_english:
            starter = np.clip(load_starter().slope * Reading.of(self.texts).polarity, -6, 6)
        first = np.tanh(odds + starter[self.read])
        revised = self._spread(first)[self.read] + TUNING.revision_head_weight * first
        revised = np.tanh(TUNING.revision_gain * revised)
        by_ngrams, offsets = self._spread(revised), self.vectors - self.vectors.mean(axis=0)
        head = fit_dense_ridge(offsets, revised - revised.mean(), TUNING.head_penalty / 2)
        of_read = by_ngrams[self.read] + TUNING.first_head_weight * odds
        of_read += TUNING.second_head_weight * (offsets @ head + revised.mean())
        own = self._everywhere(of_read, TUNING.unread_gain * by_ngrams)
        return own + TUNING.english_starter_weight * starter

    def along(self, direction: Floats) -> Floats:
        """How far each text lies that way in the teacher's space, from the mean."""
        own = unit((self.vectors - self.vectors.mean(axis=0)) @ direction)
        guesses = self._spread(own)
        return self._everywhere((own + guesses[self.read]) / 2, guesses)

    def _spread(self, targets: Floats) -> Floats:
        """Ridge draws its guesses to the mean, and so to the commoner side. Here they are drawn
        to 0, as far as they are poor."""
        guesses = predict_out_of_fold(self.ngrams, self.read, np.c_[targets, -targets])[:, 0]
        own, wanted = unit(guesses - guesses[self.read].mean()), unit(targets - targets.mean())
        merit = max(0, np.mean(own[self.read] * wanted))
        return np.asarray(merit * (targets.mean() + targets.std() * own))

    def _everywhere(self, of_read: Floats, guesses: Floats) -> Floats:
        """A copy of a text that was read shares its score."""
        return np.where(self._places < 0, guesses, of_read[self._places])
