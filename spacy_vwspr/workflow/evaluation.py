"""Scoring a pipeline against a file's gold labels."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
lazy from scipy.stats import spearmanr

from ..corpus.reading import Corpus, Review
from ..errors import VwsprError
from ..supervision.language import require_english
from ..supervision.ordinal import label_ratings
from ..textcat import find_textcat
from ..textcat.scorer import Calibration, Confusion
from .prediction import score_texts

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    confusion: Confusion
    calibration: Calibration
    unlabelled: int
    rank_correlation: float | None

    @classmethod
    def of(
        cls, labels: Sequence[str], gold: Sequence[str | None], scores: NDArray[np.float64]
    ) -> Evaluation:
        rows = [row for row, label in enumerate(gold) if label is not None]
        pairs = [(str(gold[row]), labels[scores[row].argmax()]) for row in rows]
        is_right = np.array([truth == guess for truth, guess in pairs])
        calibration = Calibration.of(scores[rows].max(axis=1), is_right)
        correlation = _rank_correlation(labels, [truth for truth, _ in pairs], scores[rows])
        return cls(Confusion.of(labels, pairs), calibration, len(gold) - len(rows), correlation)

    def to_dict(self) -> dict[str, Any]:
        return {
            "macro_f1": self.confusion.macro_f1,
            "accuracy": self.confusion.accuracy,
            "calibration_error": self.calibration.error,
            "rank_correlation": self.rank_correlation,
            "per_class": self.confusion.per_class,
            "labels": list(self.confusion.labels),
            "confusion": self.confusion.counts.tolist(),
            "scored": int(self.confusion.counts.sum()),
            "unlabelled": self.unlabelled,
        }


def _rank_correlation(
    labels: Sequence[str], gold: Sequence[str], scores: NDArray[np.float64]
) -> float | None:
    """Spearman's, if the labels are ordered and neither side is constant."""
    ratings = label_ratings(labels)
    if len(ratings) < len(labels):
        return None

    pair = [ratings[label] for label in gold], scores @ [ratings[label] for label in labels]
    return float(spearmanr(*pair).statistic) if all(np.ptp(side) for side in pair) else None


def optional_gold(
    corpus: Corpus, reviews: Sequence[Review], labels: Sequence[str], asked: str | None
) -> tuple[list[str | None], str | None, str | None]:
    """The gold labels, their column, and why a column that looked like labels went unused."""
    column = corpus.label_column(reviews, asked)
    try:
        return corpus.gold_labels(reviews, labels, column) or [], column, None
    except VwsprError as error:
        if asked:
            raise
        return [], column, str(error)


def evaluate_file(
    nlp: Language, corpus: Corpus, label_column: str | None = None, *, require_gold: bool = True
) -> tuple[Evaluation | None, list[Review], NDArray[np.float64]]:
    """The scores against gold, if there is any, then each review with text and its scores."""
    labels = find_textcat(nlp).labels
    reviews = corpus.reviews_with_text()
    texts = [review.text for review in reviews]
    require_english(texts, corpus.path)
    gold, column, problem = optional_gold(corpus, reviews, labels, label_column)
    if problem and require_gold:
        raise VwsprError(problem)
    if problem:
        logger.info("The column '%s' was not used as labels. %s", column, problem)
    if require_gold and not any(gold):
        raise VwsprError(
            f"{corpus.path} has no gold labels. Name their column with --label-column, or use "
            "`vwspr report`, which needs none."
        )
    scores = score_texts(nlp, texts)
    return Evaluation.of(labels, gold, scores) if any(gold) else None, reviews, scores
