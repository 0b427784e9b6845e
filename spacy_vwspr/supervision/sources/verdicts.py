"""Where the threshold lies, by the sentences in which writers pass their own verdict.

Pleased writers on a medicine or a repair mostly describe their troubles. Their reviews are then
ranked well, and far too many are called negative.
"""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from ...lang.en import VERDICT
from ...lang.noise import denoise
from ...lang.spelling import split_clean
from ...util.tuning import TUNING
from ..calibration import fit_slope_and_biases
from ..evidence import Evidence, Reviews
from ..ridge import Floats
from ..starter import load_reader

_SENTENCE, _VERDICT = re.compile(r"[^.!?]+[.!?]*"), re.compile(VERDICT)

logger = logging.getLogger(__name__)


def from_verdicts(reviews: Reviews, before: Evidence) -> Evidence:
    axis = reviews.label_set.polarities
    rows = np.arange(0, len(reviews.texts), 1 + len(reviews.texts) // TUNING.reviews_for_verdicts)
    verdicts = _verdicts([reviews.texts[row] for row in rows.tolist()])
    rows, is_pleased = rows[verdicts != 0], verdicts[verdicts != 0] > 0
    if min(is_pleased.sum(), (~is_pleased).sum()) < TUNING.min_verdicts_a_side:
        return before
    odds = before.log_prior[rows, axis.argmax()] - before.log_prior[rows, axis.argmin()]
    targets = np.log(np.where(is_pleased[:, None], [0.01, 0.99], [0.99, 0.01]))
    slope, biases = fit_slope_and_biases(np.outer(odds, [-0.5, 0.5]), targets)
    gap = float(biases[1] - biases[0])
    # One side may be readier to give a verdict, so a small gap is no sign of a wrong threshold.
    trust = np.interp(abs(gap), TUNING.verdict_gaps, [0, 1])
    if not trust or slope < TUNING.min_verdict_slope:
        return before
    log_prior = log_softmax(before.log_prior + trust * gap / slope * axis / 2, axis=1)
    logger.info(
        "By the writers' own verdicts, the share of '%s' was moved from %.0f%% to %.0f%%.",
        reviews.label_set.labels[axis.argmax()],
        *(100 * np.mean(p.argmax(axis=1) == axis.argmax()) for p in (before.log_prior, log_prior)),
    )
    return replace(before, log_prior=log_prior)


def _verdicts(texts: Sequence[str]) -> Floats:
    """1 or -1 for a review whose verdict sentences clearly lean that way, and otherwise 0."""
    found = [
        (row, words)
        for row, text in enumerate(texts)
        for sentence in _SENTENCE.findall(denoise(text))
        if len(words := split_clean(sentence)) <= TUNING.max_verdict_words
        and "?" not in words
        and _VERDICT.search(" ".join(words))
    ]
    owners = np.array([row for row, _ in found], int)
    sums = np.bincount(owners, load_reader().read([words for _, words in found])[:, 0], len(texts))
    return np.asarray(np.sign(sums) * (np.abs(sums) > TUNING.clear_verdict))
