"""The user's own labels, as a correction to what was learned without them.

It is a logistic regression that starts from the label-free logits, and is held to them by a
Gaussian prior. Each label may be wrong, so one that defies a sure model counts for little.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
lazy from scipy.optimize import minimize
lazy from sklearn.preprocessing import normalize

from ...features.meanings import unit_rows
from ...util.tuning import TUNING
from ..ridge import Floats

_FOLDS = 10


@dataclass(frozen=True)
class Correction:
    """biases: Move the threshold, for every text.
    shifts: What each text's logits gain besides.
    held_out: Each labelled text's scores under a correction that never saw its label.
    """

    biases: Floats
    shifts: Floats
    held_out: Floats


def from_labels(
    logits: Floats, labels: NDArray[np.int_], vectors: Floats, ngrams: csr_array
) -> Correction:
    """`vectors` and `ngrams` have a row for each labelled text, and then for other texts."""
    # The more classes, the less keywords alone can know of each.
    freedom = TUNING.label_freedom * np.log(logits.shape[1])
    dense = freedom * TUNING.label_vector_part**0.5 * unit_rows(vectors - vectors.mean(axis=0))
    sparse = freedom * (1 - TUNING.label_vector_part) ** 0.5 * csr_array(normalize(ngrams))
    size, held_out = len(labels), np.zeros(logits.shape)
    kernel = dense[:size] @ dense[:size].T + (sparse[:size] @ sparse[:size].T).toarray()
    folds = np.arange(size) % _FOLDS
    for is_held in folds == np.unique(folds)[:, None]:
        kept = np.flatnonzero(~is_held)
        biases, mix = _fit(logits[kept], labels[kept], kernel[np.ix_(kept, kept)])
        held_out[is_held] = softmax(logits[is_held] + biases + kernel[is_held][:, kept] @ mix, 1)
    biases, mix = _fit(logits, labels, kernel)
    shifts = dense @ (dense[:size].T @ mix) + sparse @ (sparse[:size].T @ mix)
    return Correction(biases, shifts, held_out)


def _fit(logits: Floats, labels: NDArray[np.int_], kernel: Floats) -> tuple[Floats, Floats]:
    """The biases, and how much each labelled text lends to those like it.

    A model that is too sure or too shy is allowed for by a slope, which is then divided out.
    """
    classes, slips = logits.shape[1], TUNING.label_slips
    truth = np.eye(classes)[labels]
    sizes, axes = np.linalg.eigh(kernel.astype(np.float64))
    sizes = np.sqrt(np.maximum(sizes, 1e-6))
    roots = axes * sizes

    def unpacked(params: Floats) -> tuple[float, Floats, Floats]:
        rows = params[1:].reshape(-1, classes)
        return np.exp(TUNING.slope_freedom * params[0]), rows[0], rows[1:]

    def loss(params: Floats) -> tuple[float, Floats]:
        slope, biases, weights = unpacked(params)
        scores = softmax(slope * logits + TUNING.threshold_freedom * biases + roots @ weights, 1)
        right = (1 - slips) * (scores * truth).sum(axis=1)
        likelihood = right + slips / classes
        errors = (scores - truth) * (right / likelihood)[:, None]
        # A threshold is mostly near its place and now and then far off, as by Student's t.
        prior = np.log1p(biases**2 / 2).sum() + (params[0] ** 2 + (weights**2).sum()) / 2
        gradient = np.r_[
            TUNING.slope_freedom * slope * (errors * logits).sum() + params[0],
            TUNING.threshold_freedom * errors.sum(axis=0) + biases / (1 + biases**2 / 2),
            (roots.T @ errors + weights).ravel(),
        ]
        return prior - np.log(likelihood).sum(), gradient

    start = np.zeros(1 + classes + truth.size)
    slope, biases, weights = unpacked(minimize(loss, start, jac=True, method="L-BFGS-B").x)
    # Slips lower the slope too, and must not make the correction larger.
    slope = max(slope, 1)
    return TUNING.threshold_freedom * biases / slope, (axes / sizes) @ weights / slope
