"""A model's accuracy and the true shares, from a few labels and all of its scores.

This is prediction-powered inference (Angelopoulos et al. 2023), with the power tuning of PPI++.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language

from ..corpus.label_sheet import AS_UNSURE, AT_RANDOM, Labels, match_key
from ..supervision.ridge import Floats
from ..textcat import find_textcat
from .breakdown.shares import Z
from .language import Languages
from .scoring import Judge

MIN_ROWS = 10
# Two made-up rows, on which the model errs in opposite ways. Without them, a small sample that
# happens to show no mistake would give an interval of no width.
_DOUBT = 2


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float


def powered_mean(truth: Floats, guesses: Floats, corpus_mean: float, corpus_size: int) -> Interval:
    """The corpus's mean of `truth`, which is known of a sample, as `guesses` are of every row."""
    size, offsets = len(truth), guesses - guesses.mean()
    power = np.clip((offsets @ truth + _DOUBT) / (offsets @ offsets + _DOUBT), 0, 1)
    errors = truth - power * guesses
    estimate = power * corpus_mean + errors.mean()
    variance = (((errors - errors.mean()) ** 2).sum() + _DOUBT) / (size - 1) / size
    reach = Z * np.sqrt(variance + power**2 * guesses.var() / corpus_size)
    return Interval(*np.clip([estimate, estimate - reach, estimate + reach], 0, 1).tolist())


@dataclass(frozen=True)
class Audit:
    """With too few rows there is only `note`, which always says which rows were used."""

    note: str
    rows: int = 0
    accuracy: Interval | None = None
    shares: dict[str, Interval] | None = None
    unhappy: Interval | None = None

    def to_dict(self) -> dict[str, Any]:
        if not (self.accuracy and self.shares):
            return {"audit": None, "audit_note": self.note}
        shares = {label: vars(own) for label, own in self.shares.items()}
        return {
            "audit": {"accuracy": vars(self.accuracy), "shares": shares},
            "audit_note": self.note,
        }


class Auditor:
    """Watches the corpus's scores go by."""

    def __init__(self, nlp: Language, given: Labels, languages: Languages) -> None:
        self._judge = Judge(nlp, languages)
        self.nlp, self.given, self._size = nlp, given, 0
        self._sums = np.zeros(len(find_textcat(nlp).labels) + 1)
        self._unseen = set(map(match_key, given.texts))

    def add(self, texts: Iterable[str], scores: Floats) -> None:
        """The reviews that count in the shares."""
        self._size += len(scores)
        self._sums += np.r_[scores.sum(axis=0), scores.max(axis=1).sum()]
        if self._unseen:
            self._unseen.difference_update(map(match_key, texts))

    def finish(self) -> Audit:
        textcat, given = find_textcat(self.nlp), self.given
        judged, keys = self._judge(given.texts), [*map(match_key, given.texts)]
        is_unsure = np.equal(given.draws, AS_UNSURE)
        rows = np.flatnonzero(judged.is_known & ~is_unsure).tolist()
        held_out = textcat.cfg["held_out"]
        counts = {
            "were chosen for being unsure, and are left out": int(is_unsure.sum()),
            "get no verdict, and are left out": int((~judged.is_known & ~is_unsure).sum()),
            "taught the model, so each is scored without its own label (cross-fitted)": sum(
                keys[i] in held_out for i in rows
            ),
            "are taken to be a random draw, though the file does not say so": sum(
                given.draws[i] != AT_RANDOM for i in rows
            ),
            "are not in this corpus, and are taken to be like it": sum(
                keys[i] in self._unseen for i in rows
            ),
        }
        note = f"Of the {len(keys):,} labels in {given.source}, {len(rows):,} audit the model."
        note += "".join(f" {count:,} {fate}." for fate, count in counts.items() if count)
        if len(rows) < MIN_ROWS or not self._size:
            return Audit(f"{note} An audit needs {MIN_ROWS}, and best 100, from `vwspr sample`.")
        scores = np.array([held_out.get(keys[i], judged.scores[i]) for i in rows])
        truth = np.eye(len(textcat.labels))[[textcat.labels.index(given.labels[i]) for i in rows]]
        *means, confidence = self._sums / self._size
        is_right = truth[np.arange(len(rows)), scores.argmax(axis=1)]

        def share(members: Floats) -> Interval:
            return powered_mean(
                truth @ members, scores @ members, float(means @ members), self._size
            )

        is_unhappy = np.equal(textcat.label_set.sides, -1) * 1.0
        return Audit(
            note,
            len(rows),
            powered_mean(is_right, scores.max(axis=1), confidence, self._size),
            dict(zip(textcat.labels, map(share, np.eye(len(means))), strict=True)),
            share(is_unhappy) if is_unhappy.any() else None,
        )
