"""Scoring a pipeline against a file's gold labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
lazy from scipy.stats import spearmanr

from ..corpus.gold import Gold, GoldFinder
from ..corpus.reading import Corpus, Review
from ..corpus.survey import Survey, survey
from ..errors import VwsprError
from ..supervision.language import require_english
from ..supervision.ordinal import label_ratings, worst_to_best
from ..textcat import find_textcat
from ..textcat.scorer import Calibration, Confusion
from .prediction import score_corpus

_MAX_RANKED = 1_000_000

logger = logging.getLogger(__name__)


class Evaluation:
    """Predictions against gold labels, added a shard at a time.

    size: About how many reviews will come. Past a million, every k-th is ranked.
    """

    def __init__(self, labels: Sequence[str], size: int = 0) -> None:
        self.labels = labels
        self.confusion = Confusion.of(labels, [])
        self.predicted = np.zeros(len(labels), np.int64)
        self._calibration = Calibration.sums(np.zeros(0), np.zeros(0, bool))
        ratings = label_ratings(labels)
        self._ratings = np.array([ratings[x] for x in labels if len(ratings) == len(labels)])
        self._ranked: list[NDArray[np.float64]] = []
        self._stride = 1 + size // _MAX_RANKED

    def add(self, gold: Sequence[str | None], scores: NDArray[np.float64]) -> Evaluation:
        self.predicted += np.bincount(scores.argmax(axis=1), minlength=len(self.labels))
        scores = scores[[label is not None for label in gold]]
        truth = np.array([self.labels.index(label) for label in gold if label is not None], int)
        guess = scores.argmax(axis=1)
        np.add.at(self.confusion.counts, (truth, guess), 1)
        self._calibration = self._calibration + Calibration.sums(scores.max(axis=1), truth == guess)
        if len(self._ratings):
            pairs = np.array([self._ratings[truth], scores @ self._ratings])
            self._ranked.append(pairs[:, :: self._stride].copy())
        return self

    @property
    def scored(self) -> int:
        return int(self.confusion.counts.sum())

    @property
    def unlabelled(self) -> int:
        return int(self.predicted.sum()) - self.scored

    @property
    def calibration(self) -> Calibration:
        return Calibration.from_sums(self._calibration)

    @property
    def rank_correlation(self) -> float | None:
        """Spearman's, if the labels are ordered and neither side is constant."""
        pairs = np.hstack([np.zeros((2, 0)), *self._ranked])
        return float(spearmanr(*pairs).statistic) if pairs.size and np.ptp(pairs, 1).all() else None

    def to_dict(self) -> dict[str, Any]:
        shares = (self.predicted / self.predicted.sum()).tolist()
        predicted = {"predicted_shares": dict(zip(self.labels, shares, strict=True))}
        if not self.scored:
            return predicted
        return {
            "macro_f1": self.confusion.macro_f1,
            "accuracy": self.confusion.accuracy,
            "calibration_error": self.calibration.error,
            "rank_correlation": self.rank_correlation,
            "per_class": self.confusion.per_class,
            "labels": list(self.labels),
            "confusion": self.confusion.counts.tolist(),
            "scored": self.scored,
            "unlabelled": self.unlabelled,
        } | predicted


@dataclass(frozen=True)
class Labelled:
    """A corpus after its first reading. `problem` is why a column like labels went unused."""

    corpus: Corpus
    size: Survey
    gold: Gold | None
    problem: str | None

    @classmethod
    def read(
        cls, nlp: Language, corpus: Corpus, column: str | None, scale: str | None, *, required: bool
    ) -> Labelled:
        textcat = find_textcat(nlp)
        order = worst_to_best(textcat.labels, textcat.cfg["polarities"])
        finder = GoldFinder(corpus, textcat.labels, order, column, scale)
        size = survey(corpus, finder.observe)
        corpus.require_text()
        require_english(size.sample, corpus)
        try:
            gold = finder.find()
        except VwsprError as error:
            if required or finder.is_asked:
                raise
            return cls(corpus, size, None, str(error))
        if required and not (gold and gold.labels):
            raise VwsprError(
                f"{corpus} has no gold labels. Name their column with `label_column=`, or make a "
                "report, which needs none."
            )
        return cls(corpus, size, gold, None)

    def announce(self) -> None:
        self.corpus.announce(self.gold.describe() if self.gold else None)
        if self.problem:
            logger.info("No column was used as labels. %s", self.problem)

    def account(self) -> dict[str, Any]:
        unused = dict.fromkeys(("label_column", "label_scale"))
        return self.corpus.account() | (self.gold.account() if self.gold else unused)

    def labels_of(self, reviews: Sequence[Review]) -> list[str | None]:
        return [self.gold.label_of(review) if self.gold else None for review in reviews]


def evaluate_corpus(nlp: Language, source: Labelled) -> Evaluation:
    result = Evaluation(find_textcat(nlp).labels, source.size.texts)
    for reviews, scores in score_corpus(nlp, source.corpus, source.size.texts):
        result.add(source.labels_of(reviews), scores)
    return result
