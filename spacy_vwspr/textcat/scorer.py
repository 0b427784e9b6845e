"""Scores against gold labels. They are only ever reported."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.training import Example
from spacy.util import registry

_CALIBRATION_BINS = 15


@dataclass(frozen=True)
class Confusion:
    """`counts[i, j]` reviews have gold label i and predicted label j."""

    labels: Sequence[str]
    counts: NDArray[np.int64]

    @classmethod
    def of(cls, labels: Sequence[str], pairs: Iterable[tuple[str, str]]) -> Confusion:
        numbers = {label: number for number, label in enumerate(labels)}
        counts = np.zeros((len(labels), len(labels)), np.int64)
        for gold, predicted in pairs:
            counts[numbers[gold], numbers[predicted]] += 1
        return cls(labels, counts)

    @property
    def per_class(self) -> dict[str, dict[str, float]]:
        """Precision, recall, F1 and support of each label in the gold or the predictions."""
        columns = self.counts.diagonal(), self.counts.sum(axis=0), self.counts.sum(axis=1)
        return {
            label: {
                "p": hits / max(predicted, 1),
                "r": hits / max(gold, 1),
                "f": 2 * hits / (predicted + gold),
                "support": gold,
            }
            for label, (hits, predicted, gold) in zip(
                self.labels, np.transpose(columns).tolist(), strict=True
            )
            if predicted + gold
        }

    @property
    def macro_f1(self) -> float:
        return float(np.mean([scores["f"] for scores in self.per_class.values()]))

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())


@dataclass(frozen=True)
class Calibration:
    """Predictions grouped by their score, in bins of equal width. Empty bins are left out."""

    counts: NDArray[np.int64]
    confidence: NDArray[np.float64]
    accuracy: NDArray[np.float64]

    @staticmethod
    def sums(confidence: NDArray[np.float64], is_right: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For `from_sums`. Those of a corpus's parts add up to those of the whole."""
        bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
        parts = np.ones(len(bins)), confidence, is_right
        return np.array([np.bincount(bins, part, _CALIBRATION_BINS) for part in parts])

    @classmethod
    def from_sums(cls, sums: NDArray[np.float64]) -> Calibration:
        counts, confidence, right = sums[:, sums[0] > 0]
        return cls(counts.astype(np.int64), confidence / counts, right / counts)

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.confidence - self.accuracy), weights=self.counts))


def top_label(cats: dict[str, float], labels: Sequence[str]) -> str:
    return max(labels, key=lambda label: cats.get(label, 0.0))


def score_textcat(
    examples: Iterable[Example], *, labels: Sequence[str], **_: Any
) -> dict[str, Any]:
    pairs = [
        (top_label(example.reference.cats, labels), top_label(example.predicted.cats, labels))
        for example in examples
        if any(example.reference.cats.get(label) for label in labels)
    ]
    if not pairs:
        return {"cats_score": None}
    confusion = Confusion.of(labels, pairs)
    return {
        "cats_score": confusion.macro_f1,
        "cats_score_desc": "macro F",
        "cats_macro_f": confusion.macro_f1,
        "cats_f_per_type": confusion.per_class,
    }


@registry.scorers("spacy-vwspr.TextcatScorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_textcat
