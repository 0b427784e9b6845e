"""From scores to probabilities and class shares, without labels."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax, softmax
lazy from scipy.optimize import minimize

from ..util.tuning import TUNING
from .ridge import Floats

_STEPS = 100


def fit_mixture(scores: Floats, sample: Floats | None = None) -> Floats:
    """Log-probabilities from a Gaussian mixture with one centre a class and a shared variance.

    It is fitted to `sample`, by default all the scores. Each row of scores sums to zero.
    """
    sample = scores if sample is None else sample
    classes = scores.shape[1]
    axes = (np.eye(classes) - 1 / classes) / np.sqrt(1 - 1 / classes)
    belief = 0.999 * np.eye(classes)[sample.argmax(axis=1)] + 0.001 / classes
    for _ in range(_STEPS):
        sizes = belief.sum(axis=0) + 1e-9
        centres = belief.T @ sample / sizes[:, None]
        reach = (centres * axes).sum(axis=1)
        floor = (
            TUNING.min_separation if classes == 2 else TUNING.min_separation_of_many
        ) * reach.max()
        centres += np.maximum(floor - reach, 0)[:, None] * axes
        distances = ((sample[:, None] - centres) ** 2).sum(axis=2)
        variance = (belief * distances).sum() / (len(sample) * (classes - 1))
        variance = max(variance, (TUNING.min_spread * reach.max()) ** 2, 1e-12)
        shares = np.maximum((sizes + 1) / (len(sample) + classes), TUNING.min_share)
        bias = np.log(shares) - (centres**2).sum(axis=1) / (2 * variance)
        belief = softmax(sample @ centres.T / variance + bias, axis=1)
    return np.asarray(log_softmax(scores @ centres.T / variance + bias, axis=1))


def fit_slope_and_biases(sample: Floats, log_targets: Floats) -> tuple[float, Floats]:
    """The logits `slope * sample + biases` that best fit soft targets."""
    slopes, biases = fit_slopes_and_biases(sample[:, :, None], log_targets)
    return float(slopes[0]), biases


def fit_slopes_and_biases(sample: Floats, log_targets: Floats) -> tuple[Floats, Floats]:
    """The same for a sample (texts, classes, kinds), with a slope for each kind of score."""
    targets, kinds = np.exp(log_targets), sample.shape[2]

    def loss(params: Floats) -> tuple[float, Floats]:
        log_q = log_softmax(sample @ params[:kinds] + params[kinds:], axis=1)
        error = np.exp(log_q) - targets
        gradient = np.r_[np.tensordot(error, sample), error.sum(axis=0)]
        pull = TUNING.calibration_penalty * params
        return -(targets * log_q).sum() + pull / 2 @ params, gradient + pull

    start = np.r_[np.ones(kinds), np.zeros(sample.shape[1])]
    params = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return params[:kinds], params[kinds:]


def calibrate(scores: Floats, rows: NDArray[np.integer], log_targets: Floats) -> Floats:
    """Log-probabilities for all the scores, fitted on the `rows` that have soft targets."""
    slope, biases = fit_slope_and_biases(scores[rows], log_targets)
    return np.asarray(log_softmax(slope * scores + biases, axis=1))


def shift_to_shares(log_probabilities: Floats, shares: Floats) -> Floats:
    """Move each class's bias until its mean probability is its given share."""
    wanted = np.log(np.maximum(shares, 1e-4))
    for _ in range(10 * _STEPS):
        gap = wanted - np.log(np.exp(log_probabilities).mean(axis=0) + 1e-12)
        log_probabilities = log_softmax(log_probabilities + gap, axis=1)
        if np.ptp(gap) < 1e-3:
            break
    return log_probabilities
