"""The number that `vwspr words` explains: a column of ratings, or a model's score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ...errors import VwsprError
from ...supervision.ridge import Floats
from ...textcat import find_textcat
from ..scoring import score_texts


@dataclass(frozen=True)
class Measure:
    """What the words are said to raise and lower.

    sides: The labels of the words that raise and that lower it, for a keywords file.
    model: The model's name, if the values are its scores.
    reading: How a column of ratings was read.
    """

    name: str
    sides: tuple[str, str] = ("positive", "negative")
    model: str | None = None
    reading: str = ""


@dataclass(frozen=True)
class ModelScore:
    """A model's verdict as one number from 0 to 100. `points` is what each label is worth."""

    nlp: Language
    points: Floats
    measure: Measure

    @classmethod
    def of(cls, nlp: Language, model: str, label: str | None) -> ModelScore:
        label_set = find_textcat(nlp).label_set
        labels, polarities = list(label_set.labels), label_set.polarities
        if label is None and label_set.is_sentiment:
            sides = labels[polarities.argmax()], labels[polarities.argmin()]
            return cls(nlp, 50 * (polarities + 1), Measure("sentiment score", sides, model))
        asked = (label or "").strip().casefold()
        chosen = next((name for name in labels if name.casefold() == asked), None)
        if chosen is None:
            cause = f"has no label '{label}'" if label else "sorts reviews by topic, not sentiment"
            raise VwsprError(f"'{model}' {cause}. Choose one of {labels} with `label=`.")
        others = [name for name in labels if name != chosen]
        sides = chosen, others[0] if len(others) == 1 else f"not {chosen}"
        points = 100.0 * (np.array(labels) == chosen)
        return cls(nlp, points, Measure(f"score for “{chosen}”", sides, model))

    def __call__(self, texts: Sequence[str]) -> Floats:
        return np.asarray(score_texts(self.nlp, texts) @ self.points, dtype=np.float64)
