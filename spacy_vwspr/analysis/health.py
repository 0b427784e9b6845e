"""Signs of a model's health that need no labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..features.ngrams import Words
from ..supervision.keywords import Keywords
from ..supervision.label_set import LabelSet
from ..supervision.ridge import Floats
from ..util.tuning import TUNING

_MAX_LISTED = 12


@dataclass(frozen=True)
class Sign:
    """`advice` is set only when the figure calls for a look."""

    name: str
    share: float
    count: int
    total: int
    advice: str | None


def health_signs(
    texts: Sequence[str], words: Words, scores: Floats, keywords: Keywords, label_set: LabelSet
) -> list[Sign]:
    predicted, verdicts = scores.argmax(axis=1), keywords.verdicts(words)
    doubt = "are mixed or neutral" if label_set.is_sentiment else "fit two topics or none"
    signs = []

    def add(name: str, flags: Any, healthy: tuple[float, float], advice: str) -> None:
        if len(flags):
            share = float(flags.mean())
            is_fine = healthy[0] <= share <= healthy[1] or len(flags) < TUNING.min_reviews_to_judge
            signs.append(
                Sign(name, share, int(flags.sum()), len(flags), None if is_fine else advice)
            )

    # With many topics, a row for each would bury the rest.
    for number, label in enumerate(keywords.labels if len(keywords.labels) <= _MAX_LISTED else []):
        # A rare class's keywords are mostly found in reviews of the common one.
        expected = min(TUNING.healthy_agreement, 2 * (predicted == number).mean())
        add(
            f"Reviews led by “{label}” keywords that the model also calls {label}",
            predicted[verdicts == number] == number,
            (max(expected, TUNING.min_agreement), 1),
            "Read some. They may use the keywords in passing; if not, change the keywords.",
        )
    add(
        "Reviews that hold a keyword",
        keywords.votes(words).any(axis=1),
        (TUNING.healthy_coverage * label_set.is_sentiment, 1),
        "Add keywords that these reviews use: vwspr keywords suggests some.",
    )
    add(
        f"Reviews of which the model is unsure (score below {TUNING.unsure_below:.0%})",
        scores.max(axis=1) < TUNING.unsure_below,
        (0, TUNING.healthy_unsure),
        f"Many reviews {doubt}, or are unlike those that the model was trained on.",
    )
    repeats = np.ones(len(texts), bool)
    repeats[list({text: i for i, text in enumerate(texts)}.values())] = False
    add(
        "Reviews that repeat another word for word",
        repeats,
        (0, TUNING.healthy_repeats),
        "Each copy counts in the shares. Remove them if they are an error of the export.",
    )
    return signs
