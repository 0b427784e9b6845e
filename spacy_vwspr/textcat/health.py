"""Label-free checks that keep a flipped or collapsed model from being saved."""

from collections.abc import Callable
from functools import partial

import numpy as np
from spacy.language import Language
from spacy.util import registry

from ..errors import VwsprError
from ..util.tuning import TUNING
from .component import find_textcat

_TOPICS_FOR_EACH_LOST, _CHECKED_IF_SLOW = 8, 150
_REMEDY = "Nothing was saved as the result. Give clearer or more keywords, or more reviews."


@registry.callbacks("spacy-vwspr.HealthCheck.v1")
def make_health_check(after_steps: int = 0) -> Callable[[Language], Language]:
    """For `training.before_to_disk`. Checkpoints before `after_steps` are not checked."""
    return partial(check_health, after_steps=after_steps)


def check_health(nlp: Language, after_steps: int = 0) -> Language:
    textcat = find_textcat(nlp)
    trainer, keywords = textcat.trainer, textcat.keywords
    if trainer is not None and trainer.steps < after_steps:
        return nlp
    scores = textcat.predict_texts(keywords.phrases)
    right = (scores.argmax(axis=1) == keywords.classes) & np.isfinite(scores).all(axis=1)
    kept = {keywords.labels[i]: right[keywords.classes == i].mean() for i in set(keywords.classes)}
    lost = [label for label, share in kept.items() if share <= 0.5]
    # Among many topics, a few are always near enough to be confused.
    if len(lost) > len(kept) // _TOPICS_FOR_EACH_LOST:
        raise VwsprError(f"Training failed: '{lost[0]}' lost its own keywords. {_REMEDY}")
    if trainer is not None:
        size = None if textcat.encoder.is_quick else _CHECKED_IF_SLOW
        predicted = textcat.predict(trainer.check_docs[:size]).argmax(axis=1)
        for number, label in enumerate(keywords.labels):
            own = trainer.check_classes[:size] == number
            is_common = (
                own.sum() >= TUNING.min_judged_count and own.mean() >= TUNING.min_judged_share
            )
            if is_common and (predicted[own] == number).mean() < TUNING.min_recall:
                raise VwsprError(f"Training failed: the class '{label}' collapsed. {_REMEDY}")
    return nlp
