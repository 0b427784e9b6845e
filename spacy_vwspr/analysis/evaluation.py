"""Scoring a pipeline against a file's gold labels."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
lazy from scipy.stats import spearmanr

from ..supervision.label_set import LabelSet
from ..textcat import find_textcat
from ..textcat.scorer import Calibration, Confusion
from .audit import Auditor
from .labelled import Labelled
from .scoring import Judge, Judged

_MAX_RANKED = 1_000_000


class Evaluation:
    """Predictions against gold labels, added a shard at a time.

    size: About how many reviews will come. Past a million, every k-th is ranked.
    """

    def __init__(self, label_set: LabelSet, size: int = 0) -> None:
        self.labels = labels = label_set.labels
        self.confusion = Confusion.of(labels, [])
        self.texts, self.foreign = 0, Counter[str]()
        self.predicted = np.zeros(len(labels), np.int64)
        self._calibration = Calibration.sums(np.zeros(0), np.zeros(0, bool))
        ratings = label_set.ratings
        self._ratings = np.array([ratings[x] for x in labels if len(ratings) == len(labels)])
        self._ranked: list[NDArray[np.float64]] = []
        self._stride = 1 + size // _MAX_RANKED

    def add(
        self,
        gold: Sequence[str | None],
        scores: NDArray[np.float64],
        is_known: NDArray[np.bool_] | slice = slice(None),
    ) -> Evaluation:
        """A text that is not known counts in no share. Against a gold label its scores still do,
        or a model would gain by knowing less."""
        self.texts += len(scores)
        self.predicted += np.bincount(scores[is_known].argmax(axis=1), minlength=len(self.labels))
        scores = scores[[label is not None for label in gold]]
        truth = np.array([self.labels.index(label) for label in gold if label is not None], int)
        guess = scores.argmax(axis=1)
        np.add.at(self.confusion.counts, (truth, guess), 1)
        self._calibration = self._calibration + Calibration.sums(scores.max(axis=1), truth == guess)
        if len(self._ratings):
            pairs = np.array([self._ratings[truth], scores @ self._ratings])
            self._ranked.append(pairs[:, :: self._stride].copy())
        return self

    def add_judged(self, gold: Sequence[str | None], judged: Judged) -> None:
        """A text in a language that the model cannot read counts in nothing."""
        self.foreign.update(compress(judged.languages, judged.is_foreign))
        is_read = ~judged.is_foreign
        self.add([*compress(gold, is_read)], judged.scores[is_read], judged.is_known[is_read])

    @property
    def scored(self) -> int:
        return int(self.confusion.counts.sum())

    @property
    def unlabelled(self) -> int:
        return self.texts - self.scored

    @property
    def unknown(self) -> int:
        return self.texts - int(self.predicted.sum())

    @property
    def shares(self) -> dict[str, float]:
        shares = self.predicted / max(1, int(self.predicted.sum()))
        return dict(zip(self.labels, shares.tolist(), strict=True))

    @property
    def calibration(self) -> Calibration:
        return Calibration.from_sums(self._calibration)

    @property
    def rank_correlation(self) -> float | None:
        """Spearman's, if the labels are ordered and neither side is constant."""
        pairs = np.hstack([np.zeros((2, 0)), *self._ranked])
        return float(spearmanr(*pairs).statistic) if pairs.size and np.ptp(pairs, 1).all() else None

    def to_dict(self) -> dict[str, Any]:
        predicted = {
            "predicted_shares": self.shares,
            "unknown": self.unknown,
            "other_languages": dict(self.foreign),
        }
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


def evaluate_corpus(nlp: Language, source: Labelled, auditor: Auditor | None) -> Evaluation:
    result = Evaluation(find_textcat(nlp).label_set, source.size.texts)
    for reviews, judged in Judge(nlp, source.languages).over(source.corpus, source.size.texts):
        result.add_judged(source.labels_of(reviews), judged)
        if auditor:
            counted = compress(reviews, judged.is_known)
            auditor.add((review.text for review in counted), judged.scores[judged.is_known])
    return result
