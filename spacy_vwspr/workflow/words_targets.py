"""The number that `vwspr words` explains: a column of ratings, or a model's score."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..corpus.columns import is_blank
from ..corpus.gold import parse_rating
from ..corpus.reading import Review
from ..errors import VwsprError
from ..supervision.ridge import Floats
from ..text import clean
from ..textcat import find_textcat
from .prediction import score_texts

_MISSING = frozenset({"nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "–", "—", "?"})
_VERDICTS = {
    name: value
    for value, names in (
        (1, "positive pos yes true"),
        (0.5, "neutral neu"),
        (0, "negative neg no false"),
    )
    for name in names.split()
}
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE](-\d+|\+?0?\d))?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Measure:
    """What the words are said to raise and lower.

    sides: The labels of the words that raise and that lower it, for a keywords file.
    model: The model's name, if the values are its scores.
    """

    name: str
    sides: tuple[str, str] = ("positive", "negative")
    model: str | None = None


def is_missing(cell: object) -> bool:
    return is_blank(cell) or str(cell).strip().casefold() in _MISSING


def read_ratings(reviews: Sequence[Review], column: str) -> Floats:
    """Each review's rating, or NaN. "4/5" and "8/10" are put on the commoner scale."""
    cells = [str(review.row.get(column)).strip().casefold() for review in reviews]
    counts = Counter(
        c for c, r in zip(cells, reviews, strict=True) if not is_missing(r.row.get(column))
    )

    def refuse(cell: str, problem: str) -> VwsprError:
        review = reviews[cells.index(cell)]
        typed = str(review.row[column])[:40]
        return VwsprError(f"Row {review.number} has {typed!r} in '{column}', {problem}")

    if counts.keys() <= _VERDICTS.keys():
        return np.array([_VERDICTS.get(cell, np.nan) for cell in cells], dtype=np.float64)
    ratings = {cell: rating for cell in counts if (rating := _read_rating(cell))}
    if unread := [cell for cell in counts if cell not in ratings]:
        # Among labels, the fault is the cell that is no label.
        cell = unread[0] if ratings else next(cell for cell in unread if cell not in _VERDICTS)
        raise refuse(
            cell,
            "which is not a rating such as 4, '8,5' or '4 stars'. Correct or empty the cell, or "
            "name another column with --target.",
        )
    with_commas = [cell for cell in counts if "," in cell]
    if with_commas and all(map(_THOUSANDS.fullmatch, with_commas)):
        raise refuse(with_commas[0], "where the comma may mark thousands. Remove it, or use a dot.")
    tops = Counter(top for cell in counts.elements() if (top := ratings[cell][1]))
    if len(tops) > 1 and (bare := [cell for cell, (_, top) in ratings.items() if not top]):
        scales = " and ".join(map(str, sorted(tops)))
        raise refuse(bare[0], f"but other rows are out of {scales}. Add its scale, as in '4/5'.")
    scale = max(tops, key=tops.__getitem__, default=1)
    values = {cell: value * scale / top if top else value for cell, (value, top) in ratings.items()}
    return np.array([values.get(cell, np.nan) for cell in cells], dtype=np.float64)


def _read_rating(cell: str) -> tuple[float, int | None] | None:
    # A target may also be a score with a sign, or a percentage.
    number = clean(cell).replace("−", "-").removesuffix("%").rstrip()
    if _NUMBER.fullmatch(number):
        return float(number.replace(",", ".")), None
    return parse_rating(cell) if len(cell) < 30 else None


@dataclass(frozen=True)
class ModelScore:
    """A model's verdict as one number from 0 to 100. `points` is what each label is worth."""

    nlp: Language
    points: Floats
    measure: Measure

    @classmethod
    def of(cls, nlp: Language, model: str, label: str | None) -> ModelScore:
        textcat = find_textcat(nlp)
        labels, polarities = list(textcat.labels), np.array(textcat.cfg["polarities"])
        if label is None and polarities.any():
            sides = labels[polarities.argmax()], labels[polarities.argmin()]
            return cls(nlp, 50 * (polarities + 1), Measure("sentiment score", sides, model))
        asked = (label or "").strip().casefold()
        chosen = next((name for name in labels if name.casefold() == asked), None)
        if chosen is None:
            cause = f"has no label '{label}'" if label else "sorts reviews by topic, not sentiment"
            raise VwsprError(f"'{model}' {cause}. Choose one of {labels} with --label.")
        others = [name for name in labels if name != chosen]
        sides = chosen, others[0] if len(others) == 1 else f"not {chosen}"
        points = 100.0 * (np.array(labels) == chosen)
        return cls(nlp, points, Measure(f"score for “{chosen}”", sides, model))

    def __call__(self, texts: Sequence[str]) -> Floats:
        return np.asarray(score_texts(self.nlp, texts) @ self.points, dtype=np.float64)
